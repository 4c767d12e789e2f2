"""A test on pairs that stays valid however often it is looked at.

To test that the head is no slower than some bound, stake a share of one's wealth on each pair being
slower than that. A coin decides which build goes first, so a pair's noise is symmetric, and if the
bound holds no such bet is favourable. By Ville's inequality, the wealth then ever grows k-fold with
a chance of at most 1/k. One over its peak is therefore a p-value, whenever the measuring stops.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize

from ulpgate.compare.statistics import TAIL, Estimate, Floats

# The best bet depends on the noise, so the wealth is spread over each stake with each scale. A bet
# pays in proportion up to a scale beyond the bound: the least is all but a sign test, for heavy
# tails, and the greatest suits wide normal noise.
_STAKES = np.array([0.1, 0.2, 0.35, 0.55, 0.75, 0.98])
_SCALES = np.array([0.002, 0.02, 0.1])
# Far beyond any level, and short of overflow.
_MOST_LOG_WEALTH = 500


@dataclass(frozen=True, slots=True)
class Evidence:
    """P-values, which further pairs can only lower."""

    p_slower: float
    p_faster: float
    p_same: float


def weigh(log_ratios: Sequence[float], margin: float) -> Evidence:
    ratios = np.asarray(log_ratios)
    return Evidence(
        p_slower=_p_above(ratios, margin),
        p_faster=_p_above(-ratios, margin),
        p_same=max(_p_above(ratios, -margin), _p_above(-ratios, -margin)),
    )


def estimate_by_pairs(log_ratios: Sequence[float], margin: float) -> Estimate:
    """Hodges and Lehmann's estimate, within the interval of the shifts that no bet has refuted."""
    ratios = np.asarray(log_ratios)
    # The two ends can cross, as rarely as the interval misses.
    low, high = sorted((_lower_end(ratios), -_lower_end(-ratios)))
    firsts, seconds = np.tril_indices(len(ratios))
    shift = float(np.clip(np.median(ratios[firsts] + ratios[seconds]) / 2, low, high))
    return Estimate(shift, low, high, _p_above(ratios, margin), _p_above(-ratios, margin))


def _p_above(ratios: Floats, bound: float) -> float:
    return math.exp(-_log_peak_wealth(ratios - bound))


def _log_peak_wealth(excesses: Floats) -> float:
    payoffs = np.clip(excesses / _SCALES[:, None], -1, 1)
    log_wealth = np.log1p(_STAKES[:, None, None] * payoffs).cumsum(axis=-1)
    wealth = np.exp(np.minimum(log_wealth, _MOST_LOG_WEALTH)).mean(axis=(0, 1))
    return math.log(wealth.max(initial=1))


def _lower_end(ratios: Floats) -> float:
    def surplus(bound: float) -> float:
        return _log_peak_wealth(ratios - bound) + math.log(TAIL)

    where_all_bets_win = ratios.min() - _SCALES.max()
    if surplus(where_all_bets_win) <= 0:
        return -math.inf
    return float(optimize.brentq(surplus, where_all_bets_win, ratios.max(), xtol=1e-9))
