"""Says where the two sides differ in more than their code."""

import pandas as pd

from ulpgate.compare.model import Finding, Source
from ulpgate.results.columns import AUDIT_INPUT
from ulpgate.results.rounds import records, unfinished_runs

_NO_VERDICT = "Those cases get a ratio, and no verdict on speed."
_NOT_THE_CODE = "That alone can move a time."
_CONSEQUENCES = {
    "hardware": ("hardware differs", _NO_VERDICT),
    "threads": ("thread counts differ", _NO_VERDICT),
    "isa": ("instruction sets differ", _NOT_THE_CODE),
    "driver": ("drivers differ", _NOT_THE_CODE),
    "power_limit_w": ("power limits differ", _NOT_THE_CODE),
    "compiler": ("compilers differ", _NOT_THE_CODE),
    "flags": ("build flags differ", _NOT_THE_CODE),
    "libraries": ("libraries differ", _NOT_THE_CODE),
    "seed": ("seeds differ", "So do the inputs, which can move a time."),
}
_MOST_SHOWN = 4


def distinct(rows: pd.DataFrame, column: str) -> list[str]:
    values = rows[column].dropna().unique().tolist()
    return sorted(set(map(_text, values)) - {""})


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


def commits_of(rows: pd.DataFrame) -> list[str]:
    """The user's, if it has kernels of theirs. Built-in variants carry ulpgate's own."""
    return distinct(rows[rows["source"] == "user"], "commit") or distinct(rows, "commit")


def _differences(base: Source, head: Source) -> list[str]:
    """Case by case, since a user's kernels and the built-in ones are not built alike."""
    are_audits = (head.rows["input"] == AUDIT_INPUT).all()
    sentences = []
    for column, (what, consequence) in _CONSEQUENCES.items():
        # Most columns hold one value, and a large file is slow to go through by case.
        if pd.concat([base.rows[column], head.rows[column]]).nunique(dropna=False) == 1:
            continue
        before, after = _values_by_case(base.rows, column), _values_by_case(head.rows, column)
        common = before.keys() & after.keys()
        # A file from before that column says nothing of its flags.
        if column == "flags":
            common = {case for case in common if before[case] and after[case]}
        differing = [case for case in common if _folded(before[case]) != _folded(after[case])]
        if not differing:
            continue
        in_base, in_head = (
            listed(sorted({value for case in differing for value in side[case]}))
            for side in (before, after)
        )
        where = f" in {len(differing):,} of {len(common):,} cases" * (len(differing) < len(common))
        fact = f"The {what}{where}: {in_base} in the base, {in_head} in the head."
        sentences.append(fact if are_audits else f"{fact} {consequence}")
    return sentences


def _values_by_case(rows: pd.DataFrame, column: str) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {}
    cells = rows[["case", column]].drop_duplicates().astype(object).fillna("")
    for case, value in records(cells, ["case", column]):
        values.setdefault(case.lower(), set()).update({_text(value)} - {""})
    return values


def _folded(values: set[str]) -> set[str]:
    return set(map(str.lower, values))


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
