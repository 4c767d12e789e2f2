"""For a terminal. The table comes last, where it does not scroll away."""

import textwrap
from collections import Counter

from ulpgate.audit.causes import Cause
from ulpgate.audit.outcome import Audit, Finding, Outcome
from ulpgate.audit.values import CARRIERS
from ulpgate.escaping import printable

_OTHER_WORDS = {"pass": "ok", "skipped": "-", "error": "ERROR"}
_OTHER_MEANINGS = {
    "ERROR": "It crashed, hung or gave an array of the wrong length.",
    "-": "The framework does not offer it.",
}


def text_of(audits: list[Audit], absences: dict[str, str]) -> str:
    blocks = [block for audit in audits for block in _details(audit)]
    summary = [*map(_summary, audits), *(f"{name}: {why}" for name, why in absences.items())]
    blocks += [_table(audits), _legend(audits), "\n".join(map(printable, summary))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _details(audit: Audit) -> list[str]:
    blocks = []
    adapter = audit.framework.adapter
    for cause in Cause:
        found = [(o, f) for o in audit.outcomes for f in o.findings if f.cause == cause]
        if not found:
            continue
        blocks.append(f"== {audit.framework.title}: {cause.word}\n{cause.meaning}")
        if cause in adapter.documents:
            blocks[-1] += f"\n{adapter.title}'s own {adapter.documents[cause]}"
        if cause == Cause.SPLIT and any(outcome.kind.op == "cast" for outcome, _ in found):
            blocks[-1] += (
                "\nFor a cast of a NaN or a value out of range, either alone would be fair."
            )
        blocks += [_finding(outcome, finding) for outcome, finding in found]
    if remarks := [f"{o.kind.title}: {printable(o.remark)}" for o in audit.outcomes if o.remark]:
        blocks.append("\n".join([f"== {audit.framework.title}: not judged", *remarks]))
    return blocks


def _finding(outcome: Outcome, finding: Finding) -> str:
    heading = f"{outcome.kind.title}, on {finding.wrong_inputs:,} of {outcome.inputs:,} inputs"
    if outcome.max_err_ulp and finding.cause in (Cause.DRIFT, Cause.INEXACT):
        heading += f", by up to {outcome.max_err_ulp:,.1f} ulps"
    source = finding.reproducer.source
    if not finding.reproduces:
        source = "Run again by itself, that input gave another answer."
    return f"{heading}:\n  {finding.reproducer.summary}\n\n{textwrap.indent(source, '    ')}"


def _words(outcomes: list[Outcome]) -> list[str]:
    causes = {finding.cause for outcome in outcomes for finding in outcome.findings}
    others = {_OTHER_WORDS.get(outcome.status) for outcome in outcomes}
    words = ["ERROR"] * ("ERROR" in others) + [cause.word for cause in Cause if cause in causes]
    return words or ["ok" if "ok" in others else "-"]


def _table(audits: list[Audit]) -> str:
    """Both directions share a row, and so do the types of an operation that fare alike."""
    outcomes: dict[tuple[str, str, str], list[list[Outcome]]] = {}
    for column, audit in enumerate(audits):
        for outcome in audit.outcomes:
            cells = outcomes.setdefault(outcome.kind[:3], [[] for _ in audits])
            cells[column].append(outcome)
    dtypes: dict[tuple[str, ...], list[str]] = {}
    for (op, dtype, to), cells in outcomes.items():
        dtypes.setdefault((op, to, *(" ".join(_words(cell)) for cell in cells)), []).append(dtype)

    rows = [["", "", *(printable(audit.framework.title) for audit in audits)]]
    for (op, to, *words), alike in dtypes.items():
        alike.sort(key=list(CARRIERS).index)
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
