"""The operations on rows, through the Python API."""

import re
import time

import numpy as np
import pytest
import ulpgate
from python_support import by_variant, run_alone

SHAPE = {"dtype": "f32", "n": "3x70"}
X = np.random.default_rng(1).normal(size=(2, 3, 70)).astype(np.float32)


def softmax(x):
    weights = np.exp(x.astype(np.float64) - x.max(-1, keepdims=True))
    return (weights / weights.sum(-1, keepdims=True)).astype(x.dtype)


def total(x):
    return x.sum(-1, dtype=np.float64).astype(x.dtype)


def rms_norm(x, eps):
    wide = x.astype(np.float64)
    return (wide / np.sqrt((wide * wide).mean(-1, keepdims=True) + eps)).astype(x.dtype)


def largest(x, k):
    return np.argsort(x)[..., : -k - 1 : -1]


def with_values(x, k):
    return np.take_along_axis(x, largest(x, k), -1), largest(x, k)


def check_alone(op, kernels, **options):
    options = {"variant": list(kernels), "ftz": "off", **options}
    return by_variant(ulpgate.check(op, kernels, **options))


def test_a_kernel_gets_rows_and_their_parameters():
    def fills(x, out, eps, cols, n):
        assert (type(cols), x.shape[1], x.size, out.shape) == (int, cols, n, x.shape)
        out[:] = rms_norm(x, eps)

    kernels = {"fills": fills, "other_eps": lambda x: rms_norm(x, 1e-5)}
    rows = by_variant(run_alone("rms_norm", kernels, eps=0.01, **SHAPE))
    assert (rows["fills"].status, rows["fills"].conforms) == ("pass", "yes"), rows["fills"].detail
    assert rows["other_eps"].status == "mismatch"
    assert "eps='0.01', cols=70" in rows["other_eps"].reproduce


def test_a_sum_has_one_output_for_each_row():
    def fills(x, out):
        out[:] = total(x)

    kernels = {"fills": fills, "column": lambda x: total(x)[:, None], "of_all": np.sum}
    rows = check_alone("sum", kernels, **SHAPE)
    assert (rows["fills"].conforms, rows["column"].conforms) == ("yes", "yes")
    assert "returned the shape (), not (3,)" in rows["of_all"].detail


def test_topk_of_an_array_runs_from_the_largest():
    kernels = {"pair": with_values, "smallest": lambda x, k: np.argsort(x)[:, :k]}
    rows = check_alone("topk", kernels, input=np.asfortranarray(X), k=5, order="numeric")
    assert (rows["pair"].conforms, rows["smallest"].status) == ("yes", "mismatch")
    assert (rows["pair"].direction, rows["pair"].params, rows["pair"].n) == (
        "desc",
        "k=5 cols=70",
        X.size,
    )


def test_numpys_topk_runs_in_either_direction():
    options = {"variant": "numpy", "ftz": "off", "direction": ["asc", "desc"], "dtype": "f32"}
    rows = ulpgate.check("topk", peers=["numpy"], n=[(2, 60)], order="numeric", **options).rows
    assert list(zip(rows.direction, rows.n, rows.conforms, strict=True)) == [
        ("asc", 120, "yes"),
        ("desc", 120, "yes"),
    ]


def test_a_tuple_is_not_taken_for_lengths():
    with pytest.raises(ulpgate.UsageError, match=re.escape('n="16x50257" for the one, or n=[16,')):
        ulpgate.run("softmax", {"mine": softmax}, n=(16, 50257))


def test_a_promise_of_the_same_bits_is_held():
    def by_batch(x):
        return x.cumsum(-1)[:, -1] if x.shape == (3, 70) else total(x)

    kernels = {
        "kept": ulpgate.Variant(by_batch, same_bits=["repeat"], threaded=False),
        "broken": ulpgate.Variant(by_batch, same_bits=True, threaded=False),
    }
    rows = check_alone("sum", kernels, **SHAPE)
    assert rows["kept"].status == "pass"
    assert re.fullmatch("d[0-9a-f]{16}", rows["kept"].digest)
    assert "repeat" in rows["kept"].same_bits
    assert "promises the same bits" in rows["broken"].detail
    with pytest.raises(ulpgate.UsageError, match="same_bits is True or some of repeat"):
        ulpgate.check("sum", {"k": ulpgate.Variant(total, same_bits="thread")})


def test_a_kernel_that_is_compiled_for_each_shape():
    seen = set()

    def compiled(x, k):
        time.sleep(0.1 * ((x.shape, k) not in seen))
        seen.add((x.shape, k))
        assert len(seen) < 8
        return largest(x, k)

    def leaks(x, k):
        return compiled(x, k)[[0] * len(x)]

    kernels = {"compiled": compiled, "leaks": leaks}
    rows = check_alone("topk", kernels, dtype="f32", n=70, order="numeric")
    assert (rows["compiled"].conforms, rows["leaks"].conforms) == ("yes", "no")


@pytest.mark.parametrize("x", [X, X[0, 0], X[:, :0], X.transpose(2, 0, 1), X.astype(np.float16)])
def test_assert_right_takes_any_batch(x):
    ulpgate.assert_right("softmax", softmax(x), x)
    ulpgate.assert_right("sum", total(x), x)
    ulpgate.assert_right("sum", total(x)[..., None], x)
    ulpgate.assert_right("rms_norm", rms_norm(x, 0.5), x, eps=0.5)
    ulpgate.assert_right("topk", largest(x, 2).astype(np.int16), x)
    ulpgate.assert_right("topk", with_values(x, 3), x, k=3)
    ulpgate.assert_right("topk", largest(-x, 1), x, direction="asc")


def test_assert_right_takes_a_bound_and_empty_sums():
    ulpgate.assert_right("softmax", softmax(X) * np.float32(1.0001), X, ulps=1000)
    ulpgate.assert_right("sum", np.zeros((2, 3), np.float32), X[..., :0])


@pytest.mark.parametrize(
    ("op", "out", "x", "keywords", "message"),
    [
        ("softmax", softmax(X) * np.float32(1.0001), X, {}, "in row 0"),
        ("softmax", softmax(X.reshape(2, -1)).reshape(X.shape), X, {}, "in row 0"),
        ("rms_norm", rms_norm(X, 0.5), X, {}, "in row 0"),
        ("sum", X.sum(), X, {}, "the shape (), not (2, 3)"),
        ("sum", np.ones(3, np.float32), X[0, :, :0], {}, "got 1 "),
        ("topk", largest(X, 2), X, {"k": 3}, "the shape (2, 3, 2), not (2, 3, 3)"),
        ("topk", largest(X, 2) - 70, X, {}, "no such column"),
        ("topk", with_values(X, 2)[0], X, {}, "the type f32"),
        ("topk", (X[..., :2], largest(X, 2)), X, {}, "values[0, 0, 0]"),
    ],
)
def test_assert_right_says_what_is_wrong(op, out, x, keywords, message):
    with pytest.raises(AssertionError, match=re.escape(message)):
        ulpgate.assert_right(op, out, x, **keywords)


@pytest.mark.parametrize(
    ("op", "x", "keywords", "message"),
    [
        ("softmax", X[..., :0], {}, "at least one element in a row"),
        ("softmax", X[0, 0, 0], {}, "takes rows"),
        ("softmax", X, {"cols": 7}, "reshape"),
        ("rms_norm", X, {"eps": 0}, "eps must be from"),
    ],
)
def test_assert_right_refuses_what_has_no_answer(op, x, keywords, message):
    with pytest.raises(ulpgate.UsageError, match=message):
        ulpgate.assert_right(op, x, x, **keywords)
