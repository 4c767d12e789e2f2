"""The columns of a result file, as docs/results.md describes them."""

from pathlib import Path

SCHEMA = 1


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


COLUMNS = _names(
    "schema run_id round case problem op dtype to order direction input n seed "
    "variant source caveat device threads ftz status conforms mismatches max_err_ulp flushed "
    "detail time_ns noise samples items_per_s bytes_per_s limit_frac "
    "hardware isa driver compiler libraries commit label timestamp "
    "gpu power_limit_w throttled shard planned selection "
    "params kind remark reason counterexample reproduce phase "
    "method values cores corpus_err_ulp digest same_bits flags executable"
)
REQUIRED = _names("case status time_ns")
TIMINGS = _names("time_ns noise samples items_per_s bytes_per_s limit_frac")
NUMERIC = TIMINGS + _names(
    "schema round n seed threads mismatches max_err_ulp flushed gpu power_limit_w throttled "
    "planned cores corpus_err_ulp"
)
KEYWORDS = _names(
    "op dtype to order direction device ftz status conforms kind phase method values digest"
)
FREE_TEXT = _names("caveat detail label remark reason reproduce")
NEVER_EMPTY = _names(
    "schema run_id round case problem op dtype input n seed variant source device ftz status "
    "hardware compiler libraries commit timestamp selection kind"
)
STATUSES = _names("pass mismatch error skipped")
FAILURES = _names("mismatch error")
# The `input` of the rows of `ulpgate-audit`, which are never timed.
AUDIT_INPUT = "corpus"
# The `source` of a kernel whose algorithm is written in ulpgate, and that of the user's own.
BUILT_IN, USER = "ulpgate", "user"
# The `method` of a file without that column: its calls were looped on one input.
LOOPED = "looped"
# The `values` of a row whose every call got the same input.
REPEATED = "repeated"


class ResultError(Exception):
    """A result file cannot be read. The message names the file, the line and the cause."""


class ReportFileError(ResultError):
    """The file is a report's CSV. It has some columns of a result file, but no measurements."""


def name_of(op: str, /, **axes: str) -> str:
    """As in a case's name, without the axes that are empty."""
    return "/".join([op, *(f"{axis}:{value}" for axis, value in axes.items() if value)])


def fault_at(path: Path, line: int, cause: str) -> ResultError:
    return ResultError(f"{path}, line {line}: {cause}")


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")
