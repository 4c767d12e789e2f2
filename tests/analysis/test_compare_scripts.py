"""scripts/compare-commits and the calibration, with stand-ins for CMake and for what it builds."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from compare_support import commit_all, git, stand_in
from harness import ROOT

CALIBRATE = ROOT / "tests/calibration/calibrate.py"
# "Builds" the stand-in that the revision holds.
CMAKE = """#!/bin/sh
echo "$@" >>"$CONDA_PREFIX/calls"
[ "$1" != --build ] || { mkdir -p "$2/bin" && cp "$2"/../ulpgate* "$2/bin"; }
"""


def add_program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def compare_commits():
    shutil.copytree(ROOT / "scripts", "repo/scripts")
    shutil.copytree(ROOT / "python", "repo/python")
    shutil.copy(ROOT / ".gitignore", "repo")
    for times in ({"a": 1, "b": 1}, {"a": 1, "b": "mismatch"}):
        stand_in("repo/ulpgate", times)
        commit_all("repo")
    # In a conda environment the scripts install nothing.
    add_program(Path("bin/cmake"), CMAKE)
    add_program(Path("bin/python3"), f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    environment = os.environ | {
        "CONDA_PREFIX": str(Path.cwd()),
        "PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}",
    }
    return lambda *words: subprocess.run(
        ["repo/scripts/compare-commits", *words], env=environment, capture_output=True, text=True
    )


def test_it_compares_two_revisions_and_leaves_the_work_tree_alone(compare_commits):
    def state():
        commands = ("status --porcelain --branch", "diff", "worktree list", "for-each-ref")
        return [git("repo", *command.split()) for command in commands]

    stand_in("repo/ulpgate", {"uncommitted": 1})
    before = state()
    result = compare_commits("HEAD~1", "--format", "json", "--", "--op", "sort")
    assert result.returncode == 1, result.stderr
    verdicts = [case["verdict"] for case in json.loads(result.stdout)["cases"]]
    assert verdicts == ["broken", "same"]
    assert "Uncommitted changes are not compared" in result.stderr
    assert state() == before
    assert Path("calls").read_text().count("-falign-functions=") == 2

    assert compare_commits("HEAD", "HEAD~1").stdout.startswith("Passed: 1 fixed, 1 same")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "usage"),
        (["nowhere"], "'nowhere' is not a commit"),
        (["HEAD", "nowhere"], "'nowhere' is not a commit"),
        (["HEAD", "--threshold", "five"], "like 5%"),
    ],
)
def test_bad_usage_is_refused_before_building(compare_commits, words, cause):
    result = compare_commits(*words)
    assert (result.returncode, Path("calls").exists()) == (2, False)
    assert cause in result.stderr


@pytest.fixture(scope="module")
def calibrate():
    spec = importlib.util.spec_from_file_location("calibrate", CALIBRATE)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_calibration_counts_what_the_comparisons_find(calibrate):
    planted = f"cast{calibrate.PLANTED}"
    usual, slowed = stand_in("usual", {planted: 100}), stand_in("slowed", {planted: 108})
    result = subprocess.run(
        [
            sys.executable,
            CALIBRATE,
            "--trials=1",
            "--build",
            usual,
            "--rebuild",
            usual,
            "--slowed",
            slowed,
        ],
        env=os.environ | {"PYTHONPATH": str(ROOT / "python"), "TMPDIR": str(Path.cwd())},
        capture_output=True,
        text=True,
    )
    assert "raised a false alarm | 0 of 1 |" in result.stdout
    assert "`same` in those | 1 of 1 |" in result.stdout
    assert "found the planted 8% | 1 of 1 |" in result.stdout
    # One case is too few.
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "A target is missed.")


@pytest.mark.parametrize(
    ("alarms", "same", "finds", "seconds", "is_met"),
    [
        (0, 27, 9, 180, True),
        (1, 29, 10, 60, False),
        (0, 26, 10, 60, False),
        (0, 30, 8, 60, False),
        (0, 30, 10, 181, False),
    ],
)
def test_the_calibration_holds_each_figure_to_its_target(
    calibrate, alarms, same, finds, seconds, is_met
):
    def trial(is_slowed, is_flagged):
        usual = {"case": "other", "verdict": "same", "fails": False, "ratio": 1}
        flags = {"verdict": "slower", "fails": True} if is_flagged else {}
        report = {
            "cases": [usual | {"case": calibrate.PLANTED} | flags] + [usual] * 29,
            "counts": {"same": same},
            "head": {"hardware": [], "compiler": [], "commit": []},
        }
        return calibrate.Trial(is_slowed, seconds, report)

    trials = [trial(False, i < alarms) for i in range(10)] + [
        trial(True, i < finds) for i in range(10)
    ]
    assert calibrate.summarise(trials)[1] == is_met
