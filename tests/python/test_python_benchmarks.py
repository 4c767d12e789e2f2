"""The README's example, and `ulpgate-compare --run` on scripts."""

import json
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from harness import ROOT, read_rows, ulpgate
from ulpgate.compare.cli import main as compare

BENCHMARK = """
import os, sys, time, ulpgate
def negate(x):
    if len(x) == 500:
        time.sleep({seconds})
    return {negative}
options = dict(dtype="f32", input="normal", n=500, ftz="off", rounds=1, benchmark_min_time="3x")
ulpgate.run("add", {{"plus": lambda x, y: x + y}}, variant="plus", **options)
assert ulpgate.run("neg", {{"mine": negate}}, **options).ok
"""


def verdicts_of(capsys, *words, status):
    assert compare(["--run", *map(str, words[:2]), "--format=json", *map(str, words[2:])]) == status
    cases = json.loads(capsys.readouterr().out)["cases"]
    return {re.search("variant:(\\w+)", each["case"])[1]: each for each in cases}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_first_example_runs_as_printed(page):
    text = (ROOT / page).read_text()
    example = re.search(r"```(\w+)\n(.*?)```", text, re.S)
    assert (example[1], example[2].count("\n") <= 10) == ("python", True)
    Path("example.py").write_text(example[2])
    table = ulpgate("example.py", program=sys.executable).stdout
    assert re.search(r"\n\d+ cases?: \d+ passed, ", table)
    if page == "README.md":
        assert re.search(r"careful +[\d.]+ [um]s", table)
        assert table.endswith("1 FAILED THE GATE: cast astype.\n")


def test_the_rows_of_a_kernel_name_the_commit_of_its_script():
    Path("bench.py").write_text(
        "import ulpgate\n"
        "options = dict(dtype='f32', n=9, ftz='off', rounds=1, benchmark_min_time='1x')\n"
        "kernels = {'mine': lambda x: -x}\n"
        "ulpgate.run('neg', kernels, peers='numpy', out='r.csv', force=True, **options)\n"
    )

    def commits():
        ulpgate("bench.py", program=sys.executable)
        return {row["variant"]: row["commit"] for row in read_rows("r.csv")}

    assert commits()["mine"] == "unknown"
    git = "-c user.name=test -c user.email=test -c commit.gpgSign=false"
    for words in ("init", "add bench.py", "commit --message=First"):
        ulpgate(f"{git} {words}", program="git")
    found = commits()
    assert found["mine"] == ulpgate("rev-parse --short=12 HEAD", program="git").stdout.strip()
    assert found["mine"] != found["numpy"] == found["simd"]


def test_two_scripts(capsys):
    Path("base.py").write_text(BENCHMARK.format(seconds=0, negative="-x"))
    Path("head.py").write_text(BENCHMARK.format(seconds=0, negative="0 - x"))
    found = verdicts_of(capsys, "base.py", "head.py", "--threshold=1000%", status=1)
    assert (sorted(found), found["mine"]["verdict"]) == (["mine", "plus"], "broken")

    Path("cases.txt").write_text(f'# again\r\n\r\n"{found["mine"]["case"].upper()}"\r\n')
    again = verdicts_of(capsys, "base.py", "head.py", "--", "--cases", "cases.txt", status=1)
    assert {name: each["verdict"] for name, each in again.items()} == {"mine": "broken"}


def test_one_script_in_two_environments(capsys):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "slow"], check=True)
    (site,) = Path("slow").glob("lib/*/site-packages")
    (site / "ours.pth").write_text(f"{ROOT / 'python'}\n{sysconfig.get_path('purelib')}\n")
    seconds = "0.01 * sys.prefix.endswith('slow')"
    Path("bench.py").write_text(BENCHMARK.format(seconds=seconds, negative="-x"))
    words = [
        "bench.py",
        "bench.py",
        "--head-python=slow",
        "--threshold=100%",
        "--",
        "--variant=mine",
    ]
    found = verdicts_of(capsys, *words, status=1)
    assert (list(found), found["mine"]["verdict"]) == (["mine"], "slower")


@pytest.mark.parametrize(
    ("source", "more", "message"),
    [
        ("import ulpgate", [], "never calls ulpgate.run"),
        ("import ulpgate, nowhere", [], "No module named 'nowhere'"),
        ("import ulpgate", ["--base-python=absent"], "absent is neither"),
    ],
)
def test_a_script_that_gives_nothing_to_compare(capsys, source, more, message):
    Path("bench.py").write_text(source)
    assert compare(["--run", "bench.py", "bench.py", *more]) == 2
    assert message in capsys.readouterr().err
