"""The gate, proven on the kernels of tests/planted."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import BIN, BRIEFLY, ONE_MODE, PLANTED, TIME_COLUMNS, read_rows, ulpgate

LATE_LENGTH = 40009
CAST = f"--op cast --input normal --n {LATE_LENGTH} {ONE_MODE}"
ADD = f"--op add --dtype bf16 --input normal --n {LATE_LENGTH} {ONE_MODE}"
SORT = f"--order numeric --input specials --n {LATE_LENGTH} {ONE_MODE}"
RANGE = f"--op range --input decimal --n {LATE_LENGTH} --device cpu --threads 2 --ftz on"

# Selectors, a sound variant to run beside the faulty, their status, and words of each one's detail.
# They share a run, which makes their corpus once.
FAULTS = {
    "cast": (
        CAST,
        "simd",
        "mismatch",
        {
            "bit_first": "index 0: got",
            "bit_middle": "; 1 of ",
            "bit_last": "; 1 of ",
            "unwritten_tail": "never written",
            "write_before": "wrote before the start of the output",
            "write_after": "wrote past the end of the output",
            "copy_guard": "wrote past the end of the output",
            "write_after_scratch": "wrote past the end of the scratch",
            "change_input": "changed its input",
            "first_call_only": "never written",
            "cache_in_scratch": "got",
        },
    ),
    "sort": (
        f"--op sort {SORT}",
        "radix",
        "mismatch",
        {"zero_sign": "expected -0 (0x80000000)", "nan_payload": "expected nan (0x7f800001)"},
    ),
    "argsort": (f"--op argsort {SORT}", "radix", "mismatch", {"unstable_tie": "; 2 of "}),
    "add": (
        ADD,
        "simd",
        "mismatch",
        {
            "change_y": "changed its input: y[0]",
            "write_after_y": "wrote past the end of the second input",
        },
    ),
    "range": (
        RANGE,
        "fma",
        "mismatch",
        dict.fromkeys(["stale_arena", "turns_ftz_off"], "floating-point mode of FTZ on"),
    ),
    "crash": (
        CAST,
        "simd",
        "error",
        {
            "write_far_after": "crashed",
            "crash": "crashed",
            "crash_when_timed": "crashed",
            "quit": "exited with status 0",
            "throw": "threw: planted",
        },
    ),
    "hang": (f"{CAST} --timeout 1", "simd", "error", {"hang": "--timeout of 1 s"}),
}


def run_planted(words, status, **options):
    result = ulpgate(
        f"run {words} --out out.csv --benchmark_out out.json",
        program=PLANTED,
        status=status,
        **options,
    )
    return result, read_rows("out.csv"), json.loads(Path("out.json").read_text())["benchmarks"]


def reproduce(row):
    shell_command = row["detail"].split("; reproduce: ")[1]
    path = f"{BIN}:{os.environ['PATH']}"
    return subprocess.run(
        shell_command, shell=True, capture_output=True, env={**os.environ, "PATH": path}
    )


@pytest.mark.parametrize("late", [False, True], ids=["on_the_corpus", "on_the_input"])
@pytest.mark.parametrize(("selectors", "sound", "status", "faults"), FAULTS.values(), ids=FAULTS)
def test_a_fault_leaves_no_time_and_the_run_goes_on(selectors, sound, status, faults, late):
    faults = {f"{fault}_late" if late else fault: words for fault, words in faults.items()}
    variants = ",".join([*faults, sound])
    result, rows, benchmarks = run_planted(
        f"{selectors} --variant {variants} --rounds 2 --benchmark_min_time 3x", status=1
    )
    assert [float(row["time_ns"]) > 0 for row in rows if row["variant"] == sound] == [True, True]
    assert "FAILED THE GATE" in result.stdout

    for variant, words in faults.items():
        faulty = [row for row in rows if row["variant"] == variant]
        assert [row["round"] for row in faulty] == ["1", "2"], variant
        for row in faulty:
            assert (row["status"], row["conforms"]) == (status, "yes" if late else "no"), row
            assert words in row["detail"], row
            assert [row[column] for column in TIME_COLUMNS] == [""] * len(TIME_COLUMNS), row

        entries = [entry for entry in benchmarks if f"/variant:{variant}/" in entry["name"]]
        assert len(entries) == 2
        assert all(entry["error_occurred"] for entry in entries)
        assert not any(entry["real_time"] or entry["cpu_time"] for entry in entries)
        assert not any("second" in key for entry in entries for key in entry)

        assert re.search(rf"^ +{variant} +x ", result.stdout, re.MULTILINE)
        assert not re.search(rf"^ +{variant} .*\d [num]?s\b", result.stdout, re.MULTILINE)
        assert reproduce(faulty[0]).returncode == 1, variant


@pytest.mark.parametrize(
    ("variant", "index"), [("bit_first", 0), ("bit_middle", 20004), ("bit_last", 40008)]
)
def test_a_mismatch_reports_its_count_index_input_and_values(variant, index):
    _, [row], _ = run_planted(f"{CAST} --variant {variant}_late {BRIEFLY}", status=1)
    value = r"\S+ \(0x[0-9a-f]{8}\)"
    assert row["mismatches"] == "1"
    assert re.match(
        rf"index {index}: got {value}, expected {value}; input x\[{index}\] = {value}; "
        r"1 of 40,009 elements wrong; reproduce: ",
        row["detail"],
    )


def test_a_fault_of_a_timed_call_says_so():
    _, [row], _ = run_planted(f"{CAST} --variant first_call_only_late {BRIEFLY}", status=1)
    assert "found while timing" in row["detail"]


def test_a_variant_that_does_not_conform_is_not_timed_where_it_is_right():
    _, [row], _ = run_planted(f"{CAST} --variant needs_alignment {BRIEFLY}", status=1)
    assert (row["status"], row["conforms"], row["time_ns"]) == ("mismatch", "no", "")
    assert row["detail"].startswith("on the edge corpus")
    assert reproduce(row).returncode == 1


def test_check_alone_can_skip_the_corpus_and_says_so():
    words = f"{CAST} --variant needs_alignment --skip-corpus"
    assert "corpus was skipped" in ulpgate(f"check {words}", program=PLANTED).stdout
    ulpgate(f"run {words}", program=PLANTED, status=2)


def test_a_variant_that_needs_missing_instructions_is_skipped_and_never_called():
    for _ in range(2):
        _, [row], _ = run_planted(f"{CAST} --variant unsupported {BRIEFLY} --resume", status=0)
        assert (row["status"], row["conforms"], row["time_ns"]) == ("skipped", "", "")


def test_a_caveat_excuses_the_exit_status_but_earns_no_time():
    _, rows, _ = run_planted(f"{CAST} --variant excused_bit,excused_crash {BRIEFLY}", status=0)
    assert {(row["variant"], row["status"], row["time_ns"]) for row in rows} == {
        ("excused_bit", "mismatch", ""),
        ("excused_crash", "error", ""),
    }


def test_a_caveat_excuses_nothing_in_another_mode_nor_a_built_in_variants_damage():
    words = f"{CAST} --ftz on --variant excused_with_ftz,built_in_crash,built_in_write {BRIEFLY}"
    result, rows, _ = run_planted(words, status=1)
    assert [(row["variant"], row["ftz"]) for row in rows if row["caveat"]] == [
        ("excused_with_ftz", "on")
    ]
    assert "1 went wrong as their caveats warn, 5 FAILED" in result.stdout


def test_our_caveats_about_ftz_name_their_mode():
    words = "eval lt --x=1 --y=2 --variant float_compare --device cpu --json"
    results = json.loads(ulpgate(words).stdout)["results"]
    assert {r["ftz"]: bool(r["caveat"]) for r in results} == {"off": False, "on": True}


def test_google_benchmarks_environment_cannot_leak_a_time():
    leaky = {**os.environ, "BENCHMARK_OUT": "leak.json", "BENCHMARK_REPETITIONS": "4"}
    variants = "first_call_only_late,simd"
    _, rows, _ = run_planted(
        f"{CAST} --variant {variants} --rounds 1 --benchmark_min_time 5x", status=1, env=leaky
    )
    assert not Path("leak.json").exists()
    assert [row["samples"] for row in rows if row["variant"] == "simd"] == ["5"]


def test_the_timeout_is_for_one_call_and_not_for_a_case():
    words = f"{CAST} --variant simd --timeout 1 --rounds 1 --benchmark_min_time 1.5s"
    _, [row], _ = run_planted(words, status=0)
    assert row["status"] == "pass"


def test_what_a_kernel_prints_stays_out_of_the_results():
    result, [row], _ = run_planted(
        f"{CAST} --variant chatter --rounds 1 --benchmark_min_time 1x", 0
    )
    assert row["status"] == "pass"
    assert "a kernel's own output" in result.stderr
    assert "a kernel's own output" not in result.stdout


def test_check_and_eval_use_the_same_gate():
    ulpgate(f"check {CAST} --variant first_call_only_late", program=PLANTED, status=1)
    words = "eval cast --x=1.5,2.5 --variant crash,simd,write_after --ftz off --json"
    results = json.loads(ulpgate(words, program=PLANTED, status=1).stdout)["results"]
    assert [(r["status"], r["output"]) for r in results if r["device"] == "cpu"] == [
        ("error", None),
        ("pass", [1, 2]),
        ("mismatch", [1, 2]),
    ]


def test_a_process_that_starts_with_ftz_on_gets_true_ftz_off_rows():
    words = "eval argsort --x=-0.0,1e-45,0.0 --variant float_merge --device cpu --json"
    results = json.loads(ulpgate(words, program=PLANTED).stdout)["results"]
    assert {r["ftz"]: r["output"] for r in results} == {"off": [0, 2, 1], "on": [0, 1, 2]}
