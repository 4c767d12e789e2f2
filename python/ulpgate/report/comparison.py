"""How do the machines compare: like with like, against a baseline."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from ulpgate.report.model import Case, Machine, grouped
from ulpgate.report.ranking import Contest
from ulpgate.report.ratios import Ratio, mean_ratio, time_ratio

# One case, or one problem, on each machine that ran it.
Line = dict[Machine, Case]


class Figures(NamedTuple):
    items_per_s: float
    # Speed over the baseline's.
    ratio: Ratio | None
    limit_frac: float | None


@dataclass
class Average:
    """One operation, over the lines that all the machines in `figures` have timed."""

    op: str
    shared_count: int
    line_count: int
    figures: dict[Machine, Figures]


@dataclass
class Comparison:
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
    def method(self) -> str:
        """The one that all its machines have, if the report has others."""
        return next((machine.method for machine in self.machines if machine.names_method), "")

    @property
    def shared_count(self) -> int:
        return sum(average.shared_count for average in self.averages)

    def figures_of(self, line: Line, machine: Machine) -> Figures:
        case = line[machine]
        is_comparable = machine != self.baseline and _is_timed(line, self.baseline)
        ratio = time_ratio(line[self.baseline], case) if is_comparable else None
        return Figures(case.items_per_s, ratio, case.limit_frac)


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
        machines = {case.machine for case in own}
        if len(machines) > 1:
            comparisons.append(_compare(list(lines.values()), machines, baselines))
    return comparisons


def best_cases(contests: list[Contest], baselines: list[Machine]) -> list[Comparison]:
    """Each machine's fastest conforming case of a problem, which also sets a CPU against a GPU."""
    comparisons = []
    winners = [contest.winner for contest in contests if contest.winner]
    for _, own in sorted(grouped(winners, lambda case: case.machine.method).items()):
        lines: dict[Hashable, Line] = {}
        for winner in sorted(own, key=lambda case: -case.time_ns):
            lines.setdefault((winner.problem, winner.mode.ftz), {})[winner.machine] = winner
        machines = {winner.machine for winner in own}
        if len(machines) > 1:
            comparisons.append(_compare(list(lines.values()), machines, baselines))
    return comparisons


def _is_timed(line: Line, machine: Machine) -> bool:
    return machine in line and bool(line[machine].rounds)


def _compare(lines: list[Line], machines: set[Machine], baselines: list[Machine]) -> Comparison:
    with_times = {machine for line in lines for machine in line if line[machine].rounds}
    candidates = [machine for machine in baselines if machine in machines]
    baseline = candidates[0] if candidates else min(with_times or machines)
    ordered = [baseline, *sorted(machines - {baseline})]
    comparison = Comparison(ordered, lines, [], {machine: Counter() for machine in ordered})
    for op, own in sorted(grouped(lines, lambda line: any_case(line).problem.op).items()):
        comparison.averages.append(_average(comparison, op, own))
    return comparison


def _average(comparison: Comparison, op: str, lines: list[Line]) -> Average:
    shared = [line for line in lines if _is_timed(line, comparison.baseline)]
    # A machine that shares nothing with those before it stays out, or it would empty the table.
    members = []
    for machine in comparison.machines:
        if narrowed := [line for line in shared if _is_timed(line, machine)]:
            shared = narrowed
            members.append(machine)
    if len(members) < 2:
        members, shared = [], []

    for machine, reasons in comparison.left_out.items():
        timed_count = sum(_is_timed(line, machine) for line in lines)
        reasons.update(
            _why_untimed(line, machine) for line in lines if not _is_timed(line, machine)
        )
        if unshared := timed_count - (len(shared) if machine in members else 0):
            reasons["not timed on another machine"] += unshared
    figures = {
        machine: _mean([comparison.figures_of(line, machine) for line in shared])
        for machine in members
    }
    return Average(op, len(shared), len(lines), figures)


def _why_untimed(line: Line, machine: Machine) -> str:
    if machine not in line:
        return "absent"
    return "passed untimed" if line[machine].status == "pass" else line[machine].status


def _mean(each: list[Figures]) -> Figures:
    ratios = [figures.ratio for figures in each if figures.ratio]
    # An empty input has a time, but no throughput.
    rates = [figures.items_per_s for figures in each if figures.items_per_s]
    shares = [figures.limit_frac for figures in each if figures.limit_frac]
    return Figures(
        geometric_mean(rates) if rates else 0,
        mean_ratio(ratios) if ratios else None,
        geometric_mean(shares) if shares else None,
    )
