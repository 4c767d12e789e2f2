"""Each planted behaviour must get its own cause, and an input that cannot be shorter."""

import pytest
from audit_support import assert_they_reproduce, sets_in

HELPERS = """
def flush(x): return np.where(abs(x) < np.finfo(x.dtype).tiny, np.copysign(0, x), x)
def order(x): return np.argsort(x, kind="stable")
def keys(x): return np.where(np.signbit(x), ~x.view("u4"), x.view("u4") | 1 << 31)
def saturate(x): return np.nan_to_num(x.astype("f8")).clip(-2**31, 2**31 - 1).astype("i4")
def softplus(x): return np.log1p(np.exp(x))
def outward(x): return np.where(np.isfinite(x), (x.view("u4") | 1).view("f4"), x)
def in_body(x): return np.arange(len(x)) < len(x) // 4 * 4
"""
F32 = "--dtype f32"
I32 = "--dtype f32 --to i32"
E4M3 = "--dtype f32 --to e4m3"

PLANTED = [
    ("sort", F32, "x[order(x)]", {}),
    ("sort", F32, "x[order(flush(x))]", {"flush": "1e-45"}),
    ("sort", F32, "x[order(keys(x))]", {"nans": "-nan"}),
    ("sort", F32, "np.where(np.isnan(x), np.nan, x)[order(x)]", {"payload": "x = [-nan] gives"}),
    (
        "sort",
        F32,
        "np.where(x == 0, 0, x)[order(x)]",
        {"lost": "x = [-0.0] gives [0.0], not [-0.0]"},
    ),
    ("sort", F32, "x if np.isnan(x).any() else x[order(x)]", {"misorder": "nan", "nans": "nan"}),
    ("argsort", F32, "order(flush(x))", {"flush": "gives [0, 1], not [1, 0]"}),
    ("argsort", F32, "np.lexsort([~np.signbit(x) & (x == 0), x])", {"total": "x = [0.0, -0.0]"}),
    (
        "argsort",
        F32,
        "order(x) if (x != x).any() or not x.all() else len(x) - 1 - order(x[::-1])",
        {"unstable": "[1, 0], not [0, 1]"},
    ),
    ("argsort", F32, "np.minimum(order(x), 40)", {"lost": "gives"}),
    ("argmax", F32, "np.argmax(np.where(np.isnan(x), -np.inf, x))", {"nans": "nan"}),
    ("argmax", F32, "np.argmin(x) if (abs(x) > 0.1).all() else np.argmax(x)", {"wrong": "gives"}),
    ("cast", I32, "saturate(x)", {}),
    (
        "cast",
        I32,
        "np.where(x != x, 7, saturate(x))",
        {"undefined": "x = [nan] gives [7], not [0]"},
    ),
    ("cast", I32, "saturate(np.rint(x))", {"wrong": "gives"}),
    (
        "cast",
        I32,
        "np.where((x != x) & ~in_body(x), 7, saturate(x))",
        {"split": "x = [nan] * 5 gives [0] * 4 + [7], not [0] * 5", "undefined": "x = [nan] gives"},
    ),
    (
        "convert",
        "--dtype f64 --to f16",
        'x.astype("f4").astype("f2")',
        {"twice": "0.9997558593749999]"},
    ),
    ("convert", "--dtype f32 --to f16", 'flush(x.astype("f2"))', {"flush": "gives"}),
    ("convert", E4M3, 'x.clip(-448, 448).astype("f2").astype({to})', {"twice": "gives"}),
    (
        "convert",
        E4M3,
        "np.where(np.isinf(x), x, outward(x.clip(-448, 448))).astype({to})",
        {"ties": "gives", "mixed": "x = [inf] gives [nan], not [448.0]"},
    ),
    (
        "minimum",
        F32,
        "np.where((x <= y) | (y != y), x, y)",
        {"skips_nan": "nan", "any_zero": "x = [0.0], y = [-0.0] gives [0.0], not [-0.0]"},
    ),
    (
        "maximum",
        F32,
        "np.where((flush(x) >= flush(y)) | (x != x), x, y)",
        {"flush": "gives", "any_zero": "gives"},
    ),
    ("mul", F32, "flush(flush(x) * flush(y))", {"flush": "gives"}),
    ("lt", F32, "flush(x) < flush(y)", {"flush": "gives [0], not [1]"}),
    ("neg", F32, "0 - x", {"wrong": "x = [0.0] gives [0.0], not [-0.0]"}),
    ("logaddexp", "--dtype f16", 'np.logaddexp(x.astype("f8"), y).astype("f2")', {}),
    (
        "logaddexp",
        "--dtype f16",
        "np.where(abs(x - y) < 9, softplus(-abs(x - y)) + np.fmax(x, y), np.logaddexp(x, y))",
        {"inexact": "gives"},
    ),
    (
        "range",
        F32,
        'flush((start + step * np.arange(np.ceil((stop - start) / step))).astype("f4"))',
        {"flush": "0.0], not"},
    ),
    ("range", "--dtype bf16", "np.arange(start, stop, step, dtype={dtype})", {"drift": "gives"}),
    ("range", F32, '(start + step * np.arange(np.ceil((stop - start) / step))).astype("f4")', {}),
    ("range", F32, 'np.arange(start, stop + step, step, "f4")', {"length": "of [2], not [1]"}),
]


@pytest.mark.parametrize(("op", "types", "call", "causes"), PLANTED)
def test_the_cause_is_named(audit, plant, op, types, call, causes):
    plant({op.replace("convert", "cast"): call}, imports=HELPERS)
    first = sets_in(audit(f"--framework numpy --op {op} {types} --json"))[0]
    assert first["status"] == ("mismatch" if causes else "pass")
    found = {finding["cause"]: finding for finding in first["findings"]}
    assert found.keys() == causes.keys()
    for cause, example in causes.items():
        assert example in found[cause]["example"]
    assert_they_reproduce(found.values())


def test_a_fault_in_a_long_input_is_cut_down(audit, plant):
    # Only the input of all 16-bit patterns has these two.
    has_both = "np.isin(np.float16([123, -432]), x).all()"
    plant({"argmin": f"np.int64(len(x)) if {has_both} else np.argmin(x)"})
    (only,) = sets_in(audit("--framework numpy --op argmin --dtype f16 --json"))
    (finding,) = only["findings"]
    assert finding["example"].partition(" gives")[0] in (
        "x = [123.0, -432.0]",
        "x = [-432.0, 123.0]",
    )


def test_an_answer_that_does_not_come_again_gets_no_reproducer(audit, plant):
    imports = "np.calls = getattr(np, 'calls', [])"
    plant({"neg": "np.calls.append(1) or (x if len(np.calls) == 3 else -x)"}, imports=imports)
    (only,) = sets_in(audit("--framework numpy --op neg --dtype f32 --json"))
    assert [finding["reproducer"] for finding in only["findings"]] == [None]
