"""From rows to machines and cases."""

from collections.abc import Hashable

import pandas as pd

from ulpgate.report.inputs import ReportError
from ulpgate.report.model import Case, Machine, Mode, Problem, grouped
from ulpgate.results.columns import BUILT_IN, REPEATED, USER
from ulpgate.results.rounds import fold_rounds, records

MOST_MACHINES = 100
_PROBLEM_COLUMNS = [
    *["op", "dtype", "to", "order", "direction", "params"],
    *["input", "n", "problem", "kind", "input_repeats"],
]
# The rows that agree in these are the rounds of one case.
CASE_COLUMNS = ["machine", "problem", "params", "threads", "run_isa", "ftz", "variant", "source"]


def machines_of(rows: pd.DataFrame) -> tuple[list[Machine], pd.DataFrame]:
    """In the order of the files, and in one file the CPU first.

    The rows gain their `machine` and their `run_isa`.
    """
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
    rows = rows.assign(machine=[numbers[cells] for cells in records(rows, key)])
    machines = [Machine(number, *cells) for number, cells in enumerate(found)]
    return machines, rows.assign(run_isa=_run_isas(rows))


def _run_isas(rows: pd.DataFrame) -> pd.Series:
    """The instruction set that the run chose for its built-in kernels.

    A user's kernel has the `isa` that it was compiled for, yet competes with those beside it.
    """
    # Under `--isa`, only a case's name tells which choice such a row ran beside.
    choice = rows["case"].str.extract("/isa:([^/]*)", expand=False).fillna("")
    on_machine = [rows["machine"], choice]
    in_run = [*on_machine, rows["run_id"]]
    isa, is_users = rows["isa"], rows["source"] == USER
    built_in, others = isa.where(rows["source"] == BUILT_IN), isa.where(~is_users)
    return (
        built_in.fillna(built_in.groupby(in_run).transform("first"))
        .fillna(others)
        .fillna(others.groupby(in_run).transform("first"))
        .fillna(built_in.groupby(on_machine).transform("first"))
        .fillna(isa.groupby(on_machine).transform("first"))
    )


def cases_of(rows: pd.DataFrame, machines: list[Machine]) -> list[Case]:
    rows = rows.fillna({"threads": 0, "n": 0}).astype({"threads": int, "n": int})
    rows["input_repeats"] = rows["problem"].isin(rows["problem"][rows["values"] == REPEATED])
    firsts = records(rows.drop_duplicates(["problem", "params"]), _PROBLEM_COLUMNS)
    problem_of = {(each.key, each.params): each for each in map(Problem._make, firsts)}
    isa_counts = rows.groupby("machine")["run_isa"].nunique().to_dict()

    keys = records(rows, CASE_COLUMNS)
    cases: dict[Hashable, Case] = {}
    built_for = dict(zip(keys, rows["isa"].tolist(), strict=True))
    for key, name in dict.fromkeys(zip(keys, rows["case"].tolist(), strict=True)):
        if key not in cases:
            machine, problem, params, threads, isa, ftz, variant, source = key
            mode = Mode(threads, isa, ftz, names_isa=isa_counts[machine] > 1)
            cases[key] = Case(
                machines[machine],
                problem_of[problem, params],
                mode,
                variant,
                source,
                built_for[key],
            )
        cases[key].names.append(name)
    fold_rounds(rows, map(cases.__getitem__, keys))

    for rivals in grouped(cases.values(), lambda case: (case.machine, case.problem)).values():
        entrants = frozenset(case.variant for case in rivals)
        for case in rivals:
            case.entrants = entrants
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
