"""The cause of each wrong element of a function whose error is bounded in ulps."""

import numpy as np

from ulpgate.audit.binary import RIGHT_WITH_FTZ_ON, Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.sets import Inputs
from ulpgate.audit.values import Array, bits, flushed, widened

_RANGES = {"exp": (0, np.inf), "sigmoid": (0, 1), "tanh": (-1, 1)}


def diagnose_functions(inputs: Inputs, out: Array, judgement: Judgement) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains."""
    kind, wrong = inputs.kind, np.flatnonzero(judgement.verdicts)
    given = np.array([widened(operand[wrong], kind.dtype) for operand in inputs.operands])
    got, right = (widened(values[wrong], kind.dtype) for values in (out, judgement.expected))
    is_special = ~np.isfinite(given).all(axis=0) | np.isnan(right)
    # A zero is no special operand of logaddexp.
    if len(given) == 1:
        is_special |= given[0] == 0
    least, most = _RANGES.get(kind.op, (-np.inf, np.inf))

    # The first that holds is the cause. None is SPLIT, since a loop's tail may round otherwise.
    symptoms = {
        Cause.FLUSH: (judgement.verdicts[wrong] == RIGHT_WITH_FTZ_ON)
        & _may_flush(inputs, out)[wrong],
        Cause.SPECIAL: is_special,
        Cause.OUTSIDE: (got < least) | (got > most),
        Cause.OVERFLOW: ~np.isfinite(got) & np.isfinite(right),
        Cause.WRONG: ~np.isfinite(got) | ~np.isfinite(right),
        Cause.UNDERFLOW: got == 0,
        Cause.INEXACT: np.ones(len(wrong), bool),
    }
    first = np.argmax(list(symptoms.values()), axis=0)
    return {cause: wrong[first == number] for number, cause in enumerate(symptoms)}


def _may_flush(inputs: Inputs, out: Array) -> Array:
    """Where subnormals come out of normal operands, a zero in place of one is an underflow."""

    def is_subnormal(values: Array) -> Array:
        differs: Array = bits(flushed(values, inputs.kind.dtype)) != bits(values)
        return differs

    reads_one = np.any([is_subnormal(operand) for operand in inputs.operands], axis=0)
    may_flush: Array = reads_one | ~(is_subnormal(out) & ~reads_one).any()
    return may_flush
