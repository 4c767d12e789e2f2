"""Everything that a report says, before it is given a format."""

from dataclasses import dataclass, field

import pandas as pd

from ulpgate.report.bits import Agreement, agreements_of
from ulpgate.report.cases import cases_of, machines_of
from ulpgate.report.comparison import Comparison, best_cases, same_cases
from ulpgate.report.faults import Row, matrix_of
from ulpgate.report.inputs import Inputs, ReportError
from ulpgate.report.model import Case, Machine, grouped
from ulpgate.report.provenance import Origin, method_warnings, origins_of, pooling_warnings
from ulpgate.report.ranking import Advice, Contest, advice_of, contests_of
from ulpgate.report.tradeoffs import Tradeoff, tradeoffs_of


@dataclass
class Findings:
    file_count: int
    warnings: list[str]
    machines: list[Machine] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    # These two by operation.
    contests: dict[str, list[Contest]] = field(default_factory=dict)
    advice: dict[str, list[Advice]] = field(default_factory=dict)
    tradeoffs: list[Tradeoff] = field(default_factory=list)
    matrix: list[Row] = field(default_factory=list)
    best_cases: list[Comparison] = field(default_factory=list)
    same_cases: list[Comparison] = field(default_factory=list)
    agreements: list[Agreement] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)


def findings_of(inputs: Inputs, baseline: str | None) -> Findings:
    if inputs.rows.empty:
        return Findings(0, inputs.gaps)
    machines, rows = machines_of(inputs.rows)
    baselines = [] if baseline is None else _baselines(baseline, machines, rows, inputs.gaps)
    warnings = inputs.gaps + method_warnings(machines) + pooling_warnings(rows, machines)
    if baseline is not None and not baselines:
        warnings.append(f"--baseline {baseline!r} fits no machine, so another is the baseline.")
    cases = cases_of(rows, machines)
    contests = contests_of(cases)
    by_op = grouped(contests, lambda contest: contest.problem.op)
    by_case, by_problem = same_cases(cases, baselines), best_cases(contests, baselines)
    return Findings(
        file_count=rows["file"].nunique(),
        warnings=warnings,
        machines=machines,
        cases=cases,
        contests=by_op,
        advice={op: advice for op, own in by_op.items() if (advice := advice_of(own))},
        tradeoffs=tradeoffs_of(cases),
        matrix=matrix_of(cases),
        best_cases=by_problem,
        same_cases=by_case,
        agreements=agreements_of(cases),
        origins=origins_of(rows, machines, [each.baseline for each in by_case]),
    )


def _baselines(
    wanted: str, machines: list[Machine], rows: pd.DataFrame, gaps: list[str]
) -> list[Machine]:
    """A label or a file may name both a GPU and its host's CPU. The GPU then comes first."""
    files = rows.groupby("machine")["file"].unique()
    matches = (
        [each for each in machines if wanted == each.name]
        or [each for each in machines if wanted == each.label]
        or [
            each
            for each in machines
            if any(f"/{wanted}".endswith(f"/{file}") for file in files[each.number])
        ]
        or [each for each in machines if wanted.casefold() in each.name.casefold()]
    )
    # A baseline whose jobs all failed must not cost the report that says so.
    if not matches and gaps:
        return []
    if matches and len(matches) == len({(machine.device, machine.method) for machine in matches}):
        return sorted(matches, key=lambda machine: machine.device != "gpu")
    choices = "; ".join(machine.name for machine in matches or machines)
    fault = "fits several machines" if matches else "fits no machine"
    raise ReportError(f"--baseline {wanted!r} {fault}. Choose from: {choices}")
