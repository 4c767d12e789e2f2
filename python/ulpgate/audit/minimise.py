"""Cuts a wrong input down, for as long as it stays wrong for the same cause."""

import itertools
from collections.abc import Callable

import numpy as np

from ulpgate.audit.causes import Cause
from ulpgate.audit.sets import Inputs
from ulpgate.audit.trial import Example, Trial
from ulpgate.audit.values import bits, widened

# In stages, since a framework may compile for each length.
_REPEATS = (range(1, 2), range(2, 6), range(6, 18), range(18, 68))
# From an input of up to this length, no single element can be removed.
_MOST_PIECES = 128
_MOST_ARRANGEMENTS = 1024
# How many of the shortest wrong rows are tried by themselves.
_MOST_ROWS = 8
_SHORT_ROW = 16

Rerun = Callable[[Inputs], Trial]


def minimal_example(trial: Trial, cause: Cause, rerun: Rerun) -> Example:
    example = trial.shortest_with(cause)
    assert example
    if trial.inputs.kind.bounds:
        return _up_to_the_first_error(trial, example, cause, rerun)
    if trial.inputs.kind.has_rows:
        alone = _one_row(trial, cause, rerun)
        return _plainest_row(alone, cause, rerun) if alone else example
    if trial.inputs.kind.is_elementwise and (alone := _one_value(trial, cause, rerun)):
        return alone
    example = _without_needless_pieces(example, cause, rerun)
    return _rearranged(example, cause, rerun) if trial.inputs.kind.is_ordering else example


def _up_to_the_first_error(trial: Trial, example: Example, cause: Cause, rerun: Rerun) -> Example:
    # The shortest input is the first.
    first = trial.marks[cause].min()
    index = first - trial.inputs.out_offsets[trial.inputs.owners_of(first)]
    start, _, step = example.input[0][0]
    bounds = np.array([start, start + (index + 0.5) * step, step])
    if np.ceil((bounds[1] - start) / step) != index + 1:
        return example
    shorter = Inputs(example.input.kind, np.array([index + 1]), (bounds,))
    return rerun(shorter).shortest_with(cause) or example


def _one_value(trial: Trial, cause: Cause, rerun: Rerun) -> Example | None:
    """The plainest wrong operands, as few times over as will do."""
    kind, marks = trial.inputs.kind, trial.marks[cause]
    with np.errstate(all="ignore"):
        exponents = [np.log2(abs(widened(x[marks], kind.dtype))) for x in trial.inputs.operands]
    oddness = np.nan_to_num(np.abs(exponents), nan=0, posinf=1).sum(axis=0)
    # An input of each length is filled with each special value, the quiet NaN first.
    plainest = marks[np.lexsort([marks, oddness])[0]]
    for repeats in _REPEATS:
        copies = [tuple(x[[plainest] * n] for x in trial.inputs.operands) for n in repeats]
        if example := rerun(Inputs.of(kind, copies)).shortest_with(cause):
            return example
    return None


def _one_row(trial: Trial, cause: Cause, rerun: Rerun) -> Example | None:
    rows, _ = trial.inputs.row_by_row().owning(trial.marks[cause])
    shortest = np.argsort(rows.lengths, kind="stable")[:_MOST_ROWS]
    return rerun(rows.where(np.isin(np.arange(len(rows)), shortest))).shortest_with(cause)


def _plainest_row(example: Example, cause: Cause, rerun: Rerun) -> Example:
    """An error that builds up needs a long row, which is short to write if its values repeat."""
    kind, (x,) = example.input.kind, example.input[0]
    if len(x) > _SHORT_ROW:
        least, middle, greatest = x[np.argsort(widened(x, kind.dtype))[[0, len(x) // 2, -1]]]
        lengths = [*(4**power for power in range(1, 9) if 4**power < len(x)), len(x)]
        for length in lengths:
            rest = np.full(length - 1, middle)
            candidates = [(np.append(first, rest),) for first in (middle, greatest, least)]
            if plain := rerun(example.input.alike(candidates)).shortest_with(cause):
                if length > _SHORT_ROW:
                    return plain
                example = plain
                break
    if example.input.lengths[0] > _MOST_PIECES**2:
        return example
    return _without_needless_pieces(example, cause, rerun)


def _without_needless_pieces(example: Example, cause: Cause, rerun: Rerun) -> Example:
    """Delta debugging: try each piece alone, and the input without each piece."""
    pieces = 2
    while (length := int(example.input.lengths[0])) > 1:
        pieces = min(pieces, length)
        piece_of = np.arange(length) * pieces // length
        kept = [piece_of == piece for piece in range(pieces)]
        kept += [~is_in for is_in in kept] if pieces > 2 else []
        candidates = [tuple(x[is_kept] for x in example.input[0]) for is_kept in kept]
        if shorter := rerun(example.input.alike(candidates)).shortest_with(cause):
            example, pieces = shorter, max(pieces - 1, 2)
        elif pieces < min(length, _MOST_PIECES):
            pieces *= 2
        else:
            break
    return example


def _rearranged(example: Example, cause: Cause, rerun: Rerun) -> Example:
    """A fault may depend on places, so every shorter array of the same few values is tried."""
    (x,) = example.input[0]
    values = x[np.unique(bits(x), return_index=True)[1]]
    candidates = [
        (values[list(choice)],)
        for length in range(2, min(len(x), 11))
        if len(values) ** length <= _MOST_ARRANGEMENTS
        for choice in itertools.product(range(len(values)), repeat=length)
    ]
    if not candidates:
        return example
    return rerun(Inputs.of(example.input.kind, candidates)).shortest_with(cause) or example
