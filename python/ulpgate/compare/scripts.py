"""A Python benchmark in the place of a program."""

import argparse
import json
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ulpgate.api.job_folder import COMMAND_FILE, KEEP_VARIABLE, words_of
from ulpgate.compare.builds import Build
from ulpgate.compare.launch import Launch, RefusedError, Subject, ending, last_words
from ulpgate.compare.model import CompareError
from ulpgate.compare.selectors import split_selectors
from ulpgate.modules import interpreter_of

# A paired run has its own.
_DROPPED = {"rounds", "out", "force", "verbose", "benchmark_out", "benchmark_out_format"}


def is_script(name: str) -> bool:
    """A program may be written in Python too, but has no use for the package."""
    if not (name.endswith(".py") and os.path.isfile(name)):
        return False
    imports = re.search(rb"^\s*(import|from) .*\bulpgate\b", Path(name).read_bytes(), re.MULTILINE)
    return bool(imports) or not os.access(name, os.X_OK)


class Script:
    """It is run once, and each call of `ulpgate.run` leaves a job that serves as a program."""

    def __init__(self, subject: Subject, words: list[str], folder: Path) -> None:
        self.name = subject.name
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
        for job in self._jobs(subject, folder):
            command = json.loads(job.read_text(encoding="utf-8"))
            # The built-in variants are ulpgate's, and no part of the benchmark.
            flags = {"variant": command["kernels"]} | command["flags"]
            if "cases" in flags or not flags["variant"]:
                del flags["variant"]
            own = {flag: values for flag, values in flags.items() if flag not in named | _DROPPED}
            selectors = split_selectors([*words_of(own), *words])
            launch = Launch(subject, command["program"])
            self._parts.append(Build(launch, selectors, job.parent / "pairs"))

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

    def build_of(self, case: str) -> Build:
        return self._part_of[case]

    def _assign(self, cases: Sequence[str], part: Build) -> None:
        for case in cases:
            if self._part_of.setdefault(case, part) is not part:
                raise CompareError(f"{self.name} runs {case} twice; give its kernels other names")

    def _jobs(self, subject: Subject, folder: Path) -> list[Path]:
        python = os.path.abspath(interpreter_of(subject.python or sys.executable))
        folder.mkdir()
        print(f"running {self.name} once, to find its kernels", file=sys.stderr, flush=True)
        environment = {**(subject.environment or os.environ), KEEP_VARIABLE: str(folder)}
        launch = Launch(replace(subject, environment=environment), [python])
        status, _, errors = launch.finish(["--", subject.path])
        jobs = sorted(folder.glob(f"*/{COMMAND_FILE}"))
        failure = f"{self.name} ended with {ending(status)}: {last_words(errors)}"
        if not jobs:
            raise CompareError(failure if status else f"{self.name} never calls ulpgate.run")
        # A benchmark may well end so because a kernel is wrong, which its rows will show.
        if status:
            print(f"{failure}; its calls until then are compared", file=sys.stderr)
        return jobs
