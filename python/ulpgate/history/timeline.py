"""What a history speaks of: one machine's cases, run by run."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Jobs wait in queues, but one that starts this much after another is of the next night.
ONE_NIGHT = timedelta(hours=18)
# Besides the commit, the columns that could explain a change.
SETUP = ("compiler", "flags", "libraries", "driver", "isa", "threads", "power_limit_w")


class Verdict(IntEnum):
    """From best to worst. A case has that of its worst round."""

    ABSENT = 0
    RIGHT = 1
    WRONG_ON_CORPUS = 2
    WRONG = 3


class Run(NamedTuple):
    id: str
    started: datetime
    file: str

    @property
    def date(self) -> str:
        return self.started.date().isoformat()


class Kernel(NamedTuple):
    op: str
    variant: str


class Span(NamedTuple):
    """From the last run before a change to the first with it."""

    before: Run
    after: Run
    old_commit: str
    new_commit: str
    # The column, with its old and its new value.
    setup_changes: tuple[tuple[str, str, str], ...]


@dataclass(eq=False)
class Timeline:
    """Each array has a row for each case and a column for each run."""

    machine: str
    runs: list[Run]
    cases: list[str]
    kernels: list[Kernel]
    # The logarithm of the median time, so that a step is a ratio. NaN where there is no time.
    logs: Floats
    # The standard error of that, going by its rounds alone.
    errors: Floats
    verdicts: NDArray[np.int8]
    # Where in `cells` to find the row that gave the verdict. A user's kernel has a commit and a
    # compiler of its own, so these are not the run's.
    rows: Indices
    cells: dict[str, NDArray[np.object_]]

    def cell(self, column: str, case: int, run: int) -> str:
        value = self.cells[column][self.rows[case, run]]
        if isinstance(value, str):
            return value
        return "" if np.isnan(value) else f"{value:g}"

    def timed_runs(self, case: int) -> Indices:
        return np.flatnonzero(~np.isnan(self.logs[case]))

    def is_latest(self, run: int) -> bool:
        """A night may have several runs, each with cases of its own."""
        return self.runs[-1].started - self.runs[run].started < ONE_NIGHT

    def span(self, case: int, before: int, after: int) -> Span:
        def both(column: str) -> tuple[str, str]:
            return self.cell(column, case, before), self.cell(column, case, after)

        # An older file lacks some columns, which is no change.
        changes = tuple((name, *both(name)) for name in SETUP if len({*both(name)} - {""}) == 2)
        return Span(self.runs[before], self.runs[after], *both("commit"), changes)
