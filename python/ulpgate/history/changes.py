"""What happened on a machine, with the cases of a kernel that changed at once as one change."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ulpgate.history.courses import Course, courses_of
from ulpgate.history.timeline import Kernel, Run, Span, Timeline, Verdict
from ulpgate.history.together import Move, Together, together_of


class Member(NamedTuple):
    case: int
    # The new time over the old, less what all the cases did together. 1 for a change of verdict.
    ratio: float = 1.0
    old_ns: float = math.nan
    new_ns: float = math.nan


@dataclass(eq=False)
class Change:
    timeline: Timeline
    # `slower`, `faster`, `wrong` or `right`.
    became: str
    run: int
    span: Span
    # The largest first. The other fields are those of that one.
    members: list[Member] = field(default_factory=list)
    # The wider span, where noise leaves the run in doubt.
    doubt: Span | None = None
    verdict: Verdict = Verdict.RIGHT
    # For a case that became wrong, whether it still is.
    stands: bool = False

    @property
    def lead(self) -> Member:
        return self.members[0]

    @property
    def kernel(self) -> Kernel:
        return self.timeline.kernels[self.lead.case]

    @property
    def size(self) -> float:
        return abs(math.log(self.lead.ratio))

    def cell(self, column: str) -> str:
        return self.timeline.cell(column, self.lead.case, self.run)


class CommonChange(NamedTuple):
    move: Move
    run: Run
    # The commits and the setup that most cases have, unless the move is over.
    span: Span | None
    # It has gone on to the latest run, and so may yet last.
    is_open: bool

    @property
    def ratio(self) -> float:
        return math.exp(self.move.size)


class OddNight(NamedTuple):
    run: Run
    # The largest first.
    members: list[Member]


@dataclass(eq=False)
class Story:
    timeline: Timeline
    together: Together
    courses: dict[int, Course]
    lasting: list[Change]
    # Too recent to tell from a bad night.
    recent: list[Change]
    verdicts: list[Change]
    common: list[CommonChange]
    odd_nights: list[OddNight]


def story_of(timeline: Timeline) -> Story:
    together = together_of(timeline)
    courses = courses_of(timeline, together)
    return Story(
        timeline,
        together,
        courses,
        _lasting(timeline, courses),
        _recent(timeline, courses),
        _of_verdict(timeline),
        [
            _common(timeline, move, together)
            for move in sorted(together.moves, key=lambda m: -abs(m.size))
        ],
        _odd_nights(timeline, courses),
    )


def _direction(size: float) -> str:
    return "slower" if size > 0 else "faster"


def _lasting(timeline: Timeline, courses: dict[int, Course]) -> list[Change]:
    steps = [(case, step) for case, course in courses.items() for step in course.steps]
    changes: dict[tuple[Kernel, str, int], Change] = {}
    for case, step in sorted(steps, key=lambda each: -abs(each[1].size)):
        runs, levels = courses[case].runs.tolist(), courses[case].levels
        kernel, became = timeline.kernels[case], _direction(step.size)
        # A small step is less sure of its run, and joins a larger one that it could be part of.
        places = [step.at, *range(step.earliest, step.latest + 1)]
        at = next((at for at in places if (kernel, became, runs[at]) in changes), step.at)
        key = kernel, became, runs[at]
        if key not in changes:
            span = timeline.span(case, runs[at - 1], runs[at])
            widest = timeline.span(case, runs[step.earliest - 1], runs[step.latest])
            doubt = widest if step.earliest < step.latest else None
            changes[key] = Change(timeline, became, runs[at], span, doubt=doubt)
        old_ns, new_ns = np.exp(levels[step.at - 1 : step.at + 1]).tolist()
        changes[key].members.append(Member(case, math.exp(step.size), old_ns, new_ns))
    return list(changes.values())


def _spiked(
    timeline: Timeline, courses: dict[int, Course], is_open: bool
) -> list[tuple[int, Member]]:
    """Runs and cases, the largest first."""
    found = []
    for case, course in courses.items():
        for spike in course.spikes:
            if spike.is_open == is_open:
                usual = math.exp(course.levels[course.runs.searchsorted(spike.run)])
                time_ns = math.exp(timeline.logs[case, spike.run])
                found.append((spike.run, Member(case, math.exp(spike.size), usual, time_ns)))
    return sorted(found, key=lambda each: -abs(math.log(each[1].ratio)))


def _recent(timeline: Timeline, courses: dict[int, Course]) -> list[Change]:
    changes: dict[tuple[Kernel, str, int], Change] = {}
    for run, member in _spiked(timeline, courses, is_open=True):
        runs, became = courses[member.case].runs, _direction(member.ratio - 1)
        span = timeline.span(member.case, int(runs[runs < run][-1]), run)
        key = timeline.kernels[member.case], became, run
        changes.setdefault(key, Change(timeline, became, run, span)).members.append(member)
    return list(changes.values())


def _odd_nights(timeline: Timeline, courses: dict[int, Course]) -> list[OddNight]:
    nights: dict[int, OddNight] = {}
    for run, member in _spiked(timeline, courses, is_open=False):
        nights.setdefault(run, OddNight(timeline.runs[run], [])).members.append(member)
    return list(nights.values())


def _of_verdict(timeline: Timeline) -> list[Change]:
    """A wrong answer is never noise, so one night is enough."""
    changes: dict[tuple[object, ...], Change] = {}
    for case, row in enumerate(timeline.verdicts):
        runs = np.flatnonzero(row != Verdict.ABSENT)
        if row[runs].min() == row[runs].max():
            continue
        for before, run in pairwise(runs.tolist()):
            if row[before] == row[run]:
                continue
            verdict = Verdict(row[run])
            became = "wrong" if row[run] > row[before] else "right"
            stands = became == "wrong" and bool(row[runs[runs >= run]].min() > Verdict.RIGHT)
            span = timeline.span(case, before, run)
            is_excused = bool(timeline.cell("caveat", case, run))
            key = timeline.kernels[case], became, span, verdict, stands, is_excused
            change = Change(timeline, became, run, span, verdict=verdict, stands=stands)
            changes.setdefault(key, change).members.append(Member(case))
    return list(changes.values())


def _common(timeline: Timeline, move: Move, together: Together) -> CommonChange:
    alike = {each.run for each in together.moves if each.size * move.size > 0}
    is_open = not move.is_lasting and alike.issuperset(range(move.run, len(timeline.runs)))
    spans: Counter[Span] = Counter()
    if move.is_lasting or is_open:
        for case in np.flatnonzero(~np.isnan(timeline.logs[:, move.run])).tolist():
            runs = timeline.timed_runs(case)
            if runs[0] < move.run:
                spans[timeline.span(case, int(runs[runs < move.run][-1]), move.run)] += 1
    usual = spans.most_common(1)[0][0] if spans else None
    return CommonChange(move, timeline.runs[move.run], usual, is_open)
