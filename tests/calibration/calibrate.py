"""Counts the false alarms and the finds of `ulpgate-compare --run`."""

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
LEAST_SHARE_SAME = 0.9
MOST_SECONDS = 180
# It leaves time to start and to write the reports.
MAX_TIME = 170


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


def compare(base, head, cases_file, folder, max_time):
    command = [sys.executable, "-m", "ulpgate.compare", "--run", base, head, "--format", "json"]
    command += ["--max-time", str(max_time)]
    start = time.monotonic()
    report = output_of([*command, "--out-dir", folder, "--", "--cases", cases_file], (0, 1))
    return time.monotonic() - start, json.loads(report)


def describe(trial):
    planted = f"adjustable is {trial.planted['verdict']} at {trial.planted['ratio'] or 0:.3f}x"
    planted += f" after {trial.planted['head_rounds']} pairs"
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
    same = [trial.report["counts"]["same"] for trial in rebuilt]
    compared = sum(len(trial.report["cases"]) for trial in rebuilt)
    head = trials[0].report["head"]
    rows = [
        ("Machine", f"{', '.join(head['hardware'])}, {len(os.sched_getaffinity(0))} cores"),
        ("Build", ", ".join(head["compiler"] + head["commit"])),
        ("Single-thread cases timed", cases),
        ("Comparisons with a rebuild that raised a false alarm", f"{alarms} of {len(rebuilt)}"),
        ("Cases called `same` in those", f"{sum(same)} of {compared}"),
        ("Cases called `same` in each", spread(same, "g")),
        ("Comparisons that found the planted 8%", f"{found} of {len(slowed)}"),
        ("Its measured ratio", spread(ratios, ".3f")),
        ("Other cases flagged in those", sum(len(trial.false_alarms) for trial in slowed)),
        ("Seconds for one comparison", spread(seconds, ".0f")),
    ]
    table = "| Figure | Measured |\n|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in rows)
    is_sensitive = found >= LEAST_SHARE_FOUND * len(slowed)
    is_quick = max(seconds) <= MOST_SECONDS
    is_decisive = alarms == 0 and sum(same) >= LEAST_SHARE_SAME * compared
    return table, cases >= FEWEST_CASES and is_decisive and is_sensitive and is_quick


def spread(values, form):
    if not values:
        return "none"
    return f"median {median(values):{form}}, from {min(values):{form}} to {max(values):{form}}"


def evenly_mixed(counts):
    """So that both kinds meet the same changes in the machine's load."""
    trials = [(kind, number) for kind, count in counts.items() for number in range(1, count + 1)]
    return sorted(trials, key=lambda trial: (trial[1] - 0.5) / counts[trial[0]])


def main():
    parser = argparse.ArgumentParser(prog="scripts/calibrate-compare measure", description=__doc__)
    for name in ("build", "rebuild", "slowed"):
        parser.add_argument(f"--{name}", required=True, type=os.path.abspath, metavar="PROGRAM")
    add = parser.add_argument
    add("--rebuild-trials", type=int, default=20, metavar="N", help="default 20")
    add("--slowed-trials", type=int, default=10, metavar="N", help="default 10")
    add("--trials", type=int, metavar="N", help="of each kind, in place of those two")
    add("--max-time", type=float, default=MAX_TIME, metavar="SECONDS", help=f"default {MAX_TIME}")
    arguments = parser.parse_args()
    counts = {"rebuild": arguments.rebuild_trials, "slowed": arguments.slowed_trials}
    if arguments.trials is not None:
        counts = dict.fromkeys(counts, arguments.trials)
    if min(counts.values()) < 0 or not any(counts.values()):
        parser.error("there must be at least one trial, and no negative number of them")

    folder = Path(tempfile.mkdtemp(prefix="ulpgate-calibration-"))
    cases_file = folder / "cases.txt"
    write_cases(arguments.build, cases_file)
    print(f"Every comparison is kept in {folder}", flush=True)
    trials = []
    for kind, number in evenly_mixed(counts):
        programs, out = (arguments.build, getattr(arguments, kind)), folder / f"{kind}-{number}"
        outcome = compare(*programs, cases_file, out, arguments.max_time)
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
