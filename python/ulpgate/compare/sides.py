"""Gathers each case's rows, on the base's side and on the head's."""

import math
from dataclasses import dataclass, field

import pandas as pd

from ulpgate.compare.model import CompareError


@dataclass(slots=True)
class Side:
    """One case in one build, over all its rounds."""

    name: str
    hardware: str
    threads: float
    commit: str
    times: list[float] = field(default_factory=list)
    # The first round that went wrong speaks for all of them.
    status: str = "skipped"
    conforms: str = ""
    detail: str = ""

    @property
    def has_failed(self) -> bool:
        return self.status in ("mismatch", "error")

    def add(self, status: str, conforms: str, time_ns: float, detail: str) -> None:
        if self.conforms != "no":
            self.conforms = conforms or self.conforms
        if self.has_failed or (status == "skipped" and self.status == "pass"):
            return
        self.status, self.detail = status, detail or self.detail
        if status == "pass" and not math.isnan(time_ns):
            self.times.append(time_ns)
        else:
            self.times.clear()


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
    columns = "case gpu hardware threads commit status conforms time_ns detail file line"
    sides: dict[str, Side] = {}
    for case, gpu, hardware, threads, commit, status, conforms, time_ns, detail, file, line in zip(
        *(rows[column].tolist() for column in columns.split()), strict=True
    ):
        name = case
        if case.lower() in on_cards and gpu > 0:
            name += f"/gpu:{gpu:g}"
        if case.lower() in on_machines:
            name += f" on {hardware}"
        side = sides.get(name.lower())
        if side is None:
            side = sides[name.lower()] = Side(name, hardware, threads, commit)
        if commit.lower() != side.commit.lower():
            raise CompareError(
                f"{file}, line {line}: this row is of commit {commit!r}, and an earlier one of its "
                f"case is of {side.commit!r}; give each side the rows of one commit"
            )
        side.add(status, conforms, time_ns, detail)
    return sides
