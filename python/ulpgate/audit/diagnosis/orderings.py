"""The cause of each wrong output of sort, argsort, argmax, argmin and topk."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ulpgate.audit.binary import Binary, Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.values import Array, bits, flushed, is_nan, widened, with_one_nan


class Answer(NamedTuple):
    x: Array
    out: Array


def diagnose_orderings(
    inputs: Inputs, out: Array, judgement: Judgement, binary: Binary
) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains: one for each wrong input."""
    kind = inputs.kind
    marks = np.flatnonzero(judgement.verdicts)
    owners = dict(zip(marks.tolist(), inputs.owners_of(marks).tolist(), strict=True))
    left = {mark: Answer(inputs[n][0], inputs.output_of(n, out)) for mark, n in owners.items()}
    found = defaultdict(list)

    if kind.op != "sort":
        for mark in [mark for mark, answer in left.items() if not _are_indices(answer)]:
            found[Cause.LOST if kind.op == "argsort" else Cause.WRONG].append(mark)
            del left[mark]
    conventions = [cause for cause in _READINGS if kind.op == "sort" or cause != Cause.PAYLOAD]
    # Where it takes several conventions to explain an answer, the last is named.
    alone: list[tuple[Cause, ...]] = [(cause,) for cause in conventions]
    mixed = [mix for count in (2, 3, 4) for mix in itertools.combinations(conventions, count)]
    for readings in (alone, mixed):
        for cause, mark in _right_by(readings, kind, left, binary):
            if left.pop(mark, None):
                found[cause].append(mark)
    for mark, answer in left.items():
        expected = inputs.output_of(owners[mark], judgement.expected)
        found[_fault_in(answer, expected, kind)].append(mark)
    return {cause: np.array(marks) for cause, marks in found.items()}


def diagnose_topk(
    inputs: Inputs, out: Array, judgement: Judgement, binary: Binary
) -> dict[Cause, Array]:
    """The judge marks only an input's first wrong element, so the rows are judged again apart."""
    wrong, places = inputs.owning(np.flatnonzero(judgement.verdicts))
    rows, out = wrong.row_by_row(), out[places]
    marks = diagnose_orderings(rows, out, binary.judge(rows, out), binary)
    return {cause: places[each] for cause, each in marks.items()}


def _are_indices(answer: Answer) -> bool:
    return bool(answer.out.max() < len(answer.x)) and len(np.unique(answer.out)) == len(answer.out)


def _right_by(
    readings: list[tuple[Cause, ...]], kind: Kind, answers: dict[int, Answer], binary: Binary
) -> Iterator[tuple[Cause, int]]:
    read = {reading: each for reading in readings if (each := _read(reading, kind, answers))}
    sets = [
        (
            Inputs.of(
                kind._replace(order="total") if Cause.TOTAL in reading else kind,
                [(answer.x,) for answer in each.values()],
                k=[len(answer.out) for answer in each.values()],
            ),
            np.concatenate([answer.out for answer in each.values()]),
        )
        for reading, each in read.items()
    ]
    for reading, (inputs, _), judgement in zip(read, sets, binary.judge_all(sets), strict=True):
        wrong = set(inputs.owners_of(np.flatnonzero(judgement.verdicts)).tolist())
        yield from ((reading[-1], mark) for n, mark in enumerate(read[reading]) if n not in wrong)


def _read(reading: tuple[Cause, ...], kind: Kind, answers: dict[int, Answer]) -> dict[int, Answer]:
    for cause in reading:
        read = {mark: _READINGS[cause](answer, kind) for mark, answer in answers.items()}
        answers = {mark: answer for mark, answer in read.items() if answer}
    return answers


def _fault_in(answer: Answer, expected: Array, kind: Kind) -> Cause:
    if kind.op == "sort":
        before, after = (np.sort(bits(with_one_nan(values, kind.dtype))) for values in answer)
        if not np.array_equal(before, after):
            return Cause.LOST
    else:
        numbers = widened(answer.x, kind.dtype)
        if np.array_equal(numbers[answer.out], numbers[expected], equal_nan=True):
            return Cause.UNSTABLE
    return Cause.MISORDER if is_nan(answer.x, kind.dtype).any() else Cause.WRONG


# Each gives the answer as it would be without one convention, or None if that cannot be the cause.


def _with_any_nan(answer: Answer, kind: Kind) -> Answer | None:
    x, out = (with_one_nan(values, kind.dtype) for values in answer)
    return Answer(x, out) if is_nan(x, kind.dtype).any() else None


def _flushed(answer: Answer, kind: Kind) -> Answer | None:
    x = flushed(answer.x, kind.dtype)
    if x.tobytes() == answer.x.tobytes():
        return None
    return Answer(x, flushed(answer.out, kind.dtype) if kind.op == "sort" else answer.out)


def _without_nans(answer: Answer, kind: Kind) -> Answer | None:
    is_number = ~is_nan(answer.x, kind.dtype)
    if is_number.all():
        return None
    x = answer.x[is_number]
    if kind.op == "sort":
        out = answer.out[~is_nan(answer.out, kind.dtype)]
        return Answer(x, out) if len(out) == len(x) else None
    if kind.op != "argsort" and not is_number[answer.out].any():
        return Answer(answer.x[answer.out[:1]], np.zeros_like(answer.out[:1]))
    new_index = (np.cumsum(is_number) - 1).astype(answer.out.dtype)
    return Answer(x, new_index[answer.out[is_number[answer.out]]])


_READINGS: dict[Cause, Callable[[Answer, Kind], Answer | None]] = {
    Cause.PAYLOAD: _with_any_nan,
    Cause.FLUSH: _flushed,
    Cause.NANS: _without_nans,
    # This one changes the order that the answer is judged by.
    Cause.TOTAL: lambda answer, _: answer,
}
