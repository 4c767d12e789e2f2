"""The command line of `ulpgate-compare`."""

import argparse
import math
import re
from collections.abc import Sequence
from pathlib import Path

from ulpgate.compare.procedure import USUAL_LEAST_PAIRS, USUAL_SECONDS

_PAIRS = range(6, 201)
_USAGE = """%(prog)s BASE.csv HEAD.csv [options]
       %(prog)s --run BASE_BIN HEAD_BIN [options] [-- selectors]
       %(prog)s --run BASE.py HEAD.py [options] [-- selectors]
       %(prog)s --git BASE [HEAD] --program PATH [--build COMMAND] [options] [-- selectors]"""
_EPILOGUE = """exit status:
  0  nothing got worse; inconclusive cases are counted in the headline
  1  a case is slower, broken, missing, or new and failing the gate; or it is inconclusive
     under --strict, or its bits changed under --fail-on-bits
  2  bad usage or input, or no case in common

examples:
  ulpgate-compare before.csv after.csv --format markdown
  ulpgate-compare --run old/bin/ulpgate build/bin/ulpgate --out-dir out -- --op cast --threads 1
  ulpgate-compare --git main --program bench.py
  ulpgate-compare --git v1.2 v1.3 --build 'make bench' --program out/bench"""


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    split = words.index("--") if "--" in words else len(words)
    parser = _parser()
    arguments, unknown = parser.parse_known_intermixed_args(words[:split])
    if unknown:
        parser.error(f"unknown arguments: {' '.join(unknown)}; selectors go after --run and a --")
    arguments.selectors = list(words[split + 1 :])
    if arguments.run and arguments.git:
        parser.error("--run takes two programs and --git two revisions; give one of them")
    if arguments.git and not arguments.program:
        parser.error("--git needs --program, the benchmark's path in the repository")
    if arguments.head is None and not arguments.git:
        parser.error("the following arguments are required: HEAD")
    for name in ("program", "build", "python", "repo", "build_dir"):
        if getattr(arguments, name) is not None and not arguments.git:
            parser.error(f"--{name.replace('_', '-')} goes with --git")
    has_pythons = arguments.base_python or arguments.head_python
    if has_pythons and arguments.python:
        parser.error("--python is for both sides, in place of --base-python and --head-python")
    if not arguments.run and not arguments.git:
        if arguments.selectors or arguments.max_time or arguments.pairs:
            parser.error("selectors, --pairs and --max-time go with --run or --git")
        if has_pythons:
            parser.error("--base-python and --head-python go with --run or --git")
    arguments.pairs = arguments.pairs or USUAL_LEAST_PAIRS
    return arguments


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ulpgate-compare",
        usage=_USAGE,
        description="Says whether the head is slower than the base, or wrong where it was right.",
        epilog=_EPILOGUE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    about = "a result file; with --run, a program or script; with --git, a revision"
    parser.add_argument("base", metavar="BASE", help=about)
    about = "the same, after the change; with --git, HEAD by default"
    parser.add_argument("head", metavar="HEAD", nargs="?", help=about)

    add = parser.add_argument_group("verdict").add_argument
    add("--threshold", type=_share, default=0.05, metavar="5%", help="the change that matters")
    add("--strict", action="store_true", help="fail on inconclusive cases too")
    add("--allow-missing", action="store_true", help="do not fail on missing cases")
    add("--fail-on-bits", action="store_true", help="fail if an output is not the same bits")
    for verdict, cases in (("slower", "slower"), ("broken", "broken or new")):
        about = f"do not fail on {cases} cases whose names match"
        add(f"--allow-{verdict}", type=_pattern, action="append", metavar="REGEX", help=about)

    add = parser.add_argument_group("paired runs").add_argument
    add("--run", action="store_true", help="run two programs in pairs: for shared machines")
    about = f"the least that a case gets (default {USUAL_LEAST_PAIRS})"
    add("--pairs", type=_pairs, metavar="N", help=about)
    about = f"to spend on measuring (default {USUAL_SECONDS}, or more for many cases)"
    add("--max-time", type=_seconds, metavar="SECONDS", help=about)
    for side in ("base", "head"):
        add(f"--{side}-python", metavar="PATH", help=f"the environment of the {side}'s script")

    add = parser.add_argument_group("two revisions").add_argument
    add("--git", action="store_true", help="copy and build two revisions, and run them in pairs")
    add("--program", metavar="PATH", help="the program or Python script, in each copy")
    add("--build", metavar="COMMAND", help="a shell command to run in each copy first")
    add("--python", metavar="PATH", help="an environment that --build makes in each copy")
    add("--repo", type=Path, metavar="DIR", help="a folder of the repository (default: this one)")
    add("--build-dir", type=Path, metavar="DIR", help="keep the copies here, to use them again")

    add = parser.add_argument_group("output").add_argument
    add("--format", type=str.lower, choices=["text", "markdown", "json"], default="text")
    add("--all", action="store_true", help="list every case in the text table")
    add("--out-dir", type=Path, metavar="DIR", help="keep every format, JUnit XML and the rows")
    add("--force", action="store_true", help="replace an earlier comparison in --out-dir")
    return parser


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _share(text: str) -> float:
    percent = _number(text.strip().removesuffix("%").replace(",", "."))
    # Without the sign, 0.5 could be a half or half a percent.
    if not (0 <= percent <= 1000 and (text.strip().endswith("%") or percent == 0)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage up to 1000%, like 5%")
    return percent / 100


def _seconds(text: str) -> float:
    seconds = _number(text.strip().removesuffix("s"))
    if not 0 < seconds <= 1e6:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to 1e6")
    return seconds


def _pairs(text: str) -> int:
    if _number(text) not in _PAIRS:
        wanted = f"a whole number from {_PAIRS[0]} to {_PAIRS[-1]}"
        raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
    return int(float(text))


def _pattern(text: str) -> re.Pattern[str]:
    # As from an unset variable. It would excuse every case.
    if not text:
        raise argparse.ArgumentTypeError("it is empty; a dot matches every case")
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression: {error}") from error
