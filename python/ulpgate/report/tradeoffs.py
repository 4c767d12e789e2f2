"""Time against error: the variants of a problem under all its bounds, and the best of them."""

from dataclasses import replace
from typing import NamedTuple

from ulpgate.report.model import Case, grouped
from ulpgate.report.ranking import Contest, contests_of, typical_first
from ulpgate.report.ratios import Ratio, time_ratio

# No axis can reach further.
_ENDLESS = 1e300


class Step(NamedTuple):
    case: Case
    error: float
    # The time of the step before over this one's.
    lead: Ratio | None


class Tradeoff:
    """One problem, machine and mode. Each variant is one case, whatever bounds it ran under."""

    def __init__(self, contest: Contest) -> None:
        self.machine, self.problem, self.mode = contest.machine, contest.problem, contest.mode
        self.errors = {c: c.max_err_ulp for c in contest.timed if c.max_err_ulp is not None}
        self.barred = [case for case in self.errors if not case.may_win]
        self.failed = [case for case in contest.untimed if case.failed]
        # The Pareto front, from the most accurate to the fastest.
        self.front: list[Step] = []
        for case in sorted(self.errors, key=lambda case: (self.errors[case], case.time_ns)):
            last = self.front[-1].case if self.front else None
            if case.may_win and (not last or case.time_ns < last.time_ns):
                lead = time_ratio(last, case) if last else None
                self.front.append(Step(case, self.errors[case], lead))


def tradeoffs_of(cases: list[Case]) -> list[Tradeoff]:
    """By operation, and each one's most typical problem first."""
    alike = grouped(
        (case for case in cases if case.problem.ulps is not None),
        lambda case: (
            case.problem.at_any_bound,
            case.machine,
            case.mode,
            case.variant,
            case.source,
        ),
    )
    contests = contests_of([_pooled(own) for own in alike.values()])
    place = typical_first(contests)
    contests.sort(key=lambda each: (each.problem.op, place[each.problem], each.machine, each.mode))
    return [tradeoff for contest in contests if (tradeoff := Tradeoff(contest)).errors]


def _pooled(cases: list[Case]) -> Case:
    """Its `max_err_ulp` is the greatest that any of them saw, on the input or on the corpus."""
    best = max(cases, key=lambda case: (bool(case.rounds), case.may_win, case.failed))
    seen = (error for case in cases for error in (case.max_err_ulp, case.corpus_err_ulp))
    # A looser bound excuses a larger error, but neither a crash nor a wrong special value.
    broken = (c for c in cases if c.status == "error" or (c.max_err_ulp or 0) >= _ENDLESS)
    return replace(
        best,
        problem=best.problem.at_any_bound,
        rounds=[each for case in cases if best.cores or not case.cores for each in case.rounds],
        max_err_ulp=max((e for e in seen if e is not None and e < _ENDLESS), default=None),
        barred_by=best.barred_by or next(broken, None),
    )


def typical_of(tradeoffs: list[Tradeoff]) -> list[Tradeoff]:
    """One input and length for each operation, type, machine and mode, with FTZ off if it ran."""
    chosen = []
    kinds = grouped(tradeoffs, lambda each: (each.problem.op, each.problem.types, each.machine))
    for own in kinds.values():
        ftz = min(each.mode.ftz for each in own)
        modes = grouped((each for each in own if each.mode.ftz == ftz), lambda each: each.mode)
        # A variant that ran alone has nothing to be weighed against.
        chosen += [min(alike, key=lambda each: len(each.errors) < 2) for alike in modes.values()]
    return chosen
