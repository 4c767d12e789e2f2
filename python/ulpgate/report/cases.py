"""From rows to machines and cases."""

from collections.abc import Hashable

import pandas as pd

from ulpgate.report.model import Case, Machine, Mode, Problem
from ulpgate.results.rounds import fold_rounds, records

_PROBLEM_COLUMNS = [
    *["op", "dtype", "to", "order", "direction", "params"],
    *["input", "n", "problem", "kind"],
]
_CASE_COLUMNS = [
    *["hardware", "label", "problem", "params"],
    *["threads", "isa", "ftz", "variant", "source"],
]


def machines_of(rows: pd.DataFrame) -> list[Machine]:
    """In the order of the files, and in one file the CPU first."""
    firsts = rows.drop_duplicates(["hardware", "label"])
    firsts = firsts.assign(place=pd.factorize(firsts["file"])[0]).sort_values(["place", "device"])
    found = records(firsts, ["hardware", "label", "device"])
    return [Machine(number, *cells) for number, cells in enumerate(found)]


def cases_of(rows: pd.DataFrame, machines: list[Machine]) -> list[Case]:
    rows = rows.fillna({"threads": 0, "n": 0}).astype({"threads": int, "n": int})
    machine_of = {(machine.hardware, machine.label): machine for machine in machines}
    firsts = records(rows.drop_duplicates(["problem", "params"]), _PROBLEM_COLUMNS)
    problem_of = {(each.key, each.params): each for each in map(Problem._make, firsts)}
    isa_counts = rows.groupby(["hardware", "label"])["isa"].nunique().to_dict()

    keys = records(rows, _CASE_COLUMNS)
    cases: dict[Hashable, Case] = {}
    for key, name in dict.fromkeys(zip(keys, rows["case"].tolist(), strict=True)):
        if key not in cases:
            hardware, label, problem, params, threads, isa, ftz, variant, source = key
            mode = Mode(threads, isa, ftz, names_isa=isa_counts[hardware, label] > 1)
            cases[key] = Case(
                machine_of[hardware, label], problem_of[problem, params], mode, variant, source
            )
        cases[key].names.append(name)
    fold_rounds(rows, map(cases.__getitem__, keys))

    _bar_from_winning(list(cases.values()))
    return sorted(
        cases.values(), key=lambda case: (case.problem, case.machine, case.mode, case.variant)
    )


def _bar_from_winning(cases: list[Case]) -> None:
    def kernel(case: Case) -> Hashable:
        return case.machine, case.mode, case.variant, case.source, case.problem.kind

    caught = {kernel(case) for case in cases if case.status == "mismatch" or case.conforms is False}
    for case in cases:
        case.may_win = kernel(case) not in caught
