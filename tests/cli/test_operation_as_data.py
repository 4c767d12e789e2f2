"""`vote`, with three operands, a parameter and two outputs, through every command.

It is all in tests/planted/vote.cpp.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import BRIEFLY, ONE_MODE, PLANTED, TIME_COLUMNS, read_rows, refusal, run_rows, ulpgate
from ulpgate.report.cli import main as report

OPERANDS = "--a=0xff,0x0 --b=0xf0f,0x0 --c=0x1,0x0"
MAJORITY = ["0x0000000f", "0x00000000"]


def planted(words, status=0):
    return ulpgate(words, program=PLANTED, status=status).stdout


def evaluated(words, status=0):
    return json.loads(planted(f"eval vote {OPERANDS} {ONE_MODE} {words} --json", status))


def test_the_parameter_is_a_flag_an_axis_and_a_part_of_the_name():
    assert "--cap" in planted("run --help")
    listed = planted(f"list --cap 2,7 --n 10 --variant plain {ONE_MODE}")
    assert listed.split() == [
        f"vote/dtype:f32/cap:{cap}/input:normal/n:10/variant:plain/device:cpu/threads:1/ftz:off"
        for cap in (2, 7)
    ]
    Path("cases.txt").write_text(listed)
    assert planted("list --cases cases.txt") == listed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("list --op vote --cap many", "--cap"),
        ("list --op neg --cap 3", "--cap does not apply to neg"),
        ("eval vote --a=1 --b=1", "--c"),
        ("eval vote --a=1 --b=1 --c=1,2", "--c"),
        ("eval vote --a=1 --b=1 --c=1 --x=1", "--x"),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, cause):
    assert cause in refusal(words, program=PLANTED)


def test_run_times_what_is_right_and_the_report_shows_it():
    words = f"--op vote --cap 3,32 --n 1000 --variant plain,cap_by_scratch,no_cap {ONE_MODE}"
    rows = run_rows(f"{words} {BRIEFLY}", program=PLANTED, status=1)
    assert {(r["variant"], r["params"]): (r["status"], r["conforms"]) for r in rows} == {
        ("plain", "cap=3"): ("pass", "yes"),
        ("plain", "cap=32"): ("pass", "yes"),
        ("cap_by_scratch", "cap=3"): ("pass", "yes"),
        ("cap_by_scratch", "cap=32"): ("pass", "yes"),
        ("no_cap", "cap=3"): ("mismatch", "no"),
        ("no_cap", "cap=32"): ("mismatch", "no"),
    }
    for row in rows:
        assert all(bool(row[column]) == (row["status"] == "pass") for column in TIME_COLUMNS)
    timed = next(row for row in rows if row["status"] == "pass")
    assert float(timed["bytes_per_s"]) / float(timed["items_per_s"]) == pytest.approx(17, rel=1e-4)

    assert report(["out.csv"]) == 0
    page = Path("report.html").read_text()
    assert all(text in page for text in ("vote</b> f32, cap=3,", "no_cap", "dissent index 0"))
    assert report(["out.csv", "--format", "csv", "--out", "figures.csv"]) == 0
    assert {row["params"] for row in read_rows("figures.csv")} == {"cap=3", "cap=32"}


@pytest.mark.parametrize(
    ("variant", "fault"),
    [
        ("no_cap", "dissent"),
        ("last_dissent_unwritten", "dissent"),
        ("past_the_dissent", "wrote past the end of the second output"),
        ("third_changed", "changed its input: c[0]"),
    ],
)
def test_check_watches_every_buffer_and_its_reproducer_fails_too(variant, fault):
    printed = planted(f"check --op vote --n 100 --variant {variant} {ONE_MODE}", status=1)
    assert fault in printed
    reproducer = printed.partition("reproduce: ")[2].splitlines()[0].partition(" ")[2]
    assert fault in planted(reproducer, status=1)


def test_eval_gives_every_output():
    answer = evaluated("--cap 5 --variant plain")
    assert answer["reference"] == MAJORITY
    assert answer["references"] == {"out": MAJORITY, "dissent": [5, 0]}
    assert answer["results"][0]["outputs"] == answer["references"]


@pytest.mark.parametrize(("dissent", "status"), [("11,0", 0), ("11,1", 1)])
def test_eval_gates_a_claim_of_each_output(dissent, status):
    words = f"--variant plain --claim={','.join(MAJORITY)} --claim-dissent={dissent}"
    assert evaluated(words, status)["results"][-1]["mismatches"] == status


def test_corpus_and_judge_have_a_file_for_each_buffer():
    planted("corpus --op vote --cap 3 --n 5,67 --out corpus")
    (entry,) = json.loads(Path("corpus/corpus.json").read_text())["sets"]
    assert (entry["inputs"], entry["params"]) == (["a", "b", "c"], {"cap": "3"})
    assert entry["outputs"] == [{"name": "out", "dtype": "f32"}, {"name": "dissent", "dtype": "u8"}]

    stem = f"corpus/{entry['name']}"
    a, b, c = (np.load(f"{stem}.{name}.npy").view("u4") for name in "abc")
    np.save(f"{stem}.out.npy", (a & b | a & c | b & c).view("f4"))
    assert "dissent.npy" in refusal("judge corpus", program=PLANTED)

    dissent = np.array([min(int(bits).bit_count(), 3) for bits in a ^ b | b ^ c], "u1")
    np.save(f"{stem}.dissent.npy", dissent)
    planted("judge corpus")

    dissent[7] += 1
    np.save(f"{stem}.dissent.npy", dissent)
    assert "dissent" in planted("judge corpus --save", status=1)
    assert np.flatnonzero(np.load(f"{stem}.dissent.verdicts.npy")).tolist() == [7]
    assert not np.load(f"{stem}.verdicts.npy").any()
