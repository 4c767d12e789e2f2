"""Why a row is wrong or was skipped: its cells `phase`, `reason`, `counterexample`, `reproduce`."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

PHASES = ("corpus", "input", "timing")
# The clauses by which a `detail` tells of its row's phase and of an unwritten element.
ON_THE_CORPUS = "on the edge corpus, "
WHILE_TIMING = "found while timing; the first call was right"
NEVER_WRITTEN = "that element was never written"


def parse_counterexample(cell: str) -> dict[str, Any]:
    """A ValueError says what is wrong."""
    try:
        fields = json.loads(cell or "{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("causes", {}), dict):
        raise ValueError("which is not the JSON object of a counterexample")
    return fields


def counterexample_cell(fields: Mapping[str, object]) -> str:
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False) if fields else ""


class Fault(NamedTuple):
    phase: str = ""
    reason: str = ""
    counterexample: str = ""
    reproduce: str = ""

    @property
    def causes(self) -> dict[str, str]:
        """In a row of an audit, each cause's word and its example."""
        return dict(parse_counterexample(self.counterexample).get("causes", {}))

    def text(self, status: str) -> str:
        """All but the command, for a row of this status."""
        fields = parse_counterexample(self.counterexample)
        clauses = [self.reason, *(f"{word}: {example}" for word, example in self.causes.items())]
        if "index" in fields:
            clauses += _element_clauses(fields)
        clauses += [WHILE_TIMING] * (self.phase == "timing" and status == "mismatch")
        return ON_THE_CORPUS * (self.phase == "corpus") + "; ".join(filter(None, clauses))


def _element_clauses(fields: dict[str, Any]) -> list[str]:
    def value(name: str) -> str:
        bits = fields.get(f"{name}_bits")
        return f"{name} {fields.get(name, '?')}" + (f" ({bits})" if bits else "")

    output, wrong, total = fields.get("output", "out"), fields.get("wrong"), fields.get("of")
    place = ("" if output in ("out", "") else f"{output} ") + f"index {fields['index']}"
    clauses = [f"{place}: {value('got')}, {value('expected')}"]
    if fields.get("input"):
        clauses.append(f"input {fields['input']}")
    if isinstance(wrong, int) and isinstance(total, int):
        clauses.append(f"{wrong:,} of {total:,} element{'s' * (total != 1)} wrong")
    return clauses + [NEVER_WRITTEN] * bool(fields.get("unwritten"))
