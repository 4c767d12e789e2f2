import html
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = ["problem", "variant", "device", "threads", "ftz", "status", "conforms"]


class Result:
    """What `run` or `check` found. Printing it gives the command line's table."""

    def __init__(self, ok: bool, text: str, csv: bytes) -> None:
        # False where the command line's status would be 1.
        self.ok = ok
        self._text = text
        self._csv = csv

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self._text

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """One for each case and round, with the columns of a result file."""
        from ulpgate.results.reader import read_unchecked

        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            self.save(file.name)
            return read_unchecked(Path(file.name)).drop(columns=["file", "line"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the rows as CSV, over any file of that name."""
        Path(path).write_bytes(self._csv)

    def _repr_html_(self) -> str:
        cases = self.rows.groupby(_SHOWN, sort=False, dropna=False)["time_ns"].median() / 1000
        table = (
            cases.rename("time in µs")
            .reset_index()
            .sort_values(["problem", "device", "threads", "ftz", "time in µs"])
            .to_html(
                index=False, na_rep="", float_format="{:,.4g}".format, classes="tex2jax_ignore"
            )
        )
        verdict = html.escape(self._text.rpartition("\n")[2])
        details = f"<summary>{verdict}</summary><pre>{html.escape(self._text)}</pre>"
        return f"{table}<details{' open' * (not self.ok)}>{details}</details>"
