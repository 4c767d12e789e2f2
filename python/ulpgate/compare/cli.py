"""The entry point of `ulpgate-compare`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from ulpgate.compare.arguments import parse_arguments
from ulpgate.compare.files import compare_files
from ulpgate.compare.launch import Subject
from ulpgate.compare.model import CompareError, Comparison, Policy
from ulpgate.compare.output.folder import UNDECIDED_FILE, prepare_folder, write_folder
from ulpgate.compare.output.json_report import render_json
from ulpgate.compare.output.markdown import render_markdown
from ulpgate.compare.output.text import render_text
from ulpgate.compare.paired import PairedRun, compare_builds
from ulpgate.compare.repository import Repository
from ulpgate.compare.revisions import Recipe, built_revisions
from ulpgate.compare.selectors import split_selectors, with_absolute_paths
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
    folder = arguments.out_dir
    # Before a build or a measurement, which a mistake here would waste.
    split_selectors(arguments.selectors)
    if folder:
        inputs = [] if arguments.git else [Path(arguments.base), Path(arguments.head)]
        prepare_folder(folder, inputs, arguments.force)
    comparison, failure = _comparison(arguments)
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


def _comparison(arguments: argparse.Namespace) -> tuple[Comparison, BaseException | None]:
    if arguments.git:
        return _between_revisions(arguments)
    if arguments.run:
        base = _subject(arguments.base, arguments.base_python)
        head = _subject(arguments.head, arguments.head_python)
        naming = ["--run", arguments.base, arguments.head]
        return _in_pairs(arguments, base, head, naming, arguments.selectors)
    files = Path(arguments.base), Path(arguments.head)
    _refuse_programs(*files)
    return compare_files(*files, arguments.threshold), None


def _subject(path: str, python: str | None) -> Subject:
    return Subject(f"{path} in {python}" if python else path, path, python)


def _between_revisions(arguments: argparse.Namespace) -> tuple[Comparison, BaseException | None]:
    revisions = [arguments.base, "HEAD" if arguments.head is None else arguments.head]
    recipe = Recipe(arguments.program, arguments.build, arguments.python)
    pythons = [arguments.base_python, arguments.head_python]
    selectors = with_absolute_paths(arguments.selectors)
    naming = ["--git", *revisions]
    naming += _flags(arguments, "repo", "build", "program", "python", "build_dir")
    repository = Repository(arguments.repo or Path())
    with built_revisions(repository, revisions, pythons, recipe, arguments.build_dir) as sides:
        return _in_pairs(arguments, sides[0], sides[1], naming, selectors)


def _in_pairs(
    arguments: argparse.Namespace,
    base: Subject,
    head: Subject,
    naming: list[str],
    selectors: list[str],
) -> tuple[Comparison, BaseException | None]:
    return compare_builds(
        PairedRun(
            base=base,
            head=head,
            naming=naming + _flags(arguments, "base_python", "head_python"),
            selectors=selectors,
            threshold=arguments.threshold,
            least_pairs=arguments.pairs,
            max_time=arguments.max_time,
            undecided_file=arguments.out_dir and arguments.out_dir / UNDECIDED_FILE,
        )
    )


def _flags(arguments: argparse.Namespace, *names: str) -> list[str]:
    values = {name.replace("_", "-"): getattr(arguments, name) for name in names}
    return [word for flag, value in values.items() if value for word in (f"--{flag}", str(value))]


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
