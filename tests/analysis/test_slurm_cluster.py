"""scripts/slurm-sweep on a real Slurm. docs/cluster.md says how to ask for it."""

import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from harness import BIN, ROOT, names, read_rows
from slurm_cluster import running_slurm, slurm, wait_until

pytestmark = [
    pytest.mark.skipif("ULPGATE_SLURM" not in os.environ, reason="set ULPGATE_SLURM=1 to run it"),
    pytest.mark.xdist_group("slurm"),
]
SELECTION = "--op cast --variant simd,branchy --n 1000,2000,3000,4000 --threads 1"


@pytest.fixture(scope="module", autouse=True)
def cluster(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, running_slurm(tmp_path_factory.mktemp("s"), patch):
        yield


def sweep(words):
    command = [ROOT / "scripts/slurm-sweep", "--out", "a sweep", "--bin", BIN, *words.split()]
    return subprocess.run(command, capture_output=True, text=True)


def finished_page():
    wait_until(lambda: not slurm("squeue", "--noheader"), "the jobs")
    return Path("a sweep/report.html").read_text()


def test_arrays_fill_their_shards_and_the_report_names_those_that_failed():
    result = sweep(
        "--partition first,second --gpu-type absent --shards 2 "
        f"-- {SELECTION} --rounds 1 --benchmark_min_time 0.001s"
    )
    assert result.returncode == 0, result.stderr
    page = finished_page()
    for target in ("first", "second"):
        rows = [row for path in Path("a sweep", target).glob("*.csv") for row in read_rows(path)]
        assert sorted(row["case"] for row in rows) == sorted(names(f"{SELECTION} --device cpu"))
        assert {row["label"] for row in rows} == {target}
        assert f"Shard {target}/" not in page
    assert "The same case on each CPU" in page
    for shard in (1, 2):
        assert f"Shard absent/shard-{shard}.csv was never written. Its job ended with" in page


def test_a_requeued_job_resumes_and_a_cancelled_one_is_named():
    result = sweep(f"--partition first --shards 2 -- {SELECTION} --benchmark_min_time 0.2s")
    job = result.stdout.split()[2].rstrip(",")
    files = [Path(f"a sweep/first/shard-{shard}.csv") for shard in (1, 2)]

    def has_rows(path):
        return path.exists() and path.read_text().count("\n") > 2

    wait_until(lambda: has_rows(files[0]), "the first rows")
    slurm("scontrol", "requeue", f"{job}_1")
    wait_until(lambda: has_rows(files[1]), "the other shard")
    slurm("scancel", f"{job}_2")
    before = read_rows(files[0])
    page = finished_page()

    after = read_rows(files[0])
    assert len(before) < len(after) == int(after[0]["planned"])
    assert after[: len(before)] == before
    assert set(Counter(row["case"] for row in after).values()) == {3}
    assert "shard-1.csv, stopped" not in page
    assert f"Shard 2/2, first/shard-2.csv, stopped after {len(read_rows(files[1]))} of" in page


def test_slurm_grants_a_whole_nodes_memory_unless_the_user_asks_by_the_core():
    selection = f"--shards 1 -- {SELECTION} --benchmark_min_time 5s"
    result = sweep(f"--partition first {selection}")
    job = result.stdout.split()[2].rstrip(",")
    wait_until(lambda: "JobState=RUNNING" in slurm("scontrol", "show", "job", job), "the task")
    assert "mem=32000M" in slurm("scontrol", "show", "job", job)

    result = sweep(f"--gpu-type absent --sbatch --mem-per-cpu=1G {selection}")
    assert result.returncode == 0, result.stderr
    job = result.stdout.split()[2].rstrip(",")
    assert "MinMemoryCPU=1G" in slurm("scontrol", "show", "job", job)
    slurm("scancel", "--me")
    wait_until(lambda: not slurm("squeue", "--noheader"), "an empty queue")


def test_a_mistyped_target_submits_nothing():
    result = sweep("--partition first,thrid")
    assert result.returncode == 2
    assert "Slurm refuses 'thrid'" in result.stderr
    assert not slurm("squeue", "--noheader")
    assert not Path("a sweep").exists()
