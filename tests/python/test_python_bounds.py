"""A kernel that states its error is held to it, whatever the problem asks."""

import numpy as np
import pytest
import ulpgate
from python_support import by_variant

TANH = {"dtype": "f32", "n": 99, "ftz": "off"}


def tanh_off_by(usually, at_five):
    """Toward zero, by so many ulps and at most a half more."""

    def kernel(x):
        right = np.tanh(x.astype(np.float64)).astype(np.float32)
        is_plain = (np.abs(x) > 0.1) & (np.abs(x) < 6)
        off = np.where(x == 5, at_five, usually * is_plain).astype(np.uint32)
        return (right.view(np.uint32) - off).view(np.float32)

    return kernel


@pytest.mark.parametrize(
    ("asked", "usually", "at_five", "status", "is_excused"),
    [
        (4, 0, 0, "pass", True),
        (4, 10, 10, "mismatch", True),
        (100, 10, 10, "pass", False),
        # The corpus comes to 5 only after faults that the stated bound excuses.
        (4, 10, 30, "mismatch", False),
        (100, 10, 30, "mismatch", False),
    ],
)
def test_a_stated_bound(asked, usually, at_five, status, is_excused):
    variant = ulpgate.Variant(tanh_off_by(usually, at_five), ulps=16)
    result = ulpgate.check("tanh", {"k": variant}, ulps=asked, **TANH)
    row = by_variant(result)["k"]
    assert (row.status, bool(row.caveat), result.ok) == (status, is_excused, at_five < 16)
    assert ("broke the bound of 16 ulps that it states" in row.detail) == (at_five > 16)


@pytest.mark.parametrize(
    ("op", "ulps", "message"),
    [("neg", 2, "neg of f32 has no ulps"), ("tanh", 0.1, "at least 0.5")],
)
def test_a_bound_that_means_nothing_is_refused(op, ulps, message):
    with pytest.raises(ulpgate.UsageError, match=message):
        ulpgate.check(op, {"k": ulpgate.Variant(np.negative, ulps=ulps)}, **TANH)


def test_numpys_logaddexp_is_right_in_each_type():
    result = ulpgate.check("logaddexp", {"k": np.logaddexp}, dtype=["f32", "f64"], n=99, ftz="off")
    rows = result.rows.query("variant == 'k'")
    assert list(zip(rows.status, rows.params, strict=True)) == [("pass", "ulps=4")] * 2
