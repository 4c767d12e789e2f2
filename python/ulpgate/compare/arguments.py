"""The command line of `ulpgate-compare`."""

import argparse
import math
import re
from collections.abc import Sequence
from pathlib import Path

from ulpgate.compare.paired import MOST_PAIRS
from ulpgate.compare.procedure import SCREENING_PAIRS

_USAGE = """%(prog)s BASE.csv HEAD.csv [options]
       %(prog)s --run BASE_BIN HEAD_BIN [options] [-- selectors]
       %(prog)s --run BASE.py HEAD.py [options] [-- selectors]"""
_EPILOGUE = """exit status:
  0  nothing got worse; inconclusive cases are counted in the headline
  1  a case is slower, broken, missing, or new and failing the gate; or it is inconclusive
     under --strict, or its bits changed under --fail-on-bits
  2  bad usage or input, or no case in common

examples:
  ulpgate-compare before.csv after.csv --format markdown
  ulpgate-compare --run old/bin/ulpgate build/bin/ulpgate --out-dir out -- --op cast --threads 1"""


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    split = words.index("--") if "--" in words else len(words)
    parser = _parser()
    arguments, unknown = parser.parse_known_args(words[:split])
    if unknown:
        parser.error(f"unknown arguments: {' '.join(unknown)}; selectors go after --run and a --")
    arguments.selectors = list(words[split + 1 :])
    if not arguments.run and (arguments.selectors or arguments.max_time or arguments.pairs):
        parser.error("selectors, --pairs and --max-time go with --run")
    if not arguments.run and (arguments.base_python or arguments.head_python):
        parser.error("--base-python and --head-python go with --run")
    arguments.pairs = arguments.pairs or SCREENING_PAIRS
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
    parser.add_argument(
        "base", metavar="BASE", help="a result file; with --run, a program or script"
    )
    parser.add_argument("head", metavar="HEAD", help="the same, after the change")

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
    add("--pairs", type=_pairs, metavar="N", help=f"to screen with (default {SCREENING_PAIRS})")
    add("--max-time", type=_seconds, metavar="SECONDS", help="stop then, and judge what there is")
    for side in ("base", "head"):
        add(f"--{side}-python", metavar="PATH", help=f"the environment of the {side}'s script")

    add = parser.add_argument_group("output").add_argument
    add("--format", type=str.lower, choices=["text", "markdown", "json"], default="text")
    add("--all", action="store_true", help="list every case in the text table")
    add("--out-dir", type=Path, metavar="DIR", help="keep every format, JUnit XML and the rows")
    add("--force", action="store_true", help="replace an earlier comparison in --out-dir")
    # For scripts/compare-commits, before it builds.
    add("--check-options", action="store_true", help=argparse.SUPPRESS)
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
    if _number(text) not in range(SCREENING_PAIRS, MOST_PAIRS + 1, 2):
        wanted = f"an even number from {SCREENING_PAIRS} to {MOST_PAIRS}"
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
