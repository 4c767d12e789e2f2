"""Finds the lasting steps in one series of logarithms of times."""

import math
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from changeforest import Control, changeforest

from ulpgate.history.timeline import Floats

LEAST_CHANGE = 0.05
LEAST_STEP = math.log1p(LEAST_CHANGE)
# A level must hold for this many runs. What is over sooner is a bad night or two.
LASTING = 3
# In standard errors. A history has thousands of places where a step could seem to be.
SIGNIFICANT = 5.0

_WINDOW = 2 * LASTING - 1
# In standard deviations. At the usual 3, the filter moves more steps to the run beside them.
_SPIKE = 4.5
# The standard deviation of normal noise over its median absolute deviation.
_SD_PER_MAD = 1.4826
# Made-up or rounded times can have no noise at all.
_LEAST_NOISE = 0.001
# In variances: another place for a step is plausible if it is a twentieth as likely as the best.
_PLAUSIBLE = 2 * math.log(20)


class Step(NamedTuple):
    """Its places are those of the first point at the new level."""

    at: int
    earliest: int
    latest: int
    size: float


class Fit(NamedTuple):
    steps: list[Step]
    # For each point, the level of its stretch.
    levels: Floats


def spread_of(deviations: Floats) -> float:
    """A standard deviation about zero, which outliers do not sway."""
    return _SD_PER_MAD * float(median(np.abs(deviations).tolist())) if len(deviations) else 0.0


def noise_of(series: Floats) -> float:
    """From the differences between neighbours, of which a step spoils only one."""
    return max(spread_of(np.diff(series)) / math.sqrt(2), _LEAST_NOISE)


def fit_steps(series: Floats, noise: float) -> Fit:
    if len(series) < 2 * LASTING:
        return Fit([], np.full(len(series), np.median(series)))
    calm = _without_spikes(series, noise)
    ends = _pruned(calm, [0, *_split_points(calm, noise), len(calm)], noise)
    levels = [calm[start:stop].mean() for start, stop in pairwise(ends)]
    steps = [
        Step(at, *_plausible_places(calm, start, at, stop, noise), float(size))
        for start, at, stop, size in zip(ends, ends[1:], ends[2:], np.diff(levels), strict=False)
    ]
    return Fit(steps, np.repeat(levels, np.diff(ends)))


def _without_spikes(series: Floats, noise: float) -> Floats:
    """Hampel's filter. A running median keeps a step where it is, and drops a shorter spike."""
    starts = np.arange(len(series)) - _WINDOW // 2
    starts = np.minimum(np.maximum(starts, 0), len(series) - _WINDOW)
    medians = np.sort(series[starts[:, None] + np.arange(_WINDOW)])[:, _WINDOW // 2]
    return np.where(np.abs(series - medians) > _SPIKE * noise, medians, series)


def _split_points(series: Floats, noise: float) -> list[int]:
    """By seeded binary segmentation: the plain kind misses a short stretch in a long one."""
    control = Control(
        # It rounds this up to 2 points, and wants one more after a split than before it.
        minimal_relative_segment_length=(LASTING - 1.5) / len(series),
        minimal_gain_to_split=SIGNIFICANT**2,
    )
    scores = ((series - series[0]) / noise).reshape(-1, 1)
    return sorted(changeforest(scores, "change_in_mean", "sbs", control).split_points())


def _pruned(series: Floats, ends: list[int], noise: float) -> list[int]:
    """Drops the least step that is too small, too brief or within the noise, until none is."""
    while len(ends) > 2:
        lengths = np.diff(ends)
        sizes = np.abs(np.diff(np.add.reduceat(series, ends[:-1]) / lengths))
        errors = noise * np.sqrt(1 / lengths[:-1] + 1 / lengths[1:])
        is_brief = np.minimum(lengths[:-1], lengths[1:]) < LASTING
        is_weak = is_brief | (sizes < np.maximum(LEAST_STEP, SIGNIFICANT * errors))
        if not is_weak.any():
            break
        del ends[1 + int(np.where(is_weak, sizes, np.inf).argmin())]
    return ends


def _plausible_places(
    series: Floats, start: int, at: int, stop: int, noise: float
) -> tuple[int, int]:
    stretch = series[start:stop]
    old, new = series[start:at].mean(), series[at:stop].mean()
    misfits = np.cumsum((stretch - old) ** 2 - (stretch - new) ** 2)[:-1] / noise**2
    places = start + 1 + np.flatnonzero(misfits <= misfits[at - start - 1] + _PLAUSIBLE)
    return int(places[0]), int(places[-1])
