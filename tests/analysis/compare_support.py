"""Made-up result files and stand-in programs. No time here was measured."""

import ast
import contextlib
import csv
import io
import json
import marshal
import sys
from pathlib import Path
from types import SimpleNamespace

from ulpgate.compare.cli import main

USUAL = {
    "schema": 1,
    "run_id": "run",
    "round": 1,
    "case": "",
    "status": "pass",
    "conforms": "yes",
    "detail": "",
    "time_ns": "",
    "threads": 1,
    "gpu": "",
    "hardware": "Made-up CPU",
    "compiler": "Made-up 1",
    "libraries": "Made-up library 1",
    "label": "",
    "commit": "1234e56",
}
JUDGED = {"method": "judged", "values": "fresh"}


def rounds(case, times, **cells):
    return [
        USUAL | {"case": case, "round": number, "time_ns": time} | cells
        for number, time in enumerate(times, 1)
    ]


def steady(case, time=1000, count=10, **cells):
    """Rounds that lie evenly within 0.5% of `time`."""
    steps = [(2 * i + 1) / count - 1 for i in range(count)]
    return rounds(case, [time * (1 + step / 200) for step in steps], **cells)


def untimed(case, status, **cells):
    return rounds(case, [""], status=status, **cells)


def save(name, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, USUAL | {name: "" for row in rows for name in row})
        writer.writeheader()
        writer.writerows(rows)
    return name


def compare(*words):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(word) for word in words])
        except SystemExit as usage:
            status = usage.code
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def compare_rows(base, head, *options):
    return compare(save("a.csv", base), save("b.csv", head), *options)


def parsed(result):
    report = json.loads(result.out)
    report["by_name"] = {case["case"]: case for case in report["cases"]}
    report["verdicts"] = {case["case"]: case["verdict"] for case in report["cases"]}
    return SimpleNamespace(status=result.status, **report)


def judged(base, head, *options):
    return parsed(compare_rows(base, head, "--format", "json", *options))


def stand_in(name, times, **settings):
    """A program that behaves as stand_in_ulpgate.py says."""
    source = Path(__file__).with_name("stand_in_ulpgate.py").read_text()
    program = Path(name).absolute()
    program.write_text(f"#!{sys.executable} -IS\n{source}")
    program.chmod(0o755)
    Path(f"{program}.settings").write_bytes(marshal.dumps({"times": times} | settings))
    return str(program)


def logged_runs():
    """Each `run` of a stand-in so far."""
    lines = Path("log").read_text().splitlines()
    return [SimpleNamespace(**ast.literal_eval(line)) for line in lines]
