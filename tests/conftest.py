import pytest

pytest.register_assert_rewrite("harness", "package_support")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
