"""Which cases get the next pairs, and how many."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Protocol

from ulpgate.compare.betting import Evidence, estimate_by_pairs, weigh
from ulpgate.compare.model import Finding
from ulpgate.compare.statistics import ALPHA, TAIL, holm, margin_of
from ulpgate.compare.verdicts import judge_speed

# A quiet case needs 8 to be `same`.
USUAL_LEAST_PAIRS = 10
# Without --max-time: these seconds, or for a large selection a multiple of its first pass.
USUAL_SECONDS = 150
_USUAL_PASSES = 20
# A case that is open after these lies at the threshold, and no number of pairs would decide it.
_MOST_PAIRS = 2000
# A batch pays for the edge corpus, which costs as much as 2 to 6 pairs. A long one goes on
# measuring cases that it has decided.
_SHORTEST_BATCH = 4
_LONGEST_BATCH = 30
# `slower` has to pass Holm's correction, and takes several times the pairs that `same` does.
_SUSPECTS_SHARE = 5


class Bench(Protocol):
    @property
    def log_ratios(self) -> Mapping[str, Sequence[float]]:
        """Of head / base, for each pair so far in which both passed."""

    def groups(self, cases: Sequence[str]) -> list[list[str]]:
        """Divides cases into those that can share a process."""

    def run_pairs(self, group: Sequence[str], pairs: int, progress: str) -> None: ...

    def seconds(self) -> float: ...

    def has_failed(self, case: str) -> bool: ...

    def is_comparable(self, case: str) -> bool:
        """Whether its times can give a verdict on speed, and not only a ratio."""


class Procedure:
    """The bench keeps what was measured before an exception, and that can still be judged."""

    def __init__(
        self, bench: Bench, threshold: float, least_pairs: int, max_time: float | None
    ) -> None:
        self._bench = bench
        self._margin = margin_of(threshold)
        self._least_pairs = least_pairs
        self._max_time = max_time
        self.allowance = max_time or USUAL_SECONDS
        self._evidence: dict[str, Evidence] = {}
        self._seconds_spent: dict[str, float] = {}
        self._suspects: set[str] = set()

    def first_pass(self, cases: Sequence[str]) -> None:
        """A pair of each, so that a wrong kernel is found however short the time."""
        for group in self._bench.groups(cases):
            self._measure(group, 1, f"first pass, {len(self._evidence):,} of {len(cases):,} cases")
        if not self._max_time:
            self.allowance = max(USUAL_SECONDS, _USUAL_PASSES * self._bench.seconds())

    def decide(self) -> None:
        """Until every case is decided or the allowance is spent."""
        while cases := self._open_cases():
            neediest = min(cases, key=self._share_had)
            # The rest of its group costs less now than in processes of their own.
            group = next(group for group in self._bench.groups(cases) if neediest in group)
            progress = f"{len(cases):,} of {len(self._evidence):,} cases undecided"
            self._measure(group, self._batch_for(neediest, len(group)), progress)

    def judge(self, findings: Sequence[Finding]) -> None:
        """Gives a verdict on speed to each of these, which passed in both builds."""
        tested = []
        for finding in findings:
            if ratios := self._bench.log_ratios.get(finding.case):
                finding.base_rounds = finding.head_rounds = len(ratios)
                tested.append((finding, estimate_by_pairs(ratios, self._margin)))
        judge_speed(tested, self._margin)

    def _measure(self, group: Sequence[str], pairs: int, progress: str) -> None:
        start = self._bench.seconds()
        self._bench.run_pairs(group, pairs, progress)
        seconds_each = (self._bench.seconds() - start) / len(group)
        for case in group:
            ratios = self._bench.log_ratios[case]
            self._evidence[case] = weigh(ratios, self._margin)
            self._seconds_spent[case] = self._seconds_spent.get(case, 0) + seconds_each
            self._suspects.discard(case)
            if ratios and median(ratios) > self._margin / 2:
                self._suspects.add(case)

    def _open_cases(self) -> list[str]:
        has_time = self._bench.seconds() < self.allowance
        undecided = self._undecided() if has_time else set()
        return [
            case
            for case in self._evidence
            if not self._bench.has_failed(case)
            and (
                self._pairs_of(case) < self._least_pairs
                or (case in undecided and self._pairs_of(case) < _MOST_PAIRS)
            )
        ]

    def _undecided(self) -> set[str]:
        """By the rules of `judge_speed`, without the cost of an interval."""
        slower = holm([each.p_slower for each in self._evidence.values()])
        faster = holm([each.p_faster for each in self._evidence.values()])
        return {
            case
            for (case, each), *adjusted in zip(self._evidence.items(), slower, faster, strict=True)
            if each.p_same >= TAIL
            and (min(each.p_slower, each.p_faster) >= TAIL or min(adjusted) > ALPHA)
            and self._bench.is_comparable(case)
        }

    def _share_had(self, case: str) -> float:
        return self._seconds_spent[case] / (_SUSPECTS_SHARE if case in self._suspects else 1)

    def _batch_for(self, case: str, group_size: int) -> int:
        had = self._pairs_of(case)
        if had < self._least_pairs:
            return min(self._least_pairs - had, _LONGEST_BATCH)
        seconds_a_pair = group_size * self._seconds_spent[case] / had
        # One slow group must not take all the time that is left.
        affordable = (self.allowance - self._bench.seconds()) / 2 / seconds_a_pair
        return max(_SHORTEST_BATCH, int(min(had, affordable, _LONGEST_BATCH)))

    def _pairs_of(self, case: str) -> int:
        return len(self._bench.log_ratios[case])
