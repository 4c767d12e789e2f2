import os
import signal

import pytest

# Its idle threads spin for a tenth of a second in every process that imports NumPy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest.register_assert_rewrite("harness", "package_support")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ctrl_c_works():
    """A shell starts a background job with SIGINT ignored, and its children inherit that."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def pytest_collection_modifyitems(items):
    """It takes minutes on one core, and at the end it would leave the others idle."""
    items.sort(key=lambda item: "test_the_whole_bundle" not in item.name)
