"""Gathers each case's rows, on the base's side and on the head's."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from ulpgate.compare.model import CompareError
from ulpgate.results.columns import AUDIT_INPUT
from ulpgate.results.rounds import Folded, fold_rounds


@dataclass(eq=False)
class Side(Folded):
    """One case in one build."""

    name: str
    hardware: str
    threads: float
    commit: str
    is_audit: bool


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
    columns = "case gpu hardware threads commit input file line"
    for case, gpu, hardware, threads, commit, family, file, line in zip(
        *(rows[column].tolist() for column in columns.split()), strict=True
    ):
        name = case
        if case.lower() in on_cards and gpu > 0:
            name += f"/gpu:{gpu:g}"
        if case.lower() in on_machines:
            name += f" on {hardware}"
        side = sides.get(name.lower())
        if side is None:
            side = sides[name.lower()] = Side(
                name, hardware, threads, commit, family == AUDIT_INPUT
            )
        if commit.lower() != side.commit.lower():
            raise CompareError(
                f"{file}, line {line}: this row is of commit {commit!r}, and an earlier one of its "
                f"case is of {side.commit!r}; give each side the rows of one commit"
            )
        yield side
