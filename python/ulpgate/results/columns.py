"""The columns of a result file, as docs/results.md describes them."""

import re
from pathlib import Path

SCHEMA = 1


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


COLUMNS = _names(
    "schema run_id round case problem op dtype to order direction input n seed "
    "variant source caveat device threads ftz status conforms mismatches max_err_ulp flushed "
    "detail time_ns noise samples items_per_s bytes_per_s limit_frac "
    "hardware isa driver compiler libraries commit label timestamp "
    "gpu power_limit_w throttled shard planned selection"
)
REQUIRED = _names("case status time_ns")
TIMINGS = _names("time_ns noise samples items_per_s bytes_per_s limit_frac")
NUMERIC = TIMINGS + _names(
    "schema round n seed threads mismatches max_err_ulp flushed gpu power_limit_w throttled planned"
)
KEYWORDS = _names("op dtype to order direction device ftz status conforms")
FREE_TEXT = _names("caveat detail label")
NEVER_EMPTY = _names(
    "schema run_id round case problem op dtype input n seed variant source device ftz status "
    "hardware compiler libraries commit timestamp selection"
)
STATUSES = _names("pass mismatch error skipped")
# The `input` of the rows of `ulpgate-audit`, which are never timed.
AUDIT_INPUT = "corpus"


class ResultError(Exception):
    """A result file cannot be read. The message names the file, the line and the cause."""


def is_audit(case: str) -> bool:
    return f"/input:{AUDIT_INPUT}/" in case.lower()


def audit_causes(detail: str) -> set[str]:
    """Each starts a counterexample, like `flush: x = [1e-45] gives...`."""
    return set(re.findall(r"(\w+):\s(?:x\s=|start,)", detail))


def fault_at(path: Path, line: int, cause: str) -> ResultError:
    return ResultError(f"{path}, line {line}: {cause}")


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")
