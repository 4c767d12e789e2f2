"""What a comparison finds, apart from how it is measured or shown."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

import pandas as pd

from ulpgate.compare.statistics import Estimate
from ulpgate.results.shapes import Shape


class CompareError(Exception):
    """Bad usage or input: status 2."""


class Verdict(StrEnum):
    """In the order of a report: the worst first."""

    BROKEN = "broken"
    SLOWER = "slower"
    MISSING = "missing"
    INCONCLUSIVE = "inconclusive"
    FIXED = "fixed"
    FASTER = "faster"
    NEW = "new"
    SAME = "same"


class Bits(StrEnum):
    """Of the output on the seed's input. It has no bearing on the verdict."""

    CHANGED = "changed"
    # The base's rounds agree with each other, and the head's do not.
    NOW_VARIES = "now_varies"
    VARIES = "varies"
    SAME = "same"


@dataclass(slots=True)
class Finding:
    case: str
    verdict: Verdict
    reason: str = ""
    estimate: Estimate | None = None
    # Holm's adjusted p-value for a slowdown, where one was tested for.
    p_value: float | None = None
    base_ns: float | None = None
    head_ns: float | None = None
    # The rounds or pairs behind the estimate.
    base_rounds: int = 0
    head_rounds: int = 0
    # The cores that a side kept busy, if more than its rows offer.
    base_cores: float | None = None
    head_cores: float | None = None
    is_audit: bool = False
    # More rounds or pairs would not change the verdict.
    is_settled: bool = False
    is_across_methods: bool = False
    # It is `new`, and has a failure that no caveat excuses.
    is_new_failure: bool = False
    # By its own interval, though not after Holm's correction.
    looks_slower: bool = False
    shape: Shape | None = None
    # None if they could not be compared.
    bits: Bits | None = None
    bits_remark: str = ""

    @property
    def ratio(self) -> float | None:
        return math.exp(self.estimate.shift) if self.estimate else None

    @property
    def interval(self) -> tuple[float, float] | None:
        if not self.estimate or math.isinf(self.estimate.low):
            return None
        return math.exp(self.estimate.low), math.exp(self.estimate.high)


@dataclass(frozen=True)
class Policy:
    """Which findings make the status 1."""

    strict: bool = False
    allow_missing: bool = False
    allow_slower: tuple[re.Pattern[str], ...] = ()
    allow_broken: tuple[re.Pattern[str], ...] = ()
    fail_on_bits: bool = False

    def allows(self, finding: Finding) -> bool:
        """Whether a flag excuses a finding that would fail."""
        if finding.verdict == Verdict.SLOWER:
            return any(pattern.search(finding.case) for pattern in self.allow_slower)
        if finding.verdict == Verdict.BROKEN or finding.is_new_failure:
            return any(pattern.search(finding.case) for pattern in self.allow_broken)
        return self.allow_missing and finding.verdict == Verdict.MISSING

    def fails(self, finding: Finding) -> bool:
        return self.fails_by_verdict(finding) or self.fails_by_bits(finding)

    def fails_by_bits(self, finding: Finding) -> bool:
        return self.fail_on_bits and finding.bits in (Bits.CHANGED, Bits.NOW_VARIES)

    def fails_by_verdict(self, finding: Finding) -> bool:
        is_worse = finding.verdict in (Verdict.BROKEN, Verdict.SLOWER, Verdict.MISSING)
        if is_worse or finding.is_new_failure:
            return not self.allows(finding)
        return self.strict and finding.verdict == Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class Source:
    """One side of a comparison: a file or a program, and its rows."""

    name: str
    rows: pd.DataFrame


@dataclass
class Comparison:
    base: Source
    head: Source
    is_paired: bool
    threshold: float
    findings: list[Finding]
    warnings: list[str] = field(default_factory=list)
    is_cut_short: bool = False
    # What to run to decide the inconclusive cases.
    advice: str = ""
    advised_command: str = ""
    policy: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        self.findings.sort(key=_worst_first)

    @property
    def is_of_audits(self) -> bool:
        return all(finding.is_audit for finding in self.findings)

    def counts(self) -> Counter[Verdict]:
        return Counter(finding.verdict for finding in self.findings)

    def having(self, verdict: Verdict) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == verdict]

    def with_bits(self, *outcomes: Bits | None) -> list[Finding]:
        return [finding for bits in outcomes for finding in self.findings if finding.bits == bits]

    def has_failed(self) -> bool:
        return any(map(self.policy.fails, self.findings))


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def _worst_first(finding: Finding) -> tuple[int, float, str]:
    if finding.is_new_failure:
        return _RANKS[finding.verdict], -math.inf, finding.case
    if not finding.estimate:
        return _RANKS[finding.verdict], math.inf, finding.case
    sign = 1 if finding.verdict == Verdict.FASTER else -1
    return _RANKS[finding.verdict], sign * finding.estimate.shift, finding.case
