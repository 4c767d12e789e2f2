"""Whether a row's error is the one that a well-known shortcut would make."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ulpgate.audit.sets import Kind
from ulpgate.audit.values import Array

_DIGITS = {"f16": 11, "bf16": 8, "f32": 24, "f64": 53}
# A vector's lanes each keep a sum, and an unrolled loop has several vectors.
_LANES = (1, 2, 4, 8, 16, 32, 64)
# How near the two errors must be. The terms' own roundings and the order of the tail are unknown.
_LIKENESS = 0.25


class Row(NamedTuple):
    """In f64."""

    x: Array
    got: Array
    right: Array


def has_running_sum(row: Row, kind: Kind) -> bool:
    """Whether running sums of its terms err by what the output shows that its total did.
    For f32 and f64, since 16 bits show too little."""
    x, got, right = row
    if kind.op == "layer_norm":
        # Two sums go into it, and the output does not tell their errors apart.
        return False
    if kind.op == "sum":
        terms, shown = x, got[0] - right[0]
    elif kind.op == "rms_norm":
        terms, top = np.square(x), int(np.abs(x).argmax())
        total = terms.sum() + len(x) * float(dict(kind.params)["eps"])
        shown = total * ((right[top] / got[top]) ** 2 - 1)
    else:
        terms, top = np.exp(x - x.max()), int(x.argmax()) if len(got) > 1 else 0
        ratio = np.log(right[top] / got[top]) if kind.op == "softmax" else right[top] - got[top]
        shown = terms.sum() * np.expm1(-ratio if kind.op == "logsumexp" else ratio)
    if len(x) < 3 or not np.isfinite(np.abs(terms).sum()):
        return False
    exact = math.fsum(terms.tolist())
    errors = (total - exact for total in _running_sums(terms, kind.dtype))
    return any(abs(error - shown) < _LIKENESS * abs(shown) for error in errors)


def _running_sums(terms: Array, dtype: str) -> Iterator[float]:
    wide = terms.astype(np.float64 if dtype == "f64" else np.float32)
    for lanes in _LANES:
        if lanes < len(wide):
            padded = np.append(wide, np.zeros(-len(wide) % lanes, wide.dtype))
            yield math.fsum(padded.reshape(-1, lanes).cumsum(axis=0)[-1].tolist())


def has_one_pass_variance(row: Row, kind: Kind) -> bool:
    """Whether the variance that scaled the output is off by a rounding of the mean's square, and
    by far more than a rounding of itself or a slightly wrong mean would explain."""
    x, got, right = row
    unit = 2.0 ** -_DIGITS[kind.dtype]
    mean, variance = x.mean(), x.var() + float(dict(kind.params)["eps"])
    scale = np.dot(got - got.mean(), right) / np.dot(right, right)
    used = variance / scale**2
    of_the_mean = got.mean() ** 2 * used
    error = abs(used - variance)
    return bool(2 * of_the_mean + 16 * unit * variance < error < 64 * unit * mean**2)
