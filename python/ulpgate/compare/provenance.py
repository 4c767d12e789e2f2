"""Says where the two sides differ in more than their code."""

import pandas as pd

from ulpgate.compare.model import Finding, Source
from ulpgate.results.columns import AUDIT_INPUT
from ulpgate.results.rounds import unfinished_runs

_NO_VERDICT = "Those cases get a ratio, and no verdict on speed."
_NOT_THE_CODE = "That alone can move a time."
_CONSEQUENCES = {
    "hardware": ("hardware differs", _NO_VERDICT),
    "threads": ("thread counts differ", _NO_VERDICT),
    "isa": ("instruction sets differ", _NOT_THE_CODE),
    "driver": ("drivers differ", _NOT_THE_CODE),
    "power_limit_w": ("power limits differ", _NOT_THE_CODE),
    "compiler": ("compilers differ", _NOT_THE_CODE),
    "libraries": ("libraries differ", _NOT_THE_CODE),
    "seed": ("seeds differ", "So do the inputs, which can move a time."),
}
_MOST_SHOWN = 4


def distinct(rows: pd.DataFrame, column: str) -> list[str]:
    values = rows[column].dropna().unique().tolist()
    return sorted({f"{v:g}" if isinstance(v, float) else str(v) for v in values} - {""})


def listed(values: list[str]) -> str:
    more = f" and {len(values) - _MOST_SHOWN:,} more" if len(values) > _MOST_SHOWN else ""
    return " and ".join(values[:_MOST_SHOWN]) + more or "not recorded"


def warnings_about(base: Source, head: Source, findings: list[Finding]) -> list[str]:
    sentences = [
        f"The {side} is incomplete: {f'shard {shard}' if shard else 'a run'} in {source.name} "
        f"{shortfall}."
        for side, source in (("base", base), ("head", head))
        for shard, shortfall in unfinished_runs(source.rows)
    ]
    if any(finding.is_across_methods for finding in findings):
        in_base, in_head = (listed(distinct(source.rows, "method")) for source in (base, head))
        sentences.append(
            f"The timing methods differ: {in_base} in the base, {in_head} in the head. "
            f"{_NO_VERDICT} For one, build both sides with the same version of ulpgate."
        )
    for side, count in (
        ("base", sum(bool(finding.base_cores) for finding in findings)),
        ("head", sum(bool(finding.head_cores) for finding in findings)),
    ):
        if count:
            sentences.append(
                f"The {side} kept more cores busy than its rows offer, in {count:,} "
                f"case{'s' * (count > 1)}. That alone can make it look faster."
            )
    return sentences + _differences(base, head)


def _differences(base: Source, head: Source) -> list[str]:
    """A sentence for each, over the cases that both sides have."""
    base_names, head_names = (list(map(str.lower, s.rows["case"].tolist())) for s in (base, head))
    common = set(base_names).intersection(head_names)
    columns = [*_CONSEQUENCES, "input"]
    base_rows = base.rows.loc[[name in common for name in base_names], columns]
    head_rows = head.rows.loc[[name in common for name in head_names], columns]
    are_audits = (head_rows["input"] == AUDIT_INPUT).all()
    sentences = []
    for column, (what, consequence) in _CONSEQUENCES.items():
        in_base, in_head = distinct(base_rows, column), distinct(head_rows, column)
        if set(map(str.lower, in_base)) != set(map(str.lower, in_head)):
            fact = f"The {what}: {listed(in_base)} in the base, {listed(in_head)} in the head."
            sentences.append(fact if are_audits else f"{fact} {consequence}")
    return sentences
