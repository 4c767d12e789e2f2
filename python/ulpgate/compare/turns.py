"""One `ulpgate run`, made to take its rounds one at a time.

A run meets the edge corpus once, which costs more than timing does, and starts a fresh worker for
every round. So two builds that take turns at their rounds give pairs far more cheaply than a run
for each pair would. A run is suspended when a round's last row appears: it is then changing
workers, and no clock is running.
"""

import os
import signal
import subprocess
import time
from pathlib import Path

from ulpgate.compare.launch import Launch, end_group

# Well short of the time that a worker takes to reach its first sample.
_POLL_SECONDS = 0.002


class OutOfTimeError(Exception):
    pass


class SuspendedRun:
    def __init__(
        self, launch: Launch, words: list[str], cases: int, rounds: int, folder: Path
    ) -> None:
        self._launch = launch
        self._cases, self._rounds, self._turns = cases, rounds, 0
        self._out_file, self._error_file = folder / "out.csv", folder / "errors.txt"
        self._words = [*words, "--rounds", str(rounds), "--out", str(self._out_file)]
        self._out_file.unlink(missing_ok=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._size_seen = 0
        # The result file at the end of the last whole turn.
        self.written = b""

    def take_turn(self, deadline: float | None) -> None:
        self._turns += 1
        self._size_seen = 0
        self._signal(signal.SIGCONT)
        process = self._process = self._process or self._start()
        while process.poll() is None and not self._has_finished_turn():
            if deadline is not None and time.monotonic() > deadline:
                raise OutOfTimeError
            time.sleep(_POLL_SECONDS)
        self._signal(signal.SIGSTOP)
        # Status 1 is a failed gate, which the rows tell of.
        if process.returncode not in (None, 0, 1):
            errors = self._error_file.read_text(encoding="utf-8", errors="replace")
            raise self._launch.failure("run", process.returncode, errors)
        self.written = self._read()

    def close(self) -> None:
        if self._process:
            end_group(self._process)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._error_file.open("wb") as errors:
            return self._launch.start(self._words, subprocess.DEVNULL, errors.fileno())

    def _signal(self, number: int) -> None:
        if self._process and self._process.returncode is None:
            os.killpg(self._process.pid, number)

    def _has_finished_turn(self) -> bool:
        """The last turn lasts until the program ends."""
        if self._turns == self._rounds or not self._out_file.exists():
            return False
        # Reading it all at every poll would take cycles from the kernel that is being timed.
        if (size := self._out_file.stat().st_size) == self._size_seen:
            return False
        self._size_seen = size
        # A quoted cell may hold line ends of its own.
        outside_quotes = self._read().split(b'"')[::2]
        return sum(part.count(b"\n") for part in outside_quotes) > self._turns * self._cases

    def _read(self) -> bytes:
        try:
            return self._out_file.read_bytes()
        except FileNotFoundError:
            return b""
