"""Reported faults of conversions, arithmetic and comparisons: as reported, and widened.

Every variant without a caveat must give the right answer, and the gate must refuse the wrong one.
"""

import itertools
import operator
from fractions import Fraction

import numpy as np
import pytest
from formats import COPIES, FORMATS, assert_gate, each_format, listed
from harness import evaluate

F16, BF16, F32, F64 = FORMATS
COMPARISONS = ["lt", "le", "gt", "ge", "eq", "ne"]
each_half = pytest.mark.parametrize("half", [F16, BF16], ids=lambda f: f.name)


def hexes(text):
    return [int(word, 16) for word in text.split()]


def assert_floats(words, f, right, wrong=None):
    assert_gate(words, f.text(right), wrong and f.text(wrong), same=f.any_nan, fewest=2)


def assert_convert(source, x, to, right, wrong=None):
    """`source` is a format with `x` its bits, or a type's name with `x` as it is typed."""
    name, x = (source, x) if isinstance(source, str) else (source.name, source.text(x))
    for copies in COPIES[:2]:
        words = f"convert --dtype {name} --to {to.name} --x={listed(x * copies)}"
        assert_floats(words, to, right * copies, wrong and wrong * copies)


def on_pairs(op, f, x, y):
    return f"{op} --dtype {f.name} --x={listed(f.text(x))} --y={listed(f.text(y))}"


def nearest(f, number):
    if np.isfinite(number):
        return f.round(Fraction(number))
    return f.nan if np.isnan(number) else f.inf | (f.sign if number < 0 else 0)


def value(f, bits):
    return f.value(hex(bits))


@pytest.mark.parametrize(
    ("source", "x", "right", "wrong", "shortcut"),
    [
        pytest.param(
            F32, 0x3E89CCD5, 0x3E8A, 0x3E89, "truncate", id="stillwater-sc/universal#1133"
        ),
        pytest.param(F32, 0x7F800001, BF16.nan, 0x7F80, "no_nan_check", id="dotnet/runtime#130583"),
        pytest.param(F64, 0x3FF0100000001000, 0x3F81, 0x3F80, "via_f32", id="jax-ml/ml_dtypes#401"),
        pytest.param(F32, 0x00400000, 0x0040, 0x0000, None, id="JuliaMath/BFloat16s.jl#125"),
    ],
)
def test_the_reported_conversions(source, x, right, wrong, shortcut):
    assert_convert(source, [x], BF16, [right], [wrong])
    if shortcut:
        words = f"convert --dtype {source.name} --to bf16 --variant {shortcut} --x={x:#x}"
        assert {r["output"][0] for r in evaluate(words)["results"]} == set(BF16.text([wrong]))


@each_half
@pytest.mark.parametrize("source", [F32, F64], ids=lambda f: f.name)
def test_a_conversion_rounds_once_and_to_even(source, half):
    """Truncation loses the value above a tie, and so, from f64, does going through f32."""
    x, right, truncated = [], [], []
    for below in (0, 1, half.subnormals[1], half.one, half.one + 1, half.inf - 1):
        tie = source.round((value(half, below) + value(half, below + 1)) / 2)
        for sign, half_sign in ((0, 0), (source.sign, half.sign)):
            x += [bits | sign for bits in (tie - 1, tie, tie + 1)]
            right += [bits | half_sign for bits in (below, below + below % 2, below + 1)]
            truncated += [below | half_sign] * 3
    assert_convert(source, x, half, right, truncated)


@each_half
@pytest.mark.parametrize(("source", "width"), [("i32", 31), ("i64", 63)])
def test_an_integer_rounds_once(source, width, half):
    ties = [2**power + 2 ** (power - half.fraction_bits - 1) for power in (12, 25, width - 1)]
    x = [sign * (tie + step) for tie in ties for step in (-1, 0, 1) for sign in (1, -1)]
    x += [2**width - 1, -(2**width)]
    assert_convert(source, x, half, [half.round(Fraction(whole)) for whole in x])


@each_format
def test_every_nan_stays_one(f):
    for to in FORMATS if f in (F16, BF16) else (F16, BF16):
        if to != f:
            assert_convert(f, f.nans, to, [to.nan] * 6, [to.inf] * 6)


@pytest.mark.parametrize(("half", "f"), [(F16, BF16), *itertools.product([F16, BF16], [F32, F64])])
def test_conversions_keep_subnormals_with_ftz_on(half, f):
    """Both ways. f16 holds none of bf16's."""
    tiny = [bits | sign for bits in half.subnormals for sign in (0, half.sign)]
    wide = [f.round(value(half, bits)) for bits in tiny]
    assert_convert(half, tiny, f, wide, [bits & f.sign for bits in wide])
    back = [half.round(value(f, bits)) for bits in wide]
    assert_convert(f, wide, half, back, [bits & half.sign for bits in back])


# From the tests of TensorFlow's bfloat16, as are the next four.
SURVIVORS = hexes(
    "0 3f80 bf80 3f00 bf00 3c00 3f81 3f7e bf81 bf7e 4060 4228 437f 4380 7f80 ff80 7fc0"
)


def survivors_in(f):
    special = {BF16.inf: f.inf, BF16.inf | BF16.sign: f.inf | f.sign, BF16.nan: f.nan}
    return [special.get(bits) or f.round(value(BF16, bits)) for bits in SURVIVORS]


@pytest.mark.parametrize("f", [F16, F32, F64], ids=lambda f: f.name)
def test_short_values_survive_the_trip_through_bf16(f):
    assert_convert(f, survivors_in(f), BF16, SURVIVORS)
    assert_convert(BF16, SURVIVORS, f, survivors_in(f))


@each_format
def test_comparisons_and_neg_of_those_values_agree_with_f32(f):
    as_f32 = np.array(survivors_in(F32), dtype="u4").view("f4").tolist()
    x, y = zip(*itertools.product(survivors_in(f), repeat=2), strict=True)
    for op in COMPARISONS:
        right = [int(getattr(operator, op)(a, b)) for a in as_f32 for b in as_f32]
        assert_gate(on_pairs(op, f, x, y), right, fewest=2)
    x = [*survivors_in(f), f.sign]
    negated = [bits ^ f.sign for bits in x]
    # What subtracting from zero gives.
    wrong = [0, *negated[1:]]
    assert_floats(f"neg --dtype {f.name} --x={listed(f.text(x))}", f, negated, wrong)


@each_half
@pytest.mark.parametrize("source", ["i32", "i64"])
def test_short_integers_survive_the_trip(source, half):
    x = [-256, -255, -34, -2, -1, 0, 1, 2, 10, 47, 128, 255, 256, 512]
    bits = [half.round(Fraction(whole)) for whole in x]
    if half == BF16:
        assert bits == hexes("c380 c37f c208 c000 bf80 0 3f80 4000 4120 423c 4300 437f 4380 4400")
    assert_convert(source, x, half, bits)
    assert_gate(
        f"cast --dtype {half.name} --to {source} --x={listed(half.text(bits))}", x, fewest=6
    )


@each_format
@pytest.mark.parametrize(
    ("op", "in_bf16"),
    [
        ("add", "0 3f80 0 40b0 3fa0 3fc0 7f80 ff80 7fc0"),
        ("sub", "0 3f80 4000 bfc0 40b8 40b0 7f80 ff80 7fc0"),
        ("mul", "0 0 bf80 40e0 c0fc c0e0 ff80 7f80 7fc0"),
        ("div", "7fc0 7f80 bf80 3f12 bfc7 bfe0 ff80 7f80 7fc0"),
    ],
)
def test_arithmetic_on_zeros_finite_values_infinities_and_nan(f, op, in_bf16):
    x = [0, 1, 1, 2, 3.5, 3.5, np.inf, -np.inf, 3.5]
    y = [0, 0, -1, 3.5, -2.25, -2, -2.25, -2.25, np.nan]
    function = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide}[op]
    with np.errstate(all="ignore"):
        exact = function(x, y)
    right = [nearest(f, number) for number in exact]
    if f == BF16:
        assert right == hexes(in_bf16)
    words = f"{op} --dtype {f.name} --x={listed(x)} --y={listed(y)}"
    signs_lost = [bits ^ f.sign if bits in (0, f.inf) else bits for bits in right]
    assert_floats(words, f, right, signs_lost)


@each_half
def test_logaddexp_is_within_an_ulp(half):
    right = [half.round(Fraction(v)) for v in np.logaddexp([1, 2, 3], [4, 5, 6])]
    if half == BF16:
        assert right == hexes("4082 40a2 40c2")
    words = f"logaddexp --dtype {half.name} --x=1,2,3 --y=4,5,6"
    answer = evaluate(words, f"--claim={listed(half.text(right))}")
    assert answer["reference"] == half.text(right)
    for result in answer["results"]:
        assert all(
            abs(int(got, 16) - bits) <= 1 for got, bits in zip(result["output"], right, strict=True)
        )
    evaluate(words, f"--claim={listed(half.text([bits + 2 for bits in right]))}", status=1)


@pytest.mark.parametrize(("complex_type", "part"), [("c64", F32), ("c128", F64)])
def test_the_imaginary_part_is_dropped_and_comes_back_as_zero(complex_type, part):
    x = ["1.1", "2.2+2.2j", "3.3", "1+nanj", "-0-infj"]
    right = hexes("3f8d 400d 4053 3f80 8000")
    assert_convert(complex_type, x, BF16, right)
    words = f"convert --dtype bf16 --to {complex_type} --x=-1,inf"
    pairs = [part.text([part.one | part.sign, 0]), part.text([part.inf, 0])]
    answer = evaluate(words, "--claim=-1,inf+0j")
    assert all(
        output == pairs
        for output in [answer["reference"], *(r["output"] for r in answer["results"])]
    )
    claims = evaluate(words, "--claim=-1-0j,inf", status=1)["results"][-1]
    assert "imaginary part" in claims["detail"]


@each_format
def test_a_subnormal_is_not_equal_to_zero(f):
    """jax-ml/jax#24280"""
    for tiny, op in itertools.product(f.subnormals, COMPARISONS):
        compare = getattr(operator, op)
        x, y = [f.sign, tiny, f.sign, f.sign | tiny] * 11, [0] * 44
        right = [int(compare(rank, 0)) for rank in (0, 1, 0, -1)] * 11
        assert_gate(on_pairs(op, f, x, y), right, [int(compare(0, 0))] * 44, fewest=2)


@each_format
@pytest.mark.parametrize("op", ["argmax", "argmin"])
def test_a_subnormal_beats_zero(f, op):
    """jax-ml/jax#24281"""
    flip = f.sign if op == "argmin" else 0
    for tiny, copies in itertools.product(f.subnormals, COPIES):
        x = [f.one | f.sign] * copies + [f.sign] * copies + [tiny] * copies
        words = f"{op} --dtype {f.name} --x={listed(f.text([bits ^ flip for bits in x]))}"
        assert_gate(words, [2 * copies], [copies], fewest=2)


@each_format
def test_float_compare_shows_those_faults_with_ftz_on(f):
    for words, right, flushed in (
        (on_pairs("eq", f, [f.sign, 1], [0, 0]), [1, 0], [1, 1]),
        (f"argmax --dtype {f.name} --x={listed(f.text([f.one | f.sign, f.sign, 1]))}", [2], [1]),
    ):
        results = evaluate(f"{words} --device cpu --variant float_compare")["results"]
        assert [r["output"] for r in results] == [right, right if f == F16 else flushed]


@each_format
@pytest.mark.parametrize("op", COMPARISONS)
def test_the_total_order_on_all_36_pairs(f, op):
    """XLA's comparators"""
    ascending = [f.nan | f.sign, f.inf | f.sign, f.sign, 0, f.inf, f.nan]
    x, y = zip(*itertools.product(ascending, repeat=2), strict=True)
    right = [int(getattr(operator, op)(a, b)) for a in range(6) for b in range(6)]
    words = f"{on_pairs(op, f, x, y)} --order total"
    assert_gate(words, right, evaluate(on_pairs(op, f, x, y))["reference"], fewest=2)
    # No subnormal is among them, so the float instructions must be right too.
    assert all(result["output"] == right for result in evaluate(words)["results"])
