"""Finds and reads the files of a report."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ulpgate.report import shards
from ulpgate.results import ResultError, read_results
from ulpgate.results.columns import ReportFileError

_NEEDED_CELLS = ["problem", "op", "variant", "hardware"]
_BOUNDED_CELLS = ["n", "threads", "flushed", "throttled", "noise", "limit_frac", "planned", "cores"]
_ROW_IDENTITY = ["run_id", "round", "case", "hardware", "label", "gpu", "status", "time_ns"]


class ReportError(Exception):
    """Bad usage or input. The message names the cause."""


@dataclass
class Inputs:
    paths: list[Path]
    # In these, `file` is the path below the folder that all the files share.
    rows: pd.DataFrame
    gaps: list[str]


def read_inputs(arguments: Sequence[Path]) -> Inputs:
    expected = {
        _absolute(path)
        for folder in arguments
        if folder.is_dir()
        for path in shards.expected_in(folder)
    }
    found = [_absolute(path) for argument in arguments for path in _files_of(argument)]
    paths = list(dict.fromkeys([*found, *sorted(expected)]))
    if not paths:
        raise ReportError(f"there is no .csv file in {', '.join(map(str, arguments))}")
    # What lies above may hold a user's name, and the page is made to be passed on.
    folders = [_absolute(argument) for argument in arguments if argument.is_dir()]
    top = os.path.commonpath([*folders, *(path.parent for path in paths)])

    frames: dict[str, pd.DataFrame] = {}
    gaps: list[str] = []
    for path in list(paths):
        name = str(path.relative_to(top))
        try:
            frames[name] = _read(path).assign(file=name)
        except ReportFileError:
            # It is no input, so the next report may also replace it.
            paths.remove(path)
            if path in map(_absolute, arguments):
                gaps.append(f"{name} is a report, and not a file of results, so it is left out.")
        except ResultError as error:
            if path not in expected:
                raise
            gaps.append(shards.unread_shard(path, name, str(error).replace(str(path), path.name)))
        else:
            gaps += shards.shortfalls(frames[name], name, path if path in expected else None)

    unlisted = [rows for name, rows in frames.items() if Path(top, name) not in expected]
    gaps += shards.absent_shards(unlisted)
    filled = [rows for rows in frames.values() if not rows.empty]
    if not filled:
        if not expected:
            lack = "no rows" if paths else "only reports, and no results,"
            raise ReportError(f"there are {lack} in {', '.join(map(str, arguments))}")
        return Inputs(paths, pd.DataFrame(), gaps)

    # A copy of a file, or one joined from others, must not count as more rounds.
    rows = pd.concat(filled, ignore_index=True).drop_duplicates(_ROW_IDENTITY)
    return Inputs(paths, rows, gaps)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _files_of(argument: Path) -> list[Path]:
    if not argument.is_dir():
        return [argument]
    return sorted(path for path in argument.rglob("*.[cC][sS][vV]") if path.is_file())


def _read(path: Path) -> pd.DataFrame:
    rows = read_results(path)
    faults = {f"{column} is empty or absent": rows[column] == "" for column in _NEEDED_CELLS}
    for column in _BOUNDED_CELLS:
        faults[f"{column} is out of range"] = (rows[column] < 0) | (rows[column] > 2**53)
    for cause, faulty in faults.items():
        if faulty.any():
            raise ResultError(f"{path}, line {rows['line'][faulty].iloc[0]}: {cause}")
    return rows
