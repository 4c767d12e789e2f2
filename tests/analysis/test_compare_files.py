"""The verdicts and statuses of two result files."""

import re
from pathlib import Path

import pytest
from compare_support import JUDGED, compare, compare_rows, judged, rounds, save, steady, untimed
from harness import ROOT, ULPGATE

PASSES = steady("x")
MISMATCH = untimed("x", "mismatch", conforms="no")
SKIPPED = untimed("x", "skipped")
FLAKY = [*steady("x", count=9), *untimed("x", "error", round=10)]
NONCONFORMING = steady("x", conforms="no")
OTHER = steady("other")
CAVEAT = {"caveat": "It cuts a corner.", "conforms": "no"}
LUCKY = steady("x", **CAVEAT, **JUDGED)
UNLUCKY = untimed("x", "mismatch", **CAVEAT, **JUDGED)


def changed(rows, **cells):
    return [row | cells for row in rows]


@pytest.mark.parametrize(
    ("base", "head", "verdict", "ratio", "status"),
    [
        (PASSES, steady("x", 1200), "slower", 1.2, 1),
        (PASSES, steady("x", 800), "faster", 0.8, 0),
        (PASSES, steady("x", 1030), "same", 1.03, 0),
        (PASSES, steady("x", 1050), "inconclusive", 1.05, 0),
        (rounds("x", [1000] * 20), rounds("x", [1050] * 20), "same", 1.05, 0),
        (PASSES, rounds("x", [800, 1250] * 5), "inconclusive", 1, 0),
        (steady("x", count=3), steady("x", 2000, count=3), "slower", 2, 1),
        (steady("x", count=2), steady("x", 2000, count=2), "inconclusive", 2, 0),
        (PASSES, steady("X", 1200), "slower", 1.2, 1),
        (PASSES, MISMATCH, "broken", None, 1),
        (PASSES, FLAKY, "broken", None, 1),
        (PASSES, FLAKY[::-1], "broken", None, 1),
        (PASSES, steady("x", 500, conforms="no"), "broken", 0.5, 1),
        (NONCONFORMING, MISMATCH, "broken", None, 1),
        (NONCONFORMING, steady("x", 1200, conforms="no"), "slower", 1.2, 1),
        (MISMATCH, PASSES, "fixed", None, 0),
        (NONCONFORMING, PASSES, "fixed", 1, 0),
        (MISMATCH, MISMATCH, "same", None, 0),
        (PASSES, SKIPPED, "missing", None, 1),
        (PASSES, [], "missing", None, 1),
        (SKIPPED, SKIPPED, "inconclusive", None, 0),
        (SKIPPED, PASSES, "new", None, 0),
        ([], PASSES, "new", None, 0),
        (PASSES, steady("x", 2000, hardware="Other"), "inconclusive", 2, 0),
        (PASSES, steady("x", 2000, threads=2), "inconclusive", 2, 0),
        (PASSES, untimed("x", "error", hardware="Other"), "broken", None, 1),
        # Methods. An empty one conflicts with none.
        (steady("x", method="looped"), steady("x", 2000, **JUDGED), "inconclusive", 2, 0),
        (steady("x", method="other"), steady("x", 500, **JUDGED), "inconclusive", 0.5, 0),
        (steady("x", method="looped"), changed(MISMATCH, **JUDGED), "broken", None, 1),
        (changed(MISMATCH, method="looped"), steady("x", **JUDGED), "fixed", None, 0),
        (steady("x", method=""), steady("x", 2000, **JUDGED), "slower", 2, 1),
        # A caveat excuses a mismatch on one side only where the values are new.
        (LUCKY, UNLUCKY, "same", None, 0),
        (UNLUCKY, LUCKY, "same", None, 0),
        (changed(LUCKY, method="looped", values=""), UNLUCKY, "same", None, 0),
        (steady("x", **CAVEAT), untimed("x", "mismatch", **CAVEAT), "broken", None, 1),
        (*(changed(rows, values="repeated") for rows in (LUCKY, UNLUCKY)), "broken", None, 1),
        (LUCKY, changed(UNLUCKY, status="error"), "broken", None, 1),
        (changed(LUCKY, conforms="yes"), UNLUCKY, "broken", None, 1),
        (UNLUCKY, changed(LUCKY, conforms="yes"), "fixed", None, 0),
        # It excuses only its own row.
        (LUCKY, LUCKY[1:] + changed(UNLUCKY, caveat=""), "broken", None, 1),
        (LUCKY, UNLUCKY + changed(UNLUCKY, caveat="", round=2), "broken", None, 1),
        (UNLUCKY, changed(UNLUCKY, caveat="", status="error"), "broken", None, 1),
        (UNLUCKY, UNLUCKY, "same", None, 0),
        ([], MISMATCH, "new", None, 1),
        (SKIPPED, untimed("x", "error"), "new", None, 1),
        ([], UNLUCKY, "new", None, 0),
        ([], SKIPPED, "new", None, 0),
    ],
)
def test_verdicts(base, head, verdict, ratio, status):
    report = judged(base + OTHER, head + OTHER)
    (case,) = (case for case in report.cases if case["case"] != "other")
    assert (case["verdict"], report.status) == (verdict, status)
    assert case["ratio"] == (ratio and pytest.approx(ratio, rel=0.01))


@pytest.mark.parametrize(
    ("head", "options", "status"),
    [
        (steady("x", 1200), ["--threshold", "25%"], 0),
        (steady("x", 1040), ["--threshold", "2,5 %"], 1),
        (steady("x", 1200), ["--allow-slower", "^y", "--allow-slower", "^x"], 0),
        (steady("x", 1200), ["--allow-slower", "^y", "--allow-missing"], 1),
        (MISMATCH, ["--allow-slower", ".", "--allow-missing"], 1),
        (MISMATCH, ["--allow-broken", "x"], 0),
        ([], ["--allow-missing"], 0),
        (PASSES + untimed("y", "error"), ["--allow-broken", "x"], 1),
        (PASSES + untimed("y", "error"), ["--allow-broken", "y"], 0),
        (steady("x", count=1), ["--strict"], 1),
        (PASSES, ["--strict"], 0),
    ],
)
def test_flags_decide_what_fails(head, options, status):
    assert judged(PASSES + OTHER, head + OTHER, *options).status == status


@pytest.mark.parametrize(
    ("base", "head", "headline"),
    [
        (PASSES, PASSES, "Passed: 1 same"),
        (PASSES, steady("x", count=1), "No verdict on speed: 1 inconclusive"),
        (MISMATCH, MISMATCH, "No verdict on speed: 1 same (1 with no time on either side)"),
        (
            PASSES + OTHER,
            PASSES + OTHER[:1],
            "Passed, but not all is decided: 1 inconclusive, 1 same",
        ),
        (UNLUCKY, LUCKY, "No verdict on speed: 1 same (1 with no time on one side)"),
        (PASSES + OTHER, steady("x", 2000), "Failed: 1 slower, 1 missing"),
    ],
)
def test_the_headline_hides_nothing(base, head, headline):
    assert compare_rows(base, head).out.splitlines()[0] == headline


def test_the_headline_counts_slowdowns_that_many_cases_leave_unproven():
    others = [row for number in range(100) for row in steady(f"c{number}", count=3)]
    base, head = rounds("x", [90, 100, 110]), rounds("x", [135, 150, 165])
    assert "1 inconclusive (1 looking slower)" in judged(base + others, head + others).headline
    assert judged(base, head).verdicts == {"x": "slower"}


def test_too_few_rounds_come_with_what_to_run():
    out = compare_rows(PASSES[:1], PASSES[:1]).out
    assert "too few rounds" in out
    assert "--rounds 10" in out


def test_builds_are_compared_case_by_case_and_headed_by_the_users_commit():
    def rows(commit, **own):
        built_in = steady("theirs", compiler="GNU 12", isa="AVX2", flags="-O3")
        usual = {"compiler": "GNU 12", "isa": "SSE2", "flags": "-O2"}
        other = steady("other", source="user", commit=commit, **usual)
        return built_in + other + steady("mine", source="user", commit=commit, **usual | own)

    assert judged(rows("aaa"), rows("bbb")).warnings == []
    # Each side has both instruction sets.
    isa, flags = judged(rows("aaa"), rows("bbb", isa="AVX2", flags="-O0")).warnings
    assert "sets differ in 1 of 3 cases: SSE2 in the base, AVX2 in the head" in isa
    assert "flags differ in 1 of 3 cases: -O2 in the base, -O0 in the head" in flags
    assert "Head: b.csv, commit bbb, on" in compare_rows(rows("aaa"), rows("bbb")).out


def test_a_file_without_flags_is_not_said_to_have_others():
    assert judged(PASSES, steady("x", flags="-O3")).warnings == []


@pytest.mark.parametrize("column", ["hardware", "compiler", "libraries"])
def test_another_setting_is_said_plainly(column):
    (warning,) = judged(PASSES, steady("x", **{column: "Other 2"})).warnings
    assert column in warning
    assert "Other 2 in the head" in warning


def test_an_older_file_against_a_newer_gets_a_ratio_and_a_warning():
    report = judged(PASSES, steady("x", 2000, **JUDGED))
    (warning,) = report.warnings
    assert "methods differ: looped in the base, judged in the head" in warning
    assert (report.headline, report.advice) == ("No verdict on speed: 1 inconclusive", "")
    assert (report.base["method"], report.head["method"]) == (["looped"], ["judged"])
    assert report.by_name["x"]["reason"] == "different methods"


def test_another_executable_is_no_warning():
    assert judged(*(steady("x", executable=name) for name in ("x1", "x2"))).warnings == []


def test_each_run_that_stopped_early_is_named():
    whole = steady("x", shard="1/2", planned=10) + steady("y", shard="2/2", planned=10)
    assert judged(whole, whole).warnings == []
    report = judged(whole + steady("x", count=2, run_id="later", planned=4), whole[:-1])
    assert report.warnings == [
        "The base is incomplete: a run in a.csv stopped after 2 of 4 rows.",
        "The head is incomplete: shard 2/2 in b.csv stopped after 9 of 10 rows.",
    ]
    assert report.status == 0


def test_a_gain_from_more_cores_comes_with_a_warning():
    head = steady("x", 500)
    head[3]["cores"] = 1.9
    report = judged(PASSES, head)
    (warning,) = report.warnings
    assert warning.startswith("The head kept more cores busy than its rows offer, in 1 case.")
    assert (report.cases[0]["base_cores"], report.cases[0]["head_cores"]) == (None, 1.9)
    assert "the head kept 1.9 cores busy" in compare_rows(PASSES, head).out


def test_cases_that_all_moved_together_point_at_the_machine():
    base, head = ([row for i in range(10) for row in steady(f"c{i}", time)] for time in (10, 20))
    assert "moved together, by 2.00x" in judged(base, head).warnings[0]
    assert judged(base, base).warnings == []


def test_two_cards_are_two_cases_and_one_card_may_change_its_number():
    base = steady("x", gpu=0) + steady("x", 3000, gpu=1)
    head = steady("x", gpu=0) + steady("x", 4000, gpu=1)
    assert judged(base, head).verdicts == {"x/gpu:1": "slower", "x": "same"}
    assert judged(steady("x", gpu=0), steady("x", gpu=1)).verdicts == {"x": "same"}


def test_the_rounds_of_two_machines_are_not_pooled():
    base = steady("x", hardware="A") + steady("x", 3000, hardware="B")
    head = steady("x", 2000, hardware="A") + steady("x", 3000, hardware="B")
    assert judged(base, head).verdicts == {"x on A": "slower", "x on B": "same"}


def test_joined_runs_add_their_rounds():
    runs = [row for run in "abc" for row in steady("x", count=1, run_id=run)]
    assert judged(runs, PASSES).by_name["x"]["base_rounds"] == 3


def test_a_case_with_very_many_rounds_is_judged():
    report = judged(steady("x", count=20_000), steady("x", 1100, count=20_000))
    assert report.by_name["x"]["interval"] == pytest.approx([1.1, 1.1], abs=1e-3)


@pytest.mark.parametrize(
    ("head", "options", "cause"),
    [
        (OTHER, [], "no case in common"),
        ([], [], "no case in common"),
        (PASSES + steady("x", run_id="b", commit="abc"), [], "b.csv, line 12: .*commit 'abc'"),
        (
            steady("x", method="looped") + steady("x", run_id="b", **JUDGED),
            [],
            "b.csv, line 12: .*method 'judged'",
        ),
        (steady("x", status="error"), [], "b.csv, line 2: "),
        (PASSES, ["--threshold", "0.5"], "like 5%"),
        (PASSES, ["--threshold", "nan%"], "like 5%"),
        (PASSES, ["--allow-slower", "("], "no regular expression"),
        (PASSES, ["--allow-slower", ""], "it is empty"),
        (PASSES, ["--", "--op", "sort"], "go with --run"),
        (PASSES, ["--op", "sort"], "selectors go after"),
        (PASSES, ["--out-dir", "a.csv"], "cannot write in the folder a.csv"),
    ],
)
def test_bad_input_is_status_2(head, options, cause):
    result = compare_rows(PASSES, head, *options)
    assert (result.status, result.out) == (2, "")
    assert re.search(cause, result.err)


def test_a_program_in_place_of_a_file_suggests_run():
    assert "add --run" in compare(ULPGATE, ULPGATE).err


def test_an_input_is_never_overwritten():
    before = Path(save("base.csv", PASSES)).read_bytes()
    result = compare(save("b.csv", PASSES), "base.csv", "--out-dir", ".", "--force")
    assert (result.status, Path("base.csv").read_bytes()) == (2, before)


def test_an_earlier_comparison_is_replaced_only_by_force():
    flags = ([], [], ["--force"])
    statuses = [compare_rows(PASSES, PASSES, "--out-dir", "out", *flag).status for flag in flags]
    assert statuses == [0, 2, 0]


def test_the_first_schema_compares_with_itself():
    fixture = ROOT / "tests/fixtures/schema1.csv"
    result = compare(fixture, fixture)
    assert (result.status, result.out.partition(":")[0]) == (0, "No verdict on speed")
