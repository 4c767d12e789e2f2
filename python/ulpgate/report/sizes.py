"""Sizes along a plot's axis: lengths, or for an operation on rows, shapes."""

import math
from collections.abc import Hashable, Iterable

from ulpgate.report.model import Case, Problem, grouped
from ulpgate.report.words import TIMES

_MOST_LENGTH_TICKS = 6
_MOST_SHAPE_TICKS = 4


def _row_length(problem: Problem) -> int:
    return problem.shape.cols if problem.shape else problem.n


def size_order(problem: Problem) -> tuple[int, int]:
    return _row_length(problem), problem.n


def fixed_in_sweeps(problems: Iterable[Problem]) -> dict[Problem, Hashable]:
    """What the problems of one plot share. A grid of shapes gets a plot for each row length."""
    fixed: dict[Problem, Hashable] = {}
    for (_, family), own in grouped(problems, lambda each: (each.op, each.family)).items():
        by_cols = grouped(own, _row_length).values()
        is_grid = all(len({each.n for each in alike}) > 1 for alike in by_cols)
        fixed |= {each: (family, is_grid and _row_length(each)) for each in own}
    return fixed


class SizeAxis:
    """Logarithmic, unless rows and columns both vary: such shapes are spaced evenly."""

    def __init__(self, sweep: list[Case]) -> None:
        # A shape takes two lines, or its neighbours would run into it.
        texts = {size_order(c.problem): c.problem.size.replace(TIMES, f"\n{TIMES}") for c in sweep}
        sizes = sorted(texts)
        is_line = len({cols for cols, _ in sizes}) == 1 or len({n // c for c, n in sizes}) == 1
        self._places = {size: math.log2(size[1]) if is_line else i for i, size in enumerate(sizes)}
        has_rows = any(case.problem.shape for case in sweep)
        self.label = f"rows {TIMES} columns" if has_rows else "length, elements"

        first, *between, last = self._places.values()
        room = (last - first) / (_MOST_SHAPE_TICKS if has_rows else _MOST_LENGTH_TICKS)
        kept = [first]
        for place in between:
            if min(place - kept[-1], last - place) >= room:
                kept.append(place)
        self.ticks = {x: texts[size] for size, x in self._places.items() if x in (*kept, last)}

    def place(self, case: Case) -> float:
        return self._places[size_order(case.problem)]
