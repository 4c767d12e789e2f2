"""A failure counts against whoever caused it, everywhere, and against nobody else."""

import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from harness import (
    BRIEFLY,
    ONE_MODE,
    PLANTED,
    TIME_COLUMNS,
    command,
    needs_real_memory,
    read_rows,
    refusal,
    run_rows,
    ulpgate,
)

CAST = f"--op cast --input normal --n 40009 {ONE_MODE}"
GOOGLES_COMPARE = Path("/usr/share/benchmark/compare.py")


def limited(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


@pytest.mark.parametrize("out", ["r.csv", "/dev/fd/1"], ids=["file", "pipe"])
def test_a_failure_in_one_round_takes_back_the_times_of_the_others(out):
    words = f"run {CAST} --variant second_round_late,simd --benchmark_min_time 3x --out {out}"
    result = ulpgate(f"{words} --benchmark_out r.json", program=PLANTED, status=1)
    if out != "r.csv":
        Path("r.csv").write_text(result.stdout.split("\ncpu: ")[0] + "\n")
    rows = read_rows("r.csv")
    faulty = [row for row in rows if row["variant"] != "simd"]
    assert [(row["round"], row["status"]) for row in faulty] == [(r, "mismatch") for r in "123"]
    assert faulty[0]["remark"] == "it failed in round 2"
    assert not any(row[column] for row in faulty for column in TIME_COLUMNS)
    assert sum(bool(row["time_ns"]) for row in rows) == 3
    entries = json.loads(Path("r.json").read_text())["benchmarks"]
    assert [entry["real_time"] for entry in entries if "second_round" in entry["name"]] == [0] * 3


def test_a_variant_that_is_wrong_on_one_input_wins_on_no_other():
    words = f"run {CAST} --input nan1 --variant bit_if_nan_late {BRIEFLY} --out r.csv"
    table = ulpgate(words, program=PLANTED, status=1).stdout
    assert re.findall(r"^ +bit_if_nan_late +(\S) ", table, re.MULTILINE) == ["!", "x"]


def test_resume_tries_a_killed_case_again():
    words = f"run {CAST} --variant killed_once_late,simd --rounds 2 --benchmark_min_time 1x"
    ulpgate(f"{words} --out r.csv", program=PLANTED, status=1)
    sound = [row for row in read_rows("r.csv") if row["variant"] == "simd"]
    ulpgate(f"{words} --out r.csv --resume", program=PLANTED)
    rows = read_rows("r.csv")
    assert (rows[:2], [row["status"] for row in rows]) == (sound, ["pass"] * 4)
    assert len({row["run_id"] for row in rows}) == 1


@needs_real_memory
def test_resume_tries_a_skipped_case_again():
    words = (
        f"run --op neg --dtype f64 --input bits --n 100,2^22 --variant simd {ONE_MODE} --rounds 1"
    )
    words += " --benchmark_min_time 1x --out r.csv --resume"
    ulpgate(words, **limited(resource.RLIMIT_AS, 200 << 20))
    assert sorted(row["status"] for row in read_rows("r.csv")) == ["pass", "skipped"]
    ulpgate(words)
    assert [row["status"] for row in read_rows("r.csv")] == ["pass", "pass"]


def test_resume_refuses_another_executable_of_the_same_commit():
    words = f"run {CAST} --variant simd {BRIEFLY} --out r.csv --resume"
    ulpgate(words)
    assert "another executable" in refusal(words, program=PLANTED)


@pytest.mark.parametrize("code", ["scratch_bytes", "is_supported"])
def test_the_timeout_is_for_all_of_the_users_code(code):
    words = f"{CAST} --variant hang_in_{code} --timeout 0.3 {BRIEFLY}"
    [row] = run_rows(words, program=PLANTED, status=1)
    assert row["reason"] == f"hung in its {code}: a call ran past the --timeout of 0.3 s"


def test_the_timeout_is_for_a_reference_too():
    endless = {**os.environ, "PLANTED_MISTAKE": "endless"}
    words = f"--op cube --dtype f64 {ONE_MODE} --timeout 0.3 {BRIEFLY}"
    [row] = run_rows(words, program=PLANTED, status=1, env=endless)
    assert row["reason"].startswith("hung in the operation's reference")


@needs_real_memory
def test_the_timeout_is_not_for_the_making_of_inputs_and_references():
    # The input, which is made by sorting, takes hundreds of times as long as a call.
    words = "--op argmax --dtype bf16 --order total --input sorted --n 2^21 --variant keys"
    [row] = run_rows(f"{words} {ONE_MODE} --rounds 1 --benchmark_min_time 1x --timeout 0.1")
    assert row["status"] == "pass"


@needs_real_memory
def test_a_lack_of_threads_is_no_fault_of_the_kernels():
    words = f"--op cast --n 1000 --input normal --variant simd --device cpu --ftz off {BRIEFLY}"
    rows = run_rows(f"{words} --threads 1,200", **limited(resource.RLIMIT_AS, 300 << 20))
    assert {row["threads"]: row["status"] for row in rows} == {"1": "pass", "200": "skipped"}
    assert any("threads" in row["reason"] for row in rows)


@needs_real_memory
def test_no_limit_on_memory_makes_a_sound_kernel_fail():
    words = f"--op sort --order total --n 2^16 --variant radix {ONE_MODE} {BRIEFLY}"
    seen = set()
    for megabytes in range(40, 130, 10):
        result = ulpgate(
            f"run {words} --out r.csv --force",
            status=None,
            **limited(resource.RLIMIT_AS, megabytes << 20),
        )
        assert result.returncode != 1, result.stdout
        seen |= {row["status"] for row in read_rows("r.csv")} if result.returncode == 0 else set()
    assert seen == {"skipped", "pass"}


@needs_real_memory
def test_a_limit_on_cpu_time_skips_only_a_case_that_needs_more():
    words = f"--op neg --input bits --variant simd {ONE_MODE} --rounds 1"
    limit = limited(resource.RLIMIT_CPU, 1)
    rows = run_rows(f"{words} --n 2^18,2^19,2^20,2^21 --benchmark_min_time 0.25s", **limit)
    assert {row["status"] for row in rows} == {"pass"}
    [row] = run_rows(f"{words} --n 2^20 --benchmark_min_time 100000x", **limit)
    assert (row["status"], "ulimit -t" in row["reason"]) == ("skipped", True)


@pytest.mark.parametrize("closed", [[2], [1, 2], [0, 1], [0, 1, 2]], ids=str)
def test_closed_streams_change_nothing(closed):
    words = f"run {CAST} --variant simd,chatter_late {BRIEFLY} --out r.csv"
    finished = subprocess.run(
        command(words, program=PLANTED), preexec_fn=lambda: [os.close(fd) for fd in closed]
    )
    assert finished.returncode == 0
    assert [row["status"] for row in read_rows("r.csv")] == ["pass", "pass"]


@pytest.mark.skipif(not GOOGLES_COMPARE.exists(), reason="libbenchmark-tools is not installed")
def test_google_benchmarks_own_script_compares_runs_with_failures():
    words = f"run {CAST} --variant second_round_late,simd,bit_first,unsupported --force --out r.csv"
    for rounds, name in ((1, "right.json"), (2, "wrong.json")):
        brief = f"--rounds {rounds} --benchmark_min_time 1x --benchmark_out {name}"
        ulpgate(f"{words} {brief}", program=PLANTED, status=1)
    for files in (["right.json", "wrong.json"], ["wrong.json", "right.json"]):
        arguments = [sys.executable, GOOGLES_COMPARE, "--no-color", "benchmarks", *files]
        report = subprocess.check_output(arguments, text=True)
        assert "variant:simd" in report
        assert "second_round" not in report
