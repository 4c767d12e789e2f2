"""Runs `ulpgate-audit`, on NumPy or on a framework that a test makes from NumPy."""

import dataclasses
import json
import subprocess
import sys

import pytest
from harness import ULPGATE
from ulpgate.audit.adapters import ADAPTERS
from ulpgate.audit.cli import main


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
    numpy = ADAPTERS["numpy"]

    def change(calls, place="numpy", **fields):
        fields = {"calls": numpy.calls | calls, "is_slow": True} | fields
        monkeypatch.setitem(ADAPTERS, place, dataclasses.replace(numpy, **fields))

    return change


def sets_in(output):
    return [each for audit in json.loads(output)["audits"] for each in audit["sets"]]


def assert_it_reproduces(finding):
    source = finding["reproducer"]
    printed = subprocess.check_output([sys.executable, "-W", "ignore", "-c", source], text=True)
    claimed, _, right = source.splitlines()[-1].removeprefix("# prints ").partition(", not ")
    assert printed.strip() == claimed != right, source
