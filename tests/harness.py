"""Runs the built programs as a user would."""

import csv
import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
BIN = Path(os.environ.get("ULPGATE_BIN", ROOT / "build" / "bin")).resolve()
ULPGATE = BIN / "ulpgate"
PLANTED = BIN / "ulpgate_planted"

TIME_COLUMNS = ["time_ns", "noise", "samples", "items_per_s", "bytes_per_s", "limit_frac"]
BRIEFLY = "--rounds 1 --benchmark_min_time 0.001s"
ONE_MODE = "--device cpu --threads 1 --ftz off"

IS_EMULATED = "ULPGATE_EMULATOR" in os.environ
IS_ARM = IS_EMULATED or platform.machine() == "aarch64"

needs_real_memory = pytest.mark.skipif(
    IS_EMULATED or BIN.parent.name == "sanitize",
    reason="the emulator and the sanitizers map and use memory of their own",
)


def command(words, *arguments, program=ULPGATE):
    """`words` is split at spaces; each of `arguments` is one argument."""
    return [str(program), *words.split(), *map(str, arguments)]


def ulpgate(words, *arguments, status=0, program=ULPGATE, **options):
    result = subprocess.run(
        command(words, *arguments, program=program),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=600,
        **options,
    )
    assert status in (None, result.returncode), result.stdout + result.stderr
    return result


def with_peak_bytes(words, program=ULPGATE, status=0):
    """The result, and the peak memory of the supervisor or any one worker."""
    # A process inherits its parent's peak, so its parent must be a small one.
    parent = (
        "import resource, subprocess, sys\n"
        "status = subprocess.call(sys.argv[1:])\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)\n"
        "sys.exit(status)"
    )
    result = ulpgate(
        "-c", parent, *command(words, program=program), program=sys.executable, status=status
    )
    return result, 1024 * int(result.stderr.split()[-1])


def refusal(words, *arguments, **options):
    """The message of a command that must end with status 2 and print no result."""
    result = ulpgate(words, *arguments, status=2, **options)
    assert result.stdout == ""
    return result.stderr


def names(words, *arguments):
    return ulpgate(f"list {words}", *arguments).stdout.splitlines()


def evaluate(words, *arguments, status=0):
    return json.loads(ulpgate(f"eval {words} --json", *arguments, status=status).stdout)


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        header, *records = csv.reader(file, strict=True)
    return [dict(zip(header, record, strict=True)) for record in records]


def run_rows(words, *arguments, **options):
    ulpgate(f"run {words} --out out.csv --force", *arguments, **options)
    return read_rows("out.csv")


def bits_of(array):
    """As `eval --json` prints floats."""
    words = np.ravel(array).astype(array.dtype.newbyteorder("=")).view(f"u{array.itemsize}")
    return [f"0x{int(word):0{2 * array.itemsize}x}" for word in words]
