"""A worker process, which is started anew after it dies."""

import contextlib
import json
import select
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from ulpgate.audit.errors import FrameworkError

_WORKER = Path(__file__).with_name("worker") / "__main__.py"


class Worker:
    def __init__(self, python: str, timeout: float) -> None:
        self.python = python
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._resources = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def ask(self, job: str, **arguments: object) -> dict[str, Any]:
        """`job` is a function of the worker. Raises FrameworkError."""
        process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(json.dumps([job, arguments]).encode() + b"\n")
        if not select.select([process.stdout], [], [], self._timeout)[0]:
            self.stop()
            raise FrameworkError(f"it gave no answer in {self._timeout:g} s")
        line = process.stdout.readline()
        if not line:
            raise FrameworkError(self._why_it_ended(process))
        if not line.startswith(b"{"):
            self.stop()
            raise FrameworkError(f"{self.python} printed {line[:80]!r}; is it a Python?")
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise FrameworkError(reply["error"])
        return reply

    def kill(self) -> None:
        """For another thread: it makes a waiting `ask` raise."""
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        self._process = None
        self._resources.close()

    def _start(self) -> subprocess.Popen[bytes]:
        self._log = self._resources.enter_context(TemporaryFile())  # noqa: SIM115
        self._process = self._resources.enter_context(
            subprocess.Popen(
                [self.python, _WORKER],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
            )
        )
        self._resources.callback(self._process.kill)
        return self._process

    def _why_it_ended(self, process: subprocess.Popen[bytes]) -> str:
        status = process.wait()
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        self.stop()
        how = (
            f"crashed ({signal.strsignal(-status)})"
            if status < 0
            else f"ended with status {status}"
        )
        return ": ".join([f"it {how}", *(words[:300] for words in last_words)])
