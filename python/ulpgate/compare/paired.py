"""Compares two builds by running them."""

import random
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ulpgate.compare.bench import PairedBench
from ulpgate.compare.builds import Benchmark, Build, OutOfTimeError, RefusedError, program_named
from ulpgate.compare.model import CompareError, Comparison, Finding, Source, Verdict
from ulpgate.compare.procedure import Procedure
from ulpgate.compare.provenance import warnings_about
from ulpgate.compare.scripts import Script, is_script
from ulpgate.compare.selectors import split_selectors
from ulpgate.compare.sides import sides_of
from ulpgate.compare.statistics import Estimate
from ulpgate.compare.verdicts import first_look
from ulpgate.results import ResultError

MOST_PAIRS = 200


@dataclass(frozen=True)
class PairedRun:
    base: str
    head: str
    # For scripts, the environments that are not this one.
    base_python: str | None
    head_python: str | None
    selectors: list[str]
    threshold: float
    pairs: int
    max_time: float | None
    # Where the names of the inconclusive cases will be kept, if anywhere.
    undecided_file: Path | None


def compare_builds(run: PairedRun) -> tuple[Comparison, BaseException | None]:
    """Also returns what cut the measuring short, for the caller to raise once it has saved it."""
    split_selectors(run.selectors)
    with tempfile.TemporaryDirectory(prefix="ulpgate-compare-") as folder:
        base = _benchmark(run.base, run.base_python, run.selectors, Path(folder, "base"))
        head = _benchmark(run.head, run.head_python, run.selectors, Path(folder, "head"))
        in_base, in_head = _cases_of(base, head)
        bench = PairedBench(base, head, run.max_time)
        procedure = Procedure(bench, run.threshold, random.Random(), run.pairs)
        warnings = []
        failure: BaseException | None = None
        try:
            procedure.run([case for case in in_head if case in in_base])
            bench.run_alone(bench.head, [case for case in in_head if case not in in_base])
            bench.run_alone(bench.base, [case for case in in_base if case not in in_head])
        except OutOfTimeError:
            warnings.append(f"--max-time ended the measuring after {run.max_time:g} s.")
        except (KeyboardInterrupt, CompareError, ResultError, OSError) as error:
            warnings.append(f"The measuring was cut short: {str(error) or 'it was interrupted'}.")
            failure = error

    sources = Source(base.name, bench.base.rows()), Source(head.name, bench.head.rows())
    if failure and sources[0].rows.empty:
        raise failure
    findings = _findings(sources, in_base, in_head, procedure)
    comparison = Comparison(*sources, True, run.threshold, findings)
    comparison.warnings = warnings + warnings_about(*sources, findings)
    comparison.is_cut_short = failure is not None
    _advise(comparison, run)
    return comparison, failure


def _benchmark(name: str, python: str | None, words: list[str], folder: Path) -> Benchmark:
    if python or is_script(name):
        return Script(name, python, words, folder)
    return Build(name, program_named(name), split_selectors(words), folder)


def _cases_of(base: Benchmark, head: Benchmark) -> tuple[dict[str, None], dict[str, None]]:
    """Selectors may name a variant that one build lacks. It then runs what it has of the rest."""
    cause = ""
    try:
        in_head = head.chosen_cases()
    except RefusedError as refusal:
        in_head, cause = None, f"; {refusal}"
    try:
        in_base = base.chosen_cases()
    except RefusedError as refusal:
        cause = f"; {refusal}"
        # If both refuse, the head's message is the one to give.
        in_base = base.known_among(in_head or head.chosen_cases())
    if in_head is None:
        in_head = head.known_among(in_base)
    if set(in_base).isdisjoint(in_head):
        raise CompareError(
            f"the builds have no case in common: with these selectors {base.name} has "
            f"{len(in_base):,} and {head.name} has {len(in_head):,}{cause}"
        )
    return dict.fromkeys(in_base), dict.fromkeys(in_head)


def _findings(
    sources: tuple[Source, Source],
    in_base: dict[str, None],
    in_head: dict[str, None],
    procedure: Procedure,
) -> list[Finding]:
    base_sides, head_sides = sides_of(sources[0].rows, sources[1].rows)
    findings, timed = [], []
    for case in in_base | in_head:
        base, head = base_sides.get(case.lower()), head_sides.get(case.lower())
        if case not in in_base and not head:
            findings.append(Finding(case, Verdict.NEW, "not run"))
        elif case in in_base and case in in_head and not (base and head):
            findings.append(Finding(case, Verdict.INCONCLUSIVE, "not run"))
        else:
            finding, is_open = first_look(case, base, head)
            findings.append(finding)
            if is_open:
                timed.append(finding)
            elif finding.estimate and (ratios := procedure.screening.get(case)):
                finding.estimate = Estimate(median(ratios))
    procedure.judge(timed)
    return findings


def _advise(comparison: Comparison, run: PairedRun) -> None:
    if all(finding.is_settled for finding in comparison.having(Verdict.INCONCLUSIVE)):
        return
    words = ["ulpgate-compare", "--run", run.base, run.head]
    for side, python in (("base", run.base_python), ("head", run.head_python)):
        words += [f"--{side}-python", python] if python else []
    words += ["--threshold", f"{100 * run.threshold:g}%"]
    words += ["--pairs", str(min(4 * run.pairs, MOST_PAIRS))]
    if run.undecided_file:
        selectors = split_selectors(run.selectors)
        words += ["--", "--cases", str(run.undecided_file)]
        words += selectors.beside_names + selectors.to_run
    elif run.selectors:
        words += ["--", *run.selectors]
    comparison.advice = "To decide these, give them more pairs:"
    comparison.advised_command = shlex.join(words)
