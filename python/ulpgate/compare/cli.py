"""The entry point of `ulpgate-compare`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from ulpgate.compare.arguments import parse_arguments
from ulpgate.compare.files import compare_files
from ulpgate.compare.model import CompareError, Comparison, Policy
from ulpgate.compare.output.folder import UNDECIDED_FILE, prepare_folder, write_folder
from ulpgate.compare.output.json_report import render_json
from ulpgate.compare.output.markdown import render_markdown
from ulpgate.compare.output.text import render_text
from ulpgate.compare.paired import PairedRun, compare_builds
from ulpgate.compare.selectors import split_selectors
from ulpgate.escaping import printable
from ulpgate.results import ResultError
from ulpgate.terminal import print_report, stopped_like_ctrl_c


def main(words: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(sys.argv[1:] if words is None else words)
    try:
        with stopped_like_ctrl_c():
            return _compare(arguments)
    except (CompareError, ResultError, OSError) as error:
        print(f"ulpgate-compare: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("ulpgate-compare: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT


def _compare(arguments: argparse.Namespace) -> int:
    base, head, folder = Path(arguments.base), Path(arguments.head), arguments.out_dir
    if folder:
        prepare_folder(folder, [base, head], arguments.force)
    if arguments.check_options:
        split_selectors(arguments.selectors)
        return 0
    failure = None
    if arguments.run:
        comparison, failure = compare_builds(_paired_run(arguments))
    else:
        _refuse_programs(base, head)
        comparison = compare_files(base, head, arguments.threshold)
    comparison.policy = Policy(
        arguments.strict,
        arguments.allow_missing,
        tuple(arguments.allow_slower or ()),
        tuple(arguments.allow_broken or ()),
        arguments.fail_on_bits,
    )
    try:
        if folder:
            write_folder(comparison, folder)
    finally:
        print_report(_rendered(comparison, arguments))
    if failure:
        raise failure
    return int(comparison.has_failed())


def _paired_run(arguments: argparse.Namespace) -> PairedRun:
    return PairedRun(
        base=arguments.base,
        head=arguments.head,
        base_python=arguments.base_python,
        head_python=arguments.head_python,
        selectors=arguments.selectors,
        threshold=arguments.threshold,
        pairs=arguments.pairs,
        max_time=arguments.max_time,
        undecided_file=arguments.out_dir and arguments.out_dir / UNDECIDED_FILE,
    )


def _refuse_programs(*paths: Path) -> None:
    for path in paths:
        if path.is_file():
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    raise CompareError(f"{path} is a program; to compare two builds, add --run")
            if path.suffix == ".py":
                raise CompareError(f"{path} is a script; to compare two benchmarks, add --run")


def _rendered(comparison: Comparison, arguments: argparse.Namespace) -> str:
    if arguments.format == "json":
        return render_json(comparison)
    if arguments.format == "markdown":
        return render_markdown(comparison)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return render_text(comparison, arguments.all, colour)
