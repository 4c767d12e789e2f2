import pytest
from harness import BIN


@pytest.fixture(autouse=True)
def on_the_build_under_test(monkeypatch):
    monkeypatch.setenv("ULPGATE_BUILD", str(BIN.parent))
