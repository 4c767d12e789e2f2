"""Screening and confirming: which cases get how many pairs, and in what order."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Protocol

from scipy import special

from ulpgate.compare.model import Finding
from ulpgate.compare.statistics import ALPHA, Estimate, margin_of, signed_rank
from ulpgate.compare.verdicts import judge_by_interval, judge_speed

# The fewest that give a 95% interval by ranks.
SCREENING_PAIRS = 6
MOST_CONFIRMING_PAIRS = 60
_POWER = 0.99
# The signed-rank test never needs more than 1 / 0.864 times the pairs of a t test.
_RANK_EFFICIENCY = 0.864
# A stray pair costs a rank test the same however far it strays.
_FARTHEST_STRAY = 0.3


class Bench(Protocol):
    def run_pairs(
        self, cases: Sequence[str], head_first: bool, stage: str, progress: str
    ) -> Iterator[tuple[str, float | None]]:
        """One pair for each case: its log(head / base), or None unless both passed."""

    def is_half_time(self) -> bool: ...

    def is_comparable(self, case: str) -> bool:
        """Whether its times can give a verdict on speed, and not only a ratio."""


@dataclass
class Procedure:
    """What was measured before an exception stays here, and can still be judged."""

    bench: Bench
    threshold: float
    order: random.Random
    screening_pairs: int = SCREENING_PAIRS
    screening: dict[str, list[float]] = field(default_factory=dict)
    confirming: dict[str, list[float]] = field(default_factory=dict)
    _untimed: set[str] = field(default_factory=set)

    @property
    def margin(self) -> float:
        return margin_of(self.threshold)

    def run(self, cases: Sequence[str]) -> None:
        self.screening = {case: [] for case in cases}
        self._measure(dict.fromkeys(cases, self.screening_pairs), self.screening, "screening")
        unclear = dict.fromkeys(self._unclear(), self.screening_pairs)
        self._measure(unclear, self.screening, "rescreening")

        # Fixed before any confirming pair is run: stopping when a result looks significant, or
        # reusing the data that made a case a suspect, would raise false alarms.
        plan = self._plan()
        self.confirming = {case: [] for case in plan}
        self._measure(plan, self.confirming, "confirming")

    def judge(self, findings: Sequence[Finding]) -> None:
        """Gives a verdict on speed to each of these, which passed in both builds."""
        confirmed = []
        for finding in findings:
            fresh = self.confirming.get(finding.case)
            ratios = fresh or self.screening[finding.case]
            finding.base_rounds = finding.head_rounds = len(ratios)
            if fresh:
                confirmed.append((finding, signed_rank(ratios, self.margin)))
            elif ratios:
                judge_by_interval(finding, signed_rank(ratios, self.margin), self.margin)
        judge_speed(confirmed, self.margin)

    def _measure(self, plan: dict[str, int], into: dict[str, list[float]], stage: str) -> None:
        """A pair of every case before the next of any, which spreads a case over the drift."""
        pairs = max(plan.values(), default=0)
        for pair, head_first in zip(range(pairs), self._balanced_orders(), strict=False):
            has_first_look = pair >= 2 or stage != "screening"
            if into is self.screening and has_first_look and self.bench.is_half_time():
                return
            cases = [case for case in plan if pair < plan[case] and case not in self._untimed]
            progress = f"pair {pair + 1} of {pairs}"
            for case, log_ratio in self.bench.run_pairs(cases, head_first, stage, progress):
                if log_ratio is None:
                    self._untimed.add(case)
                else:
                    into[case].append(log_ratio)

    def _balanced_orders(self) -> Iterator[bool]:
        while True:
            yield from self.order.sample([False, True], 2)

    def _unclear(self) -> dict[str, Estimate]:
        estimates = {
            case: signed_rank(ratios, self.margin)
            for case, ratios in self.screening.items()
            if ratios and case not in self._untimed and self.bench.is_comparable(case)
        }
        return {
            case: found for case, found in estimates.items() if not found.is_within(self.margin)
        }

    def _plan(self) -> dict[str, int]:
        suspects = {
            case: abs(found.shift)
            for case, found in self._unclear().items()
            if not -self.margin <= found.shift <= self.margin / 2
        }
        if not suspects:
            return {}
        noises = {case: _noise(ratios) for case, ratios in self.screening.items() if ratios}
        # A few pairs can look quiet by luck, so no case counts as quieter than all do together.
        usual = _root_mean_square(noises.values())
        return {
            case: max(
                confirming_pairs(max(noises[case], usual), shift, self.threshold, len(suspects)),
                2 * self.screening_pairs,
            )
            for case, shift in suspects.items()
        }


def confirming_pairs(noise: float, shift: float, threshold: float, suspects: int) -> int:
    """An even count that finds a slowdown of three times the threshold with the chance _POWER.

    `noise` is the standard deviation of a pair's log ratio, and `shift` is what screening saw: a
    gross change needs fewer pairs.
    """
    margin = margin_of(threshold)
    gap = max(margin_of(3 * threshold) - margin, (shift - margin) / 2, 0.01)
    level = ALPHA / suspects
    z = float(special.ndtri(1 - level) + special.ndtri(_POWER))
    for_power = (z * noise / gap) ** 2 / _RANK_EFFICIENCY
    # With this many, the level can be reached although the most extreme pair points the other way.
    for_ranks = 7 - math.log2(level)
    return min(2 * math.ceil(max(for_power, for_ranks) / 2), MOST_CONFIRMING_PAIRS)


def _noise(ratios: list[float]) -> float:
    centre = median(ratios)
    return _root_mean_square(min(abs(ratio - centre), _FARTHEST_STRAY) for ratio in ratios)


def _root_mean_square(values: Iterable[float]) -> float:
    return math.sqrt(fmean(value**2 for value in values))
