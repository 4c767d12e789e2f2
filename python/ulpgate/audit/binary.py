"""The `ulpgate` program, which makes the inputs and alone says what is right."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from ulpgate import built
from ulpgate.audit.errors import AuditError
from ulpgate.audit.index import read_sets, write_sets
from ulpgate.audit.sets import Inputs
from ulpgate.audit.values import Array
from ulpgate.errors import NotBuiltError

RIGHT, RIGHT_WITH_FTZ_ON = 0, 1
_ADVICE = "it judges the outputs, so build or install it, and name it with --ulpgate"


class Judgement(NamedTuple):
    # These three line up with the output. An older program names no conventions.
    expected: Array
    verdicts: Array
    conventions: Array | None
    mismatches: int
    max_err_ulp: float | None


def find_program(named: str | None) -> str:
    if named := named or os.environ.get("ULPGATE"):
        found = shutil.which(named) or shutil.which(Path(named).absolute())
        if not found:
            raise AuditError(f"there is no program {named}; {_ADVICE}")
        return found
    # The package's own command is a script, which may have no program behind it.
    beside, *on_path = [
        found if found and not _is_our_script(found) else None
        for place in [str(Path(sys.argv[0]).absolute().parent), *os.get_exec_path()]
        for found in [shutil.which("ulpgate", path=place)]
    ]
    try:
        return beside or str(built.program())
    except NotBuiltError as error:
        if found := next(filter(None, on_path), None):
            return found
        raise AuditError(f"there is no program ulpgate on the PATH; {_ADVICE}. {error}") from None


def _is_our_script(path: str) -> bool:
    with open(path, "rb") as file:
        return b"from ulpgate.built import main" in file.read(4096)


def _load_if_there(path: Path) -> Array | None:
    return np.load(path) if path.exists() else None


class Binary:
    def __init__(self, program: str) -> None:
        self._program = program
        # Known from the first judgement on.
        self.hardware = ""
        self.commit = ""

    def corpus(self, op: str, order: str) -> Iterator[Inputs]:
        with TemporaryDirectory(prefix="ulpgate-") as folder:
            self._run("corpus", f"--op={op}", "--out", folder, *["--order", order] * bool(order))
            yield from read_sets(Path(folder))

    def judge(self, inputs: Inputs, out: Array) -> Judgement:
        return self.judge_all([(inputs, out)])[0]

    def judge_all(self, sets: Sequence[tuple[Inputs, Array]]) -> list[Judgement]:
        if not sets:
            return []
        with TemporaryDirectory(prefix="ulpgate-") as folder:
            write_sets(Path(folder), sets)
            answer = json.loads(self._run("judge", folder, "--json", "--save"))
            self.hardware, self.commit = answer["hardware"], answer["commit"]
            return [
                Judgement(
                    np.load(f"{folder}/{each['name']}.expected.npy"),
                    np.load(f"{folder}/{each['name']}.verdicts.npy"),
                    _load_if_there(Path(folder, f"{each['name']}.conventions.npy")),
                    each["mismatches"],
                    each["max_err_ulp"],
                )
                for each in answer["sets"]
            ]

    def _run(self, *words: str) -> str:
        result = subprocess.run(
            [self._program, *words], capture_output=True, text=True, errors="replace"
        )
        if result.returncode not in (0, 1) or not result.stdout:
            cause = result.stderr.strip() or f"status {result.returncode}, and no output"
            raise AuditError(f"`{self._program} {words[0]}` failed: {cause}")
        return result.stdout
