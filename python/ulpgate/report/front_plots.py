"""Which trade-offs of time against error are drawn, and what is in their plots."""

from ulpgate.report.canvas import Dot, Scatter
from ulpgate.report.model import Machine, grouped
from ulpgate.report.plots import Styles, share_of
from ulpgate.report.ratios import time_range
from ulpgate.report.tradeoffs import Tradeoff, typical_of

# For all the machines together.
_BUDGET = 48


def fronts_of(tradeoffs: list[Tradeoff], styles: Styles) -> dict[Machine, dict[Tradeoff, Scatter]]:
    by_machine = grouped(tradeoffs, lambda each: each.machine)
    share = share_of(_BUDGET, len(by_machine))
    return {
        machine: {each: _scatter(each, styles) for each in _chosen(own, share)}
        for machine, own in sorted(by_machine.items())
    }


def _chosen(tradeoffs: list[Tradeoff], count: int) -> list[Tradeoff]:
    """The operations take turns. A front of one variant leaves nothing to choose, so it waits."""
    rivalled = [each for each in typical_of(tradeoffs) if len(each.errors) > 1]
    turns = {
        each: turn
        for own in grouped(rivalled, lambda each: each.problem.op).values()
        for turn, each in enumerate(sorted(own, key=lambda each: (len(each.front) < 2, each.mode)))
    }
    kept = sorted(rivalled, key=turns.__getitem__)[:count]
    return [each for each in rivalled if each in kept]


def _scatter(tradeoff: Tradeoff, styles: Styles) -> Scatter:
    n = tradeoff.problem.n or 1
    dots = {}
    for case, error in tradeoff.errors.items():
        low, high = time_range(case, widen=False)
        times = case.time_ns / n, low / n, high / n
        dots[case] = Dot(case.variant, styles[case.variant], error, times, case.may_win)
    front = [dots[step.case] for step in tradeoff.front]
    return Scatter("largest error seen, ulps", "time, ns per element", list(dots.values()), front)
