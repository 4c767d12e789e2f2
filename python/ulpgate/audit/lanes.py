"""Several processes of one framework, which share its operations out among them."""

import dataclasses
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Self

from ulpgate.adapters.adapter import Adapter
from ulpgate.audit.framework import Framework, frameworks_of
from ulpgate.audit.outcome import Audit, Outcome
from ulpgate.audit.process import Worker

# Each takes up to a gigabyte, and with more the longest operation would set the pace.
_MOST_LANES = 4


class Lanes:
    def __init__(self, python: str, timeout: float, operations: Sequence[str]) -> None:
        count = min(len(os.sched_getaffinity(0)), len(operations), _MOST_LANES)
        self._operations = operations
        self._workers = [Worker(python, timeout) for _ in range(count)]
        self._pool = ThreadPoolExecutor(count)
        self._is_over = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        for worker in self._workers:
            worker.kill()
        self._pool.shutdown()
        for worker in self._workers:
            worker.stop()

    def load(self, adapter: Adapter) -> list[Framework]:
        """One for each device. Raises FrameworkError."""
        first, *others = self._workers
        imports = f"import numpy as np\n{adapter.imports}"
        loading = [self._pool.submit(other.ask, "execute", source=imports) for other in others]
        frameworks = frameworks_of(adapter, first)
        for other, loaded in zip(others, loading, strict=True):
            # The first process to use an accelerator may claim all its memory.
            if loaded.exception() or len(frameworks) > 1:
                other.stop()
                self._workers.remove(other)
        return frameworks

    def fill(
        self, audit: Audit, outcomes_of: Callable[[str, Framework], Iterator[Outcome]]
    ) -> None:
        """In the operations' order. What was finished is kept, whatever ends it."""
        done: dict[str, list[Outcome]] = {op: [] for op in self._operations}
        left = iter(self._operations)

        def work(worker: Worker) -> None:
            framework = dataclasses.replace(audit.framework, worker=worker)
            for op in left:
                for outcome in outcomes_of(op, framework):
                    if self._is_over.is_set():
                        return
                    done[op].append(outcome)

        try:
            for lane in as_completed([self._pool.submit(work, each) for each in self._workers]):
                lane.result()
        finally:
            audit.outcomes = [outcome for outcomes in done.values() for outcome in outcomes]
