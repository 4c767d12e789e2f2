"""JSON, with a line for each case."""

import json

from ulpgate.compare.model import Bits, Comparison, Finding, Source, Verdict
from ulpgate.compare.output import wording
from ulpgate.compare.provenance import distinct


def render_json(comparison: Comparison) -> str:
    counts = comparison.counts()
    summary = {
        "headline": wording.headline(comparison),
        "failed": comparison.has_failed(),
        "cut_short": comparison.is_cut_short,
        "mode": "paired" if comparison.is_paired else "files",
        "threshold": comparison.threshold,
        "counts": {verdict: counts[verdict] for verdict in Verdict},
        "bits": {bits or "not_compared": len(comparison.with_bits(bits)) for bits in (*Bits, None)},
        "base": _source(comparison.base),
        "head": _source(comparison.head),
        "warnings": comparison.warnings,
        "advice": f"{comparison.advice} {comparison.advised_command}".strip(),
    }
    fields = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in summary.items())
    cases = ",\n".join(f"  {json.dumps(_case(comparison, f))}" for f in comparison.findings)
    return f'{{\n{fields} "cases": [\n{cases}\n ]\n}}\n'


def _source(source: Source) -> dict[str, object]:
    columns = ("commit", "label", "hardware", "compiler", "libraries", "method", "isa", "flags")
    return {"name": source.name} | {column: distinct(source.rows, column) for column in columns}


def _case(comparison: Comparison, finding: Finding) -> dict[str, object]:
    return {
        "case": finding.case,
        "verdict": finding.verdict,
        "ratio": finding.ratio,
        "interval": finding.interval,
        "p_value": finding.p_value,
        "base_ns": finding.base_ns,
        "head_ns": finding.head_ns,
        "base_rounds": finding.base_rounds,
        "head_rounds": finding.head_rounds,
        "fails": comparison.policy.fails(finding),
        "reason": finding.reason,
        "base_cores": finding.base_cores,
        "head_cores": finding.head_cores,
        "bits": finding.bits,
        "shape": finding.shape,
    }
