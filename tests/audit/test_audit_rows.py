"""Planted faults in the operations on rows each get their cause, and a short example."""

import pytest
from audit_support import assert_they_reproduce, sets_in

HELPERS = """
def wide(x): return x.astype(np.float64)
def mean(x): return x.mean(-1, keepdims=True)
def shifted(x): return wide(x) - x.max(-1, keepdims=True)
def shares(w, total=None): return w / (w.sum(-1, keepdims=True) if total is None else total)
def softmax(x): return shares(np.exp(shifted(x))).astype(x.dtype)
def running(w): return shares(w, w.astype(np.float32).cumsum(-1)[:, -1:]).astype(np.float32)
def one_pass(x, eps):
    variance = np.maximum(mean(x * x) - mean(x) ** 2, 0)
    return ((wide(x) - mean(wide(x))) / np.sqrt(variance + eps)).astype(x.dtype)
"""
OF_DEGREE = ("running", "one_pass", "narrow")
# The call, its causes, and the first one's longest example.
PLANTED = {
    "softmax f32 running": ("running(np.exp(shifted(x)))", ["running"], 100),
    "softmax f32 unshifted": (
        "shares(np.exp(wide(x))).astype(x.dtype)",
        ["overflow", "no_nan"],
        60,
    ),
    "softmax f32 masked": ("softmax(x) + 0 * np.where(x < 0, x, 0)", ["masked"], 80),
    "softmax f32 zeros": ("np.nan_to_num(softmax(x))", ["special", "no_nan"], 60),
    "sum f32 running": ("np.pad(x, [(0, 0), (1, 0)]).cumsum(-1)[:, -1]", ["running"], 100),
    "sum f32 drops sevens": ("np.where(x == 7, 0, x).sum(-1)", ["wrong"], 60),
    "sum f32 only in a batch": (
        "x.sum(-1) * (np.nan if x.shape == (2, 34) else 1)",
        ["overflow"],
        1000,
    ),
    "rms_norm f16 narrow": ("x / np.sqrt(mean(x * x) + eps)", ["squares", "narrow"], 80),
    "layer_norm f32 one pass": ("one_pass(x, eps)", ["one_pass"], 160),
    "topk f32 NaNs last": ("np.argsort(-x)[:, :k]", ["nans"], 80),
    "topk f32 repeats": ("np.argsort(x)[:, [-1] * k]", ["wrong"], 80),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault(audit, plant, name):
    op, dtype, *_ = name.split()
    call, causes, longest = PLANTED[name]
    plant({op + " desc" * (op == "topk"): call}, imports=HELPERS, is_slow="batch" not in name)
    sets = sets_in(audit(f"--framework numpy --op {op} --dtype {dtype} --json"))
    findings = sets[-1]["findings"]
    assert [finding["cause"] for finding in findings] == causes
    assert len(findings[0]["example"]) <= longest
    assert all(each["needs_ulps"] > 32 for each in findings if each["cause"] in OF_DEGREE)
    assert_they_reproduce(findings)
