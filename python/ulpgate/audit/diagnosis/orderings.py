"""The cause of each wrong output of sort, argsort, argmax, argmin and topk."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ulpgate.audit.binary import Binary, Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.diagnosis.conventions import by_convention
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.values import Array, bits, is_nan, widened, with_one_nan


class Answer(NamedTuple):
    x: Array
    out: Array


def diagnose_orderings(inputs: Inputs, out: Array, judgement: Judgement) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains: one for each wrong input."""
    explained, left = by_convention(judgement, np.flatnonzero(judgement.verdicts))
    faults = defaultdict(list)
    for mark, owner in zip(left.tolist(), inputs.owners_of(left).tolist(), strict=True):
        answer = Answer(inputs[owner][0], inputs.output_of(owner, out))
        expected = inputs.output_of(owner, judgement.expected)
        faults[_fault_in(answer, expected, inputs.kind)].append(mark)
    return explained | {cause: np.array(marks) for cause, marks in faults.items()}


def diagnose_topk(
    inputs: Inputs, out: Array, judgement: Judgement, binary: Binary
) -> dict[Cause, Array]:
    """The judge marks only an input's first wrong element, so the rows are judged again apart."""
    wrong, places = inputs.owning(np.flatnonzero(judgement.verdicts))
    rows, out = wrong.row_by_row(), out[places]
    marks = diagnose_orderings(rows, out, binary.judge(rows, out))
    return {cause: places[each] for cause, each in marks.items()}


def _are_indices(answer: Answer) -> bool:
    return bool(answer.out.max() < len(answer.x)) and len(np.unique(answer.out)) == len(answer.out)


def _fault_in(answer: Answer, expected: Array, kind: Kind) -> Cause:
    if kind.op == "sort":
        before, after = (np.sort(bits(with_one_nan(values, kind.dtype))) for values in answer)
        if not np.array_equal(before, after):
            return Cause.LOST
    elif not _are_indices(answer):
        return Cause.LOST if kind.op == "argsort" else Cause.WRONG
    else:
        numbers = widened(answer.x, kind.dtype)
        if np.array_equal(numbers[answer.out], numbers[expected], equal_nan=True):
            return Cause.UNSTABLE
    return Cause.MISORDER if is_nan(answer.x, kind.dtype).any() else Cause.WRONG
