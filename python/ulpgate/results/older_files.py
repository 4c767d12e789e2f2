"""Fills the columns that a file lacks. Nothing else takes a `detail` or a case's name apart."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from ulpgate.results.columns import AUDIT_INPUT, FAILURES, LOOPED, name_of
from ulpgate.results.faults import (
    NEVER_WRITTEN,
    ON_THE_CORPUS,
    WHILE_TIMING,
    Fault,
    counterexample_cell,
)

_FROM_DETAIL = ("remark", *Fault._fields)
_TIMING_CLAUSES = (WHILE_TIMING, "found after timing; the call before it was right")
# Every repeat is bounded, so that no cell can make a search take quadratic time.
_WRONG_ELEMENT = re.compile(
    r"(?:^|; )index (?P<index>\d{1,20}): got (?P<got>\S{1,80}) \((?P<got_bits>\S{1,80})\), "
    r"expected (?P<expected>\S{1,80}) \((?P<expected_bits>\S{1,80})\); "
    r"input (?P<input>.{0,400}?); (?P<wrong>\d[\d,]{0,25}) of (?P<of>\d[\d,]{0,25}) elements? wrong"
    rf"(?P<unwritten>; {NEVER_WRITTEN})?$"
)
_AUDIT_CAUSE = re.compile(r"(\w+):\s((?:x\s=|start,).*)", re.DOTALL)


def fill_absent(columns: dict[str, Sequence[Any]], header: Collection[str]) -> None:
    """`params` stays empty: a file without that column is older than any parameter."""
    if "input" not in header:
        mark = f"/input:{AUDIT_INPUT}/"
        columns["input"] = [AUDIT_INPUT * (mark in case.lower()) for case in columns["case"]]
    if "method" not in header:
        columns["method"] = [LOOPED * (cell != AUDIT_INPUT) for cell in columns["input"]]
    if "kind" not in header:
        axes = (columns[name] for name in ("op", "dtype", "to", "order"))
        columns["kind"] = list(map(cache(_kind_of), *axes))
    if absent := [name for name in _FROM_DETAIL if name not in header]:
        is_audit = (cell == AUDIT_INPUT for cell in columns["input"])
        given = (columns[name] for name in ("status", "detail"))
        cells = list(map(cache(_cells_in), *given, is_audit))
        for name in absent:
            place = _FROM_DETAIL.index(name)
            columns[name] = [row[place] for row in cells]


def _kind_of(op: str, dtype: str, to: str, order: str) -> str:
    return name_of(op, dtype=dtype, to=to, order=order)


def _cells_in(status: str, detail: str, is_audit: bool) -> tuple[str, ...]:
    text, _, command = detail.partition("; reproduce: ")
    note, fault = (_of_an_audit if is_audit else _of_a_run)(status, text)
    return note, *fault._replace(reproduce=command)


def _of_a_run(status: str, text: str) -> tuple[str, Fault]:
    note, on_the_corpus, rest = text.partition(ON_THE_CORPUS)
    if on_the_corpus:
        note, text, phase = note.removesuffix("; "), rest, "corpus"
    elif status == "pass":
        return text, Fault()
    elif clause := next(filter(text.endswith, _TIMING_CLAUSES), ""):
        note, text, phase = "", text.removesuffix(clause).removesuffix("; "), "timing"
    else:
        # The detail of a crash does not say whether the timing had begun.
        note, phase = "", "input" if status == "mismatch" else ""

    element = _WRONG_ELEMENT.search(text)
    if not element:
        return note, Fault(phase, text)
    fields: dict[str, object] = {"output": "out", **element.groupdict()}
    fields |= {name: int(element[name].replace(",", "")) for name in ("index", "wrong", "of")}
    fields["unwritten"] = bool(element["unwritten"])
    return note, Fault(phase, text[: element.start()], counterexample_cell(fields))


def _of_an_audit(status: str, text: str) -> tuple[str, Fault]:
    phase = "corpus" if status in FAILURES else ""
    if status in ("error", "skipped"):
        return "", Fault(phase, text)
    causes, notes = {}, []
    for clause in text.split("; "):
        if cause := _AUDIT_CAUSE.fullmatch(clause):
            causes[cause[1]] = cause[2]
        else:
            notes.append(clause)
    cell = counterexample_cell({"causes": causes}) if causes else ""
    return "; ".join(notes), Fault(phase, "", cell)
