"""False alarms and power of paired runs, on seeded, simulated machines."""

import itertools
import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from compare_support import assert_rare, heavy_tails, normal, two_speeds
from ulpgate.compare.model import Finding, Verdict
from ulpgate.compare.procedure import USUAL_LEAST_PAIRS, USUAL_SECONDS, Procedure

THRESHOLD = 0.05
# In seconds for both builds, about as the calibration's casts take.
CORPUS_COST, WORKER_COST, CASE_COST = 0.06, 0.06, 0.04


def second_over_first(noise, scale, rng, pairs):
    """The speed wanders over a factor of 2, and the second process of a pair pays 3% more."""
    phases = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0.02, 0.05, 2 * pairs))
    times = math.log(2) / 2 * np.sin(phases) + noise(rng, scale, 2 * pairs)
    return times[1::2] - times[::2] + 0.03


class SimulatedBench:
    """Its cases are numbers, and every six of them share a problem."""

    def __init__(self, ratios, noise, scale, seed, slowness=1):
        self.shifts = np.log(ratios)
        self.log_ratios = defaultdict(list)
        self.noise, self.scale, self.slowness = noise, scale, slowness
        self.rng = np.random.default_rng(seed)
        self.clock = 0

    def groups(self, cases):
        return [list(group) for _, group in itertools.groupby(cases, lambda case: case // 6)]

    def run_pairs(self, group, pairs, progress):
        signs = self.rng.choice([-1, 1], pairs)
        errors = second_over_first(self.noise, self.scale, self.rng, pairs * len(group))
        for case, own in zip(group, errors.reshape(len(group), pairs), strict=True):
            self.log_ratios[case] += (self.shifts[case] + signs * own).tolist()
        cost = CORPUS_COST * len(group) + pairs * (WORKER_COST + CASE_COST * len(group))
        self.clock += self.slowness * cost

    def seconds(self):
        return self.clock

    def has_failed(self, case):
        return False

    def is_comparable(self, case):
        return True


def run(ratios, noise, scale, seed=1, max_time=170, slowness=1):
    bench = SimulatedBench(ratios, noise, scale, seed, slowness)
    procedure = Procedure(bench, THRESHOLD, USUAL_LEAST_PAIRS, max_time)
    procedure.first_pass(range(len(ratios)))
    procedure.decide()
    findings = [Finding(case, Verdict.INCONCLUSIVE) for case in range(len(ratios))]
    procedure.judge(findings)
    return findings, bench.clock


def verdicts_of(*arguments, **options):
    return [finding.verdict for finding in run(*arguments, **options)[0]]


@pytest.mark.parametrize(
    ("cases", "noise", "runs", "max_time"), [(1, heavy_tails, 300, 20), (12, two_speeds, 150, 40)]
)
def test_cases_at_the_threshold_are_rarely_called_slower_or_the_same(cases, noise, runs, max_time):
    ratios = [1 + THRESHOLD] * cases
    found = [verdicts_of(ratios, noise, 0.03, seed, max_time) for seed in range(runs)]
    assert_rare([Verdict.SLOWER in verdicts for verdicts in found])
    counts = Counter(itertools.chain(*found))
    assert counts[Verdict.SAME] <= 0.025 * counts.total()


NOISES = [(heavy_tails, 0.02), (heavy_tails, 0.04), (normal, 0.06)]


@pytest.mark.parametrize(("noise", "scale"), NOISES)
def test_a_slowdown_of_8_percent_is_found_and_the_other_cases_are_the_same(noise, scale):
    runs = [run([1.08] + [1] * 31, noise, scale, seed) for seed in range(20)]
    found = sum(findings[0].verdict == Verdict.SLOWER for findings, _ in runs)
    others = Counter(each.verdict for findings, _ in runs for each in findings[1:])
    seconds = np.median([clock for _, clock in runs])
    print(f"found in {found} of 20 runs; {others[Verdict.SAME]} of 620 same; {seconds:.0f} s")
    assert found >= 18
    assert others[Verdict.SAME] >= 0.9 * others.total()
    assert not others[Verdict.SLOWER]


def test_decided_cases_drop_out_and_the_run_ends_with_the_last():
    (faster, slower, near, *plain), seconds = run([0.5, 2, 1.04] + [1] * 9, normal, 0.001)
    assert (faster.verdict, slower.verdict) == (Verdict.FASTER, Verdict.SLOWER)
    assert {each.verdict for each in (near, *plain)} == {Verdict.SAME}
    assert near.head_rounds > max(each.head_rounds for each in (faster, slower, *plain))
    assert seconds < 170


def test_a_suspect_gets_more_of_a_short_time():
    # Neither can be decided, and they are of different problems.
    findings, _ = run([1.05] * 6 + [1 / 1.05] * 6, normal, 0.01, max_time=60)
    assert findings[0].head_rounds > 3 * findings[-1].head_rounds


@pytest.mark.parametrize(("slowness", "allowance"), [(1, USUAL_SECONDS), (100, 20 * 66)])
def test_the_default_allowance_grows_with_the_first_pass(slowness, allowance):
    _, seconds = run([1 + THRESHOLD] * 6, normal, 0.05, max_time=None, slowness=slowness)
    assert allowance <= seconds <= 1.1 * allowance
