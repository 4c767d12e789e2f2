"""Runs two builds in adjacent pairs of processes, and keeps their rows."""

import itertools
import math
import secrets
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from ulpgate.compare.builds import Benchmark
from ulpgate.compare.sides import methods_differ
from ulpgate.results.columns import COLUMNS

# Enough to share the cost of a process, and few enough that a pair is over in about a second.
_LARGEST_GROUP = 6
_SECONDS_BETWEEN_NOTES = 10


class Recording:
    """One build's many processes as a single run, in which a case's nth pair is its round n."""

    def __init__(self, build: Benchmark) -> None:
        self.build = build
        self._run_id = f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{secrets.token_hex(4)}"
        self.methods: dict[str, str] = {}
        self._rounds: Counter[str] = Counter()
        self._records: list[dict[str, object]] = []

    def keep(self, rows: pd.DataFrame) -> None:
        self.methods.update(zip(rows["case"], rows["method"], strict=True))
        for values in rows.to_numpy().tolist():
            record = dict(zip(rows.columns, values, strict=True))
            self._rounds[record["case"]] += 1
            record.update(run_id=self._run_id, round=self._rounds[record["case"]])
            self._records.append(record)

    def rows(self) -> pd.DataFrame:
        rows = pd.DataFrame(self._records, columns=[*COLUMNS, "file", "line"])
        # These three described one process, and are untrue of the whole.
        return rows.assign(file=self.build.name, selection="", shard="", planned=math.nan)


class PairedBench:
    def __init__(self, base: Benchmark, head: Benchmark, max_time: float | None) -> None:
        self.base, self.head = Recording(base), Recording(head)
        self._start = time.monotonic()
        self._deadline = None if max_time is None else self._start + max_time
        self._problems: dict[str, str] = {}
        self._last_note = "", 0.0

    def is_half_time(self) -> bool:
        return self._deadline is not None and time.monotonic() > (self._start + self._deadline) / 2

    def is_comparable(self, case: str) -> bool:
        return not methods_differ(self.base.methods[case], self.head.methods[case])

    def run_pairs(
        self, cases: Sequence[str], head_first: bool, stage: str, progress: str
    ) -> Iterator[tuple[str, float | None]]:
        for group in self._groups(cases):
            self._say(stage, f"{len(cases):,} case{'s' * (len(cases) > 1)}, {progress}")
            for side in (self.head, self.base) if head_first else (self.base, self.head):
                side.build.run(group, self._deadline)
            # Only now, so that nothing comes between the two processes.
            base, head = self.base.build.last_rows(group), self.head.build.last_rows(group)
            self.base.keep(base)
            self.head.keep(head)
            self._problems.update(zip(base["case"], base["problem"], strict=True))
            base_times = dict(zip(base["case"], base["time_ns"], strict=True))
            for case, time_ns in zip(head["case"], head["time_ns"], strict=True):
                ratio = time_ns / base_times[case]
                yield case, None if math.isnan(ratio) else math.log(ratio)

    def run_alone(self, side: Recording, cases: Sequence[str]) -> None:
        if cases:
            self._say("running", f"what only {side.build.name} has")
            side.build.run(cases, self._deadline)
            side.keep(side.build.last_rows(cases))

    def _groups(self, cases: Sequence[str]) -> Iterator[list[str]]:
        """A problem's cases share an input. Their first rows tell which those are."""
        for _, run in itertools.groupby(cases, key=self._problems.get):
            alike = list(run)
            size = math.ceil(len(alike) / math.ceil(len(alike) / _LARGEST_GROUP))
            for start in range(0, len(alike), size):
                yield alike[start : start + size]

    def _say(self, stage: str, progress: str) -> None:
        seconds = time.monotonic() - self._start
        last_stage, last_seconds = self._last_note
        if stage != last_stage or seconds - last_seconds >= _SECONDS_BETWEEN_NOTES:
            self._last_note = stage, seconds
            print(f"[{seconds:4.0f} s] {stage} {progress}", file=sys.stderr, flush=True)
