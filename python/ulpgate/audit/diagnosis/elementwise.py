"""The cause of each wrong element of a cast, a conversion, a comparison or arithmetic."""

import numpy as np
import pandas as pd

from ulpgate.adapters.adapter import CARRIERS
from ulpgate.audit.binary import RIGHT, RIGHT_WITH_FTZ_ON, Binary
from ulpgate.audit.causes import Cause
from ulpgate.audit.sets import Inputs, Kind, Operands
from ulpgate.audit.values import (
    SMALLEST_NORMAL,
    Array,
    bits,
    flushed,
    widened,
    with_one_nan,
)

_WIDER_THAN_F32 = ("f64", "c128", "i32", "i64")


def diagnose_elements(
    inputs: Inputs, out: Array, verdicts: Array, binary: Binary
) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains."""
    kind = inputs.kind
    left = np.flatnonzero(verdicts)
    found: dict[Cause, Array] = {}

    def explain(cause: Cause, is_explained: Array) -> None:
        nonlocal left
        found[cause] = np.concatenate([found.get(cause, left[:0]), left[is_explained]])
        left = left[~is_explained]

    def operands() -> Operands:
        return tuple(operand[left] for operand in inputs.operands)

    def is_right_for(other_kind: Kind, others: Operands) -> Array:
        if not len(left):
            return np.zeros(0, bool)
        is_right: Array = binary.judge(Inputs.of(other_kind, [others]), out[left]).verdicts == RIGHT
        return is_right

    explain(Cause.SPLIT, _has_another_answer(inputs, out, left))
    # First, since a flushed operand would explain some of these by chance.
    if kind.op == "logaddexp":
        numbers = [widened(values, kind.dtype) for values in (*operands(), out[left])]
        explain(Cause.INEXACT, np.logical_and.reduce(np.isfinite(numbers)))
    explain(Cause.FLUSH, verdicts[left] == RIGHT_WITH_FTZ_ON)
    if kind.op == "cast":
        explain(Cause.UNDEFINED, _has_no_integer(widened(operands()[0], kind.dtype), kind.to))
    if kind.op == "convert" and kind.dtype in _WIDER_THAN_F32:
        with np.errstate(all="ignore"):
            narrowed = operands()[0].real.astype(np.float32)
        explain(Cause.TWICE, is_right_for(kind._replace(dtype="f32"), (narrowed,)))
    # A conversion may flush its result, too.
    below = SMALLEST_NORMAL.get(kind.to, 0)
    zeroed = tuple(flushed(operand, kind.dtype, below) for operand in operands())
    explain(Cause.FLUSH, is_right_for(kind, zeroed))
    return found | {Cause.WRONG: left}


def _has_no_integer(x: Array, to: str) -> Array:
    limits = np.iinfo(CARRIERS[to])
    with np.errstate(invalid="ignore"):
        whole = np.trunc(x)
    return ~((whole >= float(limits.min)) & (whole < float(limits.max + 1)))


def _has_another_answer(inputs: Inputs, out: Array, wrong: Array) -> Array:
    """Whether each of the wrong elements has a twin in its input, with a different output."""
    is_suspect = np.zeros(len(inputs), bool)
    is_suspect[inputs.owners_of(wrong)] = True
    positions = np.flatnonzero(np.repeat(is_suspect, inputs.lengths))
    groups = np.repeat(np.flatnonzero(is_suspect), inputs.lengths[is_suspect])
    for operand in inputs.operands:
        codes, distinct = pd.factorize(bits(operand[positions]))
        groups = pd.factorize(groups * len(distinct) + codes)[0]

    answers = bits(with_one_nan(out[positions], inputs.kind.out_dtype))
    any_answer = np.empty_like(answers)
    any_answer[groups] = answers
    is_split = np.zeros(len(groups), bool)
    is_split[groups[answers != any_answer[groups]]] = True
    return is_split[groups[np.searchsorted(positions, wrong)]]
