"""Compares two builds by running them."""

import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ulpgate.compare.bench import PairedBench
from ulpgate.compare.builds import Benchmark, Build, program_named
from ulpgate.compare.launch import Launch, RefusedError, Subject
from ulpgate.compare.model import CompareError, Comparison, Finding, Source, Verdict
from ulpgate.compare.procedure import Procedure
from ulpgate.compare.provenance import warnings_about
from ulpgate.compare.scripts import Script, is_script
from ulpgate.compare.selectors import split_selectors
from ulpgate.compare.sides import sides_of
from ulpgate.compare.statistics import Estimate
from ulpgate.compare.turns import OutOfTimeError
from ulpgate.compare.verdicts import first_look
from ulpgate.results import ResultError

_LEAST_ADVISED_SECONDS = 600
_NOT_RUN = "not run"


@dataclass(frozen=True)
class PairedRun:
    base: Subject
    head: Subject
    # The words of the command line that name the two, for advice on running it again.
    naming: list[str]
    selectors: list[str]
    threshold: float
    least_pairs: int
    max_time: float | None
    # Where the names of the inconclusive cases will be kept, if anywhere.
    undecided_file: Path | None


def compare_builds(run: PairedRun) -> tuple[Comparison, BaseException | None]:
    """Also returns what cut the measuring short, for the caller to raise once it has saved it."""
    with tempfile.TemporaryDirectory(prefix="ulpgate-compare-") as folder:
        base = _benchmark(run.base, run.selectors, Path(folder, "base"))
        head = _benchmark(run.head, run.selectors, Path(folder, "head"))
        in_base, in_head = _cases_of(base, head)
        bench = PairedBench(base, head, run.max_time)
        procedure = Procedure(bench, run.threshold, run.least_pairs, run.max_time)
        warnings = []
        failure: BaseException | None = None
        try:
            procedure.first_pass([case for case in in_head if case in in_base])
            bench.run_alone(bench.head, [case for case in in_head if case not in in_base])
            bench.run_alone(bench.base, [case for case in in_base if case not in in_head])
            procedure.decide()
        except OutOfTimeError:
            pass
        except (KeyboardInterrupt, CompareError, ResultError, OSError) as error:
            warnings.append(f"The measuring was cut short: {str(error) or 'it was interrupted'}.")
            failure = error
        seconds = bench.seconds()

    sources = Source(base.name, bench.base.rows()), Source(head.name, bench.head.rows())
    if failure and sources[0].rows.empty:
        raise failure
    findings = _findings(sources, in_base, in_head, procedure, bench)
    if seconds >= procedure.allowance and any(map(_wants_more_time, findings)):
        limit = "--max-time" if run.max_time else "The default --max-time"
        warnings.append(f"{limit} ended the measuring after {run.max_time or round(seconds):g} s.")
    comparison = Comparison(*sources, True, run.threshold, findings)
    comparison.warnings = warnings + warnings_about(*sources, findings)
    comparison.is_cut_short = failure is not None
    _advise(comparison, run, seconds)
    return comparison, failure


def _benchmark(subject: Subject, words: list[str], folder: Path) -> Benchmark:
    if subject.python or is_script(subject.path):
        return Script(subject, words, folder)
    return Build(Launch(subject, program_named(subject.path)), split_selectors(words), folder)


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
    bench: PairedBench,
) -> list[Finding]:
    base_sides, head_sides = sides_of(sources[0].rows, sources[1].rows)
    findings, timed = [], []
    for case in in_base | in_head:
        base, head = base_sides.get(case.lower()), head_sides.get(case.lower())
        if case not in in_base and not head:
            findings.append(Finding(case, Verdict.NEW, _NOT_RUN))
        elif case in in_base and case in in_head and not (base and head):
            findings.append(Finding(case, Verdict.INCONCLUSIVE, _NOT_RUN))
        else:
            finding, is_open = first_look(case, base, head)
            findings.append(finding)
            if is_open:
                timed.append(finding)
            elif finding.estimate and (ratios := bench.log_ratios.get(case)):
                finding.estimate = Estimate(median(ratios))
    procedure.judge(timed)
    return findings


def _wants_more_time(finding: Finding) -> bool:
    is_undecided = finding.verdict == Verdict.INCONCLUSIVE and not finding.is_settled
    return is_undecided or finding.reason == _NOT_RUN


def _advise(comparison: Comparison, run: PairedRun, seconds: float) -> None:
    if not any(map(_wants_more_time, comparison.having(Verdict.INCONCLUSIVE))):
        return
    words = ["ulpgate-compare", *run.naming, "--threshold", f"{100 * run.threshold:g}%"]
    words += ["--max-time", f"{max(4 * seconds, _LEAST_ADVISED_SECONDS):.0f}"]
    if run.undecided_file:
        selectors = split_selectors(run.selectors)
        words += ["--", "--cases", str(run.undecided_file)]
        words += selectors.beside_names + selectors.to_run
    elif run.selectors:
        words += ["--", *run.selectors]
    comparison.advice = "To decide these, give them more time:"
    comparison.advised_command = shlex.join(words)
