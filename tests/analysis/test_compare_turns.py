"""Real runs, taking turns."""

import itertools
import time
from contextlib import closing
from pathlib import Path

from harness import ONE_MODE, ULPGATE, read_rows
from ulpgate.compare.launch import Launch, Subject
from ulpgate.compare.turns import SuspendedRun, run_round


class Watched(SuspendedRun):
    def __init__(self, name, log, variants, rounds, budget):
        Path(name).mkdir()
        words = f"run --op neg --dtype f32 --n 2^14 {ONE_MODE} --benchmark_min_time {budget}"
        launch = Launch(Subject(name, str(ULPGATE)), [str(ULPGATE)])
        words = [*words.split(), "--variant", ",".join(variants)]
        super().__init__(launch, words, len(variants), rounds, Path(name))
        self.name, self.log = name, log

    def take_turn(self, core, deadline):
        self.log.append((self.name, self.rows))
        return super().take_turn(core, deadline)


def turns_in_each_round(rounds):
    log, logs = [], []
    a, b = (Watched(name, log, ["simd", "eigen_array"], rounds, "100x") for name in "ab")
    with closing(a), closing(b):
        for _ in range(rounds):
            run_round([a, b], time.monotonic() + 120)
            logs.append(log.copy())
            log.clear()
    return logs


def test_once_both_have_asked_they_alternate_within_each_case():
    first, second = turns_in_each_round(2)
    assert [name for name, _ in itertools.groupby(name for name, _ in first)] == ["a", "b"]
    for rows in (2, 3):
        names = "".join(name for name, before in second if before == rows)
        assert "abab" in names
    assert [rows for _, rows in second] == sorted(rows for _, rows in second)
    assert {row["status"] for name in "ab" for row in read_rows(f"{name}/out.csv")} == {"pass"}


def test_a_run_that_is_resumed_at_once_does_not_stall():
    rounds = 100
    with closing(Watched("a", [], ["simd"], rounds, "1x")) as run:
        deadline = time.monotonic() + 120
        for _ in range(rounds):
            run_round([run], deadline)
    assert len(read_rows("a/out.csv")) == rounds
