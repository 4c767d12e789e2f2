"""Two runs of `ulpgate run`, made to take turns.

A run meets the edge corpus once, which costs more than timing does, and starts a fresh worker for
every round. So two builds that take turns within their rounds give pairs far more cheaply than a
run for each pair would. A run is suspended only where no clock is running: when its worker asks for
that between two samples (bench/exec/turns.h), or when a round's last row appears.
"""

import fcntl
import os
import select
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from ulpgate.compare.launch import Launch, end_group

# Well short of the time that a worker takes to reach its first sample.
_POLL_SECONDS = 0.002
_CORE_BYTES = 4
# Above the descriptors that a worker takes for itself.
_LEAST_DESCRIPTOR = 16


class OutOfTimeError(Exception):
    pass


def run_round(runs: Sequence["SuspendedRun"], deadline: float | None) -> None:
    """The first goes first. Builds that cannot both change turns within a round take it whole."""
    queue = list(runs)
    for run in queue:
        run.start_round()
    alternates = all(run.has_asked for run in runs)
    core = b""
    while queue:
        # Both have their cases in one order, so the one with fewer rows has to catch up.
        run = min(queue, key=lambda each: each.rows) if alternates else queue[0]
        core = run.take_turn(core, deadline) or core
        if alternates or run.has_finished_round:
            queue.remove(run)
            queue += [] if run.has_finished_round else [run]


class SuspendedRun:
    def __init__(
        self, launch: Launch, words: list[str], cases: int, rounds: int, folder: Path
    ) -> None:
        self._launch = launch
        self._cases, self._rounds, self._round = cases, rounds, 0
        self._out_file, self._error_file = folder / "out.csv", folder / "errors.txt"
        self._words = [*words, "--rounds", str(rounds), "--out", str(self._out_file)]
        self._out_file.unlink(missing_ok=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._socket, self._far_end = socket.socketpair()
        # The core on which its worker waits for a turn; empty if none does.
        self._waits_on = b""
        self._size_seen = 0
        self.rows = 0
        # Released builds never ask for a turn.
        self.has_asked = False
        self.has_finished_round = False
        # The result file at the end of the last whole round.
        self.written = b""

    def start_round(self) -> None:
        self._round += 1
        self.has_finished_round = False

    def take_turn(self, core: bytes, deadline: float | None) -> bytes:
        """Returns the core that its worker was on, if it was the worker that ended the turn."""
        if self._waits_on:
            self._socket.send(core or self._waits_on)
            self._waits_on = b""
        self._resume()
        process = self._process = self._process or self._start()
        while not (self._waits_on or self.has_finished_round):
            if deadline is not None and time.monotonic() > deadline:
                raise OutOfTimeError
            if select.select([self._socket], [], [], _POLL_SECONDS)[0]:
                self._waits_on, self.has_asked = self._socket.recv(_CORE_BYTES), True
            self._count_rows()
            # The last round lasts until the program ends.
            self.has_finished_round = process.poll() is not None or (
                self._round < self._rounds and self.rows >= self._round * self._cases
            )
        self._suspend(process)
        # Status 1 is a failed gate, which the rows tell of.
        if process.returncode not in (None, 0, 1):
            errors = self._error_file.read_text(encoding="utf-8", errors="replace")
            raise self._launch.failure("run", process.returncode, errors)
        if self.has_finished_round and self._out_file.exists():
            self.written = self._out_file.read_bytes()
        return self._waits_on

    def close(self) -> None:
        if self._process:
            end_group(self._process)
        self._socket.close()
        self._far_end.close()

    def _start(self) -> subprocess.Popen[bytes]:
        number = fcntl.fcntl(self._far_end, fcntl.F_DUPFD_CLOEXEC, _LEAST_DESCRIPTOR)
        with socket.socket(fileno=number), self._error_file.open("wb") as errors:
            return self._launch.start(
                self._words, subprocess.DEVNULL, errors.fileno(), ULPGATE_TURNS_SOCKET=number
            )

    def _resume(self) -> None:
        if self._process and self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGCONT)

    @staticmethod
    def _suspend(process: subprocess.Popen[bytes]) -> None:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGSTOP)
            # If it is resumed during the same fork, Linux leaves the child stopped for good.
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)

    def _count_rows(self) -> None:
        # Reading it all at every poll would take cycles from the kernel that is being timed.
        size = self._out_file.stat().st_size if self._out_file.exists() else 0
        if size not in (0, self._size_seen):
            self._size_seen = size
            # A quoted cell may hold line ends of its own.
            outside_quotes = self._out_file.read_bytes().split(b'"')[::2]
            self.rows = sum(part.count(b"\n") for part in outside_quotes) - 1
