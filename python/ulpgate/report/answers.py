"""The charts that open the page: for one operation and machine, how fast each variant is."""

from dataclasses import dataclass
from typing import NamedTuple

from ulpgate.report.model import Case, Machine, grouped
from ulpgate.report.ranking import Advice, Contest

# More would push the other operations off the screen. The user's own kernels are never cut.
_MOST_BARS = 6


class Bar(NamedTuple):
    case: Case
    # Its speed over that of the fastest in the chart. 0 if it has no time.
    length: float


@dataclass
class Answer:
    advice: Advice
    bars: list[Bar]
    unshown_count: int
    # The same problem with other thread counts or instruction sets, which the bars never mix.
    other_modes: list[Contest]


def answers_of(advice: dict[str, list[Advice]]) -> dict[Machine, list[Answer]]:
    answers = [
        _answer(own)
        for lines in advice.values()
        for own in grouped(lines, lambda line: line.contest.machine).values()
    ]
    answers.sort(key=lambda answer: not answer.advice.contest.has_users_kernel)
    return dict(sorted(grouped(answers, lambda answer: answer.advice.contest.machine).items()))


def opening_answers(answers: dict[Machine, list[Answer]]) -> list[Answer]:
    """One for each operation, from the first machine that ran it. The user's own come first."""
    every = [answer for own in answers.values() for answer in own]
    every.sort(key=lambda answer: not answer.advice.contest.has_users_kernel)
    return [own[0] for own in grouped(every, lambda each: each.advice.contest.problem.op).values()]


def _answer(lines: list[Advice]) -> Answer:
    shown = min(lines, key=lambda line: not line.contest.has_users_kernel)
    contest = shown.contest
    cases = contest.timed + [case for case in contest.untimed if case.failed]
    rivals = [versus.rival for versus in (contest.price, contest.library_lead) if versus]
    needed = {contest.winner, *rivals, *(case for case in cases if case.is_users)}
    room = max(_MOST_BARS, len(needed))
    kept = sorted(cases, key=lambda case: (case not in needed, not case.failed_unexcused))[:room]
    bars = [
        Bar(case, cases[0].time_ns / case.time_ns if case.rounds else 0)
        for case in cases
        if case in kept
    ]
    others = [line.contest for line in lines if line is not shown]
    alike = [each for each in others if each.problem == contest.problem and each.winner]
    return Answer(shown, bars, len(cases) - len(kept), alike)
