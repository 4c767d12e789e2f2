"""The command line of `ulpgate-report`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ulpgate.escaping import printable
from ulpgate.history import page as history_page
from ulpgate.history.findings import history_of
from ulpgate.history.gathering import read_nights
from ulpgate.report.findings import findings_of
from ulpgate.report.inputs import ReportError, read_inputs
from ulpgate.report.page import html_of, markdown_of
from ulpgate.report.spreadsheet import csv_of
from ulpgate.results import ResultError

_WRITERS = {"html": html_of, "markdown": markdown_of, "csv": csv_of}
_HISTORY_WRITERS = {"html": history_page.html_of, "markdown": history_page.markdown_of}
_FORMAT_OF_SUFFIX = {".md": "markdown", ".csv": "csv"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ulpgate-report",
        description="Turns result files into one page that compares variants and machines, or "
        "with --history, into one that shows what changed from night to night.",
    )
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="FILE_OR_DIR",
        help="a folder gives every .csv below it",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: report.html or history.html, or standard output for the other formats",
    )
    parser.add_argument(
        "--format", choices=_WRITERS, type=str.lower, help="default: by the name of --out, or html"
    )
    parser.add_argument(
        "--baseline",
        metavar="MACHINE",
        help="a label, a file or part of the hardware's name; default: the one that shares cases "
        "with the most others",
    )
    parser.add_argument(
        "--history",
        action="store_true",
        help="plot each case against time, and name the runs at which it became slower, faster, "
        "wrong or right",
    )
    return parser


def _refuse_to_lose_results(out: Path, inputs: list[Path]) -> None:
    if not out.is_file():
        return
    with out.open("rb") as file:
        holds_results = b"schema,run_id," in file.read(32)
    if holds_results or any(path.exists() and out.samefile(path) for path in inputs):
        raise ReportError(f"--out {out} is a result file or an input, and would be overwritten")


def _report(arguments: argparse.Namespace) -> None:
    out: Path | None = arguments.out
    kind = arguments.format or _FORMAT_OF_SUFFIX.get(out.suffix.lower() if out else "", "html")
    if not out and kind == "html":
        out = Path("history.html" if arguments.history else "report.html")
    if arguments.history and kind not in _HISTORY_WRITERS:
        raise ReportError(f"--history writes html or markdown, and not {kind}")
    if arguments.history and arguments.baseline is not None:
        raise ReportError("--history compares each machine with its own past; leave out --baseline")

    inputs = (read_nights if arguments.history else read_inputs)(arguments.inputs)
    if out:
        _refuse_to_lose_results(out, inputs.paths)
    if arguments.history:
        history = history_of(inputs)
        warnings, text = history.warnings, _HISTORY_WRITERS[kind](history)
    else:
        findings = findings_of(inputs, arguments.baseline)
        warnings, text = findings.warnings, _WRITERS[kind](findings)
    for warning in warnings:
        print(f"ulpgate-report: {printable(warning)}", file=sys.stderr)

    content = text.encode(errors="replace")
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(content)
        print(f"The report is in {printable(str(out))}")
    else:
        sys.stdout.buffer.write(content)


def main(words: Sequence[str] | None = None) -> int:
    try:
        _report(_parser().parse_intermixed_args(words))
    except (ReportError, ResultError, OSError) as error:
        print(f"ulpgate-report: {printable(str(error))}", file=sys.stderr)
        return 2
    return 0
