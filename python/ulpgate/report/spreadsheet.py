"""The report's main tables as one CSV file. The column `table` tells them apart."""

import csv
import io
from collections.abc import Iterator

from ulpgate.escaping import spreadsheet_cell
from ulpgate.report.findings import Findings
from ulpgate.report.likeness import unlike_in
from ulpgate.report.model import Case
from ulpgate.report.ranking import Contest
from ulpgate.report.ratios import Ratio

Cells = dict[str, str | float | bool | None]

_RATIO_PARTS = ["", "_low", "_high", "_tied"]
_COLUMNS = [
    *["table", "hardware", "label", "device", "op", "problem", "case", "threads", "isa", "ftz"],
    *["typical", "variant", "status", "conforms", "time_ns", "items_per_s", "limit_frac"],
    *["tied_with", "next", *(f"lead{part}" for part in _RATIO_PARTS)],
    *["library", *(f"library_lead{part}" for part in _RATIO_PARTS)],
    *["shortcut", *(f"price{part}" for part in _RATIO_PARTS)],
    *["baseline", *(f"speedup{part}" for part in _RATIO_PARTS)],
    *["params", "method", "input_repeats", "cores", "passed_over", "bits"],
    *["lead_tie", "library_lead_tie", "price_tie", "speedup_tie", "unlike", "built_for"],
]


def csv_of(findings: Findings) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for cells in (*_summary(findings), *_side_by_side(findings), *_same_bits(findings)):
        writer.writerow({column: _text(cell) for column, cell in cells.items()})
    return text.getvalue()


def _text(cell: str | float | bool | None) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.7g}"
    return "" if cell is None else spreadsheet_cell(str(cell))


def _place(subject: Case | Contest) -> Cells:
    machine, problem, mode = subject.machine, subject.problem, subject.mode
    return {
        "hardware": machine.hardware,
        "label": machine.label,
        "device": machine.device,
        "op": problem.op,
        "problem": problem.key,
        "params": problem.params,
        "threads": mode.threads or None,
        "isa": mode.isa,
        "ftz": mode.ftz,
        "method": "" if problem.is_audit else machine.method,
        "input_repeats": problem.input_repeats,
    }


def _outcome(case: Case) -> Cells:
    cells: Cells = {"case": case.names[0], "variant": case.variant, "status": case.status}
    cells["built_for"] = case.built_for
    cells["conforms"] = None if case.status == "skipped" else not case.barred_by
    if case.rounds:
        cells.update(time_ns=case.time_ns, items_per_s=case.items_per_s, limit_frac=case.limit_frac)
        cells["cores"] = case.cores
    return cells


def _ratio(name: str, ratio: Ratio) -> Cells:
    cells: Cells = {name + part: value for part, value in zip(_RATIO_PARTS, ratio, strict=True)}
    return cells | {f"{name}_tie": ratio.tie}


def _summary(findings: Findings) -> Iterator[Cells]:
    typical = {line.contest for advice in findings.advice.values() for line in advice}
    for contests in findings.contests.values():
        for contest in contests:
            cells: Cells = {"table": "summary", "typical": contest in typical, **_place(contest)}
            cells["passed_over"] = "; ".join(contest.passed_over)
            if not contest.winner:
                yield cells | {"status": contest.why_no_winner}
                continue
            cells |= _outcome(contest.winner)
            cells["tied_with"] = " ".join(case.variant for case in contest.leaders[1:])
            if contest.winner.is_library:
                cells["library"] = contest.winner.variant
            for rival, name, versus in (
                ("next", "lead", contest.lead),
                ("library", "library_lead", contest.library_lead),
                ("shortcut", "price", contest.price),
            ):
                if versus:
                    cells |= {rival: versus.rival.variant, **_ratio(name, versus.ratio)}
            yield cells


def _side_by_side(findings: Findings) -> Iterator[Cells]:
    tables = [("same_case", comparison) for comparison in findings.same_cases]
    tables += [("best_case", comparison) for comparison in findings.best_cases]
    for table, comparison in tables:
        for line in comparison.lines:
            unlike = unlike_in([line])
            for machine, case in sorted(line.items()):
                cells: Cells = {"table": table, **_place(case), **_outcome(case)}
                cells.update(baseline=comparison.baseline.name, unlike=unlike[machine])
                ratio = comparison.speedup(line, machine)
                yield cells | (_ratio("speedup", ratio) if ratio else {})


def _same_bits(findings: Findings) -> Iterator[Cells]:
    for each in findings.agreements:
        results = {s: str(number) for number, own in enumerate(each.groups, 1) for s in own}
        results |= dict.fromkeys(each.unsteady, "not deterministic")
        results |= dict.fromkeys(each.mixed, "runs disagree")
        for (machine, isa, threads), result in sorted(results.items()):
            cells: Cells = {"table": "same_bits", "op": each.op, "variant": each.variant}
            cells.update(hardware=machine.hardware, label=machine.label, device=machine.device)
            yield cells | {"isa": isa, "threads": threads or None, "bits": result}
