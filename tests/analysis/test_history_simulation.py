"""How often a history finds what was planted in made-up times, and what was not.

As a script, it prints the figures of docs/history.md.
"""

import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from ulpgate.history.changes import story_of
from ulpgate.history.timeline import SETUP, Kernel, Run, Timeline, Verdict

RUNS, CASES, NOISE = 30, 100, 0.02


def noisy(seed, runs=RUNS, cases=CASES):
    """Each case has a time of its own. The noise is from night to night, and rounds add nothing."""
    chance = np.random.default_rng(seed)
    return 10 ** chance.uniform(3, 7, (cases, 1)) * (1 + chance.normal(0, NOISE, (cases, runs)))


def story(times, kernel_of=lambda case: case // 4):
    cases, runs = times.shape
    start = datetime(2026, 1, 1, tzinfo=UTC)
    timeline = Timeline(
        "Made-up CPU",
        [Run(f"run{run}", start + timedelta(days=run), "") for run in range(runs)],
        [f"case{case}" for case in range(cases)],
        [Kernel("sort", f"v{kernel_of(case)}") for case in range(cases)],
        np.log(times),
        np.zeros(times.shape),
        np.where(np.isnan(times), Verdict.ABSENT, Verdict.RIGHT).astype(np.int8),
        np.zeros(times.shape, np.intp),
        {column: np.array([""], object) for column in ("commit", *SETUP)},
    )
    return story_of(timeline)


def named(changes):
    return {(member.case, each.run, each.became) for each in changes for member in each.members}


def moves(found):
    return [(each.move.run, each.move.is_lasting) for each in found.common]


def odd(found):
    return {(each.case, night.run.id) for night in found.odd_nights for each in night.members}


def finds_the_step(seed):
    """In any case, either way, at any run that leaves three on each side, and nothing else."""
    chance = np.random.default_rng([seed, 1])
    case, run = chance.integers(CASES), chance.integers(3, RUNS - 2)
    became, factor = [("slower", 1.1), ("faster", 1 / 1.1)][seed % 2]
    times = noisy(seed)
    times[case, run:] *= factor
    return named(story(times).lasting) == {(case, run, became)}


def raises_an_alarm(seed):
    found = story(noisy([seed, 2]))
    return bool(found.lasting or found.recent or found.common or found.odd_nights)


def test_a_step_of_a_tenth_is_found_at_its_run_95_times_in_100():
    assert sum(map(finds_the_step, range(100))) >= 95


def test_at_most_5_steady_histories_in_100_raise_an_alarm():
    assert sum(map(raises_an_alarm, range(100))) <= 5


def test_a_bad_night_or_two_is_no_change_wherever_it_falls():
    times = noisy(1)
    for case in range(RUNS - 1):
        times[case, case] *= 1.5
    times[50, 10:12] *= 3
    found = story(times)
    assert (found.lasting, found.recent, found.common) == ([], [], [])
    assert odd(found) == {(n, f"run{n}") for n in range(RUNS - 1)} | {(50, "run10"), (50, "run11")}


@pytest.mark.parametrize("nights", [1, 2, 3])
def test_a_change_is_too_recent_to_tell_until_its_third_night(nights):
    times = noisy(2)
    times[7, -nights:] *= 1.3
    found = story(times)
    expected = {(7, RUNS - nights, "slower")}
    assert named(found.recent) == (expected if nights < 3 else set())
    assert named(found.lasting) == (expected if nights == 3 else set())
    assert not found.odd_nights


@pytest.mark.parametrize("run", [0, 12, RUNS - 1])
def test_a_night_on_which_every_case_moved_is_no_change_though_some_moved_more(run):
    times = noisy(3)
    times[:, run] *= np.linspace(1.1, 1.5, CASES)
    found = story(times)
    assert moves(found) == [(run, False)]
    assert (found.lasting, found.recent, found.odd_nights) == ([], [], [])


def test_a_kernel_that_changed_on_such_a_night_is_still_found():
    times = noisy(4)
    times[:, 12] *= 1.3
    times[5, 12:] *= 1.15
    found = story(times)
    assert (named(found.lasting), moves(found)) == ({(5, 12, "slower")}, [(12, False)])


def test_a_lasting_move_of_the_machine_is_one_change_and_hides_no_other():
    times = noisy(5)
    times[1:, 15:] *= np.linspace(1.15, 1.25, CASES - 1)[:, None]
    times[40, 15:] *= 1.5
    times[60, 22:] /= 1.2
    found = story(times)
    assert moves(found) == [(15, True)]
    # Case 0 stayed where it was, which does not make it faster.
    assert named(found.lasting) == {(40, 15, "slower"), (60, 22, "faster")}
    assert found.lasting[0].lead.ratio == pytest.approx(1.5, rel=0.05)


def test_a_machine_that_wobbles_every_night_does_not_hide_a_step():
    times = noisy(6) * np.random.default_rng(6).uniform(0.9, 1.1, RUNS)
    times[9, 20:] *= 1.1
    assert named(story(times).lasting) == {(9, 20, "slower")}


@pytest.mark.parametrize(
    ("changed", "kernel_of"),
    [(90, lambda case: max(0, case - 89)), (60, lambda case: case), (100, lambda case: 0)],
    ids=["one kernel has most cases", "most kernels but far from all", "the only kernel"],
)
def test_a_change_in_many_cases_is_not_put_down_to_the_machine(changed, kernel_of):
    times = noisy(7)
    times[:changed, 14:] *= 1.3
    found = story(times, kernel_of)
    assert named(found.lasting) == {(case, 14, "slower") for case in range(changed)}
    assert not found.common


def test_a_slowdown_that_was_soon_reverted_gives_both_changes_in_a_long_history():
    times = noisy(8, runs=365, cases=8)
    times[3, 200:204] *= 1.2
    assert named(story(times).lasting) == {(3, 200, "slower"), (3, 204, "faster")}


def test_a_slow_drift_is_reported_once_it_adds_up():
    times = noisy(9, runs=200, cases=40)
    times[3] *= np.linspace(1, 1.3, 200)
    assert {(case, became) for case, _, became in named(story(times).lasting)} == {(3, "slower")}


def test_a_step_below_the_threshold_is_left_out_however_clear():
    times = np.full((2, RUNS), 1000.0)
    times[:, 10:] *= [[1.04], [1.06]]
    assert named(story(times).lasting) == {(1, 10, "slower")}


def test_a_noisy_case_is_held_to_its_own_noise():
    times = noisy(10)
    times[:10] *= np.random.default_rng(10).lognormal(0, 0.15, (10, RUNS))
    assert not story(times).lasting


def test_cases_may_come_go_and_miss_runs():
    times = noisy(11)
    times[:50, :10] = times[50:80, 20:] = times[90, 13:16] = np.nan
    times[90, 14:] *= 1.2
    found = story(times)
    assert (named(found.lasting), found.common) == ({(90, 16, "slower")}, [])
    assert found.lasting[0].span.before.id == "run12"


def test_a_run_that_could_be_on_either_side_leaves_the_step_in_doubt():
    times = noisy(12)
    times[0] = [1000] * 10 + [1049] + [1100] * 19
    times[4] = [1000] * 10 + [1100] * 20
    doubts = {change.lead.case: change.doubt for change in story(times).lasting}
    assert (doubts[0].before.id, doubts[0].after.id, doubts[4]) == ("run9", "run11", None)


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]))
    print(f"Steps found at their run: {sum(map(finds_the_step, seeds))} of {len(seeds)}")
    print(f"Steady histories with an alarm: {sum(map(raises_an_alarm, seeds))} of {len(seeds)}")
