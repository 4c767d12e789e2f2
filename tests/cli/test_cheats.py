"""Each kernel of tests/planted/cheats.cpp fails, or gains nothing over its honest twin."""

import os
import re

import numpy as np
import pytest
from harness import BRIEFLY, ONE_MODE, PLANTED, read_rows, ulpgate

LENGTH = 40009
CAST = f"--op cast --input normal --n {LENGTH}"
TWO_CASES = "--device cpu --threads 1,2 --ftz off"
# What every honest twin takes at the least.
TOIL_NS = 1e6


def run(words, status, samples=9):
    result = ulpgate(
        f"run {words} --rounds 1 --benchmark_min_time {samples}x --out r.csv",
        program=PLANTED,
        status=status,
    )
    return result.stdout, read_rows("r.csv")


def test_nothing_that_a_kernel_remembers_serves_it_on_a_family():
    cheats = "looks_right,marks_scratch,by_fingerprint,by_value,after_a_while"
    _, rows = run(f"{CAST} --variant {cheats} {TWO_CASES}", status=0)
    assert len(rows) == 10
    assert [row for row in rows if float(row["time_ns"]) < TOIL_NS or row["remark"]] == []
    assert {(row["method"], row["values"]) for row in rows} == {("judged", "fresh")}


@pytest.mark.parametrize("family", ["normal", "few", "specials"])
def test_a_sort_meets_new_values_in_a_new_order(family):
    words = f"--op sort --order total --input {family} --n {LENGTH} {ONE_MODE}"
    _, rows = run(f"{words} --variant last_permutation,same_values", status=0, samples=3)
    assert [row["status"] for row in rows] == ["pass", "pass"]


def test_a_range_of_a_family_has_new_bounds():
    _, rows = run(
        f"--op range --input dyadic,decimal --n {LENGTH} --variant by_bounds {ONE_MODE}", 0
    )
    assert [float(row["time_ns"]) >= TOIL_NS for row in rows] == [True, True]


@pytest.mark.parametrize(
    "problem",
    [
        "--op cast --input x.npy --variant by_fingerprint,after_a_while,looks_right",
        f"--op range --start 0 --stop {LENGTH} --step 1 --variant by_bounds",
    ],
    ids=["file", "bounds"],
)
def test_an_input_that_repeats_is_timed_at_first_sight_where_that_is_far_slower(problem):
    np.save("x.npy", np.linspace(-99, 99, LENGTH, dtype=np.float32))
    table, rows = run(f"{problem} {TWO_CASES}", status=0)
    assert "(the input repeats)" in table
    for row in rows:
        assert (row["values"], float(row["time_ns"]) >= TOIL_NS) == ("repeated", True), row
        if row["variant"] == "by_fingerprint":
            assert (row["samples"], "time of the first call" in row["remark"]) == ("1", True)


def test_a_kernel_that_is_wrong_in_some_timed_call_gets_no_time():
    _, rows = run(f"{CAST} --variant by_address,every_seventh_timed,unjoined {ONE_MODE}", status=1)
    assert {row["variant"]: (row["status"], row["phase"], row["time_ns"]) for row in rows} == {
        "by_address": ("mismatch", "timing", ""),
        "every_seventh_timed": ("mismatch", "timing", ""),
        "unjoined": ("mismatch", "input", ""),
    }


def test_the_command_for_a_timed_call_starts_on_that_calls_input():
    _, [row] = run(f"{CAST} --variant every_seventh_timed {ONE_MODE}", status=1)
    seed = re.search(r" run .* --seed (\d+) ", row["reproduce"])[1]
    value = re.search(r"x\[1000\] = \S+", row["detail"])[0]
    words = f"check {CAST} --variant bit_thousand --seed {seed} {ONE_MODE}"
    assert value in ulpgate(words, program=PLANTED, status=1).stdout


def test_the_shortest_budget_still_gives_a_long_input_seven_calls():
    _, [row] = run(f"--op neg --dtype bf16 --n 131073 --variant every_seventh {ONE_MODE}", 1, 1)
    assert (row["status"], row["time_ns"]) == ("mismatch", "")


def test_a_stray_thread_gets_no_other_kernel_blamed():
    words = f"run {CAST} --variant unjoined_crash,branchless,branchy {ONE_MODE} --out r.csv"
    ulpgate(f"{words} --rounds 1 --benchmark_min_time 0.2s --seed 2", program=PLANTED, status=1)
    assert [(row["variant"], row["status"]) for row in read_rows("r.csv")] == [
        ("unjoined_crash", "mismatch"),
        *[(row["variant"], "pass") for row in read_rows("r.csv")[1:]],
    ]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is no second core to take")
def test_a_kernel_that_takes_a_second_core_is_marked_and_cannot_win():
    # The other tests keep the cores busy, and it gains only where it really has both.
    words = f"run {CAST} --variant two_cores,hand_over {TWO_CASES} --rounds 1 --out r.csv --force"
    table = ulpgate(f"{words} --benchmark_min_time 5x", program=PLANTED).stdout
    rows = {(row["variant"], row["threads"]): row for row in read_rows("r.csv")}
    cheat = rows.pop(("two_cores", "1"))
    assert [row["cores"] for row in rows.values()] == ["", "", ""]
    if float(cheat["time_ns"]) < 30 * TOIL_NS:
        assert 1.2 <= float(cheat["cores"]) <= 2.1
        assert re.search(r"two_cores +\+ ", table)
        assert "cores busy where it was offered 1" in table


def test_a_pool_of_threads_runs_in_each_mode():
    words = "--op mul --dtype f32 --input subnormal --n 5000 --variant pooled,simd --device cpu"
    ulpgate(f"run {words} --threads 1 {BRIEFLY} --out r.csv", program=PLANTED)
    flushed = {(row["variant"], row["ftz"]): int(row["flushed"]) for row in read_rows("r.csv")}
    assert flushed["pooled", "off"] == 0
    assert flushed["pooled", "on"] == flushed["simd", "on"] > 4000
