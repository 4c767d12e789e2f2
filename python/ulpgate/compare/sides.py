"""Gathers each case's rows, on the base's side and on the head's."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from ulpgate.compare.model import CompareError
from ulpgate.results.columns import AUDIT_INPUT, LOOPED, REPEATED
from ulpgate.results.rounds import Folded, fold_rounds, records
from ulpgate.results.shapes import Shape, split_shape


@dataclass(eq=False)
class Side(Folded):
    """One case in one build."""

    name: str
    hardware: str
    threads: float
    commit: str
    is_audit: bool
    isa: str
    shape: Shape | None
    method: str = ""
    has_new_values: bool = False

    @property
    def failed_as_warned(self) -> bool:
        return self.status == "mismatch" and bool(self.caveat)


def sides_of(base: pd.DataFrame, head: pd.DataFrame) -> tuple[dict[str, Side], dict[str, Side]]:
    """By the case's name in lower case. A case that ran in several places gets a name for each."""
    on_cards = _cases_with_several("gpu", base) | _cases_with_several("gpu", head)
    on_machines = _cases_with_several("hardware", base) | _cases_with_several("hardware", head)
    return _gather(base, on_cards, on_machines), _gather(head, on_cards, on_machines)


def _cases_with_several(column: str, rows: pd.DataFrame) -> set[str]:
    if rows[column].nunique() < 2:
        return set()
    counts = rows[column].groupby(rows["case"].str.lower()).nunique()
    return set(counts.index[counts > 1])


def _gather(rows: pd.DataFrame, on_cards: set[str], on_machines: set[str]) -> dict[str, Side]:
    sides: dict[str, Side] = {}
    fold_rounds(rows, _side_of_each(rows, on_cards, on_machines, sides))
    return sides


def _side_of_each(
    rows: pd.DataFrame, on_cards: set[str], on_machines: set[str], sides: dict[str, Side]
) -> Iterator[Side]:
    columns = "case gpu hardware threads commit input method values isa params n file line"
    for cells in records(rows, columns.split()):
        case, gpu, hardware, threads, commit, family, method, values, isa, params, n, file, line = (
            cells
        )
        name = case
        if case.lower() in on_cards and gpu > 0:
            name += f"/gpu:{gpu:g}"
        if case.lower() in on_machines:
            name += f" on {hardware}"
        side = sides.get(name.lower())
        if side is None:
            side = sides[name.lower()] = Side(
                name,
                hardware,
                threads,
                commit,
                family == AUDIT_INPUT,
                isa,
                split_shape(params, n)[0],
            )
        side.method = side.method or method
        side.has_new_values |= method not in ("", LOOPED) and values != REPEATED
        if commit.lower() != side.commit.lower():
            raise _mixture(f"{file}, line {line}", "commit", commit, side.commit)
        if methods_differ(method, side.method):
            raise _mixture(f"{file}, line {line}", "method", method, side.method)
        yield side


def methods_differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def _mixture(place: str, column: str, cell: str, earlier: str) -> CompareError:
    return CompareError(
        f"{place}: this row is of {column} {cell!r}, and an earlier one of its case is of "
        f"{earlier!r}; give each side the rows of one {column}"
    )
