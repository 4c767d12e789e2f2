"""How one side's processes are started, and what to say when they fail."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ulpgate.compare.model import CompareError

_USAGE_STATUS = 2


class RefusedError(CompareError):
    """The program ended with status 2: it does not know a selector or a case."""


@dataclass(frozen=True)
class Subject:
    """One side of a paired run."""

    name: str
    # Of a program or a script.
    path: str
    # Those that are None are this process's own.
    python: str | None = None
    folder: Path | None = None
    environment: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Launch:
    subject: Subject
    program: Sequence[str]

    def start(
        self, words: Sequence[str], out: int, errors: int, **descriptors: int
    ) -> subprocess.Popen[bytes]:
        """In a process group of its own, so that a signal can reach its workers too.

        It inherits the descriptors, each with its number in a variable of that name.
        """
        numbers = {name: str(number) for name, number in descriptors.items()}
        try:
            return subprocess.Popen(
                [*self.program, *words],
                cwd=self.subject.folder,
                env={**(self.subject.environment or os.environ), **numbers},
                pass_fds=tuple(descriptors.values()),
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                process_group=0,
            )
        except OSError as error:
            raise CompareError(f"{self.subject.name} cannot be run: {error.strerror}") from error

    def finish(self, words: Sequence[str]) -> tuple[int, str, str]:
        """Its status, output and errors."""
        with self.start(words, subprocess.PIPE, subprocess.PIPE) as process:
            try:
                out, errors = process.communicate()
            finally:
                end_group(process)
        return process.returncode, out.decode(errors="replace"), errors.decode(errors="replace")

    def failure(self, command: str, status: int, errors: str) -> CompareError:
        kind = RefusedError if status == _USAGE_STATUS else CompareError
        return kind(
            f"`{self.subject.name} {command}` ended with {ending(status)}: {last_words(errors)}"
        )


def end_group(process: subprocess.Popen[bytes], number: int = signal.SIGKILL) -> None:
    """Does nothing to one that has ended by itself."""
    if process.returncode is None:
        os.killpg(process.pid, number)
        process.wait()


def ending(status: int) -> str:
    return f"status {status}" if status >= 0 else f"signal {-status}"


def last_words(errors: str) -> str:
    return errors.strip().rpartition("\n")[2].removeprefix("ulpgate: ") or "no message"
