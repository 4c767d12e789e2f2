"""scripts/run on a made-up machine, whose package tools and CMake only record their calls."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

HAS_ALL_BUT_TBB = 'case "$*" in *libtbb-dev*) exit 1;; *) printf installed;; esac'


def add_program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "{Path.cwd()}/calls"\n{body}\n')
    path.chmod(0o755)


@pytest.fixture
def run_script():
    shutil.copytree(ROOT / "scripts", "checkout/scripts")
    add_program(Path("checkout/build/bin/ulpgate"), 'printf "%s|" "$@"; exit 1')
    tools = Path("bin").absolute()
    tools.mkdir()
    for real in ("bash", "dirname", "env", "nproc"):
        (tools / real).symlink_to(shutil.which(real))

    def run(*arguments, environment=(), **programs):
        usual = {"id": "echo 0", "dpkg_query": HAS_ALL_BUT_TBB, "apt_get": "", "cmake": ""}
        for name, body in (usual | programs).items():
            if body is not None:
                add_program(tools / name.replace("_", "-"), body)
        result = subprocess.run(
            ["checkout/scripts/run", *arguments],
            env={"PATH": str(tools), **dict(environment)},
            capture_output=True,
            text=True,
        )
        return result, Path("calls").read_text().splitlines()

    return run


def starting(calls, program):
    return [call for call in calls if call.startswith(f"{program} ")]


def test_it_installs_what_is_missing_builds_no_tests_and_passes_everything_on(run_script):
    result, calls = run_script("--label", "two words")
    assert "Installing with apt: libtbb-dev\n" in result.stderr
    assert starting(calls, "apt-get")[-1].endswith("--no-install-recommends libtbb-dev")
    assert "--preset release" in starting(calls, "cmake")[0]
    assert (result.stdout, result.returncode) == ("run|--label|two words|", 1)


def test_it_leaves_apt_alone_when_nothing_is_missing(run_script):
    _, calls = run_script(dpkg_query="printf installed")
    assert starting(calls, "ulpgate")
    assert not starting(calls, "apt-get")


def test_it_uses_sudo_when_not_root(run_script):
    _, calls = run_script(id="echo 1000", sudo='exec "$@"')
    assert len(starting(calls, "sudo")) == len(starting(calls, "apt-get")) == 2


@pytest.mark.parametrize(
    "programs",
    [{"id": "echo 1000"}, {"apt_get": "exit 100"}, {"dpkg_query": None, "cmake": "exit 1"}],
    ids=["no_sudo", "apt_fails", "not_debian"],
)
def test_where_it_cannot_install_it_names_the_packages_and_the_conda_route(run_script, programs):
    result, calls = run_script(**programs)
    assert result.returncode == 2
    assert "libtbb-dev" in result.stderr.partition("apt-get install")[2]
    assert "environment.yml" in result.stderr
    assert not starting(calls, "ulpgate")


def test_it_installs_nothing_in_a_conda_environment(run_script):
    _, calls = run_script(environment={"CONDA_PREFIX": str(Path.cwd())})
    assert starting(calls, "ulpgate")
    assert not starting(calls, "apt-get")
