"""The GPU's harness, run against the test double. See double/double.h for its made-up clock."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from gpu_double import double, needs_the_double, tally_in
from harness import ROOT, TIME_COLUMNS, read_rows, refusal, run_rows, ulpgate

pytestmark = needs_the_double

ONCE = "--device gpu --rounds 1 --benchmark_min_time 6x"
RANGE = f"--op range --input decimal --ftz off {ONCE}"
# With a tail, which must take no launch of its own.
FMA = f"{RANGE} --n 4099 --variant fma"
PLANTED = f"{RANGE} --n 5003"


def test_a_sample_is_one_cold_call_without_transfers_or_launch_latency():
    [row] = run_rows(FMA, **double(fence=1))
    assert float(row["time_ns"]) == pytest.approx(10_000)
    assert (row["samples"], row["throttled"], row["limit_frac"], row["detail"]) == (
        "6",
        "0",
        "1",
        "",
    )


def test_an_operation_of_ones_own_is_gated_and_timed():
    rows = run_rows(f"--op mul_add --n 4096 --ftz off {ONCE}", status=1, **double(fence=1))
    assert {r["variant"]: (r["status"], r["conforms"], r["limit_frac"]) for r in rows} == {
        "fused": ("pass", "yes", "1"),
        "unfused": ("mismatch", "no", ""),
    }


def test_a_row_describes_its_card():
    [row] = run_rows(f"{FMA} --gpu 1", **double())
    assert row["case"] == "range/dtype:f32/input:decimal/n:4099/variant:fma/device:gpu/ftz:off"
    assert (row["device"], row["gpu"], row["threads"]) == ("gpu", "1", "")
    assert (row["hardware"], row["isa"]) == ("Test double 1, not a GPU", "sm_80")
    assert (row["driver"], row["power_limit_w"]) == ("123.45 (CUDA 11.8)", "72.5")
    assert re.match(r"CUDA \d+\.\d+; CCCL 1\.20\.3; Google Benchmark", row["libraries"])


def test_throttled_samples_are_dropped_and_counted():
    [row] = run_rows(FMA, **double(slow_every=3))
    assert (row["samples"], row["throttled"], row["detail"]) == ("4", "2", "")


def test_a_card_that_is_always_throttled_says_so():
    result = ulpgate(f"run {FMA} --out r.csv", **double(slow_every=1))
    [row] = read_rows("r.csv")
    assert row["throttled"] == row["samples"] == "6"
    assert "every sample was throttled" in row["detail"]
    assert "every sample was throttled" in result.stdout


@pytest.mark.parametrize("cools", [0, 1])
def test_the_card_is_at_its_steady_clock_for_every_sample(cools):
    [row] = run_rows(FMA, **double(ramp=400, cools=cools))
    assert (row["samples"], row["throttled"]) == ("6", "0")
    assert float(row["time_ns"]) == pytest.approx(10_000)


def test_without_nvml_what_only_it_knows_is_empty():
    [row] = run_rows(FMA, **double(fail="nvmlInit_v2"))
    assert (row["status"], row["throttled"], row["power_limit_w"]) == ("pass", "", "")


def test_a_kernel_that_synchronises_is_timed_without_the_hold_and_marked():
    [row] = run_rows(f"{PLANTED} --variant planted_synchronise", **double())
    assert float(row["time_ns"]) == pytest.approx(11_000)
    assert "includes launch latency" in row["detail"]


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("wrong_last", "mismatch", "index 5002: got 5002"),
        ("write_after", "mismatch", "wrote past the end of the output"),
        ("illegal_address", "error", "cudaErrorIllegalAddress while running the kernel"),
        ("unchecked_launch", "error", "while launching the kernel"),
        ("stream_before", "mismatch", "that element was never written"),
        ("stream_after", "mismatch", "went on writing its output after its call had returned"),
        ("touch_from_host", "error", "crashed"),
    ],
)
def test_a_fault_leaves_no_time_and_the_run_goes_on(fault, status, words):
    variants = f"--variant planted_{fault},fma,multiply"
    rows = {r["variant"]: r for r in run_rows(f"{PLANTED} {variants}", status=1, **double(fence=1))}
    faulty = rows.pop(f"planted_{fault}")
    assert faulty["status"] == status
    assert words in faulty["detail"]
    assert not any(faulty[column] for column in TIME_COLUMNS)
    assert [row["status"] for row in rows.values()] == ["pass", "pass"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("far_after", "wrote past the end of the output, at byte +4092"),
        ("just_before", "wrote before the start of the output, at byte -4"),
        ("past_no_scratch", "wrote past the end of the scratch memory, at byte +0"),
        ("past_large_scratch", "wrote past the end of the scratch memory, at byte +0"),
        ("wrong_inside", "eval range --dtype f32"),
        ("shared_buffer", "elements wrong"),
        ("overread", "of 30 elements wrong"),
    ],
)
def test_a_fault_in_the_midst_of_a_batch_is_found_and_placed(fault, words):
    selection = f"--op range,neg --n 5 --variant planted_{fault} --ftz off {ONCE}"
    for row in run_rows(selection, status=1, **double()):
        assert (row["status"], row["conforms"]) == ("mismatch", "no")
        assert words in row["detail"]


def test_a_verdict_is_saved_before_the_next_kind_meets_the_corpus():
    words = f"run --op neg --dtype f32,f64 --n 5 --variant simd --ftz off {ONCE} --out r.csv"
    stages = re.findall(r"\] (edge corpus|round)", ulpgate(words, **double()).stderr)
    assert stages == ["edge corpus", "round"] * 2


def test_a_warned_of_mismatch_costs_no_new_context():
    words = "check --op cast --to u8 --n 5 --device gpu"
    assert "wrong" in ulpgate(words, **double(tally="tally")).stdout
    assert tally_in("tally").contexts == 1


def test_another_stream_cannot_read_the_input_before_the_clock_starts():
    np.save("x.npy", np.arange(1, 5004, dtype=np.float32))
    words = f"--op neg --input x.npy --variant planted_head_start --ftz off {ONCE}"
    [row] = run_rows(words, status=1, **double(fence=1))
    assert "got -0 (0x80000000)" in row["detail"]


def cuda_calls():
    sources = [path for path in (ROOT / "impl_gpu").rglob("*") if path.is_file()]
    # The double takes the place of launch.cuh.
    text = "".join(path.read_text() for path in sources if path.name != "launch.cuh")
    return sorted(
        set(re.findall(r"\b(cuda[A-Z]\w+)[(>]", text)) - {"cudaGetErrorName", "cudaGetErrorString"}
    )


@pytest.mark.parametrize("function", [name for name in cuda_calls() if not name.endswith("_t")])
def test_no_failure_of_a_cuda_call_goes_unreported(function):
    # Only the counting sort asks which card it is on.
    counting = f"--op sort --dtype f16 --order total --n 9 --variant counting --ftz off {ONCE}"
    selection = counting if function == "cudaGetDevice" else FMA
    result = ulpgate(f"run {selection} --out r.csv", status=None, **double(fail=function))
    if "Free" in function or "Destroy" in function:
        assert "CUDA error" in result.stderr
    elif function == "cudaMalloc":
        assert (result.returncode, read_rows("r.csv")[0]["status"]) == (0, "skipped")
    else:
        assert result.returncode != 0
        assert re.search("CUDA error|this build needs CUDA", result.stdout + result.stderr)


def test_each_mode_runs_its_own_build():
    words = "eval argsort --x=-0.0,1e-45,0.0 --device gpu --json"
    results = json.loads(ulpgate(words, **double(fence=1)).stdout)["results"]
    outputs = {(r["variant"], r["ftz"]): r["output"] for r in results}
    assert len(outputs) == len(results) == 8
    assert outputs.pop(("float_merge", "on")) == [0, 1, 2]
    assert all(output == [0, 2, 1] for output in outputs.values())


def test_every_card_is_taken_in_turn_under_one_name_and_resumed():
    words = f"run {RANGE} --n 64 --variant fma,widened --gpu all --out r.csv --resume"
    output = ulpgate(f"{words} --benchmark_out r.json", **double()).stdout
    rows = read_rows("r.csv")
    assert [row["gpu"] for row in rows] == ["0", "0", "1", "1"]
    assert (len({row["case"] for row in rows}), len({row["hardware"] for row in rows})) == (2, 2)
    assert (
        len({entry["name"] for entry in json.loads(Path("r.json").read_text())["benchmarks"]}) == 4
    )
    assert re.search(r"gpu 0 .*\n.*\n.*\n +gpu 1 ", output)

    Path("r.csv").write_bytes(b"".join(Path("r.csv").read_bytes().splitlines(keepends=True)[:4]))
    ulpgate(words, **double())
    assert [(r["case"], r["gpu"]) for r in read_rows("r.csv")] == [
        (r["case"], r["gpu"]) for r in rows
    ]


def test_a_card_that_cannot_be_used_is_refused_with_the_reason():
    assert "choose from 0, 1, all" in refusal("list --gpu 2", **double())
    assert "CUDAARCHS=70" in refusal("list --gpu 2", **double(cards=3))
    assert "does not apply" in refusal("list --gpu 0 --device cpu", **double())
    assert "no device" in refusal("list --device gpu", **double(cards=0))


@pytest.mark.parametrize(
    ("function", "reason"),
    [("cudaGetDeviceCount", "the driver supports CUDA 11.8"), ("cudaGetDeviceProperties", "threw")],
)
def test_a_broken_driver_costs_one_line_and_no_cpu_case(function, reason):
    listing = ulpgate("list", **double(fail=function))
    [note] = listing.stderr.splitlines()
    assert reason in note
    assert {"cpu"} == set(re.findall(r"/device:(\w+)/", listing.stdout))


def test_every_operation_has_a_problem_for_a_gpu_alone_that_is_skipped_if_it_does_not_fit():
    for preset, least in (("quick", 2**23), ("full", 2**26)):
        cases = ulpgate(f"list --preset {preset}", **double()).stdout.splitlines()
        large = [case for case in cases if int(re.search(r"/n:(\d+)", case)[1]) >= least]
        assert {case.split("/")[0] for case in large} == {case.split("/")[0] for case in cases}
        assert all("/device:gpu/" in case for case in large)
    [row] = run_rows(f"{RANGE} --n 2^27 --variant fma", **double())
    assert row["status"] == "skipped"
    assert "too little device memory" in row["detail"]


def test_thrust_on_tbb_is_reported_as_the_cpu():
    variants = "--variant thrust_sequence,scan --input dyadic --n 1000 --ftz off"
    rows = run_rows(f"{variants} --rounds 1 --benchmark_min_time 3x", **double())
    assert {(row["device"], row["source"], row["status"]) for row in rows} == {
        ("cpu", "thrust", "pass")
    }


@pytest.mark.parametrize("shared_bytes", [48 * 1024, 64 * 1024, 256 * 1024])
def test_counting_sort_fits_any_shared_memory_and_splits_a_long_input(shared_bytes):
    np.save("x.npy", np.random.default_rng(0).integers(0, 2**16, 600_011, dtype=np.uint16))
    words = "eval sort --dtype bf16 --x x.npy --variant counting --direction desc"
    assert ulpgate(words, **double(shared=shared_bytes, fence=1)).stdout.count(" pass ") == 2


@pytest.mark.parametrize(
    "types",
    ["f16 --to u8", "f16 --to i64", "f32 --to u8", "f64 --to u8", "f64 --to i32", "f32 --to i64"],
)
def test_every_ratio_of_input_to_output_has_a_limit(types):
    [row] = run_rows(
        f"--op cast --dtype {types} --n 4096 --variant simd --ftz off {ONCE}", **double()
    )
    assert row["limit_frac"] == "1"
