"""A colour and a marker for each variant, the same everywhere on the page."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from ulpgate.report.model import Case, grouped

# Okabe and Ito's set for colour blindness, with its yellow, too pale on white, replaced by two of
# Paul Tol's. Markers and direct labels tell lines apart where colour alone would not.
COLOURS = [
    *["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"],
    *["#d55e00", "#1c2128", "#882255", "#999933"],
]
# What stands for each colour of a plot on a dark page. The others read well on both.
_IN_THE_DARK = {
    **{"#0072b2": "#3d8fe0", "#56b4e9": "#9bdcff", "#009e73": "#22bd8f", "#882255": "#b58cf2"},
    # Paper, ink, faint and wrong, as in page.css.
    **{"#ffffff": "#14181d", "#1c2128": "#e4e8ed", "#59636e": "#9ca7b3", "#b3261e": "#ff8a80"},
    # The axes, the grid and the limit.
    **{"#b6bcc4": "#59636e", "#e8eaed": "#2a313a", "#c4c9d0": "#4d5661"},
}
# Matplotlib's marker, and the character that stands for it in a table.
MARKERS = [("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼")]


class Style(NamedTuple):
    colour: str
    marker: str
    glyph: str


def themed(colour: str) -> str:
    """As CSS that follows the reader's choice of light or dark."""
    return f"light-dark({colour}, {_IN_THE_DARK[colour]})" if colour in _IN_THE_DARK else colour


def styles_of(cases: list[Case]) -> dict[str, Style]:
    """Variants that can meet in a plot differ in colour while colours last, and then in marker."""
    neighbours: dict[str, set[str]] = {}
    for rivals in grouped(cases, lambda case: (case.problem.op, case.machine.device)).values():
        variants = {case.variant for case in rivals}
        for variant in variants:
            neighbours.setdefault(variant, set()).update(variants)

    choices = [Style(colour, *marker) for marker, colour in product(MARKERS, COLOURS)]
    styles: dict[str, Style] = {}
    for variant in sorted(neighbours, key=lambda name: (-len(neighbours[name]), name)):
        nearby = [styles[other] for other in neighbours[variant] if other in styles]
        same, everywhere = Counter(nearby), Counter(styles.values())
        colours = Counter(style.colour for style in nearby)
        markers = Counter(style.marker for style in nearby)
        costs = {s: (same[s], colours[s.colour], everywhere[s], markers[s.marker]) for s in choices}
        styles[variant] = min(costs, key=costs.__getitem__)
    return styles
