"""`ulpgate-report --history` on folders of made-up nights, as its Markdown tells of them."""
# ruff: noqa: RUF001

import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from report_rows import CPU, GPU_A, SHORTCUT, case, report, steady, write
from ulpgate.history import gathering

HOSTILE = "<img src=x onerror=alert(1)> *a*|`b` [c](d) @e </script>"


def on(night, **cells):
    """The cells that the rows of one night share. Night 1 is 1 January."""
    stamp = f"2026-01-{night:02}T02:00:00Z"
    return {"run_id": f"run{night}", "timestamp": stamp, "commit": f"c{night}"} | cells


def write_nights(cases_of, nights=8):
    """The files' names run against time, which must not matter."""
    for night in range(1, nights + 1):
        write(f"nights/{99 - night}.csv", *cases_of(night))
    return "nights"


def timed(variant, time_ns, night, **cells):
    return case(variant, *steady(time_ns), **on(night, **cells))


def bystanders(night, time_ns=1000, **cells):
    return [timed(f"other{number}", time_ns, night, **cells) for number in range(12)]


def eventful(night):
    """Something of each sort happens in ten nights."""
    busy = 1.4 if night == 3 else 1
    yield from bystanders(night, 1000 * busy)
    for n, factor in ((1000, 1.2), (2000, 1.3)):
        yield timed("radix", n * busy * (factor if night >= 5 else 1), night, n=n)
    yield timed("merge", 9000 * busy / (3 if night >= 7 else 1), night)
    yield timed("jumpy", 1000 * busy * (2 if night == 6 else 1), night)
    yield timed("late", 1000 * busy * (1.5 if night == 10 else 1), night)
    wrong = case("broken", 1000, "mismatch", **on(night, detail="index 3: got 1, expected 0"))
    yield wrong if night >= 8 else timed("broken", 1000 * busy, night)
    yield case("mended", "error" if night < 4 else 1000, **on(night))


def sections(folder="nights"):
    """The rows of each table, by its heading, with the cases' names cut down to their variants."""
    text, _ = report("--history", folder, "--format", "markdown")
    text = text.replace("sort/dtype:f32/input:normal/", "").replace("`", "").replace("**", "")
    text = text.replace("/device:cpu/threads:1/ftz:off", "").replace("variant:", "")
    parts = (part.strip().splitlines() for part in text.split("\n## ")[1:])
    return {heading: [line.strip("| ") for line in lines[3:]] for heading, *lines in parts}


def test_each_change_has_its_run_and_commits_and_the_largest_comes_first():
    assert sections(write_nights(eventful, 10)) == {
        "Wrong and right": [
            "wrong | n:1000/broken | 2026-01-08, run8 | c7..c8 | Still wrong. "
            "index 3: got 1, expected 0",
            "right | n:1000/mended | 2026-01-04, run4 | c3..c4",
        ],
        "Slower and faster": [
            "3.00× faster | n:1000/merge | 2026-01-07, run7 | c6..c7 | 9.00 µs → 3.00 µs.",
            "30% slower | n:2000/radix and 1 more | 2026-01-05, run5 | c4..c5 | 2.00 µs → 2.60 µs.",
        ],
        "Too recent to tell": [
            "50% slower | n:1000/late | 2026-01-10, run10 | c9..c10 | 1.00 µs → 1.50 µs."
        ],
        "All cases together": ["40% slower for one night | 18 of 18 | 2026-01-03, run3"],
        "Odd nights": ["2.00× slower | n:1000/jumpy | 2026-01-06, run6"],
    }


def test_a_users_kernel_has_its_own_commits_and_compiler():
    def cases_of(night):
        compiler = "Clang 20" if night < 4 else "Clang 21"
        own = {"source": "user", "commit": f"mine{night}", "compiler": compiler}
        time_ns = 1000 if night < 4 else 1500
        yield timed("mine", time_ns, night, **own)
        yield timed("radix", 1000 if night < 4 else 1200, night, commit="fixed")

    mine, radix = sections(write_nights(cases_of))["Slower and faster"]
    assert "| mine3..mine4 |" in mine
    assert mine.endswith("Also changed: compiler, from Clang 20 to Clang 21.")
    assert "| fixed (the same) |" in radix
    assert "compiler" not in radix


def test_a_new_compiler_that_slows_every_case_is_one_change():
    write_nights(lambda n: bystanders(n, 1000 + 200 * (n > 4), compiler=f"GNU {12 + (n > 4)}"))
    assert sections() == {
        "Slower and faster": [],
        "All cases together": [
            "20% slower from then on | 12 of 12 | 2026-01-05, run5 | c4..c5 | "
            "Also changed: compiler, from GNU 12 to GNU 13."
        ],
    }


def test_a_move_of_every_case_in_the_latest_run_is_not_said_to_be_over():
    write_nights(lambda night: bystanders(night, 1300 if night == 8 else 1000))
    assert sections()["All cases together"] == [
        "30% slower lately, and it may last | 12 of 12 | 2026-01-08, run8 | c7..c8"
    ]


def test_one_wrong_night_counts_and_neither_a_skip_nor_a_known_shortcut_does():
    def cases_of(night):
        yield case("flaky", {2: "skipped", 3: "mismatch"}.get(night, 1000), **on(night))
        yield case("shortcut", "mismatch", **on(night), **SHORTCUT)
        yield case("edgy", 1000, **on(night), **(SHORTCUT if night >= 2 else {}))

    assert sections(write_nights(cases_of, 4))["Wrong and right"] == [
        "wrong on the edge corpus | n:1000/edgy | 2026-01-02, run2 | c1..c2 | "
        "Still wrong, as its caveat warns.",
        "right | n:1000/flaky | 2026-01-04, run4 | c3..c4",
        "wrong | n:1000/flaky | 2026-01-03, run3 | c1..c3 | Mended since.",
    ]


def test_machines_and_timing_methods_have_histories_of_their_own():
    def cases_of(night):
        method = "judged" if night > 4 else "looped"
        yield timed("radix", 1000 if night > 4 else 500, night, method=method)
        yield timed("radix", 50 if night > 4 else 100, night, hardware=GPU_A, method="judged")

    [change] = sections(write_nights(cases_of))["Slower and faster"]
    assert change.startswith("2.00× faster")
    assert f"on {GPU_A}, method judged" in change


def test_the_shards_of_a_night_are_one_run():
    def cases_of(night):
        for shard in (1, 2) if night != 2 else (2,):
            yield timed(f"v{shard}", 1000, night, shard=f"{shard}/2", run_id=f"r{night}-{shard}")

    text, _ = report("--history", write_nights(cases_of, 4), "--format=markdown")
    assert "2 cases in 4 runs, from 2026-01-01 to 2026-01-04" in text


@pytest.mark.parametrize(
    ("cases_of", "warning"),
    [
        (lambda n: [timed("a", 1, n, label=n)], "so give every night the same one"),
        (lambda n: [timed(f"v{n % 2}", 1, n)], "no case in more than 3 runs, and it takes 6"),
        (lambda n: [timed("a", 1 + (n > 3), n)], f"{CPU} timed fewer than 5 kernels"),
        (lambda n: [case("a", "error", **on(n))], "failed the gate in every run"),
    ],
)
def test_it_warns_of_what_it_cannot_tell(cases_of, warning):
    text, errors = report("--history", write_nights(cases_of, 6), "--format=markdown")
    assert warning in errors
    assert warning in text.replace("\\", "")


def hostile(night):
    own = {"label": HOSTILE, "op": HOSTILE, "run_id": f"{night}{HOSTILE}", "detail": HOSTILE}
    own |= {"commit": f"{night}{HOSTILE}", "compiler": f"{night}{HOSTILE}"}
    yield timed(HOSTILE, 1000 if night < 4 else 2000, night, **own)
    yield case(f"2{HOSTILE}", 1000 if night < 4 else "error", **on(night, **own))


def test_users_text_stays_text_in_markdown():
    text, _ = report("--history", write_nights(hostile, 6), "--format=markdown")
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    inline = [child for token in tokens for child in token.children or []]
    assert {each.type for each in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert f"3{HOSTILE}..4{HOSTILE}" in [each.content for each in inline]


@pytest.mark.parametrize(
    ("cells", "words", "cause"),
    [
        ({}, "--format csv", "--history writes html or markdown"),
        ({}, "--out history.csv", "--history writes html or markdown"),
        ({}, "--baseline a100", "leave out --baseline"),
        ({}, "--out a.csv --format html", "would be overwritten"),
        ({"timestamp": "1/2/26 3:04"}, "", "a.csv, line 2: timestamp is '1/2/26 3:04'"),
        ({"timestamp": ""}, "", "a history needs a time"),
    ],
)
def test_bad_usage_and_input_are_refused(cells, words, cause):
    write("a.csv", timed("radix", 1000, 1, **cells))
    assert cause in report("--history", "a.csv", *words.split(), status=2)[1]
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_files_in_which_nothing_ran_are_refused():
    write("a.csv", case("radix", "skipped"))
    assert "no case was run" in report("--history", "a.csv", status=2)[1]


def test_a_history_past_a_limit_is_refused(monkeypatch):
    Path("huge").mkdir()
    for name in "abc":
        with open(f"huge/{name}.csv", "w") as sparse:
            sparse.truncate(3 << 29)
    assert "past the limit of 4 GiB in all" in report("--history", "huge", status=2)[1]
    shutil.rmtree("huge")
    write("labels.csv", *(case("radix", 1, label=number) for number in range(101)))
    assert "past the limit of 100" in report("--history", "labels.csv", status=2)[1]
    monkeypatch.setattr(gathering, "MOST_POINTS", 23)
    write("cases.csv", *bystanders(1), *bystanders(2))
    assert "past the limit of 23 cases times runs" in report("--history", "cases.csv", status=2)[1]
