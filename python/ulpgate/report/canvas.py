"""The kinds of plot, drawn by Matplotlib as SVG: labelled lines or dots, and ranges on a scale."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ulpgate.escaping import printable
from ulpgate.report.palette import Style, themed
from ulpgate.report.words import TIMES

INK, FAINT, WRONG = "#1c2128", "#59636e", "#b3261e"
NEUTRAL = Style(FAINT, "o", "●")

# In inches. Margins are fixed, since a layout engine would draw every plot twice.
_PLOT_HEIGHT, _LINE, _TOP, _BOTTOM = 2.5, 0.17, 0.1, 0.5
_CHARACTER, _ACROSS = 0.068, 5.4
_CHARACTERS_ACROSS, _LONGEST_NAME_BESIDE = 64, 20
# An error below this many ulps is as good as none.
_LEAST_LOGGED = 0.01


@dataclass
class Series:
    name: str
    style: Style
    # x, then y with its least and greatest value.
    points: list[tuple[float, float, float, float]] = field(default_factory=list)
    # x and the status, where the variant failed.
    failures: list[tuple[float, str]] = field(default_factory=list)
    conforms: bool = True


@dataclass
class Lines:
    x_label: str
    y_label: str
    ticks: dict[float, str]
    series: list[Series]
    limit: list[tuple[float, float]] = field(default_factory=list)
    # Errors can be zero, so their axis is linear up to 1.
    from_zero: bool = False


@dataclass
class Range:
    name: str
    style: Style
    # The value with its least and greatest, or nothing for a failure.
    values: tuple[float, float, float] | None
    note: str


@dataclass
class Ranges:
    x_label: str
    ranges: list[Range]
    # Ratios lie on a log scale about 1, and all else on a linear one from 0.
    are_ratios: bool


@dataclass
class Dot:
    name: str
    style: Style
    x: float
    # With its least and greatest value.
    y: tuple[float, float, float]
    conforms: bool


@dataclass
class Scatter:
    x_label: str
    y_label: str
    dots: list[Dot]
    # Those to join, from left to right.
    front: list[Dot]


Drawing = Lines | Ranges | Scatter


def svg_of(plot: Drawing, salt: str) -> str:
    """`salt` keeps the ids of one plot apart from those of the others on the page."""
    with _settings(salt):
        match plot:
            case Lines():
                figure = _draw_lines(plot)
            case Ranges():
                figure = _draw_ranges(plot)
            case Scatter():
                figure = _draw_scatter(plot)
        text = io.StringIO()
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", metadata=no_metadata)
    svg = text.getvalue()
    # Every plot names its groups alike, and nothing refers to them.
    svg = re.sub(r'<g id="\w+"', "<g", svg[svg.index("<svg") :])
    # Only within tags, since a name may look like a colour.
    return re.sub(r'<[^<>]* style="[^"]*"', _in_both_themes, svg)


def _in_both_themes(tag: re.Match[str]) -> str:
    return re.sub(r"(?<=: )#[0-9a-f]{6}", lambda colour: themed(colour[0]), tag[0])


@contextmanager
def _settings(salt: str) -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        # A user's own settings could send labels through TeX.
        matplotlib.rcdefaults()
        matplotlib.rc("text", parse_math=False, color=INK)
        matplotlib.rc("svg", fonttype="none", hashsalt=salt)
        matplotlib.rc("font", size=9, **{"sans-serif": ["DejaVu Sans"]})
        matplotlib.rc("axes", edgecolor="#b6bcc4", labelcolor=FAINT, axisbelow=True)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("xtick", color=FAINT)
        matplotlib.rc("ytick", color=FAINT)
        matplotlib.rc("grid", color="#e8eaed")
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _label(text: str, longest: int = 24) -> str:
    text = printable(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _frame(
    left: float, width: float, right: float, height: float, below: float = 0
) -> tuple[Figure, Axes]:
    across, up = left + width + right, _TOP + height + below + _BOTTOM
    figure = Figure(figsize=(across, up))
    box = (left / across, (_BOTTOM + below) / up, width / across, height / up)
    return figure, figure.add_axes(box)


def _log_ticks(low: float, high: float) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks: list[float] = []
    for steps in ([1], [1, 3], [1, 2, 5], [1, 1.5, 2, 3, 5, 7], [n / 10 for n in range(10, 100)]):
        ticks = [tick for d in decades for step in steps if low <= (tick := step * 10.0**d) <= high]
        if len(ticks) >= 3:
            break
    return ticks[:: math.ceil(len(ticks) / 7) or 1]


def _tick_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"


def _draw_lines(plot: Lines) -> Figure:
    failing = [series for series in plot.series if series.failures]
    label_count = sum(bool(series.points) for series in plot.series) + 1
    height = max(_PLOT_HEIGHT, label_count * _LINE)
    strip = (len(failing) + 0.6) * _LINE if failing else 0
    figure, axes = _frame(0.85, 3.05, 1.5, height, below=strip)

    ends: list[tuple[float, float, str, Style | None]] = []
    if plot.limit:
        axes.plot(*zip(*plot.limit, strict=True), color="#c4c9d0", linewidth=4)
        ends.append((*plot.limit[-1], "limit", None))
    for series in plot.series:
        if series.points:
            _draw_series(axes, series)
            name = series.name if series.conforms else f"{series.name} !"
            ends.append((*series.points[-1][:2], name, series.style))

    values = [y for series in plot.series for _, *ys in series.points for y in ys]
    place_of = _scale_y(axes, values + [y for _, y in plot.limit] or [1], plot.from_zero)
    margin = (max(plot.ticks) - min(plot.ticks)) * 0.04
    axes.set_xlim(min(plot.ticks) - margin, max(plot.ticks) + margin)
    axes.set_xticks(list(plot.ticks), list(plot.ticks.values()))
    axes.spines["bottom"].set_position(("outward", strip * 72))
    axes.set_xlabel(plot.x_label)
    axes.set_ylabel(plot.y_label)
    axes.grid(axis="y")

    ends.sort(key=lambda end: end[1])
    places = _spread_out([place_of(y) for _, y, _, _ in ends], _LINE * 0.9 / height)
    for (_, _, name, style), place in zip(ends, places, strict=True):
        _name_at(axes, place, name, style, INK if style else FAINT)
    for lane, series in enumerate(failing):
        _draw_failures(axes, series, -(lane + 0.8) * _LINE / height)
    return figure


def _draw_series(axes: Axes, series: Series) -> None:
    # No line may run across a failure, as if there were a value there.
    breaks = [(x, math.nan, math.nan, math.nan) for x, _ in series.failures]
    drawn = {point[0]: point for point in breaks + series.points}
    xs, ys, lows, highs = zip(*sorted(drawn.values()), strict=True)
    colour, marker, _ = series.style
    dashes = "-" if series.conforms else "--"
    axes.plot(xs, ys, dashes, color=colour, marker=marker, markersize=4, linewidth=1.3)
    # One broken line is much quicker to draw than a collection of them.
    whiskers = [y for low, high in zip(lows, highs, strict=True) for y in (low, high, math.nan)]
    axes.plot([x for x in xs for _ in range(3)], whiskers, color=colour, linewidth=0.8)


def _scale_y(axes: Axes, values: list[float], from_zero: bool) -> Callable[[float], float]:
    """Gives the function from a value to its share of the height."""
    if from_zero:
        low, high = -0.1, max(max(values) * 1.5, 12)
        axes.set_yscale("symlog", linthresh=1)
        ticks = [0, *_log_ticks(1, high)]
    else:
        low, high = min(values) / 1.15, max(values) * 1.15
        axes.set_yscale("log")
        ticks = _log_ticks(low, high)
    axes.minorticks_off()
    axes.set_yticks(ticks, [_tick_text(tick) for tick in ticks])
    axes.set_ylim(low, high)
    to_share = axes.transScale + axes.transLimits
    return lambda y: float(to_share.transform((0, y))[1])


def _spread_out(places: list[float], gap: float) -> list[float]:
    """Moves rising places between 0 and 1 apart, so that labels do not overlap."""
    spread: list[float] = []
    for place in places:
        spread.append(max(place, spread[-1] + gap if spread else gap / 2))
    return [min(place, 1 - gap * (len(spread) - i - 0.5)) for i, place in enumerate(spread)]


def _name_at(axes: Axes, place: float, name: str, style: Style | None, colour: str) -> None:
    marker, fill = (style.marker, style.colour) if style else ("_", "#c4c9d0")
    axes.plot(
        [1.025], [place], marker=marker, color=fill, markersize=5 if style else 7,
        markeredgewidth=1 if style else 4, transform=axes.transAxes, clip_on=False,
    )  # fmt: skip
    axes.text(1.05, place, _label(name), color=colour, va="center", transform=axes.transAxes)


def _draw_failures(axes: Axes, series: Series, place: float) -> None:
    """In a lane below the scale, where no one can take a failure for a value."""
    xs = [x for x, _ in series.failures]
    axes.plot(
        xs, [place] * len(xs), "x", color=WRONG, markersize=6, markeredgewidth=1.6,
        transform=axes.get_xaxis_transform(), clip_on=False,
    )  # fmt: skip
    _name_at(axes, place, series.name, series.style, WRONG)
    statuses = "/".join(sorted({status for _, status in series.failures}))
    axes.text(
        -0.01, place, statuses, color=WRONG, ha="right", va="center", transform=axes.transAxes
    )


def _draw_scatter(plot: Scatter) -> Figure:
    height = max(_PLOT_HEIGHT * 0.8, (len(plot.dots) + 1) * _LINE)
    figure, axes = _frame(0.7, 3.1, 1.6, height)
    right = _scale_x(axes, [dot.x for dot in plot.dots])
    place_of = _scale_y(axes, [y for dot in plot.dots for y in dot.y], from_zero=False)
    axes.set_xlabel(plot.x_label)
    axes.set_ylabel(plot.y_label)
    axes.grid(axis="x")
    # Or the markers by the names would pass for dots.
    axes.spines["right"].set_visible(True)
    if plot.front:
        # In steps, since no variant lies between two of them.
        xs, ys = [dot.x for dot in plot.front], [dot.y[0] for dot in plot.front]
        axes.step([*xs, right], [*ys, ys[-1]], where="post", color="#c4c9d0", linewidth=4)

    # Dots crowd at half an ulp, so names stand in a column, each at the end of a line from its dot.
    dots = sorted(plot.dots, key=lambda dot: dot.y[0])
    places = _spread_out([place_of(dot.y[0]) for dot in dots], _LINE * 0.9 / height)
    to_share = axes.transScale + axes.transLimits
    for dot, place in zip(dots, places, strict=True):
        colour, marker, _ = dot.style
        look: dict[str, Any] = {"color": colour, "mfc": colour if dot.conforms else "white"}
        beside: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
        x, y = to_share.transform((dot.x, dot.y[0]))
        axes.plot([x, 1, 1.08], [y, y, place], ":", lw=0.8, color=colour, **beside)
        axes.plot([dot.x] * 2, dot.y[1:], color=colour, linewidth=0.8)
        axes.plot([dot.x], [dot.y[0]], marker, markersize=6, zorder=3, **look)
        axes.plot([1.08], [place], marker, markersize=5, **look, **beside)
        name = _label(dot.name, longest=18)
        name, ink = (name, INK) if dot.conforms else (f"{name} !", WRONG)
        weight = "bold" if dot in plot.front else "normal"
        axes.text(1.105, place, name, color=ink, weight=weight, va="center", **beside)
    return figure


def _scale_x(axes: Axes, values: list[float]) -> float:
    """Logarithmic, but for a linear stretch at the left if 0 needs one. Gives the right end."""
    low, high = min(*values, 0.5) / 1.5, max(*values, 2) * 1.5
    if low < _LEAST_LOGGED:
        axes.set_xscale("symlog", linthresh=_LEAST_LOGGED * 10, linscale=0.5)
        low, ticks = -_LEAST_LOGGED * 2, [0, *_log_ticks(_LEAST_LOGGED * 10, high)]
    else:
        axes.set_xscale("log")
        ticks = _log_ticks(low, high)
    axes.set_xticks(ticks, [_tick_text(tick) for tick in ticks])
    axes.set_xlim(low, high)
    return high


def _draw_ranges(plot: Ranges) -> Figure:
    count = len(plot.ranges)
    names = [_label(each.name, longest=110) for each in plot.ranges]
    # Long names stand above their rows, or on a phone they would leave no room for the scale.
    names_above = max(map(len, names)) > _LONGEST_NAME_BESIDE
    names = [textwrap.fill(name, _CHARACTERS_ACROSS) for name in names]
    lines = 1 + names_above * max(name.count("\n") + 1.3 for name in names)
    left = 0.2 + (0 if names_above else _CHARACTER * 1.15 * max(map(len, names)))
    right = min(0.2 + _CHARACTER * 1.15 * max(len(each.note) for each in plot.ranges), 3)
    figure, axes = _frame(
        left, max(_ACROSS - left - right, 2), right, (count + 0.4) * lines * _LINE * 1.15
    )
    beside = axes.get_yaxis_transform()
    for row, each in enumerate(plot.ranges):
        colour, marker, _ = each.style
        if each.values:
            value, low, high = each.values
            axes.plot(
                [low, value, high], [row] * 3, color=colour, marker=marker, markevery=[1], ms=4.5
            )
        else:
            # Beside the scale, where it cannot be read as a value.
            axes.plot([1.04], [row], "x", color=WRONG, mew=1.6, transform=beside, clip_on=False)
        if names_above:
            paper = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.text(
                0.01, row - 0.5 / lines, names[row], va="bottom", bbox=paper, transform=beside
            )
        else:
            axes.text(-0.02, row, names[row], ha="right", va="center", transform=beside)
        indent, note_colour = (1.02, FAINT) if each.values else (1.07, WRONG)
        axes.text(indent, row, each.note, color=note_colour, va="center", transform=beside)

    values = [value for each in plot.ranges for value in each.values or ()]
    if plot.are_ratios:
        low, high = min(0.9, *values, 1) / 1.1, max(1.1, *values, 1) * 1.2
        ticks = _log_ticks(low, high)[:: 2 if len(_log_ticks(low, high)) > 5 else 1]
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.set_xticks(ticks, [f"{_tick_text(tick)}{TIMES}" for tick in ticks])
        axes.set_xlim(low, high)
        axes.axvline(1, color=FAINT, linewidth=0.8, zorder=1)
    else:
        axes.set_xlim(0, max(*values, 1) * 1.05)
    axes.set_ylim(count - 1 + 0.7 / lines, -1 + 0.3 / lines)
    axes.set_yticks([])
    axes.set_xlabel(plot.x_label, loc="left")
    axes.grid(axis="x")
    return figure
