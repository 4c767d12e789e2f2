"""Writes rows as `ulpgate run` does."""

import re
from pathlib import Path

import pandas as pd

from ulpgate.escaping import spreadsheet_cell
from ulpgate.results.columns import COLUMNS, SCHEMA


def write_results(rows: pd.DataFrame, path: Path) -> None:
    """`rows` has the columns that `read_results` gives, or those that an older version gave."""
    rows = rows.assign(schema=SCHEMA)
    # With only the older columns, it is an older file, and the reader fills in the others.
    names = [name for name in COLUMNS if name in rows]
    columns = [_cells(rows[name]) for name in names]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(names) + "\r\n")
        file.writelines(",".join(row) + "\r\n" for row in zip(*columns, strict=True))


def _cells(column: pd.Series) -> list[str]:
    """Each distinct value is spelled once, which is several times as fast as the csv module."""
    codes, values = column.factorize()
    # A gap has the code -1.
    spellings = [*map(_cell, values.tolist()), ""]
    return list(map(spellings.__getitem__, codes.tolist()))


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return repr(value).removesuffix(".0")
    cell = spreadsheet_cell(value)
    return '"' + cell.replace('"', '""') + '"' if re.search('[,"\r\n]', cell) else cell
