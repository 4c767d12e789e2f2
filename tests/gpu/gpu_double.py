"""The program on the test double. double/double.h has its settings and its made-up clock."""

import os
import struct
from pathlib import Path
from typing import NamedTuple

import pytest
from harness import BIN

DOUBLE = BIN / "ulpgate_double"
needs_the_double = pytest.mark.skipif(not DOUBLE.exists(), reason="built without the CUDA Toolkit")


class Tally(NamedTuple):
    calls: int
    waits: int
    bytes_transferred: int
    contexts: int
    nanoseconds: int


def double(**settings):
    variables = {f"DOUBLE_{name.upper()}": str(value) for name, value in settings.items()}
    return {"program": DOUBLE, "env": {**os.environ, **variables}}


def tally_in(path):
    return Tally(*struct.unpack("5Q", Path(path).read_bytes()))
