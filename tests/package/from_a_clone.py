"""Every way to get ulpgate, from a clone of HEAD that is then removed.

It builds everything twice, so pytest collects it only by name: `scripts/test-platforms packages`.
"""

import shutil
import sys
from pathlib import Path

import pytest
from harness import ROOT, ulpgate
from package_support import (
    HERE,
    assert_ftz_is_as_asked,
    assert_mine_runs_beside_the_built_in,
    assert_the_commands_work,
    assert_the_wheel_works,
    build,
    casts_of,
    pip,
    run,
    unpack_cpack,
)

pytestmark = pytest.mark.xdist_group("clone")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    top = tmp_path_factory.mktemp("made")
    clone, commit = top / "clone", run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    run("git", "clone", "--quiet", ROOT, clone)

    build(clone, clone / "build")
    run("cmake", "--install", clone / "build", "--prefix", top / "installed")
    unpack_cpack(clone / "build", top).rename(top / "unpacked")
    pip("wheel", "--no-deps", "--wheel-dir", top, clone)
    for venv, package in [("from_git", f"git+file://{clone}"), ("from_wheel", *top.glob("*.whl"))]:
        run(sys.executable, "-m", "venv", top / venv)
        pip("install", "--no-compile", package, python=top / venv / "bin/python")

    build(HERE / "parent", top / "parent", f"-DREPOSITORY=file://{clone}", f"-DCOMMIT={commit}")
    shutil.move(top / "parent/my_cast", top / "fetched")
    shutil.rmtree(top / "parent")
    shutil.rmtree(clone)
    return top


@pytest.mark.parametrize(
    ("prefix", "venv"), [("installed", "from_git"), ("unpacked", "from_wheel")]
)
def test_a_package(made, prefix, venv):
    assert_the_commands_work(made / venv / "bin", made / prefix / "bin/ulpgate")
    build(ROOT / "examples/cpu", "b", f"-Dulpgate_ROOT={made / prefix}")
    assert_mine_runs_beside_the_built_in("b/my_cast")


@pytest.mark.parametrize("venv", ["from_git", "from_wheel"])
def test_pip_gives_the_program_and_the_binding(made, venv):
    assert_the_wheel_works(made / venv / "bin")


def test_the_quick_preset_and_its_report(made):
    words = "run --rounds 1 --benchmark_min_time 1x --out quick.csv"
    ulpgate(words, program=made / "unpacked/bin/ulpgate")
    run(made / "from_wheel/bin/ulpgate-report", "quick.csv")
    assert "radix" in Path("report.html").read_text()


def test_fast_math_breaks_the_parents_kernel_and_nothing_else(made):
    fetched = made / "fetched"
    rows = casts_of(fetched, "--input", "nan50", status=1)
    assert (rows["mine"]["status"], rows["branchy"]["status"]) == ("mismatch", "pass")
    assert_ftz_is_as_asked(fetched)

    # The inputs are the same to the last bit, and the built-in kernels meet the references.
    for program, folder in [(fetched, "fetched"), (made / "installed/bin/ulpgate", "installed")]:
        ulpgate(f"corpus --n 67,1000,2000,65536 --out {folder}", program=program)
    for path in Path("installed").iterdir():
        assert path.read_bytes() == Path("fetched", path.name).read_bytes(), path
    operations = "sort,argsort,argmax,range,convert,add,mul,div,neg,logaddexp,lt,eq"
    words = f"check --op {operations} --dtype bf16,f32,f64 --n 1000 --threads 1"
    ulpgate(words, program=fetched)
    assert_the_commands_work(made / "from_git/bin", fetched)
