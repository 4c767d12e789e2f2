"""The size of a problem on rows, which a file gives as `n` and the parameter `cols`."""

import re
from typing import NamedTuple

_COLS = re.compile(r"(?:^| )cols=([1-9]\d{0,17})(?= |$)")


class Shape(NamedTuple):
    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{self.rows}\N{MULTIPLICATION SIGN}{self.cols}"


def split_shape(params: str, n: float) -> tuple[Shape | None, str]:
    """Also gives the other parameters. A `cols` that does not divide `n` stays among those."""
    match = _COLS.search(params)
    if not match or n % int(match[1]) != 0:
        return None, params
    return Shape(int(n) // int(match[1]), int(match[1])), _COLS.sub("", params).strip()
