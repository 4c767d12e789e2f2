"""Faults that were reported in real libraries, each widened to every type and place it can strike.

For each, every variant without a caveat must give the right answer, and the gate must refuse the
wrong answer that the library gave.
"""

import itertools
import math
from fractions import Fraction

import pytest
from formats import COPIES, FORMATS, LIMITS, assert_gate, each_format, listed
from harness import evaluate, ulpgate


def assert_argsort(f, x, right_ranks, wrong_ranks, direction="asc"):
    """The ranks are those of `x`'s elements, in the right order and in the faulty one."""

    def stable_order(ranks):
        return sorted(range(len(ranks)), key=ranks.__getitem__, reverse=direction == "desc")

    for copies in COPIES:
        words = f"argsort --dtype {f.name} --direction {direction} --x={listed(f.text(x * copies))}"
        assert_gate(words, stable_order(right_ranks * copies), stable_order(wrong_ranks * copies))


@each_format
@pytest.mark.parametrize("direction", ["asc", "desc"])
def test_a_subnormal_does_not_tie_with_zero(f, direction):
    """jax-ml/jax#24280"""
    for tiny in f.subnormals:
        assert_argsort(f, [f.sign, tiny, 0], [0, 1, 0], [0, 0, 0], direction)
        assert_argsort(f, [0, f.sign | tiny, f.sign], [0, -1, 0], [0, 0, 0], direction)


@each_format
def test_float_merge_shows_that_fault_with_ftz_on(f):
    words = f"argsort --dtype {f.name} --device cpu --x={listed(f.text([f.sign, 1, 0]))}"
    outputs = {(r["variant"], r["ftz"]): r["output"] for r in evaluate(words)["results"]}
    assert outputs.pop(("float_merge", "on")) == ([0, 2, 1] if f.name == "f16" else [0, 1, 2])
    assert all(output == [0, 2, 1] for output in outputs.values())


@each_format
def test_zeros_tie_in_numeric_order(f):
    """jax-ml/jax#2124"""
    assert_argsort(f, [0, f.sign], [0, 0], [1, 0])
    assert_argsort(f, [f.sign, 0], [0, 0], [0, 1], "desc")


@each_format
@pytest.mark.parametrize("direction", ["asc", "desc"])
def test_every_nan_is_greatest_in_numeric_order(f, direction):
    """pytorch/pytorch#116567"""
    assert_argsort(f, [f.one, f.nan | f.sign], [0, 1], [0, -1], direction)
    assert_argsort(f, [*f.nans, f.inf], [1] * 6 + [0], [1, -1] * 3 + [0], direction)


@each_format
@pytest.mark.parametrize("order", ["numeric", "total"])
def test_descending_keeps_ties_in_input_order(f, order):
    """numpy/numpy#20778"""
    for copies in COPIES:
        x = [0, f.one, 0] * copies
        ascending = sorted(range(len(x)), key=x.__getitem__)
        assert_gate(
            f"argsort --dtype {f.name} --order {order} --direction desc --x={listed(f.text(x))}",
            sorted(range(len(x)), key=x.__getitem__, reverse=True),
            ascending[::-1],
        )


@each_format
@pytest.mark.parametrize("direction", ["asc", "desc"])
def test_padding_does_not_displace_the_extremes(f, direction):
    """google/highway#1486"""
    for n, extreme in itertools.product([5, 33], [f.inf, f.inf | f.sign, f.sign - 1]):
        x = f.text([extreme] * n)
        padded = x[:-1] + f.text([(f.inf - 1) | (extreme & f.sign)])
        words = f"sort --dtype {f.name} --order total --direction {direction} --x={listed(x)}"
        assert_gate(words, x, padded)


@each_format
def test_a_sort_keeps_the_signs_of_zeros_and_the_payloads_of_nans(f):
    """NumPy 2.5.4's default sort"""
    for copies in COPIES:
        zeros = f.text([0, 0, 0, 0, f.sign] * copies)
        changed = f.text([f.sign, f.sign, 0, f.sign, f.sign] * copies)
        assert_gate(f"sort --dtype {f.name} --x={listed(zeros)}", zeros, changed, same=sorted)
        nans = f.text(f.nans * copies)
        quieted = f.text([f.nan] * len(nans))
        assert_gate(f"sort --dtype {f.name} --x={listed(nans)}", nans, quieted, same=sorted)


@each_format
@pytest.mark.parametrize("order", ["numeric", "total"])
def test_a_sort_keeps_subnormals(f, order):
    """NumPy 2.5.4's default sort, under DAZ"""
    for copies in COPIES:
        x = [3, 1, 2] * copies
        words = f"sort --dtype {f.name} --order {order} --x={listed(f.text(x))}"
        assert_gate(words, f.text(sorted(x)), f.text([0] * len(x)))


@each_format
def test_the_total_order(f):
    """IEEE 754's totalOrder, as in XLA's comparators"""
    x = f.text([0, f.nan, f.inf | f.sign, f.sign, f.nan | f.sign, f.inf])
    right = [x[i] for i in (4, 2, 3, 0, 5, 1)]
    numeric = [x[i] for i in (2, 3, 0, 5, 1, 4)]
    words = f"--dtype {f.name} --order total --x={listed(x)}"
    assert_gate(f"sort {words}", right, numeric)
    assert_gate(f"sort {words} --direction desc", right[::-1], numeric[::-1])
    assert_gate(f"argsort {words}", [4, 2, 3, 0, 5, 1], [4, 2, 0, 3, 5, 1])


def range_words(dtype, start, stop, step):
    return f"range --dtype {dtype} --start={start} --stop={stop} --step={step}"


def claimed_status(words, claim):
    results = evaluate(words, f"--claim={listed(claim)}", status=1)["results"]
    return {result["status"] for result in results if result["variant"] == "claim"}


def test_a_running_sum_ends_at_the_reported_value():
    """tensorflow/tensorflow#58133"""
    words = "range --dtype f32 --start -10 --stop 10 --step 0.01 --device cpu"
    answer = evaluate(words)
    assert (len(answer["reference"]), answer["reference"][1999]) == (2000, "0x411fd70a")
    drifted = [r for r in answer["results"] if r["variant"] == "accumulate"]
    assert [(r["status"], r["output"][1999]) for r in drifted] == [("mismatch", "0x411fd822")] * 2
    assert claimed_status(words, [*answer["reference"][:-1], "0x411fd822"]) == {"mismatch"}
    assert "9.990267" in ulpgate(f"eval {words}").stdout


@each_format
@pytest.mark.parametrize("bounds", [(-10, 10, 0.01), (10, -10, -0.01)])
def test_a_running_sum_drifts_and_a_product_does_not(f, bounds):
    start, _, step = bounds
    for result in evaluate(f"{range_words(f.name, *bounds)} --device cpu")["results"]:
        if result["variant"] == "accumulate":
            assert result["status"] == "mismatch"
        elif not result["caveat"]:
            errors = [
                abs(f.value(text) - start - i * Fraction(step))
                for i, text in enumerate(result["output"])
            ]
            ulps = max(errors) / Fraction(2) ** (3 - f.fraction_bits)
            assert ulps < 2
            assert result["max_err_ulp"] == pytest.approx(float(ulps), abs=0.005)


@each_format
@pytest.mark.parametrize(
    "bounds", [(-4, 4, 0.01), (4, -4, -0.01), (1, 1.3, 0.1), (0, 0.3, 0.1), (1, 1, 1), (0, 5, -1)]
)
def test_the_length_is_computed_in_f64(f, bounds):
    """pytorch/pytorch#18363"""
    start, stop, step = bounds
    answer = evaluate(range_words(f.name, *bounds))
    lengths = {len(answer["reference"]), *(len(r["output"]) for r in answer["results"])}
    assert lengths == {max(0, math.ceil((stop - start) / step))}


def test_the_reported_range_of_800():
    reference = evaluate(range_words("f32", -4, 4, 0.01))["reference"]
    assert (len(reference), reference[799]) == (800, "0x407f5c29")


@pytest.mark.parametrize("f", FORMATS[:2], ids=lambda f: f.name)
def test_the_step_is_not_taken_from_rounded_elements(f):
    """numpy/numpy#23488"""
    start = 2 ** (f.fraction_bits + 1) + 1
    for sign in (1, -1):
        words = range_words(f.name, sign * start, -sign, -sign)
        answer = evaluate(words)
        reference = answer["reference"]
        assert (len(reference), reference[0], reference[-1]) == (start + 1, reference[1], "0x0000")
        assert all(r["output"] == reference for r in answer["results"] if not r["caveat"])
        assert claimed_status(words, [*reference[:-1], reference[0]]) == {"mismatch"}


@each_format
@pytest.mark.parametrize("to", LIMITS)
def test_nan_casts_to_zero_in_the_vector_body_and_in_the_tail(f, to):
    """tensorflow/tensorflow#106214"""
    for x in ([f.nan] * 5, f.nans * 11 + [f.nan]):
        wrong = [0] * (len(x) - 1) + [LIMITS[to][0] or 255]
        words = f"cast --dtype {f.name} --to {to} --x={listed(f.text(x))}"
        assert_gate(words, [0] * len(x), wrong)


@each_format
@pytest.mark.parametrize("to", LIMITS)
def test_infinities_saturate(f, to):
    """pytorch/pytorch#154726"""
    lowest, highest = LIMITS[to]
    for copies in COPIES[:2]:
        x = f.text([f.inf, f.inf | f.sign, f.nan] * copies)
        words = f"cast --dtype {f.name} --to {to} --x={listed(x)}"
        assert_gate(words, [highest, lowest, 0] * copies, [lowest] * len(x))


@each_format
def test_a_cast_to_a_byte_does_not_wrap(f):
    """numpy/numpy#19881"""
    for copies in COPIES[:2]:
        words = f"cast --dtype {f.name} --to u8 --x={listed([-2, 300, 256, -0.75, 255] * copies)}"
        assert_gate(words, [0, 255, 255, 0, 255] * copies, [254, 44, 0, 0, 255] * copies)


@pytest.mark.parametrize("f", FORMATS[1:], ids=lambda f: f.name)
@pytest.mark.parametrize("to", ["i32", "i64"])
def test_a_cast_saturates_from_the_first_value_past_each_limit(f, to):
    lowest, highest = LIMITS[to]
    limit = f.one + (highest.bit_length() << f.fraction_bits)
    x = f.text([bits | sign for bits in (limit - 1, limit, limit + 1) for sign in (0, f.sign)] * 6)
    right = [min(max(int(f.value(text)), lowest), highest) for text in x]
    wrapped = [lowest if value == highest else value for value in right]
    assert_gate(f"cast --dtype {f.name} --to {to} --x={listed(x)}", right, wrapped)
