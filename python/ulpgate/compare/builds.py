"""Drives one built `ulpgate` program through its command line."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import pandas as pd

from ulpgate.compare.launch import Launch, RefusedError
from ulpgate.compare.model import CompareError
from ulpgate.compare.selectors import Selectors
from ulpgate.compare.turns import SuspendedRun
from ulpgate.results import read_results


class Benchmark(Protocol):
    """A Build, or a script that stands for some."""

    name: str

    def chosen_cases(self) -> list[str]: ...
    def known_among(self, cases: Sequence[str]) -> list[str]: ...
    def build_of(self, case: str) -> "Build": ...


def program_named(name: str) -> list[str]:
    program = os.path.abspath(name) if os.path.exists(name) else shutil.which(name)
    if not program or not os.path.isfile(program) or not os.access(program, os.X_OK):
        raise CompareError(f"{name} is not a program like build/bin/ulpgate, nor a Python script")
    return [program]


class Build:
    def __init__(self, launch: Launch, selectors: Selectors, folder: Path) -> None:
        self.name = launch.subject.name
        self._launch = launch
        self._built_at = self._modified_at()
        # A user's kernels have the user's commit, and the built-in ones ulpgate's.
        self._commit_of: dict[str, str] = {}
        self._asks_for_turns = False
        self._selectors = selectors
        self._folder = folder
        folder.mkdir()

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

    def build_of(self, case: str) -> "Build":
        return self

    def new_run(self, cases: Sequence[str], rounds: int) -> SuspendedRun:
        words = ["run", *self._naming(cases), *self._selectors.to_run]
        run = SuspendedRun(self._launch, words, len(cases), rounds, self._folder)
        run.has_asked = self._asks_for_turns
        return run

    def rows_of(self, run: SuspendedRun, cases: Sequence[str], rounds: int) -> pd.DataFrame:
        """Of its first rounds, in their order."""
        self._asks_for_turns = run.has_asked
        # A copy, since a run that is ended early may leave half a row.
        copy = self._folder / "written.csv"
        copy.write_bytes(run.written)
        rows = read_results(copy) if run.written else None
        if rows is not None:
            rows = rows[rows["round"] <= rounds]
        if rows is None or sorted(rows["case"]) != sorted([*cases] * rounds):
            raise CompareError(f"{self.name} did not write one row for each case that it was given")
        if self._modified_at() != self._built_at or any(
            self._commit_of.setdefault(case, commit) != commit
            for case, commit in zip(rows["case"], rows["commit"], strict=True)
        ):
            raise CompareError(f"{self.name} was rebuilt while it was being measured")
        return rows

    def _modified_at(self) -> int:
        return os.stat(self._launch.program[0]).st_mtime_ns

    def _listed(self, selectors: list[str]) -> list[str]:
        status, names, errors = self._launch.finish(["list", *selectors])
        if status:
            raise self._launch.failure("list", status, errors)
        return list(dict.fromkeys(filter(None, names.splitlines())))

    def _naming(self, cases: Sequence[str]) -> list[str]:
        file = self._folder / "cases.txt"
        file.write_text("".join(f"{case}\n" for case in cases), encoding="utf-8")
        return ["--cases", str(file), *self._selectors.beside_names]
