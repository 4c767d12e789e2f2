"""False alarms and power of two result files, on seeded, simulated machines."""

import itertools
import math

import numpy as np
import pytest
from compare_support import assert_rare, heavy_tails, normal, two_speeds
from ulpgate.compare.files import estimate_by_rounds
from ulpgate.compare.model import Finding, Verdict
from ulpgate.compare.statistics import margin_of
from ulpgate.compare.verdicts import judge_speed

PROMISE = 0.05
THRESHOLD = 0.05
AT_THRESHOLD = [1 + THRESHOLD] * 300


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


@pytest.mark.parametrize(("rounds", "ratio"), [(3, 1.5), (10, 1.15)])
def test_files_show_a_slowdown_among_300_quiet_cases(rounds, ratio):
    runs = (file_rounds([ratio] + [1] * 299, normal, 0.01, rounds, seed) for seed in range(10))
    assert [file_verdicts(*run)[0] for run in runs] == [Verdict.SLOWER] * 10
