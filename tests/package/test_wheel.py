"""What pip gives, from a git URL of the working tree, which is then removed."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from harness import ROOT, ULPGATE
from package_support import assert_the_commands_work, assert_the_wheel_works, cached, pip, run

pytestmark = pytest.mark.xdist_group("wheel")

RUNTIMES = re.compile(r"linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def wheel_in(top, *options, **variables):
    source = top / "source"
    names = run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "all"]):
        run("git", "-C", source, *words)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, str(value))
        pip("wheel", "--no-deps", "--wheel-dir", top, *options, f"git+file://{source}")
    shutil.rmtree(source)
    (wheel,) = top.glob("*.whl")
    return wheel


def installed(wheel, venv):
    """Its dependencies are borrowed from this environment."""
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip("--python", venv / "bin/python", "install", "--no-deps", "--no-compile", wheel)
    (site,) = venv.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return venv / "bin", site


@pytest.fixture(autouse=True)
def away_from_the_checkout(monkeypatch):
    for name in ("PYTHONPATH", "ULPGATE", "ULPGATE_BUILD"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    top = tmp_path_factory.mktemp("wheel")
    (top / "tmp").mkdir()
    # As the build under test is laid out and set, so that its compiler cache serves.
    settings = [
        "CMAKE_CXX_COMPILER",
        "CMAKE_CXX_COMPILER_LAUNCHER",
        "CMAKE_COMPILE_WARNING_AS_ERROR",
    ]
    options = [f"--config-settings=cmake.define.{name}={cached(name)}" for name in settings]
    cache = {"CCACHE_BASEDIR": top / "tmp", "CCACHE_NOHASHDIR": 1, "CCACHE_DEPEND": 1}
    return wheel_in(top, "--config-settings=build-dir=build", *options, TMPDIR=top / "tmp", **cache)


@pytest.mark.parametrize("is_repaired", [False, True], ids=["as_built", "through_auditwheel"])
def test_one_wheel_has_everything(wheel, is_repaired, tmp_path):
    if is_repaired:
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        run(sys.executable, "-m", "auditwheel", "repair", wheel, env=os.environ | {"PATH": path})
        (wheel,) = tmp_path.glob("wheelhouse/*manylinux*.whl")
    commands, site = installed(wheel, tmp_path / "venv")
    for part in [site / "ulpgate/_built/bin/ulpgate", *site.rglob("_native*.so")]:
        outside = [line for line in run("ldd", part).splitlines() if str(site) not in line]
        assert [line for line in outside if not RUNTIMES.search(line)] == []
    assert (site / "ulpgate/py.typed").exists()

    assert_the_wheel_works(commands)
    if is_repaired:
        assert_the_commands_work(commands, commands / "ulpgate")
    else:
        assert "cast" in run(
            commands / "ulpgate-audit", "--framework=numpy", "--op=cast", "--to=u8"
        )


def test_without_a_compiler_the_commands_work_and_the_rest_says_what_is_missing(tmp_path):
    wheel = wheel_in(tmp_path, CXX="false")
    commands, _ = installed(wheel, tmp_path / "venv")
    assert_the_commands_work(commands, ULPGATE)
    assert "without the program" in run(commands / "ulpgate", "run", status=2)
    assert "C++20 compiler" in run(commands / "ulpgate-audit", status=2)
    told = run(commands / "python", "-c", "import ulpgate; ulpgate.run('neg')", status=1)
    assert re.search("NotBuiltError: .* without the Python binding.* C\\+\\+20 compiler", told)
