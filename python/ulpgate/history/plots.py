"""The geometry of a case's plot against time, for templates/plot.html.

A history has a plot for each of hundreds of cases, and Matplotlib would take too long over them.
"""

import math
from typing import NamedTuple

import numpy as np

from ulpgate.history.changes import Story
from ulpgate.history.timeline import Floats, Timeline, Verdict
from ulpgate.report.words import duration

# In tenths of a pixel, so that a point is two short integers.
WIDTH, HEIGHT = 3500, 1420
LEFT, RIGHT, TOP, BOTTOM = 580, 3440, 80, 980
# Failures have a lane below the scale, where no one can take them for times.
LANE = 1130
# On a narrower scale, the noise of a steady case would look like a change.
_LEAST_HEIGHT = math.log(1.3)


class Plot(NamedTuple):
    name: str
    # These five are the data of SVG paths.
    times: str
    levels: str
    failures: str
    corpus_failures: str
    common: str
    # The run of the change that the plot is shown for.
    marked: int | None
    # Each with its place.
    y_ticks: list[tuple[int, str]]
    x_ticks: list[tuple[int, str]]
    is_dense: bool


def plot_of(story: Story, case: int, marked_run: int | None = None) -> Plot:
    timeline = story.timeline
    xs = _run_places(timeline)
    times = levels = ""
    y_ticks = []
    if course := story.courses.get(case):
        logs = timeline.logs[case, course.runs]
        middle = (logs.max() + logs.min()) / 2
        height = max(float(np.ptp(logs)) * 1.1, _LEAST_HEIGHT)

        def ys_of(values: Floats) -> list[int]:
            places = (TOP + BOTTOM) / 2 - (values - middle) / height * (BOTTOM - TOP)
            return list(map(round, places.tolist()))

        own_xs = [xs[run] for run in course.runs.tolist()]
        times = _dots(own_xs, ys_of(logs))
        levels = _stretches(own_xs, ys_of(course.levels))
        ticks = middle + height * np.array([-0.45, 0, 0.45])
        y_ticks = list(zip(ys_of(ticks), map(duration, np.exp(ticks).tolist()), strict=True))

    def lane(verdict: Verdict, mark: str) -> str:
        runs = np.flatnonzero(timeline.verdicts[case] == verdict).tolist()
        return "".join(f"M{xs[run]} {LANE}{mark}" for run in runs)

    return Plot(
        timeline.cases[case],
        times,
        levels,
        lane(Verdict.WRONG, "m-30-30l60 60m0-60l-60 60"),
        lane(Verdict.WRONG_ON_CORPUS, "h0"),
        "".join(f"M{xs[move.run]} {TOP}V{BOTTOM}" for move in story.together.moves),
        None if marked_run is None else xs[marked_run],
        y_ticks,
        _dates(timeline),
        is_dense=len(xs) > 60,
    )


def _run_places(timeline: Timeline) -> list[int]:
    first, last = timeline.runs[0].started, timeline.runs[-1].started
    left, width = LEFT + 50, RIGHT - LEFT - 100
    if first == last:
        return [left + width // 2] * len(timeline.runs)
    return [left + round((run.started - first) / (last - first) * width) for run in timeline.runs]


def _dates(timeline: Timeline) -> list[tuple[int, str]]:
    first, last = timeline.runs[0].started, timeline.runs[-1].started
    form = "%Y-%m-%d" if (last - first).days >= 2 else "%Y-%m-%d %H:%M"
    return [(LEFT, first.strftime(form)), (RIGHT, last.strftime(form))]


def _dots(xs: list[int], ys: list[int]) -> str:
    """A line of no length is drawn as its round cap."""
    return "".join(f"M{x} {y}h0" for x, y in zip(xs, ys, strict=True))


def _stretches(xs: list[int], ys: list[int]) -> str:
    starts = [place for place, y in enumerate(ys) if place == 0 or y != ys[place - 1]]
    stops = [*starts[1:], len(ys)]
    return "".join(
        f"M{xs[start]} {ys[start]}H{xs[stop - 1]}"
        for start, stop in zip(starts, stops, strict=True)
    )
