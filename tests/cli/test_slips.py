"""The edge corpus, proven on the slips of tests/planted/slips.cpp."""

import json
import re

import pytest
from harness import ONE_MODE, PLANTED, ulpgate

# The selectors of one run, and its slips.
IN_THE_FIXED_CORPUS = {
    "--op convert --dtype f64 --to f16": ["sticky_from_low_word", "one_sticky_bit_lost"],
    "--op convert --dtype i64 --to bf16": ["integer_sticky_gap"],
    "--op add,mul,div --dtype f32": ["sum_loses_a_bit", "product_cut_short", "reciprocal"],
    "--op lt --dtype f64 --order ieee": ["signed_low_word"],
    "--op argmax --dtype f64 --order total": ["key_bit_lost"],
    "--op argsort --dtype f32 --order total": ["unstable_in_long_runs"],
    "--op sort --dtype f16 --order total": ["16_bit_counters"],
}
AT_A_TIMED_LENGTH = {
    "--op cast --dtype f32 --to i32": ["nan_in_long_arrays"],
    "--op neg --dtype f32": ["zero_minus_in_long_arrays"],
    "--op argmax --dtype f64 --order numeric": ["last_of_long_arrays"],
    "--op sort --dtype f16 --order numeric": ["unseen_seam"],
    "--op range --dtype f32": ["sum_in_long_ranges"],
}


def assert_that_each_fails(selectors, slips):
    family = "dyadic" if "range" in selectors else "normal"
    variants = [f"slip_{slip}" for slip in slips]
    words = f"check {selectors} --input {family} --n 2^18 {ONE_MODE} --variant {','.join(variants)}"
    table = ulpgate(words, program=PLANTED, status=1).stdout
    for variant in variants:
        assert re.search(rf"^ +{variant} +x ", table, re.MULTILINE), table
    assert "edge corpus" in table


@pytest.mark.parametrize(("selectors", "slips"), IN_THE_FIXED_CORPUS.items())
def test_a_slip_fails_on_the_fixed_corpus(selectors, slips):
    assert_that_each_fails(selectors, slips)


@pytest.mark.parametrize(("selectors", "slips"), AT_A_TIMED_LENGTH.items())
def test_a_slip_of_long_arrays_fails_at_a_timed_length(selectors, slips):
    assert_that_each_fails(selectors, slips)


@pytest.mark.parametrize(
    ("words", "slip", "right", "wrong"),
    [
        (
            "convert --dtype=f64 --to=f16 --x=1.000732421875",
            "sticky_from_low_word",
            "0x3c01",
            "0x3c00",
        ),
        ("lt --dtype=f64 --x=1.0 --y=1.0000005", "signed_low_word", "1", "0"),
        ("div --dtype=f32 --x=0x00000093 --y=98", "reciprocal", "0x00000002", "0x00000001"),
    ],
)
def test_one_input_shows_a_slip(words, slip, right, wrong):
    words = f"eval {words} --variant slip_{slip} --device cpu --ftz off --json"
    shown = json.loads(ulpgate(words, program=PLANTED, status=1).stdout)
    (result,) = shown["results"]
    assert [str(*shown["reference"]), str(*result["output"])] == [right, wrong]
