"""scripts/run on a made-up machine, whose package tools and CMake only record their calls."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import BIN, ROOT

HAS_ALL_BUT_TBB = 'case "$*" in *libtbb-dev*) exit 1;; *) printf installed;; esac'


def add_program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "{Path.cwd()}/calls"\n{body}\n')
    path.chmod(0o755)


@pytest.fixture
def run_script():
    shutil.copytree(ROOT / "scripts", "checkout/scripts")
    Path("checkout/python").symlink_to(ROOT / "python")
    shutil.copy(ROOT / "pyproject.toml", "checkout")
    tools = Path("bin").absolute()
    tools.mkdir()
    for real in ("bash", "chmod", "cp", "diff", "dirname", "env", "mkdir", "mv", "nproc", "tee"):
        (tools / real).symlink_to(shutil.which(real))

    def run(*arguments, environment=(), ulpgate='printf "%s|" "$@"; exit 1', **programs):
        add_program(Path("checkout/build/bin/ulpgate"), ulpgate)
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


@pytest.mark.parametrize(
    "part",
    ["kernels", "sorts", "long-sorts", "other-lengths", "real-sorts --input x.npy", "in-memory"],
)
def test_measure_performance_names_cases_that_exist(part):
    """An empty shard plans them all, and runs none."""
    np.save("x.npy", np.ones(8))
    words = [ROOT / "scripts/measure-performance", *part.split()]
    words += ["--shard", "9999/9999", "--out", "out.csv"]
    subprocess.run(
        words, check=True, capture_output=True, env={**os.environ, "ULPGATE_BIN": str(BIN)}
    )
    assert Path("out.csv").read_text().startswith("schema,")


def test_it_installs_what_is_missing_builds_no_tests_and_passes_everything_on(run_script):
    result, calls = run_script("--label", "two words")
    assert "Installing with apt: libtbb-dev\n" in result.stderr
    assert starting(calls, "apt-get")[-1].endswith("--no-install-recommends libtbb-dev")
    assert "--preset release" in starting(calls, "cmake")[0]
    assert (result.stdout, result.returncode) == ("run|--label|two words|", 1)


def test_it_waits_while_another_program_holds_a_lock_of_apts():
    wait = f'source "{ROOT}/scripts/lib/setup.sh"; apt_locks=(missing lock); wait_for_apt'
    with open("lock", "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        waiting = subprocess.Popen(["bash", "-c", wait], stderr=subprocess.PIPE, text=True)
        assert "Waiting" in waiting.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(0.5)
    assert (waiting.communicate(timeout=60)[1], waiting.returncode) == ("", 0)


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


def writing(path, status):
    rows = ROOT / "tests/fixtures/schema1.csv"
    return f'mkdir -p results/local; cp "{rows}" "{path}"; exit {status}'


def add_venv(pip=""):
    """Its Python is the one that runs these tests, but for pip."""
    body = f'if [ "$2" = pip ]; then {pip or ":"}; else exec "{sys.executable}" "$@"; fi'
    add_program(Path("checkout/build/venv/bin/python"), body)


@pytest.mark.parametrize(
    ("arguments", "stem", "status"),
    [([], "results/local/new", 1), (["--out", "my run.csv"], "my run", 0)],
)
def test_it_ends_with_a_report_of_its_own_run_and_keeps_the_status(
    run_script, arguments, stem, status
):
    add_venv()
    Path("results/local").mkdir(parents=True)
    Path("results/local/older.csv").touch()
    result, _ = run_script(*arguments, ulpgate=writing(f"{stem}.csv", status), python3="")
    assert (result.stdout, result.returncode) == (f"The report is in {stem}.html\n", status)
    assert "What should I use?" in Path(f"{stem}.html").read_text()
    assert not Path("results/local/older.html").exists()


@pytest.mark.parametrize(
    "programs",
    [
        {"python3": None},
        {"python3": ""},
        {"dpkg_query": HAS_ALL_BUT_TBB.replace("libtbb-dev", "python3-venv"), "apt_get": "exit 1"},
    ],
    ids=["no_python", "pip_fails", "apt_fails"],
)
def test_without_python_it_says_so_and_loses_only_the_report(run_script, programs):
    add_venv(pip="exit 1")
    result, _ = run_script("--out=a.csv", ulpgate=writing("a.csv", 0), **programs)
    assert result.returncode == 0
    assert "could not be set up, so there is no HTML report" in result.stderr
    assert not list(Path("checkout/build/venv").glob("installed-*"))


def test_a_run_that_was_refused_gets_no_report(run_script):
    result, calls = run_script("--out", "a.csv", ulpgate=writing("a.csv", 2), python3="")
    assert result.returncode == 2
    assert not starting(calls, "python3")


TWO_KINDS_OF_GPU = r'printf "9.0\n8.6\n9.0\n"'


def nvcc(version):
    return f'echo "Cuda compilation tools, release {version}, V{version}.1"'


def last_configure(calls):
    return [call for call in calls if "--preset" in call][-1]


def test_it_builds_no_cuda_without_a_gpu(run_script):
    _, calls = run_script(nvcc=nvcc("13.0"), nvidia_smi="echo No devices were found; exit 6")
    assert "-DULPGATE_CUDA=OFF" in last_configure(calls)


@pytest.mark.parametrize(("asked", "built"), [({}, "90;86"), ({"CUDAARCHS": "75,80"}, "75;80")])
def test_it_builds_for_the_gpus_that_it_finds_or_is_given(run_script, asked, built):
    _, calls = run_script(nvcc=nvcc("12.4"), nvidia_smi=TWO_KINDS_OF_GPU, environment=asked)
    assert "-DULPGATE_CUDA=ON" in last_configure(calls)
    assert last_configure(calls).endswith(f"-DCMAKE_CUDA_ARCHITECTURES={built}")


@pytest.mark.parametrize(
    ("programs", "reason"),
    [
        ({}, "there is no nvcc"),
        ({"nvcc": nvcc("11.8")}, "is of CUDA 11.8, and 12.4 or later is needed"),
        (
            {"nvcc": nvcc("13.0"), "cmake": 'case "$*" in *=ON*) exit 1; esac'},
            "cannot build for it",
        ),
    ],
    ids=["none", "old", "failing"],
)
def test_with_a_gpu_but_no_good_nvcc_it_says_so_and_runs_on_the_cpu(run_script, programs, reason):
    environment = {"CUDA_HOME": "/nowhere"}
    result, calls = run_script(nvidia_smi=TWO_KINDS_OF_GPU, environment=environment, **programs)
    assert "This machine has a GPU, but" in result.stderr
    assert reason in result.stderr
    assert "-DULPGATE_CUDA=OFF" in last_configure(calls)
    assert starting(calls, "ulpgate")
