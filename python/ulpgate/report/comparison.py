"""How do the machines compare: like with like, against a baseline."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from ulpgate.report.likeness import Line, unlike_in
from ulpgate.report.model import Case, Machine, grouped
from ulpgate.report.ranking import Contest
from ulpgate.report.ratios import Ratio, Span, mean_span, span_ratio, time_ratio


class Mean(NamedTuple):
    items_per_s: float
    limit_frac: float | None
    span: Span
    # How this machine's side differs from the others, such as in its thread count.
    unlike: str


@dataclass
class Average:
    """One operation, over the lines that all the machines in `means` have timed."""

    op: str
    shared: list[Line]
    line_count: int
    means: dict[Machine, Mean]
    # The comparison's, or if that did not time these lines, the first machine that did.
    baseline: Machine

    def speedup(self, machine: Machine) -> Ratio | None:
        if machine == self.baseline:
            return None
        if len(self.shared) == 1:
            return time_ratio(self.shared[0][self.baseline], self.shared[0][machine])
        return span_ratio(self.means[self.baseline].span, self.means[machine].span)


@dataclass
class Comparison:
    # What a line is: a "case", or a "problem" with each machine's winner.
    noun: str
    # The baseline is first.
    machines: list[Machine]
    lines: list[Line]
    averages: list[Average]
    # Why lines are not in each machine's averages, and how many for each reason.
    left_out: dict[Machine, Counter[str]]

    @property
    def baseline(self) -> Machine:
        return self.machines[0]

    @property
    def title(self) -> str:
        title = "The same problem, each machine at its best"
        if self.noun == "case":
            title = f"The same case on each {self.baseline.device.upper() or 'machine'}"
        is_named = any(machine.names_method for machine in self.machines)
        return f"{title}, method {self.baseline.method}" if is_named else title

    @property
    def strangers(self) -> list[Machine]:
        """Those that share nothing with any other machine."""
        sharing = {machine for average in self.averages for machine in average.means}
        return [machine for machine in self.machines if machine not in sharing]

    @property
    def unshared_ops(self) -> list[str]:
        ops = {any_case(line).problem.op for line in self.lines}
        return sorted(ops - {average.op for average in self.averages})

    def speedup(self, line: Line, machine: Machine) -> Ratio | None:
        if machine != self.baseline and _is_timed(line, self.baseline) and _is_timed(line, machine):
            return time_ratio(line[self.baseline], line[machine])
        return None


def any_case(line: Line) -> Case:
    return next(iter(line.values()))


def same_cases(cases: list[Case], baselines: list[Machine]) -> list[Comparison]:
    """A case names its device, so CPUs are compared with CPUs, and GPUs with GPUs."""
    comparisons = []
    alike = grouped(cases, lambda case: (case.machine.device, case.machine.method))
    for _, own in sorted(alike.items()):
        lines: dict[Hashable, Line] = {}
        for case in own:
            for name in case.names:
                lines.setdefault((name, case.source), {})[case.machine] = case
        if len({case.machine for case in own}) > 1:
            comparisons.append(_compare("case", list(lines.values()), baselines))
    return comparisons


def best_cases(contests: list[Contest], baselines: list[Machine]) -> list[Comparison]:
    """Each machine's fastest conforming case of a problem, which also sets a CPU against a GPU."""
    comparisons = []
    winners = [contest.winner for contest in contests if contest.winner]
    for _, own in sorted(grouped(winners, lambda case: case.machine.method).items()):
        problems = grouped(own, lambda case: (case.problem, case.mode.ftz))
        if len({winner.machine for winner in own}) > 1:
            comparisons.append(_compare("problem", list(map(_best, problems.values())), baselines))
    return comparisons


def _best(winners: list[Case]) -> Line:
    """One processor under two labels must not beat itself because one of them had more threads."""
    fair = []
    for own in grouped(winners, lambda case: case.machine.hardware).values():
        by_machine = grouped(own, lambda case: case.machine).values()
        common = set.intersection(*({case.mode.threads for case in each} for each in by_machine))
        fair += [case for case in own if case.mode.threads in common or not common]
    return {case.machine: case for case in sorted(fair, key=lambda case: -case.time_ns)}


def _is_timed(line: Line, machine: Machine) -> bool:
    return machine in line and bool(line[machine].rounds)


def _best_connected(lines: list[Line], machines: list[Machine]) -> Machine:
    """It shares lines with the most machines, and then the most lines. The first wins a draw."""
    casts = Counter(frozenset(each for each in line if line[each].rounds) for line in lines)

    def reach(machine: Machine) -> tuple[int, int]:
        own = [cast for cast in casts if machine in cast]
        return len(frozenset().union(*own)), sum(casts[cast] * (len(cast) - 1) for cast in own)

    return max(machines, key=reach)


def _compare(noun: str, lines: list[Line], baselines: list[Machine]) -> Comparison:
    machines = sorted({machine for line in lines for machine in line})
    wanted = [machine for machine in baselines if machine in machines]
    baseline = wanted[0] if wanted else _best_connected(lines, machines)
    averages = []
    for op, own in sorted(grouped(lines, lambda line: any_case(line).problem.op).items()):
        for members, shared in _circles(own, machines):
            unlike = unlike_in([{each: line[each] for each in members} for line in shared])
            means = {each: _mean([line[each] for line in shared], unlike[each]) for each in members}
            reference = baseline if baseline in members else members[0]
            averages.append(Average(op, shared, len(own), means, reference))
    left_out = {machine: _left_out(machine, lines, averages) for machine in machines}
    machines.sort(key=lambda machine: machine != baseline)
    return Comparison(noun, machines, lines, averages, left_out)


def _circles(lines: list[Line], machines: list[Machine]) -> list[tuple[list[Machine], list[Line]]]:
    """Groups of machines, with the lines that all of a group timed.

    Every machine that shares a line is in a group. The groups do not depend on the baseline, so
    that a reader who changes it sees the same times.
    """
    circles: list[tuple[list[Machine], list[Line]]] = []
    for founder in machines:
        if any(founder in members for members, _ in circles):
            continue
        members, shared = [], [line for line in lines if _is_timed(line, founder)]
        for machine in machines:
            if narrowed := [line for line in shared if _is_timed(line, machine)]:
                shared = narrowed
                members.append(machine)
        if len(members) > 1:
            circles.append((members, shared))
    return circles


def _left_out(machine: Machine, lines: list[Line], averages: list[Average]) -> Counter[str]:
    used = {id(line) for each in averages if machine in each.means for line in each.shared}
    return Counter(_why_left_out(line, machine) for line in lines if id(line) not in used)


def _why_left_out(line: Line, machine: Machine) -> str:
    if machine not in line:
        return "absent"
    if line[machine].rounds:
        return "not timed on another machine"
    return "passed untimed" if line[machine].status == "pass" else line[machine].status


def _mean(cases: list[Case], unlike: str) -> Mean:
    # An empty input has a time, but no throughput.
    rates = [case.items_per_s for case in cases if case.items_per_s]
    shares = [case.limit_frac for case in cases if case.limit_frac]
    return Mean(
        geometric_mean(rates) if rates else 0,
        geometric_mean(shares) if shares else None,
        mean_span(cases),
        unlike,
    )
