"""Shards that are missing, and input that is refused."""

import os
from pathlib import Path

import pytest
from report_rows import CPU, GPU_A, GPU_B, case, report, table, write


def shard(index, count, hardware=CPU, planned=1, **cells):
    rows = case(
        "v", 5, n=index, hardware=hardware, shard=f"{index}/{count}", planned=planned, **cells
    )
    return write(f"sweep/{hardware}-{index}.csv", rows)


def warnings():
    lines = report("sweep", "--format=csv")[1].splitlines()
    return [line.removeprefix("ulpgate-report: ") for line in lines]


def test_shards_merge_into_one_machine():
    for index in (1, 2, 3):
        shard(index, 3)
    assert warnings() == []
    assert len(table("summary", "sweep")) == 3
    assert table("same_case", "sweep") == []


def test_an_absent_shard_is_named_though_another_gpu_has_its_number():
    shard(1, 2, GPU_A), shard(2, 2, GPU_A), shard(1, 2, GPU_B)
    assert warnings() == [f"Shard 2/2 of {GPU_B} is absent."]


def test_a_shard_with_only_cpu_rows_belongs_to_the_sweep_of_its_host():
    cells = {"shard": "1/2", "run_id": "one", "planned": 2}
    write("sweep/1.csv", case("v", 5, **cells), case("v", 5, hardware=GPU_A, **cells))
    shard(2, 2)
    assert warnings() == []


def test_a_long_stretch_of_absent_shards_is_one_line():
    shard(1, 999_999_999)
    assert warnings() == [f"Shards 2/999999999 to 999999999/999999999 of {CPU} are absent."]


def test_a_shard_that_stopped_early_is_named():
    shard(1, 2), shard(2, 2, planned=40)
    assert warnings() == [f"Shard 2/2, {CPU}-2.csv, stopped after 1 of 40 rows."]


def test_a_listed_shard_that_is_damaged_or_empty_costs_only_its_own_rows():
    write("sweep/1.csv", case("v", 5, shard="1/4"))
    Path("sweep/2.csv").write_text("")
    write("sweep/3.csv")
    Path("sweep/3.log").write_text("started\nout of memory\n")
    Path("sweep/expected-shards.txt").write_text("1.csv\n2.csv\n3.csv\n4.csv\n")
    assert warnings() == [
        "Shard 2.csv cannot be read, and is left out: 2.csv, line 1: it is empty",
        "Shard 3.csv stopped before its first row. Its log ends: out of memory",
        "Shard 4.csv was never written.",
    ]
    assert len(table("summary", "sweep")) == 1


def test_a_baseline_whose_shards_all_failed_does_not_cost_the_report():
    shard(1, 1)
    Path("sweep/expected-shards.txt").write_text("a100.csv\n")
    digest = report("sweep", "--baseline=a100", "--format=markdown")[0]
    assert "Shard a100.csv was never written" in digest
    assert "--baseline 'a100' fits no machine" in digest


@pytest.mark.parametrize("out", ["a.csv", "link.html", "other.csv"])
def test_no_result_file_is_overwritten(out):
    before = Path(write("a.csv", case("v", 1))).read_bytes()
    write("other.csv", case("v", 1))
    os.symlink("a.csv", "link.html")
    assert "would be overwritten" in report("a.csv", "--out", out, status=2)[1]
    assert Path(out).read_bytes() == before


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([], "there are no rows in a.csv"),
        ([case("", 1)], "a.csv, line 2: variant is empty"),
        ([case("v", 1, n="inf")], "a.csv, line 2: n is out of range"),
        ([case("v", "fine")], "a.csv, line 2: status is 'fine'"),
        ([case("v", 1, label=str(each)) for each in range(101)], "the limit is 100"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cases, cause):
    assert cause in report(write("a.csv", *cases), status=2)[1]
    assert not Path("report.html").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [("b.csv", "No such file"), ("empty", "no .csv file"), ("a.csv --out empty", "directory")],
)
def test_a_bad_path_is_refused(words, cause):
    write("a.csv", case("v", 1))
    os.mkdir("empty")
    assert cause in report(*words.split(), status=2)[1]
