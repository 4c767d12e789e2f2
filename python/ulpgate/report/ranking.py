"""What should I use: the variants of one problem, machine and mode, ranked."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ulpgate.report.model import Case, Machine, Problem, grouped
from ulpgate.report.ratios import Ratio, time_ratio

_USUAL_LENGTH = 2**20


class Versus(NamedTuple):
    rival: Case
    ratio: Ratio


class Contest:
    def __init__(self, cases: list[Case]) -> None:
        self.machine, self.problem, self.mode = cases[0].machine, cases[0].problem, cases[0].mode
        self.timed = sorted((case for case in cases if case.rounds), key=lambda case: case.time_ns)
        self.untimed = [case for case in cases if not case.rounds]
        eligible = [case for case in self.timed if case.may_win]
        self.winner = eligible[0] if eligible else None
        # Each one's time over the winner's.
        self.rivals = [Versus(case, time_ratio(case, eligible[0])) for case in eligible[1:]]

    @property
    def leaders(self) -> list[Case]:
        """The winner, and those that the rounds cannot tell from it."""
        return [self.winner, *(versus.rival for versus in self.ties)] if self.winner else []

    @property
    def ties(self) -> list[Versus]:
        return [versus for versus in self.rivals if versus.ratio.tied]

    @property
    def has_users_kernel(self) -> bool:
        return any(case.is_users and case.status != "skipped" for case in self.timed + self.untimed)

    @property
    def outran_the_winner(self) -> list[Case]:
        """But for those that do not conform, of which the price tells."""
        faster = takewhile(lambda case: case is not self.winner, self.timed)
        return [case for case in faster if case.conforms is not False]

    @property
    def passed_over(self) -> list[str]:
        return [
            f"{case.variant} cannot win: {case.why_it_cannot_win}"
            for case in self.outran_the_winner
        ]

    @property
    def lead(self) -> Versus | None:
        return self.rivals[0] if self.rivals else None

    @property
    def library_lead(self) -> Versus | None:
        if self.winner and self.winner.is_library:
            return None
        return next((versus for versus in self.rivals if versus.rival.is_library), None)

    @property
    def price(self) -> Versus | None:
        """The winner's time over that of the fastest variant that is right here, but not always."""
        shortcut = next((case for case in self.timed if case.barred_by and not case.cores), None)
        if not self.winner or not shortcut:
            return None
        return Versus(shortcut, time_ratio(self.winner, shortcut))

    @property
    def none_conforms(self) -> bool:
        if self.timed:
            return all(case.barred_by for case in self.timed)
        return all(case.failed for case in self.untimed)

    @property
    def passed_untimed(self) -> bool:
        return not self.timed and any(case.status == "pass" for case in self.untimed)

    @property
    def why_no_winner(self) -> str:
        if self.none_conforms:
            return "no variant conforms"
        if self.timed:
            return "no variant can win"
        return "not timed" if self.passed_untimed else "skipped"

    @property
    def why_no_library(self) -> str:
        if self.winner and self.winner.is_library:
            return "is the best library"
        libraries = [case for case in self.timed + self.untimed if case.is_library]
        if any(case.rounds and not case.barred_by for case in libraries):
            return "none can win"
        return "none conforms" if any(case.barred_by for case in libraries) else "none timed"

    @property
    def why_no_price(self) -> str:
        wrong = any(case.failed and case.caveat for case in self.untimed)
        return "every shortcut fails here" if wrong else "no shortcut"


@dataclass
class Advice:
    """One line of the summary: a typical problem, and how the others of its operation went."""

    contest: Contest
    problem_count: int
    # In how many of those problems each variant is the fastest or tied for that.
    wins: list[tuple[str, int]]
    # About leaders that are wrong for other kinds or modes on this machine.
    doubts: list[str]


def contests_of(cases: list[Case]) -> list[Contest]:
    rivals = grouped(cases, lambda case: (case.problem, case.machine, case.mode))
    return [Contest(group) for group in rivals.values()]


def advice_of(contests: list[Contest]) -> list[Advice]:
    """For one operation."""
    contests = [contest for contest in contests if not contest.problem.is_audit]
    place = typical_first(contests)
    advice = []
    for _, own in sorted(grouped(contests, lambda contest: contest.machine).items()):
        if all(contest.passed_untimed for contest in own):
            continue
        wrong = [case for each in own for case in each.timed + each.untimed if case.is_wrong]
        # With FTZ off if it was run so, which is how a program starts.
        ftz = min(contest.mode.ftz for contest in own)
        for mode, alike in sorted(grouped(own, lambda contest: contest.mode).items()):
            if mode.ftz != ftz:
                continue
            shown = min(alike, key=lambda contest: (not contest.timed, place[contest.problem]))
            wins = Counter(case.variant for contest in alike for case in contest.leaders)
            doubts = [doubt for case in shown.leaders if (doubt := _doubt_about(case, wrong))]
            advice.append(Advice(shown, len(alike), wins.most_common(), doubts))
    return sorted(advice, key=lambda line: place[line.contest.problem])


def _doubt_about(leader: Case, wrong: list[Case]) -> str:
    modes = {case.mode.ftz for case in wrong if case.variant == leader.variant}
    if not modes:
        return ""
    where = "in other cases" if leader.mode.ftz in modes else f"with FTZ {max(modes)}"
    return f"{leader.variant} is wrong {where}"


def typical_first(contests: list[Contest]) -> dict[Problem, int]:
    by_problem = grouped(contests, lambda contest: contest.problem)

    def oddness(problem: Problem) -> tuple[float, ...]:
        machines: set[Machine] = {each.machine for each in by_problem[problem] if each.winner}
        return (
            not any(each.has_users_kernel for each in by_problem[problem]),
            -len(machines),
            problem.dtype != "f32",
            abs(math.log2(max(problem.n, 1) / _USUAL_LENGTH)),
            problem.input != "normal",
            problem.direction == ("asc" if problem.op == "topk" else "desc"),
            # More variants pass a looser bound, which does not make it the usual one.
            problem.ulps or 0,
            -sum(len(contest.timed) for contest in by_problem[problem]),
        )

    return {problem: place for place, problem in enumerate(sorted(by_problem, key=oddness))}
