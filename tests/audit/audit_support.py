"""Runs `ulpgate-audit`, on NumPy or on a framework that a test makes from NumPy."""

import dataclasses
import functools
import json
import subprocess
import sys

import pytest
from harness import ULPGATE
from ulpgate.adapters import ADAPTERS
from ulpgate.audit.binary import Binary
from ulpgate.audit.cli import main

EACH_BY_ITSELF = "import json, sys\nfor source in json.load(sys.stdin): exec(source, {})"
read_corpus = Binary.corpus


@functools.lru_cache(maxsize=5)
def shared_corpus(op, order):
    return list(read_corpus(Binary(str(ULPGATE)), op, order))


@pytest.fixture
def audit(capsys):
    def run(words, *arguments, status=0):
        found = main([*words.split(), *map(str, arguments), "--ulpgate", str(ULPGATE)])
        captured = capsys.readouterr()
        assert found == status, captured.out + captured.err
        return captured.out if status < 2 else captured.err

    return run


@pytest.fixture
def plant(monkeypatch):
    """Changes NumPy's adapter, or puts a changed one in the place of another framework's."""
    # Importing ml_dtypes takes a second. The code for bf16 still does so.
    numpy = dataclasses.replace(ADAPTERS["numpy"], companions=(), is_slow=True)
    monkeypatch.setitem(ADAPTERS, "numpy", numpy)
    monkeypatch.setattr(Binary, "corpus", lambda _, *which: shared_corpus(*which))

    def change(calls, place="numpy", **fields):
        fields = {"calls": numpy.calls | calls} | fields
        monkeypatch.setitem(ADAPTERS, place, dataclasses.replace(numpy, **fields))

    return change


def sets_in(output):
    return [each for audit in json.loads(output)["audits"] for each in audit["sets"]]


def assert_they_reproduce(findings):
    """In a fresh process, each with no names but its own."""
    sources = [finding["reproducer"] for finding in findings]
    words = [sys.executable, "-W", "ignore", "-c", EACH_BY_ITSELF]
    lines = subprocess.check_output(words, input=json.dumps(sources), text=True).splitlines()
    for source, printed in zip(sources, lines, strict=True):
        claimed, _, right = source.splitlines()[-1].removeprefix("# prints ").partition(", not ")
        assert printed == claimed != right, source
