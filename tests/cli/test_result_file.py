import json
import os
import re
import socket
import statistics
from pathlib import Path

import pytest
from harness import BRIEFLY, ONE_MODE, ROOT, TIME_COLUMNS, names, read_rows, run_rows, ulpgate

RANGES = "--op range --n 5000 --variant accumulate,fma --device cpu --threads 1,all"
SMALL = f"--op cast --n 100 --variant simd {ONE_MODE} {BRIEFLY}"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    words = f"run {RANGES} --benchmark_min_time 0.002 --label lab --seed 7"
    ulpgate(f"{words} --out r.csv --benchmark_out r.json", cwd=folder)
    return read_rows(folder / "r.csv"), json.loads((folder / "r.json").read_text())


def test_the_columns_of_schema_1_are_kept(run):
    rows, _ = run
    old = list(read_rows(ROOT / "tests/fixtures/schema1.csv")[0])
    assert [column for column in rows[0] if column in old] == old


def test_every_column_is_in_the_manual(run):
    manual = (ROOT / "docs/results.md").read_text()
    assert [column for column in run[0][0] if f"`{column}`" not in manual] == []


def test_each_case_has_one_row_in_each_of_three_shuffled_rounds(run):
    rows, _ = run
    orders = [[row["case"] for row in rows if row["round"] == r] for r in "123"]
    assert len(rows) == sum(map(len, orders))
    assert all(sorted(order) == sorted(names(RANGES)) for order in orders)
    assert orders[0] != orders[1] != orders[2]


def test_a_row_says_what_ran_and_where(run):
    for row in run[0]:
        assert (row["schema"], row["op"], row["dtype"], row["n"]) == ("1", "range", "f32", "5000")
        assert (row["to"], row["order"], row["direction"], row["driver"]) == ("", "", "", "")
        assert (row["seed"], row["label"], row["source"]) == ("7", "lab", "ulpgate")
        assert row["case"].startswith(f"{row['problem']}/variant:{row['variant']}/")
        every = str(len(os.sched_getaffinity(0)))
        assert row["threads"] == (every if "/threads:all/" in row["case"] else "1")
        assert all(row[column] for column in ("run_id", "hardware", "isa", "compiler", "commit"))
        assert "oneTBB" in row["libraries"]
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", row["timestamp"])
        assert socket.gethostname() not in row.values()
        assert not any(str(ROOT) in cell for cell in row.values())


def test_only_a_pass_has_a_time(run):
    seen = set()
    for row in run[0]:
        seen.add(
            (row["variant"], row["input"], row["status"], row["conforms"], bool(row["caveat"]))
        )
        assert all(bool(row[column]) == (row["status"] == "pass") for column in TIME_COLUMNS)
        assert (row["mismatches"] == "0") == (row["status"] == "pass")
        assert (float(row["max_err_ulp"]) < 2) == (row["status"] == "pass")
    assert seen == {
        ("fma", "dyadic", "pass", "yes", False),
        ("fma", "decimal", "pass", "yes", False),
        ("accumulate", "dyadic", "pass", "no", True),
        ("accumulate", "decimal", "mismatch", "no", True),
    }


def test_the_rates_follow_from_the_time():
    [row] = run_rows(f"{SMALL} --dtype f16 --to i64")
    seconds = float(row["time_ns"]) / 1e9
    assert float(row["items_per_s"]) == pytest.approx(100 / seconds, rel=1e-3)
    assert float(row["bytes_per_s"]) == pytest.approx(1000 / seconds, rel=1e-3)
    assert float(row["limit_frac"]) > 0
    assert int(row["samples"]) >= 3


def test_the_json_holds_the_same_times_in_google_benchmarks_form(run):
    rows, document = run
    assert "host_name" not in document["context"]
    entries = document["benchmarks"]
    repetitions = {
        (e["name"], str(e["repetition_index"] + 1)): e
        for e in entries
        if e["run_type"] == "iteration"
    }
    assert len(repetitions) == len(rows)
    times = {}
    for row in rows:
        entry = repetitions[row["case"], row["round"]]
        if row["status"] == "pass":
            assert (entry["real_time"], entry["time_unit"]) == (float(row["time_ns"]), "ns")
            times.setdefault(row["case"], []).append(entry["real_time"])
        else:
            assert entry["error_message"] == row["detail"]
    assert {e["name"]: e["real_time"] for e in entries if e["run_type"] == "aggregate"} == {
        f"{case}_{name}": pytest.approx(aggregate(values))
        for case, values in times.items()
        for name, aggregate in [
            ("mean", statistics.mean),
            ("median", statistics.median),
            ("stddev", statistics.stdev),
        ]
    }


def test_the_default_file_is_new_each_time_and_is_named():
    outputs = [ulpgate(f"run {SMALL}").stdout for _ in range(2)]
    paths = {re.search(r"results/local/\S+\.csv", output)[0] for output in outputs}
    assert [len(read_rows(path)) for path in paths] == [1, 1]


@pytest.mark.parametrize(
    ("label", "cell"),
    [
        ('a "b", c\nd é', 'a "b", c\nd é'),
        ("=1+1", "'=1+1"),
        ("@sum", "'@sum"),
        ("-2", "'-2"),
        (os.fsdecode(b"caf\xe9"), "caf\ufffd"),
    ],
    ids=["quotes", "equals", "at", "minus", "not_utf8"],
)
def test_a_label_stays_text_and_survives_a_resume(label, cell):
    words = f"run {SMALL.replace('--rounds 1', '')} --out r.csv --benchmark_out r.json --resume"
    ulpgate(words, "--rounds=1", f"--label={label}")
    ulpgate(words, "--rounds=2")
    assert [row["label"] for row in read_rows("r.csv")] == [cell, cell]
    assert json.loads(Path("r.json").read_text())["context"]["label"] == cell.removeprefix("'")


def test_empty_and_single_inputs_are_timed():
    rows = run_rows(f"--n 0,1 --variant radix,fma,simd,keys {ONE_MODE} {BRIEFLY}")
    assert len({row["op"] for row in rows}) == 30
    assert all(float(row["time_ns"]) > 0 and float(row["limit_frac"]) > 0 for row in rows)
