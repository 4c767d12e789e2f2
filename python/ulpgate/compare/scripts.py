"""A Python benchmark in the place of a program."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ulpgate.api.job_folder import COMMAND_FILE, KEEP_VARIABLE, words_of
from ulpgate.compare.builds import Build, RefusedError
from ulpgate.compare.model import CompareError
from ulpgate.compare.selectors import split_selectors
from ulpgate.modules import interpreter_of

# A paired run has its own.
_DROPPED = {"rounds", "out", "force", "benchmark_out", "benchmark_out_format"}


def is_script(name: str) -> bool:
    """A program may be written in Python too, but has no use for the package."""
    if not (name.endswith(".py") and os.path.isfile(name)):
        return False
    imports = re.search(rb"^\s*(import|from) .*\bulpgate\b", Path(name).read_bytes(), re.MULTILINE)
    return bool(imports) or not os.access(name, os.X_OK)


class Script:
    """It is run once, and each call of `ulpgate.run` leaves a job that serves as a program."""

    def __init__(self, path: str, python: str | None, words: list[str], folder: Path) -> None:
        self.name = f"{path} in {python}" if python else path
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
        # Its names may be of several jobs, and no one job would take them all.
        parser.add_argument("--cases", nargs="?", type=Path)
        given, words = parser.parse_known_args(words)
        self._cases_file: Path | None = given.cases
        named = {word[2:].partition("=")[0] for word in words if word.startswith("--")}
        # A shape gives the length of a row, and would clash with the script's own.
        if re.search(r"--n[= ]\S*[x\N{MULTIPLICATION SIGN}]", " ".join(words), re.IGNORECASE):
            named.add("cols")
        self._parts: list[Build] = []
        self._part_of: dict[str, Build] = {}
        for job in self._jobs(path, interpreter_of(python or sys.executable), folder):
            command = json.loads(job.read_text(encoding="utf-8"))
            # The built-in variants are ulpgate's, and no part of the benchmark.
            flags = {"variant": command["kernels"]} | command["flags"]
            if "cases" in flags or not flags["variant"]:
                del flags["variant"]
            own = {flag: values for flag, values in flags.items() if flag not in named | _DROPPED}
            selectors = split_selectors([*words_of(own), *words])
            self._parts.append(
                Build(self.name, command["program"], selectors, job.parent / "pairs")
            )

    def chosen_cases(self) -> list[str]:
        refusals = []
        for part in self._parts:
            try:
                self._assign(part.chosen_cases(), part)
            except RefusedError as refusal:
                refusals.append(refusal)
        if self._cases_file:
            text = self._cases_file.read_text(encoding="utf-8", errors="replace")
            return self.known_among(text.splitlines())
        if not self._part_of and refusals:
            raise refusals[0]
        return list(self._part_of)

    def known_among(self, cases: Sequence[str]) -> list[str]:
        known = []
        for part in self._parts:
            # A job may know a case that it never ran, so the one that did run it comes first.
            for case in part.known_among(cases):
                self._part_of.setdefault(case, part)
                known.append(case)
        return list(dict.fromkeys(known))

    def run(self, cases: Sequence[str], deadline: float | None) -> None:
        for part, its_cases in self._divided(cases).items():
            part.run(its_cases, deadline)

    def last_rows(self, cases: Sequence[str]) -> pd.DataFrame:
        rows = [part.last_rows(its_cases) for part, its_cases in self._divided(cases).items()]
        return pd.concat(rows, ignore_index=True)

    def _assign(self, cases: Sequence[str], part: Build) -> None:
        for case in cases:
            if self._part_of.setdefault(case, part) is not part:
                raise CompareError(f"{self.name} runs {case} twice; give its kernels other names")

    def _divided(self, cases: Sequence[str]) -> dict[Build, list[str]]:
        divided: dict[Build, list[str]] = {}
        for case in cases:
            divided.setdefault(self._part_of[case], []).append(case)
        return divided

    def _jobs(self, path: str, python: str, folder: Path) -> list[Path]:
        folder.mkdir()
        print(f"running {self.name} once, to find its kernels", file=sys.stderr, flush=True)
        try:
            result = subprocess.run(
                [python, "--", path],
                env=os.environ | {KEEP_VARIABLE: str(folder)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise CompareError(f"{python} cannot be run: {error.strerror}") from error
        jobs = sorted(folder.glob(f"*/{COMMAND_FILE}"))
        last_words = result.stderr.strip().rpartition("\n")[2] or "no message"
        ending = f"{self.name} ended with status {result.returncode}: {last_words}"
        if not jobs:
            raise CompareError(
                ending if result.returncode else f"{self.name} never calls ulpgate.run"
            )
        # A benchmark may well end so because a kernel is wrong, which its rows will show.
        if result.returncode:
            print(f"{ending}; its calls until then are compared", file=sys.stderr)
        return jobs
