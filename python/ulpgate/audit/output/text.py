"""For a terminal: the table, and then the faults."""

import textwrap
from collections import Counter
from functools import partial

from ulpgate.adapters.dtypes import NAMES
from ulpgate.audit.causes import OF_DEGREE, Cause
from ulpgate.audit.code import EXTREMA
from ulpgate.audit.framework import Framework
from ulpgate.audit.outcome import Audit, Finding, Outcome
from ulpgate.escaping import printable

_OTHER_WORDS = {"pass": "ok", "skipped": "-", "error": "ERROR"}
_OTHER_MEANINGS = {
    "ERROR": "It crashed, hung or gave an array of the wrong length.",
    "-": "The framework does not offer it.",
    "saturate": "Beyond a small float's range it gives the greatest value, and is held to that.",
    "nonfinite": "Beyond a small float's range it gives a NaN or an infinity, and is held to that.",
}


def text_of(audits: list[Audit], absences: dict[str, str], with_conventions: bool) -> str:
    summary = [*map(_summary, audits), *(f"{name}: {why}" for name, why in absences.items())]
    blocks = [_table(audits), _legend(audits), "\n".join(map(printable, summary))]
    causes = [cause for cause in Cause if cause.is_fault or with_conventions]
    blocks += [block for cause in causes for audit in audits for block in _details(audit, cause)]
    blocks += map(_not_judged, audits)
    found = {f.cause for audit in audits for outcome in audit.outcomes for f in outcome.findings}
    if found - set(causes):
        blocks.append("--verbose also shows an example of each difference of convention.")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _title(framework: Framework, module: str) -> str:
    own = f"{framework.title} {framework.versions[framework.adapter.name]}"
    if module == framework.adapter.name:
        return printable(own)
    return printable(f"{module} {framework.versions.get(module, '')}".strip() + f", under {own}")


def _details(audit: Audit, cause: Cause) -> list[str]:
    framework, adapter = audit.framework, audit.framework.adapter
    by_module: dict[str, list[tuple[Outcome, Finding]]] = {}
    for outcome in audit.outcomes:
        for finding in outcome.findings:
            if finding.cause == cause:
                module = framework.module_for(outcome.kind)
                by_module.setdefault(module, []).append((outcome, finding))
    blocks = []
    for module, found in by_module.items():
        blocks.append(f"== {_title(framework, module)}: {cause.word}\n{cause.meaning}")
        if cause.name in adapter.documents:
            blocks[-1] += f"\n{adapter.title}'s own {adapter.documents[cause.name]}"
        if cause == Cause.SPLIT and any(outcome.kind.op == "cast" for outcome, _ in found):
            blocks[-1] += (
                "\nFor a cast of a NaN or a value out of range, either alone would be fair."
            )
        if cause == Cause.SPLIT and any(each.kind.op in EXTREMA for each, _ in found):
            blocks[-1] += "\nFor two zeros, or a subnormal that is flushed, either would be fair."
        blocks += [_finding(outcome, finding) for outcome, finding in found]
    return blocks


def _not_judged(audit: Audit) -> str:
    by_remark: dict[str, list[str]] = {}
    for outcome in audit.outcomes:
        if outcome.remark:
            by_remark.setdefault(printable(outcome.remark), []).append(outcome.kind.title)
    indented = partial(textwrap.fill, width=100, initial_indent="  ", subsequent_indent="  ")
    lines = [f"{remark}\n{indented('; '.join(sets))}" for remark, sets in by_remark.items()]
    heading = f"== {_title(audit.framework, audit.framework.adapter.name)}: not judged"
    return "\n".join([heading, *lines]) if lines else ""


def _finding(outcome: Outcome, finding: Finding) -> str:
    heading = f"{outcome.kind.title}, on {finding.wrong_inputs:,} of {outcome.inputs:,} inputs"
    if finding.needs_ulps:
        heading += f", which need --ulps {finding.needs_ulps:g}"
    elif outcome.kind.has_rows and finding.cause in OF_DEGREE:
        heading += ", some of which no --ulps would pass"
    elif outcome.max_err_ulp and finding.cause in (Cause.DRIFT, Cause.INEXACT):
        heading += f", by up to {outcome.max_err_ulp:,.1f} ulps"
    source = finding.reproducer.source
    if not finding.reproduces:
        source = "Run again by itself, that input gave another answer."
    return f"{heading}:\n  {finding.reproducer.summary}\n\n{textwrap.indent(source, '    ')}"


def _words(outcomes: list[Outcome]) -> list[str]:
    causes = {finding.cause for outcome in outcomes for finding in outcome.findings}
    others = {_OTHER_WORDS.get(outcome.status) for outcome in outcomes}
    words = ["ERROR"] * ("ERROR" in others) + [cause.word for cause in Cause if cause in causes]
    judged = [outcome for outcome in outcomes if outcome.status in ("pass", "mismatch")]
    overflows = sorted({outcome.kind.overflow for outcome in judged} - {""})
    return (words or ["ok" if "ok" in others else "-"]) + overflows


def _cell(outcomes: list[Outcome], framework: Framework) -> str:
    words = _words(outcomes)
    if any(outcome.findings for outcome in outcomes):
        module = framework.module_for(outcomes[0].kind)
        words += [f"({module})"] * (module != framework.adapter.name)
    return " ".join(words)


def _table(audits: list[Audit]) -> str:
    """Both directions share a row, and so do the types of an operation that fare alike."""
    outcomes: dict[tuple[str, str, str], list[list[Outcome]]] = {}
    for column, audit in enumerate(audits):
        for outcome in audit.outcomes:
            cells = outcomes.setdefault(outcome.kind[:3], [[] for _ in audits])
            cells[column].append(outcome)
    frameworks = [audit.framework for audit in audits]
    dtypes: dict[tuple[str, ...], list[str]] = {}
    for (op, dtype, to), cells in outcomes.items():
        dtypes.setdefault((op, to, *map(_cell, cells, frameworks)), []).append(dtype)

    rows = [["", "", *(_title(each, each.adapter.name) for each in frameworks)]]
    for (op, to, *words), alike in dtypes.items():
        alike.sort(key=list(NAMES).index)
        rows.append([op, " ".join(alike) + (f" to {to}" if to else ""), *words])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _legend(audits: list[Audit]) -> str:
    used = {word for audit in audits for outcome in audit.outcomes for word in _words([outcome])}
    meanings = {cause.word: cause.meaning for cause in Cause} | _OTHER_MEANINGS
    lines = [f"  {word:10}{meaning}" for word, meaning in meanings.items() if word in used]
    heading = (
        "Capitals are faults. The others differ from ulpgate's contract, and from no standard."
    )
    return "\n".join([heading, *lines]) if lines else ""


def _summary(audit: Audit) -> str:
    def grade(outcome: Outcome) -> str:
        if not outcome.findings:
            return {"pass": "right", "skipped": "not offered", "error": "failed"}[outcome.status]
        return "with faults" if outcome.findings[0].cause.is_fault else "by other conventions"

    grades = Counter(map(grade, audit.outcomes))
    counts = ", ".join(f"{count} {name}" for name, count in grades.most_common())
    inputs = sum(outcome.inputs for outcome in audit.outcomes)
    sample = ", a sample (--full tries all)" if audit.is_sample else ""
    return (
        f"{audit.framework.title} ({audit.framework.libraries}): {counts}; "
        f"{inputs:,} inputs{sample}; {audit.seconds:.0f} s"
    )
