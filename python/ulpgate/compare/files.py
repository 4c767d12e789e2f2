"""Compares two result files by their rounds."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from ulpgate.compare.model import CompareError, Comparison, Finding, Source, Verdict
from ulpgate.compare.provenance import warnings_about
from ulpgate.compare.sides import sides_of
from ulpgate.compare.statistics import ALPHA, Estimate, margin_of, rank_sum, variance, welch
from ulpgate.compare.verdicts import first_look, is_on_other_hardware, judge_speed
from ulpgate.results import read_results

FEWEST_ROUNDS = 3
# Between processes, even on a quiet machine.
_LEAST_NOISE = 0.005
_FEWEST_CASES_TO_SEE_DRIFT = 10

LogTimes = tuple[Sequence[float], Sequence[float]]


def compare_files(base_path: Path, head_path: Path, threshold: float) -> Comparison:
    base, head = (Source(str(path), read_results(path)) for path in (base_path, head_path))
    in_base, in_head = sides_of(base.rows, head.rows)
    common = in_base.keys() & in_head.keys()
    if not common:
        raise CompareError(
            f"the files have no case in common: {base.name} has {len(in_base):,} and "
            f"{head.name} has {len(in_head):,}; run both with the same selectors"
        )

    findings, testable, samples = [], [], []
    for key, side in (in_base | in_head).items():
        finding, is_open = first_look(side.name, in_base.get(key), in_head.get(key))
        findings.append(finding)
        if is_open and min(finding.base_rounds, finding.head_rounds) < FEWEST_ROUNDS:
            finding.reason = "too few rounds"
        elif is_open:
            testable.append(finding)
            samples.append((_logs(in_base[key].times), _logs(in_head[key].times)))
    margin = margin_of(threshold)
    judge_speed(list(zip(testable, estimate_by_rounds(samples, margin), strict=True)), margin)

    warnings = warnings_about(base, head, findings) + _drift_warning(testable, margin)
    comparison = Comparison(base, head, False, threshold, findings, warnings)
    _advise(comparison, any(is_on_other_hardware(in_base[key], in_head[key]) for key in common))
    return comparison


def estimate_by_rounds(samples: Sequence[LogTimes], margin: float) -> list[Estimate]:
    """By ranks, which assume least, wherever there are enough rounds for them."""
    least_variance = _variance_of_noisy_cases(samples)
    return [
        rank_sum(base, head, margin)
        if _ranks_suffice(len(base), len(head), len(samples))
        else welch(base, head, margin, least_variance)
        for base, head in samples
    ]


def _ranks_suffice(base_rounds: int, head_rounds: int, cases: int) -> bool:
    """Whether Holm's correction can be passed, even with two comparisons of rounds out of order."""
    few = min(base_rounds, head_rounds, 30)
    return math.comb(few + max(base_rounds, head_rounds), few) >= 4 * cases / ALPHA


def _variance_of_noisy_cases(samples: Sequence[LogTimes]) -> float:
    """Among hundreds of cases, some have three rounds that agree by luck. An alarm must therefore
    stand out from the noise of the noisiest tenth, leaving aside a handful of freaks."""
    variances = sorted((variance(base) + variance(head)) / 2 for base, head in samples)
    passed_over = max(4, len(variances) // 10)
    return max([_LEAST_NOISE**2, *variances[:-passed_over]])


def _logs(times: list[float]) -> list[float]:
    return list(map(math.log, times))


def _drift_warning(tested: list[Finding], margin: float) -> list[str]:
    shifts = [finding.estimate.shift for finding in tested if finding.estimate]
    if len(shifts) < _FEWEST_CASES_TO_SEE_DRIFT or abs(median(shifts)) <= margin:
        return []
    return [
        f"Most cases moved together, by {math.exp(median(shifts)):.2f}x at the median. Two files "
        "cannot tell a change in the code from one in the machine's load; --run can."
    ]


def _advise(comparison: Comparison, on_other_hardware: bool) -> None:
    undecided = [
        finding
        for finding in comparison.having(Verdict.INCONCLUSIVE)
        if finding.estimate and not finding.is_across_methods
    ]
    if not undecided:
        return
    comparison.advised_command = "ulpgate-compare --run BASE_BIN HEAD_BIN"
    if on_other_hardware:
        comparison.advice = "For a verdict on speed, run both builds on one machine:"
        return
    cases = len(comparison.findings)
    enough = next(n for n in itertools.count(10) if _ranks_suffice(n, n, cases))
    had = median(min(finding.base_rounds, finding.head_rounds) for finding in undecided)
    comparison.advice = (
        f"To decide these, repeat both runs with --rounds {max(enough, round(3 * had))} or more. "
        "On a shared machine, run the two builds in pairs instead:"
    )
