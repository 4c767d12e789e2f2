"""Runs two builds in adjacent pairs of rounds, and keeps their rows."""

import math
import random
import secrets
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing

import pandas as pd

from ulpgate.compare.builds import Benchmark
from ulpgate.compare.sides import methods_differ
from ulpgate.compare.turns import run_round
from ulpgate.results.columns import COLUMNS
from ulpgate.results.rounds import records

# Enough to share the cost of a worker and its limit loops, and few enough that a case's two times
# are under a second apart.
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
        self.log_ratios: defaultdict[str, list[float]] = defaultdict(list)
        self._failed: set[str] = set()
        self._start = time.monotonic()
        self._deadline = None if max_time is None else self._start + max_time
        self._problems: dict[str, str] = {}
        self._coin = random.Random()
        self._last_note = -math.inf

    def seconds(self) -> float:
        return time.monotonic() - self._start

    def has_failed(self, case: str) -> bool:
        return case in self._failed

    def is_comparable(self, case: str) -> bool:
        return not methods_differ(self.base.methods[case], self.head.methods[case])

    def groups(self, cases: Sequence[str]) -> list[list[str]]:
        """A problem's cases share an input. Their first rows tell which those are."""
        by_problem = defaultdict(list)
        for case in cases:
            builds = self.base.build.build_of(case), self.head.build.build_of(case)
            by_problem[builds, self._problems.get(case)].append(case)
        groups = []
        for alike in by_problem.values():
            size = math.ceil(len(alike) / math.ceil(len(alike) / _LARGEST_GROUP))
            groups += [alike[start : start + size] for start in range(0, len(alike), size)]
        return groups

    def run_pairs(self, group: Sequence[str], pairs: int, progress: str) -> None:
        self._say(progress)
        base, head = self.base.build.build_of(group[0]), self.head.build.build_of(group[0])
        runs = base.new_run(group, pairs), head.new_run(group, pairs)
        finished = 0
        try:
            with closing(runs[0]), closing(runs[1]):
                while finished < pairs:
                    # The test rests on a fresh coin for each pair. See betting.py.
                    run_round(self._coin.sample(runs, 2), self._deadline)
                    finished += 1
        finally:
            if finished:
                self._keep(
                    base.rows_of(runs[0], group, finished), head.rows_of(runs[1], group, finished)
                )

    def run_alone(self, side: Recording, cases: Sequence[str]) -> None:
        by_build = defaultdict(list)
        for case in cases:
            by_build[side.build.build_of(case)].append(case)
        for build, its_cases in by_build.items():
            self._say(f"running what only {build.name} has")
            with closing(build.new_run(its_cases, 1)) as run:
                run_round([run], self._deadline)
            side.keep(build.rows_of(run, its_cases, 1))

    def _keep(self, base: pd.DataFrame, head: pd.DataFrame) -> None:
        self.base.keep(base)
        self.head.keep(head)
        self._problems.update(zip(base["case"], base["problem"], strict=True))
        columns = "case", "round", "time_ns"
        base_times = {(case, number): ns for case, number, ns in records(base, columns)}
        for case, number, ns in records(head, columns):
            ratio = ns / base_times[case, number]
            if math.isnan(ratio):
                self._failed.add(case)
            else:
                self.log_ratios[case].append(math.log(ratio))

    def _say(self, progress: str) -> None:
        if self.seconds() - self._last_note >= _SECONDS_BETWEEN_NOTES:
            self._last_note = self.seconds()
            print(f"[{self._last_note:4.0f} s] {progress}", file=sys.stderr, flush=True)
