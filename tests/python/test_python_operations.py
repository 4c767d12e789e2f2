"""`ulpgate.Operation` and `ulpgate.assert_right`."""

import ctypes
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import ulpgate
from harness import IS_ARM, ROOT
from python_support import by_variant, right_cast, run_alone, statuses
from ulpgate import Operation, UsageError, assert_right


def f32(*values):
    return np.array(values, np.float32)


def off_by(x, ulps):
    return (x.view(np.int32) + ulps).view(np.float32)


def test_an_operation_of_ones_own_in_both_modes():
    cube = Operation("cube", reference=lambda x: x**3, ulps=2)
    kernels = {"plain": lambda x: x * x * x, "via_f16": lambda x: (x * x).astype("f2") * x}
    result = run_alone(cube, kernels, dtype="f32", n=500, ftz=None)
    assert statuses(result) == {
        (name, ftz): status
        for name, status in [("plain", "pass"), ("via_f16", "mismatch")]
        for ftz in ("off", "on")
    }
    assert 0.5 < result.rows.query("variant == 'plain'")["max_err_ulp"].max() <= 2


def test_a_reference_that_raises_is_blamed():
    broken = Operation("broken", lambda x, y: x[:1] + y[:1])
    row = by_variant(run_alone(broken, {"mine": lambda x, y: x + y}, n=9))["mine"]
    assert row.reason.startswith("threw in the operation's reference")
    assert "the reference gives the shape (1,)" in row.reason


def test_the_bound_is_exact_and_a_magnitude_moves_it():
    x = f32(3, 5)
    twice = Operation("twice", lambda x: 2 * x, ulps=2)
    assert_right(twice, off_by(2 * x, 2), x)
    with pytest.raises(AssertionError, match="twice of f32: index 0"):
        assert_right(twice, off_by(2 * x, 3), x)
    with pytest.raises(AssertionError):
        assert_right(Operation("twice", lambda x: 2 * x), off_by(2 * x, 1), x)

    x, y = f32(1024), f32(1023)
    cancels = Operation("less", np.subtract, ulps=1, magnitude=np.maximum)
    assert_right(cancels, f32(1 + 2**-13), x, y)
    with pytest.raises(AssertionError):
        assert_right(cancels, off_by(f32(1 + 2**-13), 1), x, y)
    with pytest.raises(AssertionError):
        assert_right(Operation("less", np.subtract, ulps=1), f32(1 + 2**-13), x, y)


def test_each_operand_may_be_flushed_by_itself():
    scaled = Operation("scaled", lambda x, y: (x + 2 * y) * 2.0**100)
    x = y = f32(2**-149)
    for units in range(4):
        assert_right(scaled, f32(units * 2**-49), x, y, ftz="on")
    for units, ftz in [(4, "on"), (2, "off")]:
        with pytest.raises(AssertionError):
            assert_right(scaled, f32(units * 2**-49), x, y, ftz=ftz)


@pytest.mark.parametrize(
    ("operation", "options", "message"),
    [
        (Operation("add", np.add), {}, "is taken"),
        (Operation("Cube!", np.negative), {}, "Cube!"),
        (Operation("mine", np.negative, ulps=0.1), {}, "at least 0.5"),
        (Operation("mine", lambda: 0), {}, "one to three operands"),
        (Operation("mine", np.negative), {"dtype": "f64"}, "f16.*bf16"),
    ],
)
def test_a_bad_definition_is_refused(operation, options, message):
    with pytest.raises(UsageError, match=message):
        ulpgate.check(operation, {"mine": lambda *operands: 0}, **options)


def test_right_outputs_pass():
    x = f32([np.nan, -0.0, 1e-45], [3e9, -2.5, 1]).T
    assert_right("cast", right_cast(x), x)
    assert_right("convert", x.astype(ml_dtypes.bfloat16), x)
    assert_right("mul", x * x[0], x, x[0])
    assert_right("lt", x < x[::-1], x, x[::-1])
    assert_right("sort", np.sort(x), x)
    assert_right("argsort", np.argsort(x, kind="stable"), x)
    assert_right("argmax", x.argmax(-1), x)
    assert_right("argmin", x.argmin(), x.astype(">f4"))
    assert_right("sort", [1.0, 0.0, -0.0], [-0.0, 1.0, 0.0], order="total", direction="desc")
    assert_right("range", f32(1, 1.5), start=1, stop=2, step=0.5)
    assert_right("neg", f32(), f32())


@pytest.mark.parametrize(
    ("op", "out", "operands", "keywords", "message"),
    [
        ("neg", f32(0), [f32(0)], {}, r"^neg of f32: index 0: got 0 \(0x00000000\), expected -0"),
        ("neg", np.zeros(1), [f32(0)], {}, "has the type f64, not f32"),
        ("neg", f32(1, 2), [f32([1, 2])], {}, r"has the shape \(2,\), not \(1, 2\)"),
        ("cast", f32(1), [f32(1)], {}, "has the type f32, not i32"),
        ("sort", f32([1, 2], [4, 3]), [f32([2, 1], [3, 4])], {}, r"in row \[1\]"),
        ("sort", f32(0, -0.0), [f32(0, -0.0)], {"order": "total"}, "index 0"),
        ("argmax", -(2**32), [f32(1)], {}, "expected 0"),
        ("range", f32(1), [], {"start": 1, "stop": 2, "step": 0.5}, "has 1 element, not 2"),
    ],
)
def test_wrong_outputs_fail_with_the_gates_message(op, out, operands, keywords, message):
    with pytest.raises(AssertionError, match=message):
        assert_right(op, out, *operands, **keywords)


@pytest.mark.parametrize(
    ("op", "operands", "keywords", "message"),
    [
        ("add", [f32(1)], {}, "the output and x and y"),
        ("add", [f32(1), np.ones(1)], {}, "one type"),
        ("add", [f32(1, 2), f32(1, 2, 3)], {}, "broadcast"),
        ("neg", [np.ones(1, np.int16)], {}, "and not i16"),
        ("neg", [f32(1)], {"rtol": 1}, "no parameter rtol"),
        ("neg", [f32(1)], {"ftz": "maybe"}, "off, on"),
        ("sort", [f32(1)], {"order": "ieee"}, "total, numeric"),
        ("range", [], {"start": 1}, "needs step and stop"),
    ],
)
def test_a_bad_call_is_no_assertion(op, operands, keywords, message):
    with pytest.raises(UsageError, match=message):
        assert_right(op, f32(1), *operands, **keywords)


def test_the_callers_floating_point_mode_neither_matters_nor_changes():
    libm, toward_zero = ctypes.CDLL("libm.so.6"), 0xC00000 if IS_ARM else 0xC00
    rounds_up = Operation("rounds_up", lambda x: 1 + 2.0**-53 * x - 1)
    x = f32(1.5)
    assert libm.fesetround(toward_zero) == 0
    try:
        assert_right(rounds_up, f32(2**-52), x)
        assert libm.fegetround() == toward_zero
    finally:
        libm.fesetround(0)


def test_pytest_shows_the_callers_line_and_none_of_ours():
    Path("test_mine.py").write_text(
        "import numpy as np, ulpgate\n"
        "def test_mine():\n"
        "    x = np.float32([1, np.nan])\n"
        "    ulpgate.assert_right('neg', np.float32([-1, 0]), x)\n"
    )
    words = [sys.executable, "-m", "pytest", "-o", f"pythonpath={ROOT / 'python'}", "test_mine.py"]
    shown = subprocess.run(words, capture_output=True, text=True).stdout
    assert ">       ulpgate.assert_right(" in shown
    assert "E       input x[1] = nan (0x7fc00000); 1 of 2 elements wrong" in shown
    assert "asserting.py" not in shown
