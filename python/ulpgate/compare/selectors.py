"""Divides what follows `--` between `ulpgate list` and `ulpgate run --cases`."""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

from ulpgate.compare.model import CompareError

# Processes differ by more than samples do, so time is better spent on pairs.
_MIN_TIME = "0.02s"
_ARRAY_FILE = re.compile(r"\.(npy|npz|safetensors)(:|$)", re.IGNORECASE)
_TAKEN_OVER = {
    "rounds": "--pairs, before the --, sets the least number of pairs",
    "out": "--out-dir, before the --, keeps the rows",
    "benchmark_out": "--out-dir, before the --, keeps the rows",
}


@dataclass(frozen=True)
class Selectors:
    to_choose: list[str]
    # `--cases` excludes most selectors, yet a name does not hold these.
    beside_names: list[str]
    to_run: list[str]


def split_selectors(words: list[str]) -> Selectors:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for flag in ("seed", "gpu", "timeout", "label", "benchmark_min_time", *_TAKEN_OVER):
        parser.add_argument(f"--{flag}")
    parser.add_argument("--input", action="append", default=[])
    parser.set_defaults(benchmark_min_time=_MIN_TIME)
    try:
        given, others = parser.parse_known_args(words)
    except argparse.ArgumentError as error:
        raise CompareError(str(error)) from error
    for flag, instead in _TAKEN_OVER.items():
        if getattr(given, flag) is not None:
            raise CompareError(f"--{flag} has no place in a paired run; {instead}")
    if given.gpu is not None and not given.gpu.isdecimal():
        raise CompareError("a paired run takes one card at a time, like --gpu 0")

    def flags(*names: str) -> list[str]:
        return [
            f"--{name}={value}" for name in names if (value := getattr(given, name)) is not None
        ]

    files = [f"--input={path}" for inputs in given.input for path in _files_among(inputs)]
    return Selectors(
        to_choose=[*others, *flags("seed", "gpu"), *(f"--input={text}" for text in given.input)],
        beside_names=[*flags("seed", "gpu"), *files],
        to_run=flags("timeout", "label", "benchmark_min_time"),
    )


def with_absolute_paths(words: list[str]) -> list[str]:
    """For programs that run in another folder."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--input", action="append", default=[])
    try:
        given, others = parser.parse_known_args(words)
    except argparse.ArgumentError as error:
        raise CompareError(str(error)) from error
    if given.cases:
        others += ["--cases", str(given.cases.absolute())]
    for inputs in given.input:
        files = _files_among(inputs)
        items = [str(Path(item).absolute()) if item in files else item for item in _items(inputs)]
        others.append(f"--input={','.join(items)}")
    return others


def _items(inputs: str) -> list[str]:
    return [inputs] if Path(inputs).is_file() else [item.strip() for item in inputs.split(",")]


def _files_among(inputs: str) -> list[str]:
    return [item for item in _items(inputs) if "/" in item or _ARRAY_FILE.search(item)]
