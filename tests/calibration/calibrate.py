"""Counts the false alarms and the finds of `ulpgate-compare --run`, with its default settings."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ONE_MODE = "--device cpu --threads 1 --ftz off"
SELECTIONS = [
    "--op cast --dtype f32 --to i32 --input normal --n 2^16",
    "--op cast --dtype f64 --to i32 --input normal --n 2^15",
    "--op cast --dtype f32 --to u8 --input normal --n 2^16",
    "--op range --dtype f32,f64 --input dyadic --n 2^15",
    "--op sort --dtype f32 --order total --n 2^15 --variant radix,merge,vqsort",
]
PLANTED = "/dtype:f32/to:i32/input:normal/n:65536/variant:adjustable/"
FEWEST_CASES = 30
LEAST_SHARE_FOUND = 0.9
MOST_SECONDS = 180


@dataclass
class Trial:
    is_slowed: bool
    seconds: float
    report: dict

    @property
    def planted(self):
        (case,) = (case for case in self.report["cases"] if PLANTED in case["case"])
        return case

    @property
    def is_found(self):
        return self.is_slowed and self.planted["verdict"] == "slower"

    @property
    def false_alarms(self):
        failing = [case for case in self.report["cases"] if case["fails"]]
        return [case for case in failing if not (self.is_found and case is self.planted)]

    @property
    def timed_cases(self):
        return sum(case["ratio"] is not None for case in self.report["cases"])


def output_of(command, good_statuses=(0,)):
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode not in good_statuses or not result.stdout:
        raise ChildProcessError(f"{command[0]} failed:\n{result.stderr}")
    return result.stdout


def write_cases(program, path):
    lists = (output_of([program, "list", *f"{words} {ONE_MODE}".split()]) for words in SELECTIONS)
    names = "".join(lists)
    if PLANTED not in names:
        raise ChildProcessError(f"{program} is not built from tests/calibration")
    path.write_text(names)


def compare(base, head, cases_file, folder):
    command = [sys.executable, "-m", "ulpgate.compare", "--run", base, head, "--format", "json"]
    start = time.monotonic()
    report = output_of([*command, "--out-dir", folder, "--", "--cases", cases_file], (0, 1))
    return time.monotonic() - start, json.loads(report)


def describe(trial):
    planted = f"adjustable is {trial.planted['verdict']} at {trial.planted['ratio'] or 0:.3f}x"
    alarms = "".join(f"\n    false alarm: {case['case']}" for case in trial.false_alarms)
    return f"{trial.seconds:3.0f} s, {planted}. {trial.report['headline']}{alarms}"


def summarise(trials):
    """The figures as a Markdown table, and whether every one meets its target."""
    rebuilt = [trial for trial in trials if not trial.is_slowed]
    slowed = [trial for trial in trials if trial.is_slowed]
    cases = min(trial.timed_cases for trial in trials)
    alarms = sum(bool(trial.false_alarms) for trial in rebuilt)
    found = sum(trial.is_found for trial in slowed)
    seconds = [trial.seconds for trial in trials]
    ratios = [trial.planted["ratio"] or 0 for trial in slowed]
    undecided = [trial.report["counts"]["inconclusive"] for trial in rebuilt]
    head = trials[0].report["head"]
    rows = [
        ("Machine", f"{', '.join(head['hardware'])}, {len(os.sched_getaffinity(0))} cores"),
        ("Build", ", ".join(head["compiler"] + head["commit"])),
        ("Single-thread cases timed", cases),
        ("Comparisons with a rebuild that raised a false alarm", f"{alarms} of {len(rebuilt)}"),
        ("Inconclusive cases in each of those", spread(undecided, "g")),
        ("Comparisons that found the planted 15%", f"{found} of {len(slowed)}"),
        ("Its measured ratio", spread(ratios, ".3f")),
        ("Other cases flagged in those", sum(len(trial.false_alarms) for trial in slowed)),
        ("Seconds for one comparison", spread(seconds, ".0f")),
    ]
    table = "| Figure | Measured |\n|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in rows)
    is_sensitive = found >= LEAST_SHARE_FOUND * len(slowed)
    is_quick = max(seconds) <= MOST_SECONDS
    return table, cases >= FEWEST_CASES and alarms == 0 and is_sensitive and is_quick


def spread(values, form):
    return f"median {median(values):{form}}, from {min(values):{form}} to {max(values):{form}}"


def main():
    parser = argparse.ArgumentParser(prog="scripts/calibrate-compare measure", description=__doc__)
    for name in ("build", "rebuild", "slowed"):
        parser.add_argument(f"--{name}", required=True, type=os.path.abspath, metavar="PROGRAM")
    parser.add_argument("--trials", type=int, default=10, help="of each kind (default 10)")
    arguments = parser.parse_args()
    if arguments.trials < 1:
        parser.error("--trials must be at least 1")

    folder = Path(tempfile.mkdtemp(prefix="ulpgate-calibration-"))
    cases_file = folder / "cases.txt"
    write_cases(arguments.build, cases_file)
    print(f"Every comparison is kept in {folder}", flush=True)
    trials = []
    for number in range(1, arguments.trials + 1):
        for kind, head in (("rebuild", arguments.rebuild), ("slowed", arguments.slowed)):
            outcome = compare(arguments.build, head, cases_file, folder / f"{kind}-{number}")
            trials.append(Trial(kind == "slowed", *outcome))
            print(f"{kind:>7} {number:2}: {describe(trials[-1])}", flush=True)
    table, is_met = summarise(trials)
    print(f"\n{table}\n{'Every target is met.' if is_met else 'A target is missed.'}")
    return int(not is_met)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
