"""The whole audit of the real NumPy. What it finds depends on the version and the processor."""

import re
from pathlib import Path

import numpy as np
from audit_support import assert_they_reproduce, sets_in
from harness import read_rows
from ulpgate.report.cli import main as report


def test_numpy(audit):
    sets = sets_in(audit("--framework numpy --json --out audit.csv"))
    causes = {
        (each["op"], each["dtype"], each["to"]): {finding["cause"] for finding in each["findings"]}
        for each in sets
        if each["status"] != "skipped"
    }
    assert len(sets) == 166
    assert len(causes) == 118
    assert {each["status"] for each in sets} <= {"pass", "mismatch", "skipped"}
    assert "drift" in causes["range", "f32", ""]
    assert not any(causes[op, "f64", ""] for op in ("add", "mul", "div", "lt", "argmax"))
    assert not any(causes[op, "f64", ""] for op in ("exp", "log", "tanh", "logaddexp"))
    assert_they_reproduce(finding for each in sets for finding in each["findings"])

    rows = read_rows("audit.csv")
    assert [row["status"] for row in rows] == [each["status"] for each in sets]
    assert {(row["source"], row["time_ns"]) for row in rows} == {("numpy", "")}
    assert rows[0]["libraries"].startswith(f"numpy {np.__version__}; ml_dtypes ")
    assert report(["audit.csv"]) == 0
    assert re.search("DRIFT|drift: start, stop, step", Path("report.html").read_text())
