"""The small floats, `quantize`, `minimum` and `maximum`, with ml_dtypes' types."""

import re
import sys
from pathlib import Path

import cloudpickle
import ml_dtypes
import numpy as np
import pytest
import ulpgate
from ml_dtypes import float4_e2m1fn as e2m1
from ml_dtypes import float8_e4m3fn as e4m3
from ml_dtypes import float8_e5m2 as e5m2
from ml_dtypes import float8_e8m0fnu as e8m0
from python_support import by_variant, run_alone
from ulpgate import UsageError, assert_right

cloudpickle.register_pickle_by_value(sys.modules[__name__])

X = np.random.default_rng(0).standard_normal((3, 64), np.float32)


def convert(x, to, overflow):
    greatest = float(ml_dtypes.finfo(to).max)
    return (x.clip(-greatest, greatest) if overflow == "saturate" else x).astype(to)


def quantize(x, to, scale="floor"):
    blocks = np.pad(x.astype(np.float64).ravel(), (0, -x.size % 32)).reshape(-1, 32)
    most, greatest = abs(blocks).max(1, keepdims=True), float(ml_dtypes.finfo(to).max)
    power = np.frexp(most)[1] - np.frexp(greatest)[1]
    power += (scale == "ceil") & (np.ldexp(most, -power) > greatest)
    power = np.where(most == 0, -127, power.clip(-127, 127))
    codes = convert(np.ldexp(blocks, -power), to, "saturate").ravel()[: x.size].reshape(x.shape)
    return codes, np.where(np.isfinite(most), power + 127, 255).astype(np.uint8).view(e8m0)


def bits(array):
    return array.view(np.uint8)


def two_to_a_byte(codes):
    pairs = np.pad(bits(codes).ravel(), (0, codes.size % 2)).reshape(-1, 2)
    return pairs[:, 0] + 16 * pairs[:, 1]


def check_briefly(op, kernels, **options):
    return ulpgate.check(op, kernels, variant=list(kernels), ftz="off", skip_corpus=True, **options)


def test_each_overflow_has_its_verdict():
    def fills(x, out, overflow):
        out[:] = convert(x, out.dtype, overflow)

    kernels = {"fills": fills, "bits": lambda x, to, overflow: bits(convert(x, to, overflow))}
    options = {"dtype": "f32", "to": e4m3, "overflow": ["saturate", "nonfinite"], "ftz": "off"}
    names = [*kernels, "numpy"]
    options |= {"input": "bits", "n": 999, "skip_corpus": True}
    result = ulpgate.check("convert", kernels, peers="numpy", variant=names, **options)
    found = {(row.variant, row.params): row.status for row in result.rows.itertuples()}
    assert found.pop(("numpy", "overflow=saturate")) == "mismatch"
    assert list(found.values()) == ["pass"] * 5, str(result)


def test_an_array_of_a_small_float_is_the_input():
    kernels = {"mine": lambda x, to: x.astype(np.float32).astype(to)}
    row = by_variant(run_alone("convert", kernels, input=X.astype(e2m1), to="bf16"))["mine"]
    assert (row.dtype, row.n, row.conforms) == ("e2m1", X.size, "yes")


def test_the_bits_of_an_input_are_not_read_as_another_type():
    with pytest.raises(UsageError, match="an array of e5m2, and not of e4m3"):
        ulpgate.check("convert", dtype="e4m3", input=X.astype(e5m2))
    with pytest.raises(UsageError, match="float8_e4m3fnuz"):
        ulpgate.check("convert", dtype="e4m3", input=X.astype(ml_dtypes.float8_e4m3fnuz))


# The corpus has the empty input and the odd lengths, which matter where codes are packed.
@pytest.mark.parametrize(
    ("to", "scale", "gate"), [("e4m3", "floor", check_briefly), ("e2m1", "ceil", run_alone)]
)
def test_quantize_returns_or_fills_both_outputs(to, scale, gate):
    def as_bits(x, to, scale):
        codes, scales = quantize(x, to, scale)
        return [two_to_a_byte(codes) if to is e2m1 else bits(codes), bits(scales).ravel()]

    def fills(x, scales, out, to, scale):
        assert scales.dtype == e8m0
        bits(out)[:], bits(scales)[:] = as_bits(x, to, scale)

    def doubled(x, to, scale):
        return quantize(x, to, scale)[0], quantize(2 * x, to, scale)[1]

    kernels = {"own": quantize, "as_bits": as_bits, "fills": fills, "doubled": doubled}
    rows = by_variant(gate("quantize", kernels, dtype="f32", to=to, scale=scale, n=99))
    assert '"output":"scales"' in rows.pop("doubled").counterexample
    assert [row.status for row in rows.values()] == ["pass"] * 3


def test_what_is_wrong_with_a_returned_pair_is_said():
    kernels = {
        "one": lambda x: x.astype("u1"),
        "swapped": lambda x: (x[::32].astype("u1").view(e8m0), x.astype("u1")),
        "short": lambda x: (x.astype("u1"), x[32::32, None].astype("u1")),
    }
    rows = by_variant(check_briefly("quantize", kernels, dtype="f32", to="e4m3", n=99))
    assert {name: (row.status, row.reason) for name, row in rows.items()} == {
        "one": ("mismatch", "did not return (out, scales), and has no parameters of those names"),
        "swapped": ("mismatch", "for out, returned the type e8m0, not e4m3 or u8"),
        "short": ("mismatch", "for scales, returned the shape (3, 1), not (4,)"),
    }
    with pytest.raises(UsageError, match="must fill all of out and scales"):
        ulpgate.check("quantize", {"half": lambda x, out: None})


def test_a_type_that_the_framework_lacks_skips_its_peer_and_gives_a_kernel_bits(monkeypatch):
    Path("ml_dtypes.py").touch()
    monkeypatch.syspath_prepend(Path.cwd())

    def widen(x, dtype):
        assert x.dtype == dtype == np.uint8
        return (x.astype(np.uint16) << 8).view(np.float16)

    options = {"peers": "numpy", "variant": ["mine", "numpy"], "dtype": "e5m2", "to": "f16", "n": 9}
    rows = by_variant(run_alone("convert", {"mine": widen}, **options))
    assert (rows["mine"].conforms, rows["numpy"].status) == ("yes", "skipped")
    assert rows["numpy"].reason == "NumPy has no type for e5m2 here"


def test_right_outputs_pass():
    x = np.float32([464, 465, -np.inf, np.nan, -0.0])
    for to in (e4m3, e5m2, e2m1):
        assert_right("convert", convert(x, to, "saturate"), x)
    assert_right("convert", bits(x.astype(e4m3)), x, to=e4m3, overflow="nonfinite")
    assert_right("convert", np.float16([-6, 0.5]), np.uint8([15, 1]), dtype="e2m1")
    assert_right("convert", np.float32(2**-127), np.uint8(0).view(e8m0))
    assert_right("convert", np.float32(2**64), np.uint64(2**64 - 1))
    assert_right("cast", np.uint16([464, 465, 0, 0, 0]), x)
    assert_right("minimum", np.float32([0, 0, -np.inf, np.nan, -0.0]), x, np.float32(0))


@pytest.mark.parametrize("to", [e4m3, e2m1])
def test_assert_right_takes_codes_and_scales_in_any_shape(to):
    codes, scales = quantize(X, to)
    assert_right("quantize", (codes, scales), X)
    assert_right("quantize", (codes.reshape(-1, 32), bits(scales).reshape(3, 2)), X)
    as_bits = two_to_a_byte(codes) if to is e2m1 else bits(codes)
    assert_right("quantize", [as_bits, scales], X, to=to)
    rows = [quantize(row, to, "ceil") for row in X[:, :35]]
    assert_right("quantize", [*map(np.stack, zip(*rows, strict=True))], X[:, :35], scale="ceil")


@pytest.mark.parametrize(
    ("op", "out", "x", "message"),
    [
        ("convert", np.float32([465]).astype(e4m3), np.float32([465]), 'overflow="nonfinite".'),
        ("convert", np.float32([2]).astype(e4m3), np.float32([1]), "1 of 1 element wrong"),
        ("quantize", quantize(X, e2m1, "ceil"), X, 'It is right with scale="ceil".'),
        ("quantize", quantize(X, e4m3), X[:2], "the codes have the shape (3, 64), not (2, 64)"),
        ("quantize", (X.astype(e5m2), X), X, "the scales have the type f32, not e8m0 or u8"),
    ],
)
def test_wrong_outputs_fail(op, out, x, message):
    with pytest.raises(AssertionError, match=re.escape(message) + "$"):
        assert_right(op, out, x)


@pytest.mark.parametrize(
    ("op", "out", "keywords", "message"),
    [
        ("convert", bits(X.astype(e4m3)), {}, "say which"),
        ("convert", X.astype(e8m0), {"to": "e8m0"}, "and not to e8m0"),
        ("convert", X.astype(e2m1), {"overflow": "nonfinite"}, "to e4m3 or e5m2"),
        ("quantize", X.astype(e4m3), {}, r"\(codes, scales\)"),
    ],
)
def test_a_bad_call_is_no_assertion(op, out, keywords, message):
    with pytest.raises(UsageError, match=message):
        assert_right(op, out, X, **keywords)
