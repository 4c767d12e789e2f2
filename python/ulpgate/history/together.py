"""How a machine's cases move together, which says nothing of any one kernel."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ulpgate.history.steps import LASTING, LEAST_STEP, fit_steps, noise_of, spread_of
from ulpgate.history.timeline import Floats, Indices, Timeline

# Fewer cannot outvote one that changed.
ENOUGH_VOTERS = 5
# The share of the voters that must go along with a move.
_NEARLY_ALL = 0.75
# A case's usual time is the median of its last so many.
_REMEMBERED = 15
# On each side of a night, the runs to hold it against.
_NEARBY = 4


class Move(NamedTuple):
    run: int
    size: float
    is_lasting: bool
    # How much the cases differ in the size of their move, as a standard deviation.
    spread: float
    moved: int
    timed: int


@dataclass
class Together:
    # For each run, what to take from the logarithm of each case's time.
    shifts: Floats
    # Whether there are enough kernels to tell a lasting change in all from one in a kernel.
    has_witnesses: bool
    moves: list[Move] = field(default_factory=list)


def together_of(timeline: Timeline) -> Together:
    logs = timeline.logs
    numbers = {kernel: number for number, kernel in enumerate(dict.fromkeys(timeline.kernels))}
    # A kernel has one vote, or one with most of the cases would pass for the machine.
    voters = np.array([numbers[kernel] for kernel in timeline.kernels])
    has_witnesses = len(set(voters[~np.isnan(logs).all(axis=1)])) >= ENOUGH_VOTERS
    if not has_witnesses:
        voters = np.arange(len(logs))
    together = Together(np.zeros(len(timeline.runs)), has_witnesses)

    index = _index_of(logs, voters)
    runs = np.flatnonzero(~np.isnan(index))
    if len(runs) < LASTING:
        return together
    fit = fit_steps(index[runs], noise_of(index[runs]))

    for run, wobble in zip(runs.tolist(), (index[runs] - fit.levels).tolist(), strict=True):
        if abs(wobble) < LEAST_STEP:
            together.shifts[run] = wobble
        # At the end, a night may be the start of a lasting change.
        elif has_witnesses or run < runs[1 - LASTING]:
            sizes = _off_by(logs, index, runs, run) + wobble
            if move := _move(run, wobble, sizes, voters, is_lasting=False):
                together.shifts[run] = wobble
                together.moves.append(move)

    steady = logs - together.shifts
    for step in fit.steps if has_witnesses else []:
        before, after = runs[step.at - LASTING : step.at], runs[step.at : step.at + LASTING]
        sizes = _row_medians(steady[:, after]) - _row_medians(steady[:, before])
        if move := _move(int(after[0]), step.size, sizes, voters, is_lasting=True):
            together.shifts[move.run :] += step.size
            together.moves.append(move)
    return together


def _index_of(logs: Floats, voters: Indices) -> Floats:
    """The level of each run, or NaN if it has too few voters.

    Each run is measured against those just before it, so cases may come, go and change.
    """
    index = np.full(logs.shape[1], np.nan)
    recent, counts = np.full((len(logs), _REMEMBERED), np.nan), np.zeros(len(logs), np.intp)
    level = 0.0
    for run, times in enumerate(logs.T):
        timed = np.flatnonzero(~np.isnan(times))
        changes = times[timed] - _row_medians(recent[timed])
        votes = _votes(changes, voters[timed])
        if len(votes) >= ENOUGH_VOTERS:
            index[run] = level = float(np.median(votes))
        elif not counts.any() and len(set(voters[timed])) >= ENOUGH_VOTERS:
            index[run] = level
        recent[timed, counts[timed] % _REMEMBERED] = times[timed] - level
        counts[timed] += 1
    return index


def _off_by(logs: Floats, index: Floats, runs: Indices, run: int) -> Floats:
    """How far each case is from its time in the runs nearby, besides what the index says."""
    place = int(runs.searchsorted(run))
    nearby = runs[max(0, place - _NEARBY) : place + _NEARBY + 1]
    nearby = nearby[nearby != run]
    offsets: Floats = logs[:, run] - index[run] - _row_medians(logs[:, nearby] - index[nearby])
    return offsets


def _move(run: int, size: float, sizes: Floats, voters: Indices, is_lasting: bool) -> Move | None:
    """None unless nearly all went along. Cases differ in how much they feel a busy machine."""
    votes, known = _votes(sizes, voters), sizes[~np.isnan(sizes)]
    if len(votes) < ENOUGH_VOTERS or np.mean(votes / size > 1 / 3) < _NEARLY_ALL:
        return None
    moved = int(np.sum(known / size > 1 / 3))
    return Move(run, size, is_lasting, spread_of(known - size), moved, len(known))


def _votes(values: Floats, voters: Indices) -> Floats:
    """The median of each voter that has a value."""
    is_known = ~np.isnan(values)
    values, voters = values[is_known], voters[is_known]
    ordered = values[np.lexsort((values, voters))]
    counts = np.bincount(voters)
    counts = counts[counts > 0]
    starts = np.cumsum(counts) - counts
    return (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2


def _row_medians(values: Floats) -> Floats:
    """As `nanmedian`, which is much slower, and warns of a row with no value."""
    ordered, counts = np.sort(values), np.sum(~np.isnan(values), axis=1)
    rows = np.arange(len(values))
    medians: Floats = (ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2
    return medians
