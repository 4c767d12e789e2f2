"""False alarms and power on seeded, simulated machines."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from ulpgate.compare.files import estimate_by_rounds
from ulpgate.compare.model import Finding, Verdict
from ulpgate.compare.procedure import Procedure
from ulpgate.compare.statistics import _signed_rank_cdf, margin_of
from ulpgate.compare.verdicts import judge_speed

PROMISE = 0.05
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


def second_over_first(noise, scale, rng, pairs):
    """The speed wanders over a factor of 2, and the second process of a pair pays 3% more."""
    phases = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0.02, 0.05, 2 * pairs))
    times = math.log(2) / 2 * np.sin(phases) + noise(rng, scale, 2 * pairs)
    return times[1::2] - times[::2] + 0.03


class SimulatedBench:
    def __init__(self, ratios, noise, scale):
        self.shifts = {str(index): math.log(ratio) for index, ratio in enumerate(ratios)}
        rng = np.random.default_rng(1)
        blocks = (second_over_first(noise, scale, rng, 10_000).tolist() for _ in itertools.count())
        self.errors = itertools.chain.from_iterable(blocks)

    def run_pairs(self, cases, head_first, stage, progress):
        sign = -1 if head_first else 1
        return [(case, self.shifts[case] + sign * next(self.errors)) for case in cases]

    def is_half_time(self):
        return False

    def is_comparable(self, case):
        return True


def paired_runs(count, ratios, noise, scale):
    bench, order = SimulatedBench(ratios, noise, scale), random.Random(1)
    for _ in range(count):
        procedure = Procedure(bench, THRESHOLD, order)
        procedure.run(list(bench.shifts))
        yield procedure


def verdicts_of(procedure, cases=None):
    findings = [Finding(case, Verdict.INCONCLUSIVE) for case in cases or procedure.screening]
    procedure.judge(findings)
    return [finding.verdict for finding in findings]


def file_rounds(ratios, noise, scale, rounds, seed, drift=0):
    """The log times of the base and of the head, by case and round."""
    rng = np.random.default_rng(seed)
    size = (2, len(ratios), rounds)
    # The speed wanders within both runs, and a round meets each case at another moment.
    phases = rng.uniform(0, 2 * np.pi, (2, 1, rounds)) + rng.uniform(0, np.pi, size)
    base, head = noise(rng, scale, size) + drift * np.sin(phases)
    return base, head + np.log(ratios)[:, None]


def file_verdicts(base, head):
    samples = list(zip(base.tolist(), head.tolist(), strict=True))
    findings = [Finding("", Verdict.INCONCLUSIVE) for _ in samples]
    margin = margin_of(THRESHOLD)
    judge_speed(list(zip(findings, estimate_by_rounds(samples, margin), strict=True)), margin)
    return [finding.verdict for finding in findings]


def assert_rare(alarms):
    """With 95% confidence, by Clopper and Pearson's bound."""
    bound = stats.binomtest(sum(alarms), len(alarms), alternative="less").proportion_ci().high
    print(f"{sum(alarms)} of {len(alarms)} runs had a false alarm: at most {bound:.2%}")
    assert bound <= PROMISE


def test_paired_runs_of_three_cases_at_the_threshold_rarely_raise_any_alarm():
    runs = paired_runs(6000, AT_THRESHOLD[:3], heavy_tails, 0.05)
    assert_rare([Verdict.SLOWER in verdicts_of(run) for run in runs])


def least_p_values(errors):
    """Of the signed-rank test, for errors by trial, case and pair: each trial's least."""
    pairs = errors.shape[-1]
    # Rotating a float's sign to its last bit sorts by magnitude and keeps the sign.
    bits = errors.view(np.uint32)
    is_negative = np.sort(bits << 1 | bits >> 31) & 1
    rank_sums = is_negative @ np.arange(1, pairs + 1, dtype=np.uint32)
    return _signed_rank_cdf(pairs)[rank_sums.min(axis=1)]


def alarms_on_fresh_pairs(procedure, trials, pool, rng):
    """Repeats a run's confirming stage, with errors drawn from `pool`."""
    plan = {case: len(ratios) for case, ratios in procedure.confirming.items()}
    errors = {}
    for pairs, count in Counter(plan.values()).items():
        errors[pairs] = pool[rng.integers(len(pool), size=(trials, count, pairs), dtype=np.uint32)]
        errors[pairs][..., ::2] *= -1
    # Judging every trial would take a minute. Those left out are far from Holm's level, and these
    # are so many that a procedure which went beyond that level would still fail.
    least = np.min([least_p_values(each) for each in errors.values()], axis=0)
    alarms = [False] * trials
    for trial in np.flatnonzero(least * len(plan) <= 2 * PROMISE):
        fresh = {pairs: iter(each[trial].astype(float)) for pairs, each in errors.items()}
        procedure.confirming = {
            case: (math.log1p(THRESHOLD) + next(fresh[pairs])).tolist()
            for case, pairs in plan.items()
        }
        alarms[trial] = Verdict.SLOWER in verdicts_of(procedure, plan)
    return alarms


@pytest.mark.parametrize(("scale", "trials"), [(0.01, 10), (0.05, 200)])
def test_paired_runs_of_300_cases_at_the_threshold_rarely_raise_any_alarm(scale, trials):
    rng = np.random.default_rng(2)
    pool = second_over_first(heavy_tails, scale, rng, 100_000).astype(np.float32)
    whole, repeated = [], []
    for run in paired_runs(20, AT_THRESHOLD, heavy_tails, scale):
        whole.append(Verdict.SLOWER in verdicts_of(run))
        repeated += alarms_on_fresh_pairs(run, trials, pool, rng)
    assert stats.binomtest(sum(whole), len(whole), PROMISE, alternative="greater").pvalue > 0.05
    # At 1%, what the second process pays outweighs the noise, and no alarm is to be expected.
    assert any(repeated) or scale == 0.01
    assert_rare(whole + repeated)


NOISES = [(heavy_tails, 0), (heavy_tails, 0.3), (two_speeds, 0)]


@pytest.mark.parametrize(("noise", "drift"), NOISES)
def test_files_of_300_cases_and_3_rounds_at_the_threshold_rarely_raise_any_alarm(noise, drift):
    runs = (file_rounds(AT_THRESHOLD, noise, 0.03, 3, seed, drift) for seed in range(100))
    assert_rare([Verdict.SLOWER in file_verdicts(*run) for run in runs])


def upsets_in(base, head):
    """How often a round of the head's is no slower than one of the base's, past the threshold."""
    return (head[..., None] - base[..., None, :] <= margin_of(THRESHOLD)).sum(axis=(-2, -1))


def alarming_upsets(cases, rounds):
    """The counts for which one case among these raises an alarm."""
    base = np.tile(np.arange(rounds) / 100, (cases, 1))
    head = base.copy()
    for upsets in itertools.count():
        overtaken = (upsets + np.arange(rounds)) // rounds
        head[0] = math.log1p(THRESHOLD) + (rounds - overtaken - 0.5) / 100
        assert upsets_in(base[0], head[0]) == upsets
        if Verdict.SLOWER not in file_verdicts(base, head):
            return range(upsets)


# The chance is so near the promise that random trials would need some 100,000 runs to tell the two
# apart. But at the threshold, under any noise, all orders of a case's rounds are equally likely. So
# this tries every order, and the next test shows that nothing but the order decides.
@pytest.mark.parametrize(("cases", "rounds"), [(1, 5), (30, 7), (300, 9), (300, 10), (2000, 10)])
def test_files_with_enough_rounds_for_ranks_rarely_raise_any_alarm(cases, rounds):
    places_of_base = np.array(list(itertools.combinations(range(2 * rounds), rounds)))
    upsets = (places_of_base - np.arange(rounds)).sum(axis=1)
    # A sum of chances bounds that of any alarm, however the cases depend on each other.
    bound = cases * np.isin(upsets, alarming_upsets(cases, rounds)).mean()
    print(f"over {len(upsets)} orders, a false alarm has a chance of at most {bound:.2%}")
    assert 0 < bound <= PROMISE


@pytest.mark.parametrize(("noise", "drift"), NOISES)
def test_an_alarm_in_files_of_10_rounds_rests_on_their_order_alone(noise, drift):
    alarming = alarming_upsets(len(AT_THRESHOLD), 10)
    runs = [file_rounds(AT_THRESHOLD, noise, 0.03, 10, seed, drift) for seed in range(100)]
    alarms = [Verdict.SLOWER in file_verdicts(*run) for run in runs]
    assert alarms == [upsets_in(*run).min() in alarming for run in runs]
    assert any(alarms)


@pytest.mark.parametrize(("noise", "scale"), [(normal, 0.05), (normal, 0.09), (heavy_tails, 0.02)])
def test_paired_runs_find_one_slowdown_of_15_percent_among_30_cases(noise, scale):
    runs = list(map(verdicts_of, paired_runs(100, [1.15] + [1] * 29, noise, scale)))
    found = sum(verdicts[0] == Verdict.SLOWER for verdicts in runs)
    print(f"found in {found} of {len(runs)} runs")
    assert found >= 90
    assert not any(Verdict.SLOWER in verdicts[1:] for verdicts in runs)


def test_a_case_at_the_threshold_is_rarely_called_the_same():
    runs = map(verdicts_of, paired_runs(10, AT_THRESHOLD, normal, 0.01))
    counts = Counter(verdict for verdicts in runs for verdict in verdicts)
    assert counts[Verdict.SAME] <= 0.05 * counts.total()


@pytest.mark.parametrize(("rounds", "ratio"), [(3, 1.5), (10, 1.15)])
def test_files_show_a_slowdown_among_300_quiet_cases(rounds, ratio):
    runs = (file_rounds([ratio] + [1] * 299, normal, 0.01, rounds, seed) for seed in range(10))
    assert [file_verdicts(*run)[0] for run in runs] == [Verdict.SLOWER] * 10
