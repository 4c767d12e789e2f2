"""`check --exhaustive`."""

import re

import pytest
from harness import IS_ARM, PLANTED, needs_real_memory, ulpgate, with_peak_bytes

ROW = re.compile(r"^  (\w+) +(off|on) +([\d,]+) +([\d,]+) *(.*)$", re.MULTILINE)

takes_2_to_the_32 = pytest.mark.skipif(needs_real_memory.args[0], reason="too slow in this build")


def tallies(output):
    """(tried, wrong, the rest of the line) by (title, variant, FTZ)."""
    found = {}
    for table in output.split("\n\n"):
        if ", every input, on cpu" in table:
            for variant, ftz, tried, wrong, rest in ROW.findall(table):
                counts = [int(count.replace(",", "")) for count in (tried, wrong)]
                found[table.split(",")[0], variant, ftz] = (*counts, rest.strip())
    return found


def test_every_unary_16_bit_operation():
    types = "--dtype f16,bf16 --to i32,i64,u8,f16,bf16,f32,f64,c64,c128"
    output = ulpgate(f"check --exhaustive --op cast,convert,neg {types} --n 1 --threads 1").stdout
    found = tallies(output)
    assert len({title for title, _, _ in found}) == 6 + 8 + 2
    assert {tried for tried, _, _ in found.values()} == {2**16}
    assert {wrong for (_, variant, _), (_, wrong, _) in found.items() if variant == "simd"} == {0}
    assert output.endswith("Every variant without a caveat is right on every input.\n")

    # On x86, all NaNs and +inf; the lowest integer is right for -inf.
    first = "inf (0x7c00) gave -2147483648 (0x80000000), not 2147483647 (0x7fffffff)"
    native = (2**16, 0, "") if IS_ARM else (2**16, 2 * 1023 + 1, first)
    assert found["cast f16 to i32", "native", "off"] == native
    assert found["convert bf16 to f64", "eigen_cast", "off"][1] == 0
    assert found["convert bf16 to f64", "eigen_cast", "on"][1] == 2 * 127


@takes_2_to_the_32
def test_it_finds_two_wrong_inputs_among_all_f32_in_little_memory():
    selection = "--op convert --dtype f32 --to bf16 --ftz on --variant"
    ulpgate(f"check {selection} needle,needle_crash", program=PLANTED)

    words = f"check --exhaustive {selection} simd,needle,needle_crash"
    result, peak = with_peak_bytes(words, program=PLANTED, status=1)
    assert peak < 100e6
    assert "part 8 of 8" in result.stderr
    found = {variant: tally for (_, variant, _), tally in tallies(result.stdout).items()}
    assert found["simd"] == (2**32, 0, "")
    assert found["needle"] == (
        2**32,
        2,
        "10.229444 (0x4123abcd) gave 10.3125 (0x4125), not 10.25 (0x4124)",
    )
    assert found["needle_crash"] == (0x40000000, 0, "then stopped")
    assert re.search(
        "needle_crash, FTZ on: crashed.*inputs 0x40000000 to 0x43ffffff", result.stdout
    )

    reproducer = re.search(r"needle, FTZ on: reproduce: \S+ (.*)", result.stdout)[1]
    assert "mismatch" in ulpgate(reproducer, program=PLANTED, status=1).stdout


def test_too_many_inputs_get_the_corpus_and_a_note():
    result = ulpgate("check --exhaustive --op convert,add --dtype f64 --variant simd --n 100")
    for title in ("convert f64 to bf16", "add f64"):
        assert (
            f"{title} has more than 2^32 inputs, so it had the edge corpus alone" in result.stderr
        )
    assert "every input" not in result.stdout
