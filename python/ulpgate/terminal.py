"""What the commands that run for minutes share."""

import contextlib
import io
import os
import signal
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def stopped_like_ctrl_c() -> Iterator[None]:
    """So that a cancelled CI job keeps its measurements."""
    earlier_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier_handler)


def print_report(report: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        print(report, end="", flush=True)
    except BrokenPipeError:
        # `| head` has seen enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
