"""Splits a file into tables of text cells. Files joined with `cat` give one table each."""

import csv
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from ulpgate.results.columns import (
    COLUMNS,
    NEVER_EMPTY,
    REQUIRED,
    ReportFileError,
    ResultError,
    fault_at,
    quoted,
)

LARGEST_FILE = 2 << 30
LONGEST_LINE = 1 << 17
MOST_TITLE_LINES = 100

_BYTE_ORDER_MARK = "\ufeff"
_LINE_ENDS = ("\r", "\n")
# A row as ulpgate writes it ends in these, or in the first few, and most can be empty.
_FROM_KIND_ON = COLUMNS[COLUMNS.index("kind") :]
_ONLY_IN_A_REPORT = {"table", "tied_with", "lead_tied"}
_NO_HEADER = f"no header that names the columns {', '.join(REQUIRED)}; is it from `ulpgate run`?"


@dataclass
class Table:
    header: list[str]
    delimiter: str
    # Whether a space follows each delimiter, and so is no part of a cell.
    is_spaced: bool
    # Row after row.
    cells: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    has_last_line_end: bool = True

    def column(self, index: int) -> list[str]:
        return self.cells[index :: len(self.header)]


def read_tables(path: Path) -> list[Table]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ResultError(f"{path}: it is past the limit of {LARGEST_FILE >> 30} GiB")
        with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
            return _tables_of(_Lines(file, path))
    except OSError as error:
        raise ResultError(f"{path}: {error.strerror}") from error


class _Lines(Iterator[str]):
    def __init__(self, file: TextIO, path: Path) -> None:
        self._file = file
        self._size = 0
        self.path = path
        self.number = 0
        self.last = ""

    def __next__(self) -> str:
        line = self._file.readline(LONGEST_LINE + 1)
        if not line:
            raise StopIteration
        self.number += 1
        self._size += len(line)
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            raise self.fault('this is not UTF-8 text; save the file as "CSV UTF-8"')
        if len(line) > LONGEST_LINE:
            raise self.fault(f"the line is past the limit of {LONGEST_LINE:,} characters")
        if self._size > LARGEST_FILE:
            raise self.fault(f"the file is past the limit of {LARGEST_FILE >> 30} GiB")
        self.last = line
        return line

    def fault(self, cause: str) -> ResultError:
        return fault_at(self.path, self.number, cause)


def _tables_of(lines: _Lines) -> list[Table]:
    tables: list[Table] = []
    header_line = ""
    for marked_line in lines:
        line = marked_line.lstrip(_BYTE_ORDER_MARK)
        # `cat` glues the next header to a last row that was saved with no line end.
        if tables and line != header_line and line.endswith(header_line):
            row = line.removesuffix(header_line).removesuffix(_BYTE_ORDER_MARK)
            _add_row(tables[-1], row, lines, is_glued=True)
            line = header_line
        if table := _table_headed_by(line, lines):
            tables.append(table)
            header_line = line
        elif tables:
            _add_row(tables[-1], line, lines)
        elif "/variant:" in line.lower() or lines.number > MOST_TITLE_LINES:
            raise lines.fault(f"above this line there is {_NO_HEADER}")
    if not tables:
        raise fault_at(lines.path, 1, f"there is {_NO_HEADER}" if lines.number else "it is empty")
    return tables


def _table_headed_by(line: str, lines: _Lines) -> Table | None:
    lower_case = line.lower()
    if "case" not in lower_case and "status" not in lower_case:
        return None
    for delimiter in ",;\t|":
        cells = next(csv.reader([lower_case], delimiter=delimiter, skipinitialspace=True))
        header = [re.sub(r"[\s-]+", "_", cell.strip()) for cell in cells]
        known = [name for name in header if name in COLUMNS]
        if len(set(known)) < len(REQUIRED):
            continue
        if _ONLY_IN_A_REPORT.issubset(header):
            raise ReportFileError(f"{lines.path}: it is a report, and not a file of results")
        if absent := [name for name in REQUIRED if name not in known]:
            raise lines.fault(f"the header lacks the column {' and '.join(absent)}")
        if twice := [name for name in COLUMNS if known.count(name) > 1]:
            raise lines.fault(f"two columns are named {twice[0]}; remove or rename one")
        return Table(header, delimiter, f"{delimiter} " in line)
    return None


def _add_row(table: Table, line: str, lines: _Lines, is_glued: bool = False) -> None:
    start = lines.number
    try:
        cells = _split(table, line, () if is_glued else lines)
        has_line_end = not is_glued and lines.last.endswith(_LINE_ENDS)
        if "pass" not in cells and _is_blank_or_title(cells, has_line_end):
            return
        if len(cells) != len(table.header):
            cells = _fitted(table, cells, has_line_end)
    except csv.Error as error:
        raise fault_at(lines.path, start, str(error)) from error
    # Most cells repeat from row to row, and sharing them saves most of the memory.
    table.cells += map(sys.intern, cells)
    table.lines.append(start)
    table.has_last_line_end = has_line_end


def _split(table: Table, line: str, further_lines: Iterable[str]) -> list[str]:
    if '"' not in line and not table.is_spaced:
        return line.rstrip("\r\n").split(table.delimiter)
    source = itertools.chain([line], further_lines)
    reader = csv.reader(
        source, delimiter=table.delimiter, skipinitialspace=table.is_spaced, strict=True
    )
    try:
        return next(reader, [])
    except csv.Error as error:
        raise csv.Error(
            f"the row is cut off, or a quotation mark is misplaced ({error})"
        ) from error


def _fitted(table: Table, cells: list[str], has_line_end: bool) -> list[str]:
    """Spreadsheets add and drop empty cells at the end of a row."""
    width = len(table.header)
    counts = f"it has {len(cells)} cells, and the header has {width}"
    if len(cells) < width:
        if not has_line_end or any(name in NEVER_EMPTY for name in table.header[len(cells) :]):
            raise csv.Error(f"the row is cut off: {counts}; complete or remove it")
        return cells + [""] * (width - len(cells))
    if any(map(str.strip, cells[width:])) or _may_be_shifted(table, cells):
        delimiter = quoted(table.delimiter)
        raise csv.Error(f"{counts}; is a {delimiter} unquoted, or are two rows run together?")
    return cells[:width]


def _may_be_shifted(table: Table, cells: list[str]) -> bool:
    """A spare empty cell may be the row's own last one, pushed along by a stray delimiter."""
    ending = tuple(itertools.dropwhile("kind".__ne__, table.header))
    if ending and ending == _FROM_KIND_ON[: len(ending)]:
        return "/dtype:" not in cells[table.header.index("kind")].lower()
    return table.header[-1] not in NEVER_EMPTY


def _is_blank_or_title(cells: list[str], has_line_end: bool) -> bool:
    filled = list(itertools.islice(filter(str.strip, cells), len(REQUIRED)))
    if not filled or not has_line_end:
        return not filled
    starts_like_a_row = filled[0].strip().isdigit() or any("/variant:" in cell for cell in filled)
    return len(filled) < len(REQUIRED) and not starts_like_a_row
