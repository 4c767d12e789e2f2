"""What sets one side of a comparison apart, other than the machine itself."""

from ulpgate.report.model import Case, Machine
from ulpgate.report.words import counted, some_of

# One case, or one problem, on each machine that ran it.
Line = dict[Machine, Case]


def unlike_in(lines: list[Line]) -> dict[Machine, str]:
    """For each machine, its value of all that differs within a line. Empty where nothing does."""
    sides = [[case for case in line.values() if case.rounds] for line in lines]
    threads_differ = any(len({case.mode.threads for case in side}) > 1 for side in sides)
    # A GPU's instruction set comes with the GPU, and a CPU's is a choice.
    isas_differ = any(
        len({case.built_for for case in side if case.machine.device == "cpu"}) > 1 for side in sides
    )
    untried: dict[Machine, set[str]] = {machine: set() for line in lines for machine in line}
    for side in sides:
        fastest = {(case.machine.device, case.variant) for case in side}
        for case in side:
            rivals = {variant for device, variant in fastest if device == case.machine.device}
            untried[case.machine] |= rivals - case.entrants

    marks = {}
    for machine, absent in untried.items():
        own = [line[machine] for line in lines if machine in line and line[machine].rounds]
        parts = [_threads({case.mode.threads for case in own} - {0})] if threads_differ else []
        if isas_differ and machine.device == "cpu":
            parts.append(" or ".join(sorted({case.built_for for case in own} - {""})))
        if absent:
            parts.append(f"did not run {some_of(sorted(absent), 2)}")
        marks[machine] = ", ".join(filter(None, parts))
    return marks


def _threads(counts: set[int]) -> str:
    if len(counts) > 1:
        return f"{min(counts)} to {max(counts)} threads"
    return counted(min(counts), "thread") if counts else ""
