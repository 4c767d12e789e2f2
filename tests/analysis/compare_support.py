"""Made-up result files, noise and stand-in programs. No time here was measured."""

import ast
import contextlib
import csv
import io
import json
import marshal
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from scipy import stats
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


def heavy_tails(rng, scale, size):
    """Student's t with 3 degrees of freedom, and one process in 20 held up by up to 2x."""
    delays = (rng.random(size) < 0.05) * rng.uniform(0, math.log(2), size)
    return scale * rng.standard_t(3, size) + delays


def two_speeds(rng, scale, size):
    """As from a lucky or unlucky place in memory."""
    return 10 * scale * (rng.random(size) < 0.2) + rng.normal(0, scale / 10, size)


def normal(rng, scale, size):
    return rng.normal(0, scale, size)


def assert_rare(alarms):
    """With 95% confidence, by Clopper and Pearson's bound."""
    bound = stats.binomtest(sum(alarms), len(alarms), alternative="less").proportion_ci().high
    print(f"{sum(alarms)} of {len(alarms)} runs had a false alarm: at most {bound:.2%}")
    assert bound <= 0.05


def git(folder, *words):
    settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    # Git refuses a submodule at a local path without this.
    settings.append("protocol.file.allow=always")
    options = [word for setting in settings for word in ("-c", setting)]
    return subprocess.check_output(["git", "-C", folder, *options, *words], text=True)


def commit_all(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "A revision")
