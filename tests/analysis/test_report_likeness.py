"""Like is set against like: baselines, thread counts, users' builds, and the report's own CSV."""

from pathlib import Path

import pytest
from report_rows import CPU, GPU_A, case, report, steady, table, write
from ulpgate.results import ResultError, read_results

MINE = {
    "source": "user",
    "isa": "SSE2",
    "compiler": "Clang 14",
    "commit": "fedcba9",
    "flags": "-O2",
}


def test_the_baseline_is_the_machine_that_shares_with_the_most_others():
    ran = {"alone": [9], "left": [1, 2, 3], "right": [4], "hub": [1, 2, 3, 4]}
    write("a.csv", *(case("v", 5, n=n, label=label) for label in ran for n in ran[label]))
    assert {row["baseline"] for row in table("same_case", "a.csv")} == {f"{CPU} [hub]"}
    digest = report("a.csv", "--format=markdown")[0]
    assert rf"The baseline is {CPU} \[hub\]." in digest
    # These two share nothing with each other, and both still get a mean.
    assert rf"| 3 of 5 | {CPU} \[left\] |" in digest
    assert rf"| 1 of 5 | {CPU} \[right\] |" in digest


@pytest.mark.parametrize(
    ("times", "tie"),
    [
        ((99, 101, 103), "level"),
        ((99, 101, 107), "too noisy to tell"),
        ((94, 101, 103), "too noisy to tell"),
        ((102, 103, 104), ""),
    ],
)
def test_a_tie_is_level_only_if_its_spread_is_narrow(times, tie):
    write("a.csv", case("v", *steady(100)), case("w", *times), case("v", *times, label="other"))
    assert table("summary", "a.csv")[0]["lead_tie"] == tie
    (row,) = [row for row in table("same_case", "a.csv") if row["speedup"]]
    assert (row["speedup_tie"], row["speedup_tied"]) == (tie, "yes" if tie else "no")


@pytest.mark.parametrize(
    ("other", "speedup", "marks"),
    [
        ({"label": "again"}, 1, ["", ""]),
        ({"label": "wide", "threads": 4}, 0.5, ["2 threads", "4 threads"]),
        ({"hardware": "Other CPU"}, 0.5, ["2 threads", "1 thread"]),
        ({"hardware": GPU_A, "isa": "sm_90"}, 0.5, ["2 threads", ""]),
        ({"label": "again", "isa": "SSE4"}, 1, ["AVX2", "SSE4"]),
    ],
)
def test_a_processor_meets_itself_on_equal_threads_and_all_else_is_marked(other, speedup, marks):
    avx2 = {"isa": "AVX2"}
    write("a.csv", case("v", 100, **avx2), case("v", 50, threads=2, **avx2))
    write("b.csv", case("v", 100, **avx2 | other))
    rows = table("best_case", ".")
    assert (float(rows[1]["speedup"]), [row["unlike"] for row in rows]) == (speedup, marks)
    assert report(".", "--format=markdown")[0].count("**≠ ") >= sum(map(bool, marks))


def test_a_machine_that_never_ran_the_others_winner_is_marked():
    write("a.csv", case("quick", 1), case("plain", 9), case("plain", 9, label="part"))
    assert [row["unlike"] for row in table("best_case", "a.csv")] == ["", "did not run quick"]


def test_a_users_kernel_is_no_library():
    rivals = case("mine", 2, source="user"), case("peer", 3, source="eigen")
    (row,) = table("summary", write("a.csv", case("v", 1), *rivals))
    assert (row["next"], row["library"]) == ("mine", "peer")
    (row,) = table("summary", write("a.csv", *rivals))
    assert (row["variant"], row["library"], row["library_lead"]) == ("mine", "peer", "1.5")


@pytest.mark.parametrize("source", ["user", "mylib"])
def test_a_users_build_competes_under_each_instruction_set_of_its_run_with_no_warning(source):
    rows = []
    for isa, time in (("AVX2", 4), ("SSE4", 8)):
        end = {"name_end": f"/isa:{isa.lower()}"}
        rows += [
            case("v", time, isa=isa, **end),
            case("mine", 2, **MINE | {"source": source}, **end),
        ]
    write("a.csv", *rows)
    columns = ("isa", "variant", "built_for", "lead")
    assert [[row[name] for name in columns] for row in table("summary", "a.csv")] == [
        ["AVX2", "mine", "SSE2", "2"],
        ["SSE4", "mine", "SSE2", "4"],
    ]
    assert report("a.csv", "--format=csv")[1] == ""


def test_two_kernels_of_different_builds_compete_with_no_built_in_one_beside_them():
    write("a.csv", case("a", 2, **MINE), case("b", 1, **MINE | {"isa": "AVX2", "flags": "-mavx2"}))
    assert [(row["variant"], row["next"]) for row in table("summary", "a.csv")] == [("b", "a")]
    assert report("a.csv", "--format=csv")[1] == ""


def test_the_typical_problem_is_one_that_the_users_kernel_ran():
    write("a.csv", case("v", 1), case("v", 1, dtype="f64"), case("mine", 2, dtype="f64", **MINE))
    assert [row["next"] for row in table("summary", "a.csv") if row["typical"] == "yes"] == ["mine"]


@pytest.mark.parametrize("column", ["compiler", "flags", "isa", "commit"])
def test_pooled_builds_of_a_users_kernel_are_named_until_they_have_labels(column):
    write("a.csv", case("v", 1, isa="AVX2"), case("mine", 2, **MINE), case("steady", 2, **MINE))
    later = MINE | {column: "other", "run_id": "later"}
    write("b.csv", case("mine", 9, **later))
    assert report(".", "--format=csv")[1] == (
        f"ulpgate-report: {CPU} pools runs of mine that differ in {column}. "
        "To compare them, give each its own --label.\n"
    )
    write("b.csv", case("mine", 9, label="debug", **later))
    assert report(".", "--format=csv")[1] == ""


def test_the_reports_own_csv_is_never_read_as_results():
    write("runs/a.csv", case("v", 10, 20, 30), case("w", 25, 35, 45))
    before = report("runs", "--format=csv")
    for _ in range(2):
        report("runs", "--out", "runs/summary.csv")
    assert report("runs", "--format=csv") == before

    text, errors = report("runs/a.csv", "runs/summary.csv", "--format=csv")
    assert text == before[0]
    assert "summary.csv is a report" in errors
    assert "only reports" in report("runs/summary.csv", status=2)[1]
    with pytest.raises(ResultError, match="it is a report"):
        read_results(Path("runs/summary.csv"))
