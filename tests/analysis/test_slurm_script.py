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


def sweep(*arguments, ulpgate=f'exec "{ULPGATE}" "$@"', **environment):
    tools = Path("bin").absolute()
    tools.mkdir(exist_ok=True)
    scripts = {"sbatch": SBATCH, "ulpgate-report": "", "ulpgate": f"#!/bin/sh\n{ulpgate}\n"}
    for name, script in scripts.items():
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)
    return subprocess.run(
        [ROOT / "scripts/slurm-sweep", "--bin=bin", "--out", "my sweep", *arguments],
        env={"PATH": f"{tools}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "", **environment},
        capture_output=True,
        text=True,
    )


def submitted():
    return [line.split("|")[:-1] for line in Path("submitted").read_text().splitlines()]


def test_it_submits_an_array_for_each_target_and_a_report_after_them_all():
    targets = ["--gpu-type", "a100,h100@big", "--partition", "cpu", "--target", "zen=-C zen"]
    options = ["--shards", "3", "--sbatch", "--account=a b", "--baseline", "a100", "--no-check"]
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


@pytest.mark.parametrize(
    ("options", "requests"),
    [
        ([], ["--mem=24G", "--mem=0", "--mem=24G", "--mem=4G"]),
        (["--sbatch", "--exclusive"], ["--mem=0"] * 3 + ["--mem=4G"]),
        (["--sbatch", "--mem-per-cpu=2G"], ["--mem-per-cpu=2G"] * 4),
        (["--sbatch", "--mem-per-gpu=9G"], ["--mem-per-gpu=9G"] * 3 + ["--mem=4G"]),
        (
            ["--sbatch=--mem-per-cpu=2G", "--report-sbatch=--mem=1G"],
            ["--mem-per-cpu=2G"] * 3 + ["--mem=1G"],
        ),
        (
            ["--target", "own=--mem-per-cpu 3G --mem-bind=local"],
            ["--mem=24G", "--mem=0", "--mem=24G", "--mem-bind=local --mem-per-cpu=3G", "--mem=4G"],
        ),
    ],
)
def test_every_job_asks_for_memory_in_one_way(options, requests):
    sweep("--gpu-type", "a100", "--partition", "cpu", "--target", "zen=-C zen", *options)
    asked = [" ".join(word for word in job if word.startswith("--mem")) for job in submitted()]
    assert asked == requests


def test_memory_that_the_environment_asks_for_is_left_alone():
    sweep("--partition", "cpu", SBATCH_MEM_PER_CPU="2G")
    assert [word for job in submitted() for word in job if word.startswith("--mem")] == []


@pytest.mark.parametrize(
    "words",
    [
        "--device gpu --op sort",
        "--gpu=3",
        "--isa neon",
        "--op sort --benchmark_filter device:gpu",
    ],
)
def test_hardware_that_the_login_node_lacks_is_left_to_the_jobs(words):
    result = sweep("--partition", "cpu", "--", *words.split())
    assert (result.returncode, len(submitted())) == (0, 2)
    assert "not every option can be checked on this node" in result.stderr
    assert submitted()[0][-len(words.split()) :] == words.split()


def test_a_program_that_cannot_run_on_the_login_node_is_still_submitted():
    result = sweep("--partition", "cpu", ulpgate="echo no such library >&2; exit 127")
    assert (result.returncode, len(submitted())) == (0, 2)
    assert "no such library" in result.stderr


def test_the_check_runs_no_case_and_leaves_no_file():
    Path("scratch").mkdir()
    spy = f'"{ULPGATE}" "$@" && cat scratch/*/*.csv >rows'
    result = sweep("--partition", "cpu", "--", "--op", "neg", ulpgate=spy, TMPDIR="scratch")
    assert (result.returncode, result.stderr) == (0, "")
    assert (read_rows(Path("rows")), os.listdir("scratch")) == ([], [])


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
        ("--partition cpu -- --op srot", "unknown operation 'srot'"),
        ("--partition cpu -- --rounds 0", "--rounds"),
        ("--partition cpu -- --input absent.npy", "absent.npy"),
        ("--partition cpu -- --benchmark_filter zzz", "matches nothing"),
        ("--gpu-type a100 -- --device gpu --variant radics", "unknown --variant 'radics'"),
        ("--gpu-type a100 -- --device gpus", "unknown --device 'gpus'"),
        ("--partition cpu --sbatch --mem", "--mem needs a value"),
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
