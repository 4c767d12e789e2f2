"""Tests and intervals for a shift in log time. `margin` is the threshold on the same scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy import special

ALPHA = 0.05
CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2

# Past this many differences, the normal curve stands in for the rank sum's exact distribution.
_MOST_EXACT = 2500
# An interval needs every difference of two rounds, so longer samples are thinned to quantiles.
_MOST_QUANTILES = 200

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Estimate:
    """Of log(head / base). The p-values are one-sided, for a shift beyond the margin."""

    shift: float
    low: float = -math.inf
    high: float = math.inf
    p_slower: float = 1.0
    p_faster: float = 1.0

    def is_within(self, margin: float) -> bool:
        return -margin < self.low and self.high < margin


def margin_of(threshold: float) -> float:
    # A ratio of exactly the threshold must not land beyond it by rounding.
    return math.log1p(threshold) + 1e-12


def rank_sum(base: Sequence[float], head: Sequence[float], margin: float) -> Estimate:
    """Mann and Whitney's test on rounds, with the Hodges-Lehmann estimate and its interval."""
    size = len(base) * len(head)
    if size <= _MOST_EXACT:
        differences = np.sort(np.subtract.outer(head, base), axis=None)
        return _from_ranks(differences, _rank_sum_cdf(len(base), len(head)), margin)

    bases, heads = np.sort(base), np.sort(head)
    spread = math.sqrt((len(base) + len(head) + 1) / (12 * size))
    reach = -float(special.ndtri(TAIL)) * spread
    shares = np.clip([0.5, 0.5 - reach, 0.5 + reach], 0, 1)
    shift, low, high = np.quantile(np.subtract.outer(_thinned(heads), _thinned(bases)), shares)
    not_slower = np.searchsorted(heads, bases + margin, side="right").sum() / size
    not_faster = np.searchsorted(bases, heads + margin, side="right").sum() / size
    p_slower, p_faster = special.ndtr((np.array([not_slower, not_faster]) - 0.5) / spread)
    return Estimate(*map(float, (shift, low, high, p_slower, p_faster)))


def welch(
    base: Sequence[float], head: Sequence[float], margin: float, least_variance: float
) -> Estimate:
    """Welch's t test. The p-values take a round's variance to be at least `least_variance`."""
    shift = fmean(head) - fmean(base)
    spreads = [(max(variance(side), 1e-24), len(side)) for side in (base, head)]

    def error_and_freedom(least: float) -> tuple[float, float]:
        of_base, of_head = (max(spread, least) / rounds for spread, rounds in spreads)
        total = of_base + of_head
        return total**0.5, total**2 / (of_base**2 / (len(base) - 1) + of_head**2 / (len(head) - 1))

    error, freedom = error_and_freedom(0)
    reach = -float(special.stdtrit(freedom, TAIL)) * error
    error, freedom = error_and_freedom(least_variance)
    p_slower = float(special.stdtr(freedom, (margin - shift) / error))
    p_faster = float(special.stdtr(freedom, (margin + shift) / error))
    return Estimate(shift, shift - reach, shift + reach, p_slower, p_faster)


def variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) / (len(values) - 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted so that any false alarm among them has a chance of at most ALPHA."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(scaled))
    return [float(p) for p in adjusted]


def _from_ranks(differences: Floats, cdf: Floats, margin: float) -> Estimate:
    """The statistic is a count of the sorted differences. A tie counts against an alarm."""
    size = len(differences)
    outside = int(cdf.searchsorted(TAIL, side="right"))
    return Estimate(
        shift=float(differences[size // 2] + differences[(size - 1) // 2]) / 2,
        low=float(differences[outside - 1]) if outside else -math.inf,
        high=float(differences[-outside]) if outside else math.inf,
        p_slower=float(cdf[differences.searchsorted(margin, side="right")]),
        p_faster=float(cdf[size - differences.searchsorted(-margin, side="left")]),
    )


# SciPy's rank test gives no interval, and takes a millisecond a case; the tests hold this
# distribution to its p-values.
@cache
def _rank_sum_cdf(base_rounds: int, head_rounds: int) -> Floats:
    """From the Gaussian binomial coefficient, in integers because its terms cancel."""
    few, many = sorted((base_rounds, head_rounds))
    counts = np.zeros(few * many + 1, dtype=object)
    counts[0] = 1
    for i in range(1, few + 1):
        counts[many + i :] = counts[many + i :] - counts[: -(many + i)]
        for start in range(i):
            counts[start::i] = np.cumsum(counts[start::i])
    return np.asarray(np.cumsum(counts) / math.comb(few + many, few), dtype=float)


def _thinned(values: Floats) -> Floats:
    count = min(len(values), _MOST_QUANTILES)
    return values[(2 * np.arange(count) + 1) * len(values) // (2 * count)]
