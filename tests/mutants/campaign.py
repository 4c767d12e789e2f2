"""Measures the edge corpus: every mutant must be caught, or shown to be equivalent."""

import argparse
import os
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from libraries import ROOT, Compiler
from mutations import Mutant, mutants_of
from subjects import SUBJECTS, Subject

ARGUMENTS = Path(__file__).with_name("equivalent.txt")
NOT_COMPILED = "did not compile"
ARGUED = "equivalent by an argument"

# A mutant, with the file that it changes.
Change = tuple[str, Mutant]


def changes_of(subject: Subject) -> list[Change]:
    return [
        (part.path, mutant)
        for part in subject.parts
        for mutant in mutants_of(part, (ROOT / part.path).read_text())
    ]


def argued_names() -> set[str]:
    """Each name, or run of names, must be followed by an indented argument."""
    names: set[str] = set()
    waiting: list[str] = []
    for line in [*ARGUMENTS.read_text().splitlines(), ""]:
        if line.startswith(" ") and line.strip():
            names.update(waiting)
            waiting.clear()
        elif line.strip() and not line.startswith("#"):
            waiting.append(line)
        elif waiting:
            raise SystemExit(f"{ARGUMENTS.name} has no argument for {waiting[0]}")
    return names


def has_avx2() -> bool:
    return " avx2" in Path("/proc/cpuinfo").read_text()


def outcomes_of(
    subject: Subject, changes: list[Change], compiler: Compiler, build: Path
) -> dict[str, str]:
    original = compiler.library(subject, subject.driver, (ROOT / subject.driver).read_text())
    if isinstance(original, str):
        raise SystemExit(f"{subject.driver} does not compile:\n{original}")
    made = {m.name: compiler.library(subject, path, m.source) for path, m in changes}
    libraries = {name: library for name, library in made.items() if isinstance(library, Path)}
    command = [build / "bin" / "ulpgate_mutants", original, *libraries.values()]
    result = subprocess.run(
        [*command, *(["--exhaust"] if subject.is_exhaustible else [])],
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode != 0:
        raise SystemExit(f"The mutants of {subject.driver} could not be tried: {result.stderr}")
    of_original, *lines = result.stdout.splitlines()
    if of_original != "survived":
        raise SystemExit(f"{subject.driver} itself was {of_original}")
    return dict.fromkeys(made, NOT_COMPILED) | dict(zip(libraries, lines, strict=True))


def report(outcomes: dict[str, str], argued: set[str], names: set[str]) -> int:
    faults = [f"No such mutant: {name}" for name in sorted(argued - names)]
    counts: Counter[str] = Counter()
    for name, outcome in outcomes.items():
        if name in argued and outcome == "survived":
            outcome = ARGUED
        elif name in argued:
            faults.append(f"Argued to be equivalent, but {outcome}: {name}")
        elif outcome.startswith("survived"):
            faults.append(f"{outcome.capitalize()}: {name}")
        counts[outcome] += 1
    for outcome, count in counts.most_common():
        print(f"{count:5}  {outcome}")
    caught = sum(count for outcome, count in counts.items() if outcome.startswith("caught"))
    equivalent = counts[ARGUED] + counts["equal on every input"]
    tried = counts.total() - counts[NOT_COMPILED]
    print(f"Of {tried} mutants, {caught} were caught and {equivalent} are equivalent.")
    for fault in faults:
        print(fault)
    if faults:
        print(f"Give the corpus the rule that it lacks, or correct {ARGUMENTS.relative_to(ROOT)}.")
    return int(bool(faults))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help="try only N of the mutants")
    parser.add_argument("--seed", default="1", help="which sample; any text, such as a commit")
    parser.add_argument("--only", default="", metavar="TEXT", help="those whose name holds TEXT")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if options.jobs < 1 or (options.sample is not None and options.sample < 1):
        parser.error("--sample and --jobs must be at least 1")

    every = [(subject, change) for subject in SUBJECTS for change in changes_of(subject)]
    chosen = [(subject, change) for subject, change in every if options.only in change[1].name]
    if not has_avx2():
        print("This machine has no AVX2, so the SIMD kernels are left out.", file=sys.stderr)
        chosen = [(subject, change) for subject, change in chosen if not subject.needs_avx2]
    if not chosen:
        parser.error(f"no mutant's name holds {options.only!r}")
    if options.sample is not None:
        chosen = random.Random(options.seed).sample(chosen, min(options.sample, len(chosen)))
    work = {each: [change for subject, change in chosen if subject == each] for each in SUBJECTS}
    work = {subject: changes for subject, changes in work.items() if changes}

    build = ROOT / "build"
    compiler = Compiler(build)
    outcomes: dict[str, str] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(compiler.precompile, {subject.needs_avx2 for subject in work}))
        for more in pool.map(lambda each: outcomes_of(each, work[each], compiler, build), work):
            outcomes |= more
    return report(outcomes, argued_names(), {mutant.name for _, (_, mutant) in every})


if __name__ == "__main__":
    sys.exit(main())
