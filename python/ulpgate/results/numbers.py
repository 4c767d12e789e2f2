"""Reads numbers in whichever notation a spreadsheet left them."""

import contextlib
import math
import re
from collections.abc import Sequence

_GAPS = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "null", "none"])
_OTHER_MARK = {".": ",", ",": "."}
_PLAIN = re.compile(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?)", re.ASCII)
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{2,3}})*[{mark}]\d{{3}}") for mark in ".,"
}
_SPACES_IN_DIGITS = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3})")


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """The marks that some cell shows to be decimal: 0,5 does, and 1,234 does not."""
    joined = "".join(cells)
    return {
        mark
        for mark in ".,"
        if mark in joined
        and any(
            _last_mark(cell) == mark and not _GROUPED[mark].fullmatch(cell.strip())
            for cell in cells
        )
    }


def parse_plain_numbers(cells: Sequence[str], marks: set[str]) -> list[float] | None:
    """The quick way through a column that is as ulpgate wrote it, and None for any other."""
    if marks == {"."} and re.fullmatch("[0-9.e+-]*", "".join(cells)):
        with contextlib.suppress(ValueError):
            return [float(cell) if cell else math.nan for cell in cells]
    return None


def parse_number(cell: str, marks: set[str]) -> float:
    """`marks` are the decimal marks of the cells around it. A ValueError says what is wrong."""
    text = _SPACES_IN_DIGITS.sub("", cell.strip().lower().removeprefix("'"))
    if text in _GAPS:
        return math.nan
    if text.endswith("%") and text[:-1].strip()[-1:].isdigit():
        return parse_number(text[:-1], marks) / 100
    if mark := _last_mark(text):
        text = _with_decimal_point(text, mark, marks)
    if not _PLAIN.fullmatch(text):
        raise ValueError("which is not a number")
    return float(text)


def _last_mark(text: str) -> str:
    index = max(text.rfind("."), text.rfind(","))
    return text[index] if index >= 0 else ""


def _with_decimal_point(text: str, mark: str, marks: set[str]) -> str:
    other = _OTHER_MARK[mark]
    if not _GROUPED[mark].fullmatch(text):
        whole, _, fraction = text.rpartition(mark)
        return (
            f"{whole.replace(other, '') if _GROUPED[other].fullmatch(whole) else whole}.{fraction}"
        )
    is_repeated = text.count(mark) > 1
    if mark not in marks and (is_repeated or marks):
        return text.replace(mark, "")
    if marks == {mark} and not is_repeated:
        return text.replace(mark, ".")
    raise ValueError(
        f"where {mark!r} could mark decimals or thousands; save the file with one decimal mark "
        "and no thousands separator"
    )
