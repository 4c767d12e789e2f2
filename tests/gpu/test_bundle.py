"""The bundle's one command, and a real bundle if ULPGATE_BUNDLE names one."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN, ROOT, refusal, ulpgate

BUNDLE = os.environ.get("ULPGATE_BUNDLE")
needs_a_bundle = pytest.mark.skipif(not BUNDLE, reason="ULPGATE_BUNDLE is not set")


def add_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{body}\n")
    path.chmod(0o755)


def run_gpu(program, **variables):
    """With a script in the place of the program, and a sanitizer that only starts it."""
    add_script(Path("bundle/bin/ulpgate"), program)
    add_script(Path("tools/compute-sanitizer"), 'shift 6; exec "$@"')
    shutil.copy(ROOT / "scripts/lib/run-gpu", "bundle")
    path = f"{Path('tools').absolute()}:{os.environ['PATH']}"
    result = subprocess.run(
        ["bundle/run-gpu", "out dir", "1"],
        capture_output=True,
        text=True,
        env={**os.environ, "PATH": path, **variables},
    )
    return result.returncode, dict(re.findall(r"^(.+): (.+) \(at \d+ s\)$", result.stdout, re.M))


def test_it_carries_on_past_a_failure_and_leaves_one_csv_and_one_log():
    status, verdicts = run_gpu(
        'echo "ran $1"; [[ $1 == run ]] && touch "${@: -1}"; [[ $* != *specials* ]]'
    )
    assert status == 1
    assert verdicts.pop("conformance") == "FAILED"
    assert {"quick preset", "memcheck of sort f16", "counts above 2^31"} <= set(verdicts)
    assert set(verdicts.values()) == {"passed"}
    csv, log = sorted(Path("out dir").iterdir())
    assert (csv.suffix, log.suffix) == (".csv", ".log")
    assert "ran eval" in log.read_text()


def test_a_stage_that_overruns_is_cut_short_and_is_not_called_passed():
    status, verdicts = run_gpu("[[ $* != *specials* ]] || exec sleep 600", ULPGATE_SECONDS="8")
    assert status == 1
    assert "for lack of time" in verdicts["conformance"]


@pytest.mark.skipif(not (BIN / "ulpgate_double").exists(), reason="built without the CUDA Toolkit")
def test_the_program_accepts_every_command():
    """What would be long is only listed."""
    double = BIN / "ulpgate_double"
    program = f"""case $1 in
      run) exec "{double}" list "${{@:2:$#-5}}" ;;
      check) exec "{double}" list "${{@:2}}" ;;
      *) exec "{double}" "$@" ;;
    esac"""
    status, verdicts = run_gpu(program)
    assert (status, set(verdicts.values())) == (0, {"passed"})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "usage"),
        (["hopper"], "'hopper' is no architecture"),
        (["--out", ".", "90"], "not an empty"),
    ],
)
def test_gpu_bundle_refuses_bad_usage(arguments, words):
    Path("precious").touch()
    result = subprocess.run(
        [ROOT / "scripts/gpu-bundle", *arguments], capture_output=True, text=True
    )
    assert result.returncode == 2
    assert words in result.stderr


@needs_a_bundle
def test_a_bundle_needs_only_the_systems_runtimes_and_says_which():
    libraries = subprocess.check_output(["ldd", f"{BUNDLE}/bin/ulpgate"], text=True)
    outside = {
        name for name, path in re.findall(r"(\S+) => (\S+)", libraries) if BUNDLE not in path
    }
    assert "libc.so.6" in outside
    assert all(re.match(r"lib(c|m|dl|rt|pthread|gcc_s|stdc..)\.so", name) for name in outside)
    assert re.search(
        r"driver \d+ or later, and glibc 2\.\d+", Path(BUNDLE, "README.txt").read_text()
    )
    files = [path for path in Path(BUNDLE).rglob("*") if not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) < 50e6


@needs_a_bundle
def test_a_bundle_runs_its_cpu_cases_with_no_driver():
    program = Path(BUNDLE, "bin/ulpgate")
    result = ulpgate("check --op range --n 100", program=program)
    if "gpu 0" not in result.stdout:
        assert "no gpu cases" in result.stderr
        assert "cannot be used" in refusal("check --device gpu", program=program)
