"""From rows to machines and cases."""

from collections.abc import Hashable

import pandas as pd

from ulpgate.report.inputs import ReportError
from ulpgate.report.model import Case, Machine, Mode, Problem
from ulpgate.results.columns import REPEATED
from ulpgate.results.rounds import fold_rounds, records

MOST_MACHINES = 100
_PROBLEM_COLUMNS = [
    *["op", "dtype", "to", "order", "direction", "params"],
    *["input", "n", "problem", "kind", "input_repeats"],
]
_CASE_COLUMNS = ["machine", "problem", "params", "threads", "isa", "ftz", "variant", "source"]


def machines_of(rows: pd.DataFrame) -> tuple[list[Machine], pd.DataFrame]:
    """In the order of the files, and in one file the CPU first. The rows gain their `machine`."""
    named = rows["method"].where(rows["method"] != "")
    methods = named.dropna().unique().tolist()
    # A row with no method, as of an audit, goes with its machine's first, or else the report's.
    own = named.fillna(named.groupby([rows["hardware"], rows["label"]]).transform("first"))
    rows = rows.assign(
        method=own.fillna(methods[0] if methods else ""),
        names_method=own.notna() & (len(methods) > 1),
    )

    key = ["hardware", "label", "method"]
    firsts = rows.drop_duplicates(key)
    if len(firsts) > MOST_MACHINES:
        raise ReportError(
            f"the files hold {len(firsts)} machines, by hardware, label and method, and the limit "
            f"is {MOST_MACHINES}"
        )
    firsts = firsts.assign(place=pd.factorize(firsts["file"])[0]).sort_values(["place", "device"])
    found = records(firsts, Machine._fields[1:])
    numbers = {cells: number for number, cells in enumerate(records(firsts, key))}
    return (
        [Machine(number, *cells) for number, cells in enumerate(found)],
        rows.assign(machine=[numbers[cells] for cells in records(rows, key)]),
    )


def cases_of(rows: pd.DataFrame, machines: list[Machine]) -> list[Case]:
    rows = rows.fillna({"threads": 0, "n": 0}).astype({"threads": int, "n": int})
    rows["input_repeats"] = rows["problem"].isin(rows["problem"][rows["values"] == REPEATED])
    firsts = records(rows.drop_duplicates(["problem", "params"]), _PROBLEM_COLUMNS)
    problem_of = {(each.key, each.params): each for each in map(Problem._make, firsts)}
    isa_counts = rows.groupby("machine")["isa"].nunique().to_dict()

    keys = records(rows, _CASE_COLUMNS)
    cases: dict[Hashable, Case] = {}
    for key, name in dict.fromkeys(zip(keys, rows["case"].tolist(), strict=True)):
        if key not in cases:
            machine, problem, params, threads, isa, ftz, variant, source = key
            mode = Mode(threads, isa, ftz, names_isa=isa_counts[machine] > 1)
            cases[key] = Case(machines[machine], problem_of[problem, params], mode, variant, source)
        cases[key].names.append(name)
    fold_rounds(rows, map(cases.__getitem__, keys))

    _bar_from_winning(list(cases.values()))
    place = {each: each._replace(params=each.other_params) for each in problem_of.values()}
    return sorted(
        cases.values(),
        key=lambda case: (place[case.problem], case.machine, case.mode, case.variant),
    )


def _bar_from_winning(cases: list[Case]) -> None:
    """The rule of bench/output/ranking.cpp."""

    def kernel(case: Case) -> Hashable:
        return case.machine.setup, case.variant, case.source, case.problem.kind

    def in_mode(case: Case) -> Hashable:
        return kernel(case), case.machine, case.mode

    everywhere = {kernel(case): case for case in cases if case.failed_unexcused}
    here = {in_mode(case): case for case in cases if case.is_wrong}
    for case in cases:
        case.barred_by = (
            case if case.is_wrong else everywhere.get(kernel(case)) or here.get(in_mode(case))
        )
