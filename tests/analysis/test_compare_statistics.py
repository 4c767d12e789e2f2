"""The tests and intervals, against SciPy's."""

import numpy as np
import pytest
from scipy import stats
from ulpgate.compare.procedure import confirming_pairs
from ulpgate.compare.statistics import holm, rank_sum, signed_rank, welch

MARGIN = 0.05


def sample(size, shift=0.0, seed=1):
    return np.random.default_rng([seed, size]).normal(shift, 0.1, size)


@pytest.mark.parametrize("pairs", [6, 7, 12, 25])
def test_the_signed_rank_test_and_its_interval(pairs):
    ratios = sample(pairs, 0.08)

    def p_value(centre, side):
        return stats.wilcoxon(ratios - centre, alternative=side, method="exact").pvalue

    found = signed_rank(ratios, MARGIN)
    assert found.p_slower == pytest.approx(p_value(MARGIN, "greater"))
    assert found.p_faster == pytest.approx(p_value(-MARGIN, "less"))
    assert p_value(found.low - 1e-9, "greater") <= 0.025 < p_value(found.low + 1e-9, "greater")
    assert p_value(found.high + 1e-9, "less") <= 0.025 < p_value(found.high - 1e-9, "less")


def test_five_pairs_give_no_interval():
    found = signed_rank([0.0] * 5, MARGIN)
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


@pytest.mark.parametrize(("noise", "pairs"), [(0.01, 18), (0.05, 20), (0.09, 60)])
def test_more_noise_between_processes_gets_more_pairs(noise, pairs):
    assert confirming_pairs(noise * 2**0.5, shift=0.1, threshold=0.05, suspects=30) == pairs
