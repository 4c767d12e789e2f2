"""What must hold of a file's rows before anything is concluded from them."""

import math
from pathlib import Path

import pandas as pd

from ulpgate.results.columns import (
    AUDIT_INPUT,
    COLUMNS,
    NUMERIC,
    STATUSES,
    TIMINGS,
    fault_at,
    quoted,
)
from ulpgate.results.faults import PHASES
from ulpgate.results.tables import Table

# Far outside any real time, and near enough that no ratio overflows.
_TIME_RANGE_NS = (1e-6, 1e18)


def check_rows(rows: pd.DataFrame, path: Path) -> None:
    def refuse(faulty: pd.Series, column: str, cause: str) -> None:
        if faulty.any():
            first = int(faulty.to_numpy().argmax())
            value = rows[column].iloc[first]
            shown = quoted(value) if isinstance(value, str) else f"{value:.15g}"
            raise fault_at(path, int(rows["line"].iloc[first]), cause.format(shown))

    passed = rows["status"] == "pass"
    refuse(rows["case"] == "", "case", "the row names no case")
    refuse(
        ~rows["status"].isin(STATUSES),
        "status",
        f"status is {{}}, and not one of {', '.join(STATUSES)}",
    )
    refuse(
        ~rows["conforms"].isin(["yes", "no", ""]), "conforms", "conforms is {}, and not yes or no"
    )
    refuse(
        ~rows["digest"].str.fullmatch("(?:d[0-9a-f]{16})?"),
        "digest",
        "digest is {}, and not the letter d and 16 hex digits",
    )
    for name in TIMINGS:
        refuse(
            ~passed & rows[name].notna(),
            "status",
            f"status is {{}}, yet {name} is filled; only a row that passed has a time",
        )
    is_timed = rows["time_ns"].notna()
    refuse(
        passed & ~is_timed & (rows["input"] != AUDIT_INPUT),
        "status",
        "status is {}, yet time_ns is empty",
    )
    refuse(
        is_timed & ~rows["time_ns"].between(*_TIME_RANGE_NS),
        "time_ns",
        "time_ns is {}, which no call can take",
    )
    # A spreadsheet that expects decimal commas takes 81.246 for 81246, and says nothing.
    over_rate = rows["time_ns"] * rows["items_per_s"] / (rows["n"] * 1e9)
    refuse(
        over_rate.between(999, 1001) & (rows["time_ns"] % 1 == 0),
        "time_ns",
        "time_ns is {}, 1,000 times what items_per_s implies; a spreadsheet may have dropped its "
        "decimal point, so import the original with the point as the decimal mark",
    )


def without_repeats(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    """A file that was joined in twice must not count as twice the rounds."""
    key = ["run_id", "round", "case", "hardware", "gpu"]
    if not rows.duplicated(key).any():
        return rows
    rows = rows[~rows.duplicated([*key, "status", "conforms", "time_ns"]) | rows["round"].isna()]
    named = rows[(rows["run_id"] != "") & rows["round"].notna()]
    first_lines = named.groupby(key, dropna=False, sort=False)["line"].transform("first")
    conflicts = named[named.duplicated(key)]
    if not conflicts.empty:
        cause = (
            f"it has the run_id, round and case of line {first_lines[conflicts.index[0]]}, "
            "with another result; remove one of them"
        )
        raise fault_at(path, int(conflicts["line"].iloc[0]), cause)
    return rows.reset_index(drop=True)


def check_last_cell(table: Table, last_row: dict[str, object], path: Path) -> None:
    """With no line end after it, the last cell may be whole or cut short."""
    name = table.header[-1]
    *others, cell = table.column(len(table.header) - 1)
    if name == "time_ns":
        is_doubtful = cell.strip().isdigit() and not _rate_confirms_time(last_row)
    elif name == "phase":
        is_doubtful = cell != "" and any(phase[:-1].startswith(cell) for phase in PHASES)
    elif name in COLUMNS and name not in NUMERIC:
        is_doubtful = cell not in others and any(other.startswith(cell) for other in others)
    else:
        is_doubtful = False
    if is_doubtful:
        cause = f"the row seems cut off in {name}, at {quoted(cell)}; if it is whole, end the line"
        raise fault_at(path, table.lines[-1], cause)


def _rate_confirms_time(row: dict[str, object]) -> bool:
    time_ns, items_per_s, n = (float(str(row[name])) for name in ("time_ns", "items_per_s", "n"))
    return math.isclose(time_ns * items_per_s, n * 1e9, rel_tol=0.01)
