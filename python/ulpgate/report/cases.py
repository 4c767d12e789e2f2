"""From rows to machines and cases."""

import math
from collections.abc import Hashable
from typing import Any

import pandas as pd

from ulpgate.report.model import FAILURES, Case, Machine, Mode, Problem, Round

_PROBLEM_COLUMNS = ["op", "dtype", "to", "order", "direction", "input", "n", "problem"]
_CASE_COLUMNS = ["hardware", "label", "problem", "threads", "isa", "ftz", "variant", "source"]
_ROUND_COLUMNS = [
    *["case", "status", "conforms", "caveat", "detail", "max_err_ulp", "flushed"],
    *["time_ns", "noise", "limit_frac"],
]


def records(rows: pd.DataFrame, columns: list[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(rows[column].tolist() for column in columns), strict=True))


def machines_of(rows: pd.DataFrame) -> list[Machine]:
    """In the order of the files, and in one file the CPU first."""
    firsts = rows.drop_duplicates(["hardware", "label"])
    firsts = firsts.assign(place=pd.factorize(firsts["file"])[0]).sort_values(["place", "device"])
    found = records(firsts, ["hardware", "label", "device"])
    return [Machine(number, *cells) for number, cells in enumerate(found)]


def cases_of(rows: pd.DataFrame, machines: list[Machine]) -> list[Case]:
    rows = rows.fillna({"threads": 0, "n": 0, "flushed": 0, "noise": 0})
    rows = rows.astype({"threads": int, "n": int, "flushed": int})
    machine_of = {(machine.hardware, machine.label): machine for machine in machines}
    problem_of = {
        cells[-1]: Problem(*cells)
        for cells in records(rows.drop_duplicates("problem"), _PROBLEM_COLUMNS)
    }
    isa_counts = rows.groupby(["hardware", "label"])["isa"].nunique().to_dict()

    cases: dict[Hashable, Case] = {}
    for key, cells in zip(records(rows, _CASE_COLUMNS), records(rows, _ROUND_COLUMNS), strict=True):
        if key not in cases:
            hardware, label, problem, threads, isa, ftz, variant, source = key
            mode = Mode(threads, isa, ftz, names_isa=isa_counts[hardware, label] > 1)
            cases[key] = Case(
                machine_of[hardware, label], problem_of[problem], mode, variant, source, caveat=""
            )
        _add_round(cases[key], *cells)

    _bar_from_winning(list(cases.values()))
    return sorted(
        cases.values(), key=lambda case: (case.problem, case.machine, case.mode, case.variant)
    )


def _add_round(
    case: Case,
    name: str,
    status: str,
    conforms: str,
    caveat: str,
    detail: str,
    max_err_ulp: float,
    flushed: int,
    time_ns: float,
    noise: float,
    limit_frac: float,
) -> None:
    if name not in case.names:
        case.names.append(name)
    case.caveat = case.caveat or caveat
    case.flushed = max(case.flushed, flushed)
    if not math.isnan(max_err_ulp):
        case.max_err_ulp = max(case.max_err_ulp or 0, max_err_ulp)

    if status in FAILURES and not case.failed:
        # One failed round voids the times of the others.
        case.status, case.detail, case.rounds = status, detail, []
    elif not case.failed:
        if not case.detail or (conforms == "no" and case.conforms):
            case.detail = detail
        if status == "pass":
            case.status = status
            if time_ns > 0:
                case.rounds.append(Round(time_ns, noise, limit_frac if limit_frac > 0 else None))
    case.conforms = case.conforms and conforms != "no"


def _bar_from_winning(cases: list[Case]) -> None:
    def kernel(case: Case) -> Hashable:
        problem = case.problem
        types = problem.op, problem.dtype, problem.to, problem.order
        return case.machine, case.mode, case.variant, case.source, types

    caught = {kernel(case) for case in cases if case.status == "mismatch" or not case.conforms}
    for case in cases:
        case.may_win = kernel(case) not in caught
