"""Writes rows as `ulpgate run` does."""

import csv
import math
from pathlib import Path

import pandas as pd

from ulpgate.escaping import spreadsheet_cell
from ulpgate.results.columns import COLUMNS, SCHEMA


def write_results(rows: pd.DataFrame, path: Path) -> None:
    """`rows` has the columns that `read_results` gives."""
    rows = rows.assign(schema=SCHEMA)
    columns = [_cells(rows[name].tolist()) for name in COLUMNS]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(zip(*columns, strict=True))


def _cells(values: list[str | float]) -> list[str]:
    # NaN is the one value that is not equal to itself.
    written = {value: _cell(value) for value in {value for value in values if value == value}}
    return [written.get(value, "") for value in values]


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return spreadsheet_cell(value)
    return str(int(value)) if math.isfinite(value) and value == int(value) else repr(value)
