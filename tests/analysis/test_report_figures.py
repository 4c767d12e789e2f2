"""What the report concludes, read from its CSV and Markdown forms."""
# ruff: noqa: RUF001

import re
from pathlib import Path

import pytest
from harness import PLANTED, ulpgate
from report_rows import CPU, GPU_A, GPU_B, JUDGED, SHORTCUT, case, report, steady, table, write


def summary(*cases):
    (row,) = table("summary", write("a.csv", *cases))
    return row


def test_it_gives_the_winner_its_leads_and_the_price_of_correctness():
    row = summary(
        case("best", 90, 100, 110),
        case("second", 140, 150, 180),
        case("peer", *steady(400), source="std"),
        case("sloppy_peer", *steady(80), source="eigen", **SHORTCUT),
        case("hasty", *steady(50), **SHORTCUT),
    )
    named = [row[column] for column in ("variant", "next", "library", "shortcut", "tied_with")]
    assert named == ["best", "second", "peer", "hasty", ""]
    figures = [float(row[c]) for c in ("lead", "lead_low", "lead_high", "library_lead", "price")]
    assert figures == pytest.approx([1.5, 140 / 110, 2, 4, 2])
    assert float(row["items_per_s"]) == 1e10


@pytest.mark.parametrize(
    ("first", "second", "noise", "tied"),
    [
        ((100, 101, 120), (110, 130, 140), 0, True),
        ((100, 101, 109), (110, 130, 140), 0.9, False),
        ((100, 101, 102, 103, 115), (110, 130, 131, 132, 133), 0, False),
        ((100,), (110,), 0.1, True),
        ((100,), (110,), 0.01, False),
    ],
)
def test_variants_are_tied_unless_the_rounds_tell_them_apart(first, second, noise, tied):
    row = summary(case("a", *first, noise=noise), case("b", *second, noise=noise))
    assert (row["tied_with"], row["lead_tied"]) == (("b", "yes") if tied else ("", "no"))


def test_a_variant_that_does_not_conform_never_wins_even_alone():
    row = summary(case("hasty", *steady(50), **SHORTCUT))
    assert (row["variant"], row["time_ns"], row["status"]) == ("", "", "no variant conforms")


def test_a_variant_caught_on_another_input_does_not_win():
    write("a.csv", case("fast", 1), case("fast", "mismatch", n=5), case("sound", 9))
    assert [row["variant"] for row in table("summary", "a.csv")] == ["", "sound"]


@pytest.mark.parametrize("status", ["mismatch", "error"])
@pytest.mark.parametrize(
    ("where", "if_excused", "if_not"),
    [
        ({}, "sound", "sound"),
        ({"threads": 8}, "fast", "sound"),
        ({"ftz": "on"}, "fast", "sound"),
        ({"isa": "SSE4"}, "fast", "sound"),
        (JUDGED, "fast", "sound"),
        ({"dtype": "f64"}, "fast", "fast"),
        ({"hardware": "Other CPU"}, "fast", "fast"),
        ({"label": "other"}, "fast", "fast"),
    ],
)
def test_a_failure_bars_in_its_own_mode_and_without_a_caveat_in_all(
    status, where, if_excused, if_not
):
    write("a.csv", case("fast", 1, caveat="In other rows."), case("sound", 9))
    for caveat, winner in (("In this row.", if_excused), ("", if_not)):
        write("b.csv", case("fast", status, n=5, caveat=caveat, **where))
        assert [row["variant"] for row in table("summary", ".") if row["variant"]] == [winner]


def test_the_summary_says_where_a_faster_variant_failed():
    write("a.csv", case("fast", 1), case("fast", "error", ftz="on"), case("sound", 9))
    assert (
        "| sound (fast cannot win: it failed the gate at f32, input normal, n = 1,000, 1 thread, "
        "FTZ on) |" in report("a.csv", "--format=markdown")[0]
    )


@pytest.mark.parametrize("failing_round", [0, 1, 2])
def test_the_caveat_of_one_round_does_not_excuse_another(failing_round):
    rows = case("v", 5, "mismatch", 5, **SHORTCUT)
    rows[failing_round] |= {"status": "error", "time_ns": "", "noise": "", "caveat": ""}
    assert "**Failed the gate:** sort v." in report(write("a.csv", rows), "--format=markdown")[0]


def test_more_cores_than_the_row_offers_cost_that_contest_and_no_other():
    greedy = case("greedy", 90, 100, 110, **JUDGED)
    greedy[1]["cores"] = 1.9
    others = [case("greedy", 1, n=5, **JUDGED), case("honest", 9, n=5, **JUDGED)]
    write("a.csv", greedy, case("honest", 95, 105, 115, **JUDGED), *others)
    elsewhere, here = table("summary", "a.csv")
    assert (elsewhere["variant"], elsewhere["passed_over"]) == ("greedy", "")
    assert [here[name] for name in ("variant", "tied_with", "shortcut")] == ["honest", "", ""]
    reason = "greedy cannot win: it kept 1.9 cores busy, more than its row offers"
    assert here["passed_over"] == reason
    digest = report("a.csv", "--format=markdown")[0]
    assert f"| honest ({reason}) |" in digest
    assert "Failed" not in digest
    assert summary(greedy)["status"] == "no variant can win"


def test_a_problem_whose_input_repeats_says_so():
    fresh = case("v", 1, values="fresh", **JUDGED)
    write("a.csv", fresh, case("v", 1, op="scan", input="x.npy", values="repeated", **JUDGED))
    assert [row["input_repeats"] for row in table("summary", "a.csv")] == ["yes", "no"]
    digest = report("a.csv", "--format=markdown")[0]
    assert "| f32, input x.npy (the same in every call), n = 1,000 |" in digest
    assert "| f32, input normal, n = 1,000 |" in digest


def test_methods_share_no_case_contest_or_ratio():
    write("old.csv", case("a", 10), case("b", 20), case("a", 5, hardware="Other CPU"))
    new = JUDGED | {"commit": "abc"}
    write("new.csv", case("a", 90, **new), case("b", 30, **new), case("b", 3, label="x", **new))
    leads = [(row["method"], row["variant"], row["lead"]) for row in table("summary", ".")]
    assert sorted(leads) == [
        ("judged", "b", ""),
        ("judged", "b", "3"),
        ("looped", "a", ""),
        ("looped", "a", "2"),
    ]
    for name in ("same_case", "best_case"):
        rows = [row for row in table(name, ".", "--baseline", "Other") if row["speedup"]]
        assert [(row["baseline"], row["method"], row["speedup"]) for row in rows] == [
            (f"{CPU}, method judged", "judged", "10"),
            ("Other CPU, method looped", "looped", "0.5"),
        ]
    digest, errors = report(".", "--format=markdown")
    (warning,) = errors.splitlines()
    assert "different methods, judged and looped" in warning
    assert "## The same problem, each machine at its best, method looped\n" in digest


def test_a_baseline_may_have_been_timed_by_both_methods():
    for name, cells in (("old.csv", {}), ("new.csv", JUDGED)):
        write(name, case("v", 8, **cells), case("v", 2, label="base", **cells))
    rows = table("same_case", ".", "--baseline", "base")
    assert [row["speedup"] for row in rows] == ["0.25", "", "0.25", ""]


def test_one_method_is_not_named_and_an_audit_has_none():
    write("a.csv", case("v", 1, **JUDGED))
    audit = {"input": "corpus", "source": "numpy", "threads": ""}
    write("b.csv", case("np", "pass", **audit), case("np", "pass", label="audit", **audit))
    digest, errors = report(".", "--format=markdown")
    assert errors == ""
    assert "method" not in digest
    assert [row["method"] for row in table("summary", ".")] == ["", "", "judged"]


def test_a_file_without_kinds_bars_a_variant_by_its_types_and_order():
    caught = case("v", "mismatch", n=5, order="total")
    write("a.csv", caught, case("v", 1, order="total"), case("v", 1, order="numeric"))
    assert [row["variant"] for row in table("summary", "a.csv")] == ["v", "", ""]


def test_parameters_make_problems_and_only_those_in_the_kind_limit_a_bar():
    def pick(variant, outcome, k, ulps):
        cells = {"params": f"k={k} ulps={ulps}", "kind": f"pick/dtype:f32/ulps:{ulps}"}
        return case(variant, outcome, op="pick", **cells)

    write(
        "a.csv",
        *(pick("sound", 9, k, ulps) for k in (1, 2) for ulps in (1, 4)),
        pick("fast", "mismatch", k=1, ulps=1),
        pick("fast", 1, k=2, ulps=1),
        pick("fast", 1, k=2, ulps=4),
    )
    assert {row["params"]: row["variant"] for row in table("summary", "a.csv")} == {
        "k=1 ulps=1": "sound",
        "k=1 ulps=4": "sound",
        "k=2 ulps=1": "sound",
        "k=2 ulps=4": "fast",
    }
    assert "| pick | f32, k=2 ulps=1, input normal, n" in report("a.csv", "--format=markdown")[0]


def test_a_winner_that_is_wrong_for_other_types_comes_with_a_warning():
    write("a.csv", case("v", 1), case("v", "mismatch", dtype="f64", **SHORTCUT))
    assert "| v (v is wrong in other cases) |" in report("a.csv", "--format=markdown")[0]


@pytest.mark.parametrize("rounds", [(777, "mismatch", 777), ("error", 777, 777)])
def test_one_failed_round_voids_the_times_of_the_others(rounds):
    write("a.csv", case("racy", *rounds), case("sound", 900), case("racy", 900, label="other"))
    for kind in ("csv", "markdown"):
        assert "777" not in report("a.csv", "--format", kind)[0]
    failed = [row for row in table("same_case", "a.csv") if row["status"] != "pass"]
    assert [(row["variant"], row["time_ns"], row["speedup"]) for row in failed] == [
        ("racy", "", "")
    ]


def test_planted_faults_are_named_and_get_no_time():
    ulpgate(
        "run --op cast --n 1000 --variant simd,bit_last,crash --device cpu --threads 1 --ftz off "
        "--rounds 1 --benchmark_min_time 3x --out a.csv",
        program=PLANTED,
        status=1,
    )
    assert (
        r"**Failed the gate:** cast bit\_last, cast crash."
        in report("a.csv", "--format=markdown")[0]
    )
    assert [(row["variant"], row["next"]) for row in table("summary", "a.csv")] == [("simd", "")]


def test_threads_modes_and_instruction_sets_are_ranked_apart():
    modes = [{}, {"threads": 8}, {"ftz": "on"}, {"isa": "SSE4", "name_end": "/isa:sse4"}]
    write("a.csv", *(case(f"v{index}", 10 + index, **mode) for index, mode in enumerate(modes)))
    assert sorted(row["variant"] for row in table("summary", "a.csv")) == ["v0", "v1", "v2", "v3"]


def test_two_names_for_one_case_do_not_make_it_its_own_rival():
    row = summary(case("a", 10), case("a", 12, name_end="/isa:avx2"), case("b", 22))
    assert (row["next"], float(row["lead"])) == ("b", 2)


def test_a_copy_of_a_file_adds_no_rounds():
    for name in ("a.csv", "copy.csv", "again.csv"):
        write(name, case("a", 100, noise=0.1), case("b", 110, noise=0.1))
    assert table("summary", ".")[0]["tied_with"] == "b"


@pytest.fixture
def three_machines():
    write(
        "old.csv", case("v", *steady(800)), case("v", *steady(100), hardware=GPU_A, limit_frac=0.5)
    )
    write(
        "new.csv",
        case("v", *steady(25), hardware=GPU_B, label="NA", limit_frac=0.8),
        case("only_here", *steady(50), hardware=GPU_B, label="NA"),
    )
    return "old.csv", "new.csv"


def speedups(name, *arguments):
    rows = [row for row in table(name, *arguments) if row["variant"] == "v"]
    return {row["hardware"]: row["speedup"] and float(row["speedup"]) for row in rows}


def test_gpus_meet_by_case_and_meet_a_cpu_by_problem(three_machines):
    assert speedups("same_case", *three_machines) == {GPU_A: "", GPU_B: 4}
    assert speedups("best_case", *three_machines) == {CPU: "", GPU_A: 8, GPU_B: 32}
    digest = report(*three_machines, "--format=markdown")[0]
    assert rf"| 1 of 2 | {GPU_B} \[NA\] | 40.0 G/s | 4.00× (3.92–4.08) | 80% |" in digest
    assert f"Left out for {GPU_A}: 1 absent." in digest


@pytest.mark.parametrize("baseline", ["NA", "gpu b", "new.csv", f"{GPU_B} [NA]"])
def test_the_baseline_is_chosen_by_label_hardware_or_file(three_machines, baseline):
    chosen = speedups("same_case", *three_machines, "--baseline", baseline)
    assert chosen == {GPU_A: 0.25, GPU_B: ""}


@pytest.mark.parametrize(("baseline", "cause"), [("GPU", "several"), ("TPU", "no machine")])
def test_a_baseline_that_is_unclear_lists_the_choices(three_machines, baseline, cause):
    message = report(*three_machines, "--baseline", baseline, status=2)[1]
    assert cause in message
    assert f"{GPU_A}; {GPU_B} [NA]" in message


def test_means_cover_only_what_every_machine_timed():
    write(
        "a.csv",
        *(case(name, 100, label="base") for name in "xyz"),
        *(case(name, time, label="all") for name, time in zip("xyz", (50, 12.5, 1), strict=True)),
        *(
            case(name, outcome, label="part")
            for name, outcome in zip("xyz", (100, 100, "mismatch"), strict=True)
        ),
        case("w", 1, label="apart"),
    )
    digest = report("a.csv", "--format=markdown")[0]
    assert re.search(r"2 of 4 \| .*all.* \| 4.00×", digest)
    assert re.search(r"Left out for .*part.*: 1 mismatch, 1 absent\.", digest)


def test_runs_of_different_builds_on_one_machine_are_not_pooled_in_silence():
    write("a.csv", case("v", 1))
    write("b.csv", case("v", 2, commit="abc", run_id="later"))
    assert "pools runs that differ in commit" in report(".", "--format=csv")[1]


def test_text_stays_text_in_a_spreadsheet_and_in_markdown():
    write("a.csv", case("a|b<i>", 1, label="'=1+1\n# x"))
    assert table("summary", "a.csv")[0]["label"] == "'=1+1\n# x"
    assert (
        r"\[=1+1 \# x\] | 1 thread, FTZ off | a\|b\<i\> |"
        in report("a.csv", "--format=markdown")[0]
    )


def test_the_name_of_the_output_chooses_the_format():
    report(write("a.csv", case("v", 1)), "--out", "new/digest.md")
    assert Path("new/digest.md").read_text().startswith("# ulpgate report")
