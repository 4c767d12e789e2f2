"""Folds rounds into cases. Each tool says which rows are one case; this says what they come to."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

import pandas as pd

from ulpgate.results.columns import FAILURES
from ulpgate.results.faults import Fault


def records(rows: pd.DataFrame, columns: Iterable[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(rows[column].tolist() for column in columns), strict=True))


def unfinished_runs(rows: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """For each run in a file that has fewer rows than it planned, its shard and how far it got."""
    for (_, shard), planned in rows.groupby(["run_id", "shard"])["planned"]:
        if len(planned) < planned.max():
            yield str(shard), f"stopped after {len(planned):,} of {planned.max():,.0f} rows"


class Round(NamedTuple):
    time_ns: float
    noise: float
    limit_frac: float | None


class _Row(NamedTuple):
    status: str
    conforms: str
    caveat: str
    detail: str
    max_err_ulp: float
    corpus_err_ulp: float
    flushed: float
    time_ns: float
    noise: float
    limit_frac: float
    cores: float
    phase: str
    reason: str
    counterexample: str
    reproduce: str
    run_id: str
    seed: float
    digest: str


@dataclass(eq=False, kw_only=True)
class Folded:
    """One case over all its rounds."""

    # That of a round that failed, else `pass` if any round passed.
    status: str = "skipped"
    # None if no round says, and False if any says no.
    conforms: bool | None = None
    # These three are of one round, the first of those that say most. A caveat excuses only its
    # own row, so a failure without one says most of all.
    caveat: str = ""
    detail: str = ""
    fault: Fault = field(default_factory=Fault)
    max_err_ulp: float | None = None
    corpus_err_ulp: float | None = None
    flushed: int = 0
    # The most that a round kept busy, if that was more than its row offers.
    cores: float | None = None
    # Empty if any round failed.
    rounds: list[Round] = field(default_factory=list)
    # Of the rounds that passed, by seed and run.
    digests: dict[tuple[float | None, str], list[str]] = field(default_factory=dict)
    _weight: tuple[bool, ...] = ()

    @property
    def failed(self) -> bool:
        return self.status in FAILURES

    @property
    def failed_unexcused(self) -> bool:
        return self.failed and not self.caveat

    @property
    def is_wrong(self) -> bool:
        return self.failed or self.conforms is False

    @cached_property
    def times(self) -> list[float]:
        return [each.time_ns for each in self.rounds]

    @cached_property
    def time_ns(self) -> float:
        return median(self.times)

    @cached_property
    def limit_frac(self) -> float | None:
        shares = [each.limit_frac for each in self.rounds if each.limit_frac]
        return median(shares) if shares else None


def fold_rounds(rows: pd.DataFrame, cases: Iterable[Folded]) -> None:
    """Adds each row to its case. `cases` has one entry for each row."""
    cells = zip(*(rows[column].tolist() for column in _Row._fields), strict=True)
    for case, row in zip(cases, map(_Row._make, cells), strict=True):
        _add(case, row)


def _add(case: Folded, row: _Row) -> None:
    if row.conforms and case.conforms is not False:
        case.conforms = row.conforms == "yes"
    if case.flushed < row.flushed < math.inf:
        case.flushed = int(row.flushed)
    if not math.isnan(row.max_err_ulp):
        case.max_err_ulp = max(case.max_err_ulp or 0, row.max_err_ulp)
    if not math.isnan(row.corpus_err_ulp):
        case.corpus_err_ulp = max(case.corpus_err_ulp or 0, row.corpus_err_ulp)
    if row.cores > (case.cores or 0):
        case.cores = row.cores

    has_failed, has_passed = row.status in FAILURES, row.status == "pass"
    if has_passed and row.digest:
        seed = row.seed if math.isfinite(row.seed) else None
        case.digests.setdefault((seed, row.run_id), []).append(row.digest)
    weight = (
        (True, not row.caveat)
        if has_failed
        else (False, row.conforms == "no", has_passed, bool(row.detail))
    )
    if weight > case._weight:
        case._weight, case.caveat, case.detail = weight, row.caveat, row.detail
        case.fault = Fault(row.phase, row.reason, row.counterexample, row.reproduce)
        if has_failed:
            case.status, case.rounds = row.status, []
    if has_passed and not case.failed:
        case.status = row.status
        if row.time_ns > 0:
            noise = 0 if math.isnan(row.noise) else row.noise
            share = row.limit_frac if row.limit_frac > 0 else None
            case.rounds.append(Round(row.time_ns, noise, share))
