"""scripts/slurm-sweep against an sbatch that only records what it is asked."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, ULPGATE, read_rows
from report_rows import report

SBATCH = """#!/bin/sh
case "$*" in *=nowhere*) echo invalid partition >&2; exit 1;; *--test-only*) exit 0;; esac
printf '%s|' "$@" >>submitted
echo >>submitted
echo "$(wc -l <submitted);cluster"
"""


def sweep(*arguments):
    tools = Path("bin").absolute()
    tools.mkdir(exist_ok=True)
    for name in ("sbatch", "ulpgate", "ulpgate-report"):
        (tools / name).write_text(SBATCH)
        (tools / name).chmod(0o755)
    return subprocess.run(
        [ROOT / "scripts/slurm-sweep", "--bin=bin", "--out", "my sweep", *arguments],
        env={"PATH": f"{tools}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )


def submitted():
    return [line.split("|")[:-1] for line in Path("submitted").read_text().splitlines()]


def test_it_submits_an_array_for_each_target_and_a_report_after_them_all():
    targets = ["--gpu-type", "a100,h100@big", "--partition", "cpu", "--target", "zen=-C zen"]
    options = ["--shards", "3", "--sbatch", "--account=a b", "--baseline", "a100"]
    assert sweep(*targets, *options, "--", "--input", "$(x) y.npy").returncode == 0
    a100, h100, cpu, zen, last = jobs = submitted()
    assert {"--gres=gpu:a100:1", "--array=1-3", "--requeue"} <= set(a100)
    assert a100[-6:] == ["--label", "a100", "--device", "gpu", "--input", "$(x) y.npy"]
    assert {"--gres=gpu:h100:1", "--partition=big"} <= set(h100)
    assert {"--partition=cpu", "--exclusive"} <= set(cpu)
    assert "--device" not in cpu
    assert "-C" in zen
    assert {"--dependency=afterany:1:2:3:4", "--baseline=a100"} <= set(last)
    assert all("--account=a b" in job for job in jobs)


def test_the_report_names_every_shard_of_a_sweep_that_never_ran():
    sweep("--gpu-type", "a100", "--partition", "cpu", "--shards", "2")
    report("my sweep")
    page = Path("report.html").read_text()
    for name in ("a100/shard-1", "a100/shard-2", "cpu/shard-1", "cpu/shard-2"):
        assert f"Shard {name}.csv was never written" in page


def test_tasks_resume_their_files_and_a_shard_with_no_problems_is_no_failure():
    selection = "--op cast --variant simd --n 100 --device cpu --threads 1 --benchmark_min_time 3x"
    sweep("--partition", "cpu", "--shards", "2", "--", *selection.split())
    words = submitted()[0]
    script, _, *arguments = words[words.index(str(ROOT / "scripts/lib/slurm-shard")) :]
    for task in ("1", "2", "1", "2"):
        environment = {**os.environ, "SLURM_ARRAY_TASK_ID": task}
        subprocess.run([script, ULPGATE, *arguments], env=environment, check=True)
    assert sorted(len(read_rows(path)) for path in Path("my sweep/cpu").glob("*.csv")) == [0, 6]
    assert report("my sweep", "--format=csv")[1] == ""


def test_the_same_sweep_may_be_given_again_but_no_other():
    assert sweep("--partition", "cpu", "--", "--op", "sort").returncode == 0
    assert sweep("--gpu-type", "a100", "--", "--op", "sort").returncode == 0
    result = sweep("--partition", "cpu", "--", "--op", "cast")
    assert (result.returncode, len(submitted())) == (2, 4)
    assert "other settings" in result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "give --out and a target"),
        ("--partition cpu,nowhere", "Slurm refuses 'nowhere': invalid partition"),
        ("--partition cpu,cpu", "named twice"),
        ("--partition ../up", "cannot name a target"),
        ("--partition cpu --shards 0", "1 to 1000"),
        ("--partition cpu --shards", "needs a value"),
        ("--partition cpu --preset full", "go after --"),
        ("--partition cpu -- --label=x", "leave out --label"),
        ("--partition cpu --out bin", "neither an empty folder nor a sweep"),
        ("--partition cpu --out 5%a", "choose another --out"),
        ("--partition cpu --bin elsewhere", "elsewhere/ulpgate"),
    ],
)
def test_bad_usage_submits_and_writes_nothing(words, cause):
    result = sweep(*words.split())
    assert result.returncode == 2
    assert cause in result.stderr
    assert os.listdir() == ["bin"]
