"""The command line of `ulpgate-audit`."""

import argparse
import re
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from ulpgate.adapters.dtypes import NAMES, OUR_NAMES
from ulpgate.audit.code import AUDITED, OPERATIONS

_OTHER_NAMES = {"pytorch": "torch", "tf": "tensorflow", "np": "numpy", "arange": "range"}
_OTHER_NAMES |= {"half": "f16", "single": "f32", "double": "f64", "torch.float": "f32"}
_OTHER_NAMES |= {"torch.short": "i16", "torch.int": "i32", "torch.long": "i64"}
_OTHER_NAMES |= {"torch.cfloat": "c64", "torch.cdouble": "c128"}
_OTHER_NAMES |= OUR_NAMES


def _our_name(word: str) -> str:
    """f32 for float32, fp32 and np.float32."""
    name = word if word in _OTHER_NAMES else word.rpartition(".")[2]
    sized = re.fullmatch(r"(b?f|[iuc])(?:loat|p|i?nt|omplex)(\d+)", name)
    return sized[1] + sized[2] if sized else _OTHER_NAMES.get(name, name)


def _list_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [_our_name(word) for word in re.findall(r"[^\s,;]+", text.lower())]
        for name in names or [""]:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name!r}; choose from {', '.join(choices)}")
        return names

    return parse


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text.removesuffix("s"))) <= 86_400:
        raise argparse.ArgumentTypeError(f"{text!r} is not above 0 and at most 86400")
    return seconds


def _ulps(text: str) -> float:
    if not 0.5 <= (ulps := float(text)) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text!r} is not finite and at least 0.5")
    return ulps


def parse_arguments(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ulpgate-audit",
        description="Holds array frameworks against the edge corpus, on each of their devices.",
        epilog="The status is 0 whatever is found, unless --strict is given, and 2 for bad usage.",
    )
    add = parser.add_argument
    add(
        "--framework",
        type=_list_of(AUDITED),
        action="extend",
        metavar="LIST",
        help=f"{', '.join(AUDITED)}; default: all that are installed",
    )
    add("--op", type=_list_of(OPERATIONS), action="extend", metavar="LIST", help="default: all")
    add("--dtype", type=_list_of(NAMES), action="extend", metavar="LIST", help="default: all")
    add("--to", type=_list_of(NAMES), action="extend", metavar="LIST", help="for cast and convert")
    add("--ulps", type=_ulps, metavar="N", help="the bound; default 4, 1 for 16 bits, 32 for rows")
    add("--full", action="store_true", help="give JAX and TensorFlow the whole corpus too")
    add("--python", default=sys.executable, metavar="PATH", help="audit this one's environment")
    add("--ulpgate", metavar="PATH", help="the program that judges; default: found on the PATH")
    add("--timeout", type=_seconds, default=120, metavar="SECONDS", help="for one set; default 120")
    add("--strict", action="store_true", help="end with status 1 on any mismatch or error")
    add("--verbose", action="store_true", help="also show each difference of convention")
    add("--json", action="store_true", help="print JSON in place of text")
    add("--out", type=Path, metavar="FILE.csv", help="also write a result file")
    add("--force", action="store_true", help="overwrite it")
    add("--label", default="", metavar="TEXT", help="written in every row")
    return parser.parse_args(words)
