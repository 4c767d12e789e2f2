"""`--run`, on stand-in programs with fixed times and on the real ones."""

import itertools
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from compare_support import JUDGED, compare, logged_runs, parsed, stand_in
from harness import ONE_MODE, PLANTED, ULPGATE
from ulpgate.results import read_results


def run(base, head, *options):
    return parsed(compare("--run", base, head, "--format", "json", *options))


def test_every_verdict_and_the_rows_behind_it():
    both = {"a_same": 100, "a_slower": 100, "a_faster": 100, "a_broken": 100, "a_skipped": 100}
    changes = {"a_slower": 120, "a_faster": 50, "a_broken": "mismatch", "a_skipped": "skipped"}
    base = stand_in("base", both | {"a_fixed": "error", "a_missing": 1})
    head = stand_in("head", both | changes | {"a_fixed": 1, "a_new": 1})
    report = run(base, head, "--out-dir", "out")
    assert report.verdicts == {name: name[2:] for name in report.verdicts} | {
        "a_skipped": "missing"
    }
    assert (len(report.cases), report.status) == (8, 1)
    assert report.by_name["a_slower"]["ratio"] == pytest.approx(1.2)

    rows = read_results(Path("out/head.csv"))
    rounds = rows.groupby("case")["round"].agg(list)
    assert rows["run_id"].nunique() == 1
    assert (rounds["a_same"], rounds["a_broken"], rounds["a_new"]) == ([*range(1, 11)], [1], [1])
    assert len(rounds["a_slower"]) == report.by_name["a_slower"]["head_rounds"]
    again = parsed(compare("out/base.csv", "out/head.csv", "--format", "json"))
    assert again.verdicts == report.verdicts


def test_across_methods_only_the_least_pairs_are_run_and_only_correctness_is_judged():
    base = stand_in("base", {"a_slower": 100, "a_faster": 100, "a_broken": 100})
    head = stand_in("head", {"a_slower": 200, "a_faster": 50, "a_broken": "error"}, cells=JUDGED)
    report = run(base, head, "--allow-broken", "broken", "--out-dir", "out")
    assert (report.status, report.advice, report.cases[1]["head_rounds"]) == (0, "", 10)
    assert [(case["verdict"], case["ratio"]) for case in report.cases] == [
        ("broken", None),
        ("inconclusive", pytest.approx(2)),
        ("inconclusive", pytest.approx(0.5)),
    ]
    (warning,) = report.warnings
    assert "methods differ: looped in the base, judged in the head" in warning
    again = parsed(compare("out/base.csv", "out/head.csv", "--format", "json"))
    assert (again.verdicts, again.warnings) == (report.verdicts, report.warnings)


def test_a_build_may_have_a_commit_for_each_case():
    base, head = (stand_in(name, {"a": 1, "b": 1}, commits={"a": "1a", "b": "2b"}) for name in "xy")
    assert run(base, head).headline == "Passed: 2 same"


def test_a_new_kernel_that_fails_the_gate_fails_a_paired_run():
    report = run(stand_in("base", {"a": 1}), stand_in("head", {"a": 1, "b": "mismatch"}))
    assert (report.status, report.headline) == (1, "Failed: 1 new (1 failing the gate), 1 same")


def test_the_builds_take_turns_at_small_groups_in_random_order():
    times = {f"{problem}{number}": 100 for problem in "ab" for number in range(4)}
    selectors = ["--op", "sort", "--seed", "7", "--input=normal,x.npy", "--label", "=a b"]
    # A line end in a cell is not the end of a row.
    settings = {"waits": True, "cells": {"label": '"two\nlines"'}}
    base, head = (stand_in(name, times, **settings) for name in ("base", "head"))
    report = run(base, head, "--pairs", "20", "--", *selectors)
    assert report.headline == "Passed: 8 same"
    turns = [line.split() for line in Path("turns").read_text().splitlines()]
    assert len(turns) == 2 * 2 * 20
    for first, second in zip(turns[::2], turns[1::2], strict=True):
        assert {first[0], second[0]} == {"base", "head"}
        assert first[1:] == second[1:]
        assert len({case[0] for case in first[2:]}) == 1
    assert {name for name, *_ in turns[::2]} == {"base", "head"}
    runs = logged_runs()
    # For each build and group, the first pair and then all the others.
    assert len(runs) == 2 * 2 * 2
    for process in runs:
        assert {"--seed=7", "--input=x.npy", "--label==a b"} <= set(process.words)
        assert "--op" not in process.words


@pytest.mark.parametrize(("lacking", "verdict"), [("base", "new"), ("head", "missing")])
def test_a_selector_that_one_build_refuses_is_no_error(lacking, verdict):
    Path("cases").write_text("a\nb\nc\n")
    times = {"base": dict.fromkeys("abc", 1), "head": dict.fromkeys("abc", 1)}
    del times[lacking]["b"]
    report = run(*itertools.starmap(stand_in, times.items()), "--", "--cases", "cases")
    assert report.verdicts == {"a": "same", "b": verdict, "c": "same"}


@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize(
    ("stop_by", "status", "pairs"),
    # Any round of a run may be of the new build.
    [("SIGINT", 130, 3), ("SIGTERM", 130, 3), ("crashing", 2, 3), ("being_rebuilt", 2, 1)],
)
def test_measurements_outlast_an_early_end(stop_by, status, pairs):
    settings = {"waits": True, "stop_at": 3, "stop_in": 3, "stop_by": stop_by}
    base, head = (stand_in(name, {"a": 1}, **settings) for name in "xy")
    report = run(base, head, "--out-dir", "out")
    assert (report.status, report.headline) == (status, "Unfinished: 1 inconclusive")
    assert {len(read_results(Path(f"out/{side}.csv"))) for side in ("base", "head")} == {pairs}
    assert not any(Path("/proc", str(process.pid)).exists() for process in logged_runs())
    assert json.loads(Path("out/report.json").read_text())["cut_short"]


def test_max_time_ends_a_hung_run_and_the_advice_works():
    base, head = (stand_in(name, {"a": 1}, stop_at=1, stop_by="hanging") for name in ("x y", "z"))
    report = run(base, head, "--max-time", "0.3", "--strict", "--out-dir", "out")
    assert (report.status, report.verdicts) == (1, {"a": "inconclusive"})
    assert "--max-time" in report.warnings[0]

    for name in ("x y", "z"):
        stand_in(name, {"a": 1})
    advised = shlex.split(report.advice.partition("ulpgate-compare")[2])
    assert compare(*advised).out.startswith("Passed: 1 same")


@pytest.mark.parametrize(
    ("head_times", "options", "cause"),
    [
        ({"b": 1}, [], "no case in common"),
        ({"a": 1}, ["--", "--rounds", "5"], "--pairs"),
        ({"a": 1}, ["--", "--gpu", "all"], "one card at a time"),
        ({"a": 1}, ["--", "--seed"], "expected one argument"),
        ({"a": 1}, ["--", "--cases", "cases"], "unknown case typo"),
        ({"a": 1}, ["--pairs", "5"], "from 6 to 200"),
        ({"a": 1}, ["--max-time", "-1"], "number of seconds"),
    ],
)
def test_bad_usage_is_status_2_before_any_run(head_times, options, cause):
    Path("cases").write_text("typo\n")
    result = compare("--run", stand_in("base", {"a": 1}), stand_in("head", head_times), *options)
    assert (result.status, result.out, Path("log").exists()) == (2, "", False)
    assert cause in result.err


@pytest.mark.parametrize("name", ["nowhere", ".", "a.csv"])
def test_what_is_no_program_is_refused(name):
    Path("a.csv").touch()
    result = compare("--run", name, stand_in("head", {"a": 1}))
    assert result.status == 2
    assert f"{name} is not a program" in result.err


def test_real_builds_on_a_file_with_a_variant_that_only_the_head_has():
    np.save("my data.npy", np.arange(100, dtype=np.float32))
    selectors = f"--op cast --variant simd,bit_first {ONE_MODE} --benchmark_min_time 3x".split()
    # So wide that no time matters.
    report = run(
        ULPGATE, PLANTED, "--threshold", "1000%", "--", *selectors, "--input", "my data.npy"
    )
    new, common = sorted(report.cases, key=lambda case: case["case"])
    assert (new["verdict"], new["reason"].partition(":")[0]) == ("new", "mismatch")
    assert (new["fails"], report.status) == (True, 1)
    assert "my data.npy@" in common["case"]
    assert common["base_rounds"] >= 6
    assert common["ratio"] > 0
