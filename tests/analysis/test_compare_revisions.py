"""`--git` on scratch repositories, and the commands of the workflow that users copy."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from compare_support import commit_all, compare, git, parsed, stand_in
from harness import ROOT

BUILD = "mkdir -p out && cp bench bench.settings out/"
RECIPE = ["--build", BUILD, "--program", "out/bench"]
CHANGES = {"a": "same", "b": "broken"}


def two_revisions(folder, within="."):
    Path(folder, within).mkdir(parents=True)
    for times in ({"a": 1, "b": 1}, {"a": 1, "b": "mismatch"}):
        stand_in(Path(folder, within, "bench"), times)
        commit_all(folder)


def verdicts(*words):
    result = compare("--git", "--format", "json", *words)
    assert result.out, result.err
    return parsed(result).verdicts


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_nothing_in_the_repository_is_touched_even_from_a_hook(monkeypatch):
    two_revisions("repo")
    stand_in("repo/bench", {"staged": 1})
    git("repo", "add", ".")
    stand_in("repo/bench", {"uncommitted": 1})
    # `git status` would note the new time in the index.
    os.utime("repo/bench", (0, 0))
    before = contents("repo")
    for name, path in (("GIT_DIR", "repo/.git"), ("GIT_INDEX_FILE", "repo/.git/index")):
        monkeypatch.setenv(name, os.path.abspath(path))
    build = f"git add --all && {BUILD} && git add --all"
    result = compare("--git", "HEAD~1", "--repo=repo", *RECIPE, "--build", build)
    assert (result.status, result.out.splitlines()[0]) == (1, "Failed: 1 broken, 1 same")
    assert "Base: out/bench at HEAD~1" in result.out
    assert "Uncommitted changes are not compared" in result.err
    assert contents("repo") == before


def test_paths_are_from_the_users_folder(monkeypatch):
    two_revisions("my repo", within="kernels/cpu")
    monkeypatch.chdir("my repo/kernels/cpu")
    Path("untracked.txt").write_text("b\n")
    assert verdicts("HEAD~1", *RECIPE, "--", "--cases", "untracked.txt") == {"b": "broken"}


@pytest.mark.parametrize("is_checked_out", [True, False])
def test_each_revision_has_its_own_commit_of_a_submodule_that_has_moved(is_checked_out):
    two_revisions("library")
    git(".", "init", "--quiet", "repo")
    git("repo", "submodule", "--quiet", "add", os.path.abspath("library"), "old")
    git("repo/old", "checkout", "--quiet", "HEAD~1")
    commit_all("repo")
    git("repo", "mv", "old", "new")
    git("repo/new", "checkout", "--quiet", "-")
    commit_all("repo")
    if not is_checked_out:
        git("repo", "submodule", "--quiet", "deinit", "--all")
    build = "mkdir out && cp */bench* out/"
    assert verdicts("HEAD~1", "--repo=repo", *RECIPE, "--build", build) == CHANGES


def test_a_shallow_clone_serves_what_it_has():
    two_revisions("repo")
    for depth in "12":
        git(".", "clone", "--quiet", "--depth", depth, Path("repo").absolute().as_uri(), depth)
    assert verdicts("HEAD~1", "--repo=2", *RECIPE) == CHANGES
    assert "shallow clone, so fetch it" in compare("--git", "HEAD~1", "--repo=1", *RECIPE).err


def test_kept_builds_are_used_again_and_the_advice_works():
    two_revisions("repo")
    build = f"echo >>builds && {BUILD}"
    words = ["HEAD~1", "--repo=repo", *RECIPE, "--build", build, "--build-dir=kept"]
    advice = parsed(compare("--git", *words, "--format=json", "--max-time=1e-9")).advice
    assert verdicts(*shlex.split(advice.partition("--git")[2])) == CHANGES
    assert [path.read_text() for path in Path("kept").glob("*/builds")] == ["\n\n"] * 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["HEAD"], "--git needs --program"),
        (["HEAD", "--run", *RECIPE], "give one of them"),
        (["nowhere", *RECIPE], "'nowhere' is not a commit"),
        (["HEAD", "", *RECIPE], "'' is not a commit"),
        (["HEAD", *RECIPE, "--repo=absent"], "absent is not a folder"),
        (["HEAD", *RECIPE, "--repo=."], "not a git repository"),
        (["HEAD", "--program=/bin/sh"], "relative path within the repository"),
        (["HEAD", "--program=../bench"], "relative path within the repository"),
        (["HEAD", "--program=out/bench"], "add --build"),
        (["HEAD", *RECIPE, "--build=true"], "HEAD has no out/bench after its build"),
        (["HEAD", *RECIPE, "--build=exit 3"], "the build of HEAD ended with status 3"),
        (["HEAD", *RECIPE, "--build=exit 3", "--", "--rounds=3"], "no place in a paired run"),
    ],
)
def test_bad_usage_is_status_2(words, cause, monkeypatch):
    two_revisions("repo")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))
    result = compare("--git", "--repo=repo", *words)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


BENCHMARK = """
import kernels, ulpgate
mine = {"slowed": kernels.slowed, "spoiled": kernels.spoiled}
ulpgate.run("neg", mine, dtype="f32", input="normal", n=500, ftz="off", threads=1, rounds=1)
"""
KERNELS = """
import time
def slowed(x):
    if len(x) == 500:
        time.sleep({seconds})
    return -x
def spoiled(x):
    return {negative}
"""


def test_the_workflow_finds_a_slowdown_and_a_wrong_answer():
    Path("repo/src").mkdir(parents=True)
    Path("repo/bench.py").write_text(BENCHMARK)
    for seconds, negative in ((0, "-x"), (0.005, "0 - x")):
        Path("repo/src/kernels.py").write_text(KERNELS.format(seconds=seconds, negative=negative))
        commit_all("repo")
    git(".", "clone", "--quiet", "--depth=2", Path("repo").absolute().as_uri(), "checkout")
    git("checkout", "checkout", "--quiet", "--detach")

    workflow = (ROOT / "examples/github/compare.yml").read_text()
    steps = re.findall(r"name: (.+)\n(?: +if: .+\n)? +run: \|\n((?: {10}.+\n)+)", workflow)
    settings = re.findall(r"^  ([A-Z_]+): '?(.*?)'?$", workflow, re.MULTILINE)
    environment = os.environ | dict(settings)
    environment["GITHUB_STEP_SUMMARY"] = os.path.abspath("summary.md")
    # As if the user's package were installed from the work tree, which has the head's kernels.
    environment["PYTHONPATH"] = f"{ROOT / 'python'}:{os.path.abspath('checkout/src')}"
    installed = f'ulpgate-compare() {{ {shlex.quote(sys.executable)} -m ulpgate.compare "$@"; }}\n'
    statuses = {
        name: subprocess.run(
            ["bash", "-ec", installed + textwrap.dedent(commands)], cwd="checkout", env=environment
        ).returncode
        for name, commands in steps
        if not name.startswith("Install")
    }
    assert statuses == {"Fetch the base's submodules": 0, "Compare": 1, "Write the summary": 0}
    assert "Failed: 1 broken, 1 slower" in Path("summary.md").read_text()
    broken, slower = json.loads(Path("checkout/comparison/report.json").read_text())["cases"]
    assert ("spoiled" in broken["case"], "slowed" in slower["case"]) == (True, True)
