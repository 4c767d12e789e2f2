"""The cause of each wrong element of a cast, a conversion, a comparison or arithmetic."""

import numpy as np
import pandas as pd

from ulpgate.audit.binary import Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.diagnosis.conventions import by_convention
from ulpgate.audit.sets import Inputs
from ulpgate.audit.values import Array, bits, widened, with_one_nan


def diagnose_elements(inputs: Inputs, out: Array, judgement: Judgement) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains."""
    left = np.flatnonzero(judgement.verdicts)
    is_split = _has_another_answer(inputs, out, left)
    found, left = {Cause.SPLIT: left[is_split]}, left[~is_split]
    # Before the conventions, since a flushed operand would explain some of these by chance.
    if inputs.kind.op == "logaddexp":
        numbers = [widened(values[left], inputs.kind.dtype) for values in (*inputs.operands, out)]
        is_finite = np.logical_and.reduce(np.isfinite(numbers))
        found[Cause.INEXACT], left = left[is_finite], left[~is_finite]
    explained, left = by_convention(judgement, left)
    return found | explained | {Cause.WRONG: left}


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
