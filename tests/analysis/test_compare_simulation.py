"""False alarms and power on seeded, simulated machines."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from ulpgate.compare.files import estimate_by_rounds
from ulpgate.compare.model import Finding, Verdict
from ulpgate.compare.procedure import Procedure
from ulpgate.compare.statistics import margin_of
from ulpgate.compare.verdicts import judge_speed

THRESHOLD = 0.05
AT_THRESHOLD = [1 + THRESHOLD] * 300


def heavy_tails(rng, scale, size):
    """Student's t with 3 degrees of freedom, and one process in 20 held up by up to 2x."""
    delays = (rng.random(size) < 0.05) * rng.uniform(0, math.log(2), size)
    return scale * rng.standard_t(3, size) + delays


def two_speeds(rng, scale, size):
    """As from a lucky or unlucky place in memory."""
    return 10 * scale * (rng.random(size) < 0.2) + rng.normal(0, scale / 10, size)


def normal(rng, scale, size):
    return rng.normal(0, scale, size)


class SimulatedBench:
    """Its speed wanders over a factor of 2, and the second process of a pair pays 3% more."""

    def __init__(self, ratios, noise, scale, seed):
        self.shifts = {str(index): math.log(ratio) for index, ratio in enumerate(ratios)}
        self.noise, self.scale = noise, scale
        self.rng = np.random.default_rng(seed)
        self.phase = 0.0

    def run_pairs(self, cases, head_first, stage, progress):
        size = 2 * len(cases)
        phases = self.phase + np.cumsum(self.rng.normal(0.02, 0.05, size))
        self.phase = phases[-1]
        times = math.log(2) / 2 * np.sin(phases) + self.noise(self.rng, self.scale, size)
        second_over_first = (times[1::2] - times[::2] + 0.03).tolist()
        for case, error in zip(cases, second_over_first, strict=True):
            yield case, self.shifts[case] + (-error if head_first else error)

    def is_half_time(self):
        return False


def paired_verdicts(ratios, noise, scale, seed):
    bench = SimulatedBench(ratios, noise, scale, seed)
    procedure = Procedure(bench, THRESHOLD, random.Random(seed))
    procedure.run(list(bench.shifts))
    findings = [Finding(case, Verdict.INCONCLUSIVE) for case in bench.shifts]
    procedure.judge(findings)
    return [finding.verdict for finding in findings]


def file_verdicts(ratios, noise, scale, rounds, seed, drift=0):
    rng = np.random.default_rng(seed)
    size = (2, len(ratios), rounds)
    # The speed wanders within both runs, and a round meets each case at another moment.
    phases = rng.uniform(0, 2 * np.pi, (2, 1, rounds)) + rng.uniform(0, np.pi, size)
    base, head = noise(rng, scale, size) + drift * np.sin(phases)
    samples = list(zip(base.tolist(), (head + np.log(ratios)[:, None]).tolist(), strict=True))
    findings = [Finding("", Verdict.INCONCLUSIVE) for _ in ratios]
    margin = margin_of(THRESHOLD)
    judge_speed(list(zip(findings, estimate_by_rounds(samples, margin), strict=True)), margin)
    return [finding.verdict for finding in findings]


def assert_rare(alarms):
    test = stats.binomtest(sum(alarms), len(alarms), 0.05, alternative="greater")
    print(f"{sum(alarms)} of {len(alarms)} runs had a false alarm")
    assert test.pvalue > 0.05


@pytest.mark.parametrize("scale", [0.01, 0.05])
def test_paired_runs_of_300_cases_at_the_threshold_rarely_raise_any_alarm(scale):
    runs = (paired_verdicts(AT_THRESHOLD, heavy_tails, scale, seed) for seed in range(100))
    assert_rare([Verdict.SLOWER in verdicts for verdicts in runs])


@pytest.mark.parametrize(
    ("noise", "drift"), [(heavy_tails, 0), (heavy_tails, 0.3), (two_speeds, 0)]
)
@pytest.mark.parametrize("rounds", [3, 10])
def test_files_of_300_cases_at_the_threshold_rarely_raise_any_alarm(noise, drift, rounds):
    runs = (file_verdicts(AT_THRESHOLD, noise, 0.03, rounds, seed, drift) for seed in range(100))
    assert_rare([Verdict.SLOWER in verdicts for verdicts in runs])


@pytest.mark.parametrize(("noise", "scale"), [(normal, 0.05), (normal, 0.09), (heavy_tails, 0.02)])
def test_paired_runs_find_one_slowdown_of_15_percent_among_30_cases(noise, scale):
    runs = [paired_verdicts([1.15] + [1] * 29, noise, scale, seed) for seed in range(100)]
    found = sum(verdicts[0] == Verdict.SLOWER for verdicts in runs)
    print(f"found in {found} of {len(runs)} runs")
    assert found >= 90
    assert not any(Verdict.SLOWER in verdicts[1:] for verdicts in runs)


def test_a_case_at_the_threshold_is_rarely_called_the_same():
    runs = (paired_verdicts(AT_THRESHOLD, normal, 0.01, seed) for seed in range(10))
    counts = Counter(verdict for verdicts in runs for verdict in verdicts)
    assert counts[Verdict.SAME] <= 0.05 * counts.total()


@pytest.mark.parametrize(("rounds", "ratio"), [(3, 1.5), (10, 1.15)])
def test_files_show_a_slowdown_among_300_quiet_cases(rounds, ratio):
    runs = (file_verdicts([ratio] + [1] * 299, normal, 0.01, rounds, seed) for seed in range(10))
    assert [verdicts[0] for verdicts in runs] == [Verdict.SLOWER] * 10
