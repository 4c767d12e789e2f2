"""Why: which plots a machine gets, and what is in them."""

import re
from collections.abc import Callable, Hashable
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from ulpgate.report.canvas import NEUTRAL, Lines, Range, Ranges, Series
from ulpgate.report.model import Case, Machine, grouped
from ulpgate.report.palette import Style
from ulpgate.report.ratios import Ratio, time_range, time_ratio
from ulpgate.report.sizes import SizeAxis, fixed_in_sweeps, size_order
from ulpgate.report.words import TIMES, counted, percent

Styles = dict[str, Style]
Point = tuple[float, float, float]

_MOST_FTZ_ROWS = 10


class Plot(NamedTuple):
    # Empty for one that spans the operations.
    op: str
    caption: str
    subcaption: str
    content: Lines | Ranges


class Topic(NamedTuple):
    key: str
    # For each machine, the plots to draw and the number left out.
    plots: dict[Machine, tuple[list[Plot], int]]


def share_of(budget: int, machine_count: int) -> int:
    return max(1, budget // max(machine_count, 4))


def topics_of(cases: list[Case], styles: Styles) -> list[Topic]:
    by_machine = dict(sorted(grouped(cases, lambda case: case.machine).items()))
    # Drawing takes most of the time, so each topic has a number of plots to share out.
    makers = {
        "size": (_against_size, 120),
        "ftz": (_ftz_effect, 0),
        "nans": (_against_nans, 24),
        "error": (_error_against_length, 24),
        "rounds": (_round_spread, 0),
    }
    topics = []
    for key, (make, budget) in makers.items():
        share = share_of(budget, len(by_machine))
        plots = {machine: make(own, styles) for machine, own in by_machine.items()}
        chosen = {
            machine: (sorted(own[:share], key=lambda plot: plot.op), len(own[share:]))
            for machine, own in plots.items()
            if own
        }
        topics.append(Topic(key, chosen))
    return topics


def _sweeps(
    cases: list[Case], along: Callable[[Case], Any], fixed: Callable[[Case], Hashable]
) -> list[list[Case]]:
    """Groups that differ only `along` one axis. Each operation's longest come first."""
    ftz = min((case.mode.ftz for case in cases), default="")
    groups = grouped(
        (case for case in cases if case.mode.ftz == ftz and case.status != "skipped"),
        lambda case: (case.problem.op, case.mode, fixed(case)),
    )
    sizes = {key: len(set(map(along, own))) for key, own in groups.items()}
    ranked = []
    for keys in grouped((key for key in groups if sizes[key] > 1), lambda key: key[0]).values():
        keys.sort(key=lambda key: (-sizes[key], not any(case.failed for case in groups[key])))
        ranked += [((rank, -sizes[key]), key) for rank, key in enumerate(keys)]
    return [sorted(groups[key], key=along) for _, key in sorted(ranked, key=lambda pair: pair[0])]


def _series(
    sweep: list[Case],
    styles: Styles,
    along: Callable[[Case], float],
    point_of: Callable[[Case], Point | None],
) -> list[Series]:
    return [
        Series(
            variant,
            styles[variant],
            [(along(case), *point) for case in own if (point := point_of(case))],
            [(along(case), case.status) for case in own if case.failed],
            conforms=all(case.may_win for case in own),
        )
        for variant, own in sorted(grouped(sweep, lambda case: case.variant).items())
    ]


def _size_sweeps(cases: list[Case]) -> list[list[Case]]:
    fixed = fixed_in_sweeps({case.problem for case in cases})
    return _sweeps(cases, lambda case: size_order(case.problem), lambda case: fixed[case.problem])


def _plot_of(case: Case, subject: str, lines: Lines) -> Plot:
    return Plot(case.problem.op, f"{case.problem.op} {subject}", case.mode.title, lines)


def _ns_per_element(case: Case) -> Point | None:
    if not case.rounds:
        return None
    low, high = time_range(case, widen=False)
    return case.time_ns / case.problem.n, low / case.problem.n, high / case.problem.n


def _billions_per_second(case: Case) -> Point | None:
    cost = _ns_per_element(case)
    return (1 / cost[0], 1 / cost[2], 1 / cost[1]) if cost else None


def _against_size(cases: list[Case], styles: Styles) -> list[Plot]:
    plots = []
    sized = [case for case in cases if case.problem.n and (case.rounds or case.failed)]
    for sweep in _size_sweeps(sized):
        axis = SizeAxis(sweep)
        limit = [
            (x, median(limits))
            for x, own in grouped(sweep, axis.place).items()
            if (limits := [c.items_per_s / c.limit_frac / 1e9 for c in own if c.limit_frac])
        ]
        series = _series(sweep, styles, axis.place, _billions_per_second)
        y_label = "throughput, billion elements/s"
        lines = Lines(axis.label, y_label, axis.ticks, series, limit)
        plots.append(_plot_of(sweep[0], sweep[0].problem.family, lines))
    return plots


def _nan_percent(case: Case) -> float:
    match = re.fullmatch(r"nan(\d{1,3})", case.problem.input)
    return int(match[1]) if match else 0


def _against_nans(cases: list[Case], styles: Styles) -> list[Plot]:
    dosed = [
        case
        for case in cases
        if case.problem.n
        and (case.rounds or case.failed)
        and (case.problem.input == "normal" or _nan_percent(case))
    ]
    plots = []
    for sweep in _sweeps(dosed, _nan_percent, lambda case: (case.problem.types, case.problem.size)):
        # Evenly spaced, or 1% could not be told from none.
        doses = sorted(set(map(_nan_percent, sweep)))
        place = {case: float(doses.index(_nan_percent(case))) for case in sweep}
        ticks = {float(index): f"{dose}%" for index, dose in enumerate(doses)}
        series = _series(sweep, styles, place.__getitem__, _ns_per_element)
        lines = Lines("NaN in the input, % of elements", "time, ns per element", ticks, series)
        problem = sweep[0].problem
        subject = f"{problem.types}, n = {problem.size}"
        plots.append(_plot_of(sweep[0], subject, lines))
    return plots


def _error(case: Case) -> Point | None:
    error = case.max_err_ulp
    return (error, error, error) if error is not None and error < 1e300 else None


def _error_against_length(cases: list[Case], styles: Styles) -> list[Plot]:
    growing = [
        case
        for case in cases
        if case.problem.n
        and (case.problem.op == "range" or (case.problem.shape and case.problem.ulps))
    ]
    plots = []
    for sweep in _size_sweeps(growing):
        axis = SizeAxis(sweep)
        series = _series(sweep, styles, axis.place, _error)
        lines = Lines(axis.label, "largest error, ulps", axis.ticks, series, from_zero=True)
        plots.append(_plot_of(sweep[0], sweep[0].problem.family, lines))
    return plots


def _certain_change(ratio: Ratio) -> float:
    """By the near end of the spread, or the noisiest case would pass for the most affected."""
    return max(ratio.low, 1 / ratio.high)


def _ftz_effect(cases: list[Case], styles: Styles) -> list[Plot]:
    twins = grouped(cases, lambda c: (c.problem, c.variant, c.source, c.mode._replace(ftz="")))
    broken: dict[tuple[str, str], Range] = {}
    timed: list[tuple[Ratio, Case]] = []
    for own in twins.values():
        if [case.mode.ftz for case in own] != ["off", "on"]:
            continue
        off, on = own
        if off.rounds and on.rounds:
            timed.append((time_ratio(on, off), on))
        elif off.failed != on.failed:
            case = on if on.failed else off
            note = f"{case.status}, FTZ {case.mode.ftz}"
            row = Range(_full_name(case), styles[case.variant], None, note)
            broken.setdefault((case.problem.op, case.variant), row)

    strongest: dict[tuple[str, str], Range] = {}
    for ratio, case in sorted(timed, key=lambda pair: -_certain_change(pair[0])):
        flushed = case.flushed / (case.problem.n or 1)
        note = ratio.times + (f", {ratio.tie}" if ratio.tied else "")
        note += f", {percent(flushed)} flushed" if flushed else ""
        row = Range(_full_name(case), styles[case.variant], ratio[:3], note)
        strongest.setdefault((case.problem.op, case.variant), row)

    rows = [*list(strongest.values())[:_MOST_FTZ_ROWS], *broken.values()]
    caption, context = "The variants that FTZ changes most, each at its most affected case", ""
    if timed:
        typical = median(ratio.value for ratio, _ in timed)
        context = (
            f"The median of {counted(len(timed), 'pair')} is {typical:.2f}{TIMES}. "
            "Among many pairs, some differ a little by chance."
        )
    ranges = Ranges("time with FTZ on over time with FTZ off", rows, are_ratios=True)
    return [Plot("", caption, context, ranges)] if rows else []


def _full_name(case: Case) -> str:
    return f"{case.problem.op} {case.variant}: {case.problem.title}, {case.mode.width}".rstrip(", ")


def _round_spread(cases: list[Case], _: Styles) -> list[Plot]:
    repeated = [case for case in cases if len(case.rounds) > 1]
    rows = []
    for op, own in grouped(repeated, lambda case: case.problem.op).items():
        spreads = [100 * np.ptp(time_range(case, widen=False)) / case.time_ns for case in own]
        middle, low, high = map(float, np.percentile(spreads, [50, 10, 90]))
        note = f"{percent(middle / 100)}, {counted(len(own), 'case')}"
        rows.append(Range(op, NEUTRAL, (middle, low, high), note))
    ranges = Ranges("slowest round less fastest, % of the median time", rows, are_ratios=False)
    key = "The median case, and the 10th to the 90th percentile"
    return [Plot("", "Spread by operation", key, ranges)] if rows else []
