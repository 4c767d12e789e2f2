"""The GPU's kernels for rows, on the test double, in shapes that are too long for the corpus."""

import pytest
from gpu_double import double, needs_the_double
from harness import ulpgate

pytestmark = needs_the_double

CHECK = "check --device gpu --ftz off --skip-corpus"


@pytest.mark.parametrize(
    ("op", "variants", "family"),
    [
        ("sum", "blocked,compensated,exact", "cancelling"),
        ("softmax", "three_pass,online", "masked"),
        ("logsumexp", "three_pass,online", "logits"),
        ("layer_norm", "two_pass,welford", "offset"),
    ],
)
def test_rows_with_more_parts_than_a_block_merges(op, variants, family):
    shape = f"--dtype f64 --n 2x{257 * 2048 + 2}"
    result = ulpgate(f"{CHECK} {shape} --op {op} --variant {variants} --input {family}", **double())
    cases = len(variants.split(","))
    assert f"{cases} cases: {cases} passed" in result.stdout


@pytest.mark.parametrize("k", [1024, 1025, 20_000])
def test_topk_on_both_sides_of_the_most_that_it_selects(k):
    shape = f"--dtype f64 --n 2x20001 --k {k} --order numeric --input ties,normal"
    result = ulpgate(f"{CHECK} {shape} --op topk --variant threshold", **double())
    assert "2 cases: 2 passed" in result.stdout
