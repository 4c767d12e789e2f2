"""Each case's own course, once what all the cases did together is taken out."""

from typing import NamedTuple

import numpy as np

from ulpgate.history.steps import LASTING, LEAST_STEP, SIGNIFICANT, Step, fit_steps, noise_of
from ulpgate.history.timeline import Floats, Indices, Timeline
from ulpgate.history.together import Move, Together


class Spike(NamedTuple):
    run: int
    size: float
    # It has gone on to the latest night, and so may yet prove to be a step.
    is_open: bool


class Course(NamedTuple):
    # Those in which the case has a time. The places of its steps count along these.
    runs: Indices
    steps: list[Step]
    spikes: list[Spike]
    # For each of its runs, the level of the times as they were measured.
    levels: Floats


def courses_of(timeline: Timeline, together: Together) -> dict[int, Course]:
    """By case, for those that have a time."""
    own = timeline.logs - together.shifts
    timed = {case: runs for case in range(len(own)) if len(runs := timeline.timed_runs(case))}
    noises = {case: noise_of(own[case, runs]) for case, runs in timed.items()}
    # A few dozen runs can understate a case's noise by half, and among hundreds of cases some do.
    judged = [noises[case] for case, runs in timed.items() if len(runs) >= LASTING]
    typical = float(np.median(judged)) if judged else 0.0

    courses = {}
    for case, runs in timed.items():
        noise = max(noises[case], typical, float(timeline.errors[case, runs].mean()))
        courses[case] = _course(timeline, case, noise, together)
    return courses


def _course(timeline: Timeline, case: int, noise: float, together: Together) -> Course:
    runs = timeline.timed_runs(case)
    times = timeline.logs[case, runs]
    own = times - together.shifts[runs]
    fit = fit_steps(own, noise)
    lasting = [move for move in together.moves if move.is_lasting]
    places = runs.searchsorted([move.run for move in lasting]).tolist()
    steps = [
        step
        for step in fit.steps
        if all(
            _stands_out(step.size, move)
            for move, place in zip(lasting, places, strict=True)
            if step.earliest - 1 <= place <= step.latest + 1
        )
    ]

    levels = np.empty(len(runs))
    for stretch in np.split(np.arange(len(runs)), sorted({*places, *(s.at for s in steps)})):
        if len(stretch):
            levels[stretch] = np.median(times[stretch])
    if len(runs) <= LASTING:
        return Course(runs, steps, [], levels)
    spikes = _spikes(own - fit.levels, runs, noise, together, timeline.is_latest(runs[-1]))
    return Course(runs, steps, spikes, levels)


def _spikes(
    residuals: Floats, runs: Indices, noise: float, together: Together, is_still_run: bool
) -> list[Spike]:
    places = [
        place
        for place in np.flatnonzero(np.abs(residuals) > max(LEAST_STEP, SIGNIFICANT * noise))
        if all(
            _stands_out(residuals[place], move)
            for move in together.moves
            if move.run == runs[place]
        )
    ]
    # Where the last few runs are all off to one side, only the first of them is named.
    start = len(runs)
    if is_still_run:
        while (
            start - 1 in places
            and start > len(runs) - LASTING
            and residuals[start - 1] * residuals[-1] > 0
        ):
            start -= 1
    return [
        Spike(int(runs[place]), float(residuals[place]), bool(place == start))
        for place in places
        if place <= start
    ]


def _stands_out(size: float, move: Move) -> bool:
    """A case that only stayed where it was, while the others moved, has not changed."""
    as_measured = (size + move.size) * np.sign(size)
    return bool(abs(size) > (SIGNIFICANT - 1) * move.spread and as_measured >= LEAST_STEP)
