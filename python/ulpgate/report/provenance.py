"""Where the rows came from, and what differs between the machines besides the hardware."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ulpgate.report.cases import CASE_COLUMNS
from ulpgate.report.model import Machine
from ulpgate.report.words import joined, some_of
from ulpgate.results.columns import BUILT_IN, LOOPED, USER

_HEADINGS = {
    "isa": "Instructions",
    "driver": "Driver",
    "compiler": "Compiler",
    "flags": "Flags",
    "libraries": "Libraries",
    "commit": "Commit",
    "seed": "Seed",
    "power_limit_w": "Power limit, W",
}
# Rounds that differ in these measured different things.
_NOT_TO_BE_POOLED = ["driver", "compiler", "flags", "libraries", "commit", "seed", "power_limit_w"]


class Fact(NamedTuple):
    text: str
    differs: bool


@dataclass
class Origin:
    """The files that one machine wrote with one set-up."""

    machine: Machine
    # The user's own kernels, which are built apart from the others. Empty for the others.
    kernels: list[str]
    files: dict[str, int]
    rounds: int
    dates: list[str]
    throttled: int
    facts: dict[str, list[Fact]]


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return "" if pd.isna(cell) else str(cell).removesuffix(".0")


def origins_of(
    rows: pd.DataFrame, machines: list[Machine], baselines: list[Machine]
) -> list[Origin]:
    """A fact differs if the baseline of the same kind of device does not have it."""
    origins = []
    rows = rows.assign(is_users=rows["source"] == USER)
    for _, own in rows.groupby(
        ["machine", "is_users", *_NOT_TO_BE_POOLED], dropna=False, sort=False
    ):
        facts = {}
        for column in _HEADINGS:
            cells = [_text(cell) for cell in own[column].unique()]
            parts = cells[0].split("; ") if column == "libraries" else sorted(cells)
            facts[column] = [Fact(part, differs=False) for part in parts]
        days = sorted({timestamp[:10] for timestamp in own["timestamp"].unique()})
        origins.append(
            Origin(
                machines[own["machine"].iloc[0]],
                sorted(own["variant"][own["is_users"]].unique()),
                {str(file): count for file, count in own["file"].value_counts(sort=False).items()},
                len(own.drop_duplicates("round")),
                sorted({days[0], days[-1]}),
                int(own["throttled"].sum()),
                facts,
            )
        )

    usual: dict[tuple[str, bool], dict[str, list[Fact]]] = {}
    for origin in sorted(origins, key=lambda each: (each.machine not in baselines, each.machine)):
        known = usual.setdefault((origin.machine.device, bool(origin.kernels)), origin.facts)
        origin.facts = {
            column: [Fact(fact.text, fact not in known[column]) for fact in facts]
            for column, facts in origin.facts.items()
        }
    return sorted(origins, key=lambda origin: origin.machine)


def headings_of(origins: list[Origin]) -> dict[str, str]:
    """Without those that no file fills, such as the driver where there is no GPU."""
    return {
        column: heading
        for column, heading in _HEADINGS.items()
        if any(fact.text for origin in origins for fact in origin.facts[column])
    }


def method_warnings(machines: list[Machine]) -> list[str]:
    methods = sorted({machine.method for machine in machines})
    if len(methods) < 2:
        return []
    warning = (
        f"The times were taken by different methods, {' and '.join(methods)}, and do not compare. "
        "So a machine is shown once for each of its methods, and no ratio spans two."
    )
    looped = f" Method {LOOPED} repeats one input, and does not judge the calls that it times."
    return [warning + looped * (LOOPED in methods)]


def pooling_warnings(rows: pd.DataFrame, machines: list[Machine]) -> list[str]:
    warnings = []
    for machine, (_, own) in zip(machines, rows.groupby("machine"), strict=True):
        # One build holds all the built-in kernels. Any other kernel may have a build of its own,
        # so it is compared only with itself.
        built_in, guests = own[own["source"] == BUILT_IN], own[own["source"] != BUILT_IN]
        by_case = guests.groupby(CASE_COLUMNS, dropna=False)[["isa", *_NOT_TO_BE_POOLED]]
        is_mixed = by_case.nunique() > 1
        is_users = is_mixed.index.get_level_values("source") == USER

        differs = is_mixed[~is_users].any()
        differs[_NOT_TO_BE_POOLED] |= built_in[_NOT_TO_BE_POOLED].nunique() > 1
        kernels = is_mixed[is_users & is_mixed.any(axis="columns")]
        names = some_of(sorted(kernels.index.unique("variant")), 4)
        for runs, columns in (("runs", differs), (f"runs of {names}", kernels.any())):
            if columns.any():
                warnings.append(
                    f"{machine.name} pools {runs} that differ in "
                    f"{joined(list(columns.index[columns]))}. "
                    "To compare them, give each its own --label."
                )
    return warnings
