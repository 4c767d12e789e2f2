"""The audit of the real NumPy. What it finds depends on the version and the processor."""

import re
from pathlib import Path

import numpy as np
from audit_support import assert_they_reproduce, sets_in
from harness import read_rows
from ulpgate.audit.code import OPERATIONS
from ulpgate.report.cli import main as report


def test_numpy(audit):
    # Each of the casts takes a second, so they have a test on a few.
    others = ",".join(op for op in OPERATIONS if op != "cast")
    sets = sets_in(audit(f"--framework numpy --op {others} --json --out audit.csv"))
    causes = {
        (each["op"], each["dtype"], each["to"]): {finding["cause"] for finding in each["findings"]}
        for each in sets
        if each["status"] != "skipped"
    }
    assert len(sets) == 193
    assert len(causes) == 145
    assert {each["status"] for each in sets} <= {"pass", "mismatch", "skipped"}
    assert "drift" in causes["range", "f32", ""]
    assert not any(causes[op, "f64", ""] for op in ("add", "mul", "div", "lt", "argmax"))
    assert not any(causes[op, "f64", ""] for op in ("exp", "log", "tanh", "logaddexp"))
    assert not any(causes["convert", "f32", to] for to in ("e4m3", "e5m2", "e2m1"))
    assert not any(causes["convert", dtype, "f32"] for dtype in ("e2m1", "e8m0", "u64"))
    assert_they_reproduce(finding for each in sets for finding in each["findings"])

    rows = read_rows("audit.csv")
    assert [row["status"] for row in rows] == [each["status"] for each in sets]
    assert {(row["source"], row["time_ns"]) for row in rows} == {("numpy", "")}
    assert rows[0]["libraries"].startswith(f"numpy {np.__version__}; ml_dtypes ")
    assert report(["audit.csv"]) == 0
    assert re.search("DRIFT|drift: start, stop, step", Path("report.html").read_text())


def test_numpys_casts(audit):
    sets = sets_in(audit("--framework numpy --op cast --dtype bf16,f64 --to i8,i32,u64 --json"))
    causes = [{finding["cause"] for finding in each["findings"]} for each in sets]
    assert len(causes) == 6
    assert "undefined" in set.union(*causes) <= {"undefined", "split"}
    assert_they_reproduce(finding for each in sets for finding in each["findings"])
