"""The tests and intervals, against SciPy's where it has them."""

import itertools

import numpy as np
import pytest
from scipy import stats
from ulpgate.compare.betting import estimate_by_pairs, weigh
from ulpgate.compare.statistics import holm, rank_sum, welch

MARGIN = 0.05


def sample(size, shift=0.0, seed=1):
    return np.random.default_rng([seed, size]).normal(shift, 0.1, size)


@pytest.mark.parametrize("sizes", [[0.2] * 11, np.abs(sample(11))])
def test_a_bet_keeps_its_level_over_every_fall_of_the_coin(sizes):
    signs = np.array(list(itertools.product([-1, 1], repeat=len(sizes))))
    p_values = np.array([weigh(MARGIN + each * sizes, MARGIN).p_slower for each in signs])
    for level in (0.01, 0.025, 0.1, 0.5):
        assert 0 < np.mean(p_values <= level) <= level


@pytest.mark.parametrize("pairs", [12, 100, 2000])
def test_the_interval_ends_where_the_bets_refute_a_shift(pairs):
    ratios = sample(pairs, 1.0)
    found = estimate_by_pairs(ratios, MARGIN)
    assert found.low < 1 < found.high
    assert (
        weigh(ratios, found.low - 1e-6).p_slower < 0.025 < weigh(ratios, found.low + 1e-6).p_slower
    )
    assert weigh(ratios, found.high + 1e-6).p_same < 0.025 < weigh(ratios, found.high - 1e-6).p_same
    mirrored = estimate_by_pairs(-ratios, MARGIN)
    assert (mirrored.low, mirrored.p_faster) == (-found.high, found.p_slower)


def test_later_pairs_take_no_evidence_back():
    assert weigh([1] * 12 + [-1] * 50, MARGIN).p_slower == weigh([1] * 12, MARGIN).p_slower < 0.01


def test_a_stray_pair_does_not_move_the_estimate():
    assert estimate_by_pairs([0.01] * 30 + [5], MARGIN).shift == pytest.approx(0.01)


def test_five_pairs_give_no_interval():
    found = estimate_by_pairs([0.0] * 5, MARGIN)
    assert (found.low, found.high, found.is_within(MARGIN)) == (-np.inf, np.inf, False)


@pytest.mark.parametrize(
    ("sizes", "method"), [((5, 5), "exact"), ((30, 4), "exact"), ((300, 700), "asymptotic")]
)
def test_the_rank_sum_test_and_its_interval(sizes, method):
    base, head = sample(sizes[0]), sample(sizes[1], 0.06, seed=2)

    def p_value(centre, side):
        return stats.mannwhitneyu(head - centre, base, False, side, method=method).pvalue

    found = rank_sum(base, head, MARGIN)
    assert found.p_slower == pytest.approx(p_value(MARGIN, "greater"))
    assert found.p_faster == pytest.approx(p_value(-MARGIN, "less"))
    assert found.shift == pytest.approx(np.median(np.subtract.outer(head, base)), abs=1e-3)
    slack = 1e-9 if method == "exact" else 1e-3
    assert p_value(found.low - slack, "greater") <= 0.025 < p_value(found.low + slack, "greater")
    assert p_value(found.high + slack, "less") <= 0.025 < p_value(found.high - slack, "less")


def test_welchs_test_and_its_interval():
    base, head = sample(3), sample(5, 0.3)
    found = welch(base, head, MARGIN, least_variance=0)
    one_sided = stats.ttest_ind(head - MARGIN, base, equal_var=False, alternative="greater")
    assert found.p_slower == pytest.approx(one_sided.pvalue)
    interval = stats.ttest_ind(head, base, equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(interval))
    assert welch(base, head, MARGIN, least_variance=1).p_slower > 0.25 > found.p_slower


def test_holms_correction():
    assert holm([0.04, 0.01, 0.6, 0.011]) == pytest.approx([0.08, 0.04, 0.6, 0.04])
    assert holm([]) == []
