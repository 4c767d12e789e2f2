"""The terminal and the report name the same winners and ties, whatever the rows say."""

import csv
import json
import random
import re
from collections import defaultdict
from pathlib import Path

import pytest
from harness import read_rows, ulpgate
from report_rows import table

RUN = (
    "run --op cast --to i32,u8 --dtype f32 --input normal --n 100,200 --device cpu "
    "--variant branchy,native,simd --ftz off,on --benchmark_min_time 3x --out r.csv --resume"
)
UNTIMED = dict.fromkeys(["time_ns", "noise", "samples", "items_per_s", "bytes_per_s"], "")
NO_FAULT = ["detail", "remark", "reason", "counterexample", "reproduce", "phase"]


@pytest.fixture(scope="module")
def real_run(tmp_path_factory):
    """The selectors and one round's rows, in which `all` is a second name for a thread count."""
    folder = tmp_path_factory.mktemp("ranking")
    ulpgate(f"{RUN} --threads all --rounds 1", cwd=folder)
    words = f"{RUN} --threads 1,{read_rows(folder / 'r.csv')[0]['threads']},all"
    (folder / "r.csv").unlink()
    ulpgate(f"{words} --rounds 1", cwd=folder)
    return words, read_rows(folder / "r.csv")


def doctored(rows, rounds, chance):
    """Few distinct times, so that equal medians and rounds are common.

    No row is skipped, and a case fails in all its rounds, or `--resume` would change the file.
    """
    for row in rows:
        usual = chance.choice([100, 100, 110, 130])
        failure = {}
        # Only `native` has a caveat, and it does not excuse a crash.
        if chance.random() < (0.2 if row["variant"] == "native" else 0.03):
            failure = failure_of(row, chance.choice(["mismatch", "mismatch", "mismatch", "error"]))
        for number in range(1, rounds + 1):
            time_ns = usual + chance.choice([0, 0, 10, 20])
            cells = dict.fromkeys(NO_FAULT, "") | {"round": number}
            cells |= {"conforms": "no" if chance.random() < 0.04 / rounds else "yes"}
            cells |= {"status": "pass", "time_ns": time_ns, "noise": chance.choice([0, 0.03, 0.1])}
            cells |= {"items_per_s": round(int(row["n"]) * 1e9 / time_ns)}
            cells |= {"cores": 1.9 if chance.random() < 0.15 / rounds else ""}
            yield row | cells | failure


def failure_of(row, status):
    cells = UNTIMED | {"status": status, "limit_frac": "", "cores": "", "phase": "input"}
    if status == "error":
        return cells | {"caveat": "", "detail": "made up", "reason": "made up"}
    element = {"output": "out", "index": 0, "got": "1", "got_bits": "0x01", "expected": "2"}
    element |= {"expected_bits": "0x02", "input": "x[0] = 2", "wrong": 1, "of": int(row["n"])}
    counterexample = json.dumps(element | {"unwritten": False}, separators=(",", ":"))
    return cells | {"mismatches": 1, "detail": "made up", "counterexample": counterexample}


def marks_in(printed):
    """For each type, length, thread count and FTZ mode, what each of its sections marks."""
    marks = defaultdict(list)
    for line in printed.splitlines():
        if title := re.match(r"cast f32 to (\w+), .*n = (\d+)$", line):
            problem = title.groups()
        elif modes := list(re.finditer(r"FTZ (off|on)(?=  |$)", line)):
            columns = {mode[1]: mode.start() - 2 for mode in modes}
        elif heading := re.match(r"  (\d+) threads?\b", line):
            section = {ftz: {} for ftz in columns}
            for ftz, marked in section.items():
                marks[*problem, heading[1], ftz].append(marked)
        elif variant := re.match(r"    (\w+)  ", line):
            for ftz, column in columns.items():
                if (mark := line[column : column + 1]) in ("*", "="):
                    section[ftz][variant[1]] = mark
    return marks


def leaders_in_the_report():
    leaders = {}
    for row in table("summary", "r.csv"):
        to, n = re.search(r"/to:(\w+)/.*/n:(\d+)$", row["problem"]).groups()
        names = [*row["variant"].split(), *row["tied_with"].split()]
        marks = dict.fromkeys(names, "=" if row["tied_with"] else "*")
        leaders[to, n, row["threads"], row["ftz"]] = marks
    return leaders


@pytest.mark.parametrize("rounds", [1, 2, 3, 4])
def test_the_terminal_marks_the_leaders_of_the_report(real_run, rounds):
    words, rows = real_run
    counts = set()
    for seed in range(5):
        with Path("r.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(doctored(rows, rounds, random.Random(f"{rounds} {seed}")))
        before = Path("r.csv").read_bytes()
        marks = marks_in(ulpgate(f"{words} --rounds {rounds}", status=None).stdout)
        assert Path("r.csv").read_bytes() == before

        leaders = leaders_in_the_report()
        assert marks.keys() == leaders.keys()
        for contest, sections in marks.items():
            marked = {mark for section in sections for mark in section.items()}
            assert marked == leaders[contest].items(), (seed, contest)
        counts.update(map(len, leaders.values()))
    assert {1, 2} <= counts
