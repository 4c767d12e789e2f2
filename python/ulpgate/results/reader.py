"""Turns a result file into a data frame."""

import math
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ulpgate.escaping import from_spreadsheet_cell
from ulpgate.results.checks import check_last_cell, check_rows, without_repeats
from ulpgate.results.columns import (
    AUDIT_INPUT,
    COLUMNS,
    FREE_TEXT,
    KEYWORDS,
    NUMERIC,
    SCHEMA,
    TIMINGS,
    fault_at,
    quoted,
)
from ulpgate.results.faults import parse_counterexample
from ulpgate.results.numbers import decimal_marks, parse_number, parse_plain_numbers
from ulpgate.results.older_files import fill_absent
from ulpgate.results.tables import Table, read_tables


def read_results(path: Path) -> pd.DataFrame:
    """Every column of docs/results.md, with `file` and `line`. Raises ResultError.

    An empty cell is "" in a column of text, and NaN in one of numbers. Numbers are floats, but
    seeds are integers if every row has one. A row that is there twice is kept once. The columns
    that an older file lacks are filled from those that it has.
    """
    rows = read_unchecked(path)
    check_rows(rows, path)
    return without_repeats(rows, path)


def read_unchecked(path: Path) -> pd.DataFrame:
    """Also the rows of `check`, which pass without a time."""
    values: dict[str, list[object]] = {name: [] for name in COLUMNS}
    lines: list[int] = []
    for table in read_tables(path):
        if table.lines:
            for name, column in _columns_of(table, path).items():
                values[name] += column
            lines += table.lines
    rows = pd.DataFrame({name: _series(name, values.pop(name)) for name in COLUMNS})
    rows["file"] = pd.Series([str(path)] * len(lines), dtype=str)
    rows["line"] = pd.Series(lines, dtype="int64")
    return rows


def _series(name: str, values: list[object]) -> pd.Series:
    if name not in NUMERIC:
        return pd.Series(values, dtype=str)
    is_exact = name == "seed" and all(isinstance(seed, int) for seed in values)
    return pd.Series(values, dtype="uint64" if is_exact else "float64")


def _columns_of(table: Table, path: Path) -> dict[str, Sequence[object]]:
    cells = {name: table.column(i) for i, name in enumerate(table.header) if name in COLUMNS}
    marks = {name: decimal_marks(cells[name]) for name in NUMERIC if name in cells}
    table_marks = set().union(*marks.values()) or _default_marks(table, cells)

    columns: dict[str, Sequence[object]] = {}
    for name in COLUMNS:
        if name in cells:
            own_marks = marks.get(name) or table_marks
            columns[name] = _converted(name, cells[name], own_marks, table, path)
        else:
            columns[name] = [math.nan if name in NUMERIC else ""] * len(table.lines)
    if not table.has_last_line_end:
        check_last_cell(table, {name: column[-1] for name, column in columns.items()}, path)
    fill_absent(columns, table.header)
    return columns


def _default_marks(table: Table, cells: dict[str, list[str]]) -> set[str]:
    """Where every number is like 1.234 or 1,234. A point is then as ulpgate wrote it."""
    if not any("," in "".join(cells.get(name, ())) for name in NUMERIC):
        return {"."}
    return {","} if table.delimiter == ";" else {".", ","}


def _converted(
    name: str, cells: list[str], marks: set[str], table: Table, path: Path
) -> Sequence[object]:
    if name in TIMINGS and (numbers := parse_plain_numbers(cells, marks)):
        return numbers
    meanings: dict[str, object] = {}
    for cell in dict.fromkeys(cells):
        try:
            meanings[cell] = _meaning(name, cell, marks)
        except ValueError as error:
            line = table.lines[cells.index(cell)]
            raise fault_at(path, line, f"{name} is {quoted(cell)}, {error}") from error
    if all(cell == meaning for cell, meaning in meanings.items()):
        return cells
    return list(map(meanings.__getitem__, cells))


def _meaning(name: str, cell: str, marks: set[str]) -> object:
    if name not in NUMERIC:
        text = from_spreadsheet_cell(cell if name in FREE_TEXT else cell.strip())
        if name == "counterexample":
            parse_counterexample(text)
        is_keyword = name in KEYWORDS or (name, text.lower()) == ("input", AUDIT_INPUT)
        return text.lower() if is_keyword else text
    # A float would lose the last digits of a 64-bit seed.
    if name == "seed" and cell.isdecimal() and len(cell) <= 20 and int(cell) < 2**64:
        return int(cell)
    number = parse_number(cell, marks)
    if name == "schema" and number > SCHEMA:
        raise ValueError(f"which is newer than the {SCHEMA} that this version reads; upgrade it")
    if name == "schema" and number != SCHEMA:
        raise ValueError(f"and not {SCHEMA}")
    return int(number) if name == "seed" and number.is_integer() and 0 <= number < 2**53 else number
