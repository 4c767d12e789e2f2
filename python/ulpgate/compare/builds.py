"""Drives one built `ulpgate` program through its command line."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import pandas as pd

from ulpgate.compare.model import CompareError
from ulpgate.compare.selectors import Selectors
from ulpgate.results import read_results

_USAGE_STATUS = 2


class RefusedError(CompareError):
    """The program ended with status 2: it does not know a selector or a case."""


class OutOfTimeError(Exception):
    pass


class Benchmark(Protocol):
    """A Build, or a script that stands for some."""

    name: str

    def chosen_cases(self) -> list[str]: ...
    def known_among(self, cases: Sequence[str]) -> list[str]: ...
    def run(self, cases: Sequence[str], deadline: float | None) -> None: ...
    def last_rows(self, cases: Sequence[str]) -> pd.DataFrame: ...


def program_named(name: str) -> list[str]:
    program = os.path.abspath(name) if os.path.exists(name) else shutil.which(name)
    if not program or not os.path.isfile(program) or not os.access(program, os.X_OK):
        raise CompareError(
            f"{name} is not a program; --run takes two like build/bin/ulpgate, or Python scripts"
        )
    return [program]


class Build:
    def __init__(self, name: str, program: list[str], selectors: Selectors, folder: Path) -> None:
        self.name = name
        self._program = program
        self._built_at = os.stat(program[0]).st_mtime_ns
        self._commits: set[str] = set()
        self._selectors = selectors
        folder.mkdir()
        self._cases_file = folder / "cases.txt"
        self._out_file = folder / "out.csv"

    def chosen_cases(self) -> list[str]:
        return self._listed(self._selectors.to_choose)

    def known_among(self, cases: Sequence[str]) -> list[str]:
        """By halving, since one unknown name makes the program refuse a whole list."""
        if not cases:
            return []
        try:
            return self._listed(self._naming(cases))
        except RefusedError:
            half = len(cases) // 2
            return self.known_among(cases[:half]) + self.known_among(cases[half:]) if half else []

    def run(self, cases: Sequence[str], deadline: float | None) -> None:
        """One round in a fresh process. Status 1 is a failed gate, which the rows tell of."""
        self._out_file.unlink(missing_ok=True)
        words = ["run", *self._naming(cases), *self._selectors.to_run]
        self._call([*words, "--rounds", "1", "--out", str(self._out_file)], (0, 1), deadline)

    def last_rows(self, cases: Sequence[str]) -> pd.DataFrame:
        rows = read_results(self._out_file) if self._out_file.exists() else None
        if rows is None or sorted(rows["case"]) != sorted(cases):
            raise CompareError(f"{self.name} did not write one row for each case that it was given")
        self._commits.update(rows["commit"])
        if len(self._commits) > 1 or os.stat(self._program[0]).st_mtime_ns != self._built_at:
            raise CompareError(f"{self.name} was rebuilt while it was being measured")
        return rows

    def _listed(self, selectors: list[str]) -> list[str]:
        names = self._call(["list", *selectors], (0,)).splitlines()
        return list(dict.fromkeys(filter(None, names)))

    def _naming(self, cases: Sequence[str]) -> list[str]:
        self._cases_file.write_text("".join(f"{case}\n" for case in cases), encoding="utf-8")
        return ["--cases", str(self._cases_file), *self._selectors.beside_names]

    def _call(
        self, words: list[str], good_statuses: tuple[int, ...], deadline: float | None = None
    ) -> str:
        try:
            result = subprocess.run(
                [*self._program, *words],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=None if deadline is None else deadline - time.monotonic(),
            )
        except subprocess.TimeoutExpired as error:
            raise OutOfTimeError from error
        except OSError as error:
            raise CompareError(f"{self.name} cannot be run: {error.strerror}") from error
        if result.returncode in good_statuses:
            return result.stdout
        status = result.returncode
        ending = f"status {status}" if status > 0 else f"signal {-status}"
        last_words = result.stderr.strip().rpartition("\n")[2].removeprefix("ulpgate: ")
        kind = RefusedError if status == _USAGE_STATUS else CompareError
        raise kind(f"`{self.name} {words[0]}` ended with {ending}: {last_words or 'no message'}")
