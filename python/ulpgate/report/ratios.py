"""Ratios of times, with the spread that the rounds give them.

templates/baseline.js repeats these rules for a baseline that the reader picks, and a test in the
browser holds the two together.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from ulpgate.report.model import Case
from ulpgate.report.words import TIMES, figures

# Fewer rounds can reach no significance, so the noise within each has to do.
ENOUGH_ROUNDS = 3
_ONE_SIDED_FIVE_PERCENT = 1.645
# A tie whose whole spread is within this factor of 1 shows that the two are about as fast.
LEVEL_WITHIN = 1.05


class Span(NamedTuple):
    """A time, between its fastest and its slowest round."""

    middle: float
    low: float
    high: float


class Ratio(NamedTuple):
    value: float
    low: float
    high: float
    tied: bool

    @property
    def is_level(self) -> bool:
        return self.tied and self.low >= 1 / LEVEL_WITHIN and self.high <= LEVEL_WITHIN

    @property
    def tie(self) -> str:
        """Which kind of tie it is, if it is one."""
        if not self.tied:
            return ""
        return "level" if self.is_level else "too noisy to tell"

    @property
    def times(self) -> str:
        return f"{figures(self.value)}{TIMES}"

    @property
    def spread(self) -> str:
        return f"{figures(self.low)}\N{EN DASH}{figures(self.high)}"

    def __str__(self) -> str:
        return f"{self.times} ({self.spread}{self.tie and ', '}{self.tie})"


def time_range(case: Case, widen: bool) -> tuple[float, float]:
    """From the fastest round to the slowest."""
    if not widen:
        return min(case.times), max(case.times)
    return (
        min(each.time_ns / (1 + each.noise) for each in case.rounds),
        max(each.time_ns * (1 + each.noise) for each in case.rounds),
    )


def _is_clearly_slower(slow: Case, fast: Case) -> bool:
    """The rule of the table that `ulpgate run` prints, so that the two never disagree."""
    if min(len(slow.rounds), len(fast.rounds)) < ENOUGH_ROUNDS:
        least = min(each.time_ns * (1 - each.noise) for each in slow.rounds)
        return least > max(each.time_ns * (1 + each.noise) for each in fast.rounds)
    fast_times = sorted(fast.times)
    upsets = sum(len(fast_times) - bisect_left(fast_times, each.time_ns) for each in slow.rounds)
    pairs = len(slow.rounds) * len(fast.rounds)
    deviation = math.sqrt(pairs * (len(slow.rounds) + len(fast.rounds) + 1) / 12)
    return (pairs / 2 - upsets - 0.5) / deviation > _ONE_SIDED_FIVE_PERCENT


def time_ratio(over: Case, under: Case) -> Ratio:
    widen = min(len(over.rounds), len(under.rounds)) < ENOUGH_ROUNDS
    over_low, over_high = time_range(over, widen)
    under_low, under_high = time_range(under, widen)
    value = over.time_ns / under.time_ns
    slow, fast = (over, under) if value >= 1 else (under, over)
    tied = not _is_clearly_slower(slow, fast)
    return Ratio(value, over_low / under_high, over_high / under_low, tied)


def mean_span(cases: Sequence[Case]) -> Span:
    """Cases of one round drift together, so the span takes all at their best, then worst."""
    ranges = [time_range(case, widen=len(case.rounds) < ENOUGH_ROUNDS) for case in cases]
    lows, highs = zip(*ranges, strict=True)
    middle = geometric_mean(case.time_ns for case in cases)
    return Span(middle, geometric_mean(lows), geometric_mean(highs))


def span_ratio(over: Span, under: Span) -> Ratio:
    low, high = over.low / under.high, over.high / under.low
    return Ratio(over.middle / under.middle, low, high, low <= 1 <= high)
