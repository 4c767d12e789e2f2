"""The bundle's one command, and a real bundle if ULPGATE_BUNDLE names one."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from gpu_double import DOUBLE, needs_the_double, tally_in
from harness import BIN, ROOT, read_rows, refusal, ulpgate
from ulpgate.report.cli import main as report_main

BUNDLE = os.environ.get("ULPGATE_BUNDLE")
needs_a_bundle = pytest.mark.skipif(not BUNDLE, reason="ULPGATE_BUNDLE is not set")


def add_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{body}\n")
    path.chmod(0o755)


def start_run_gpu(program, **variables):
    """With a script in the place of the program, and a sanitizer that only starts it."""
    add_script(Path("bundle/bin/ulpgate"), program)
    add_script(Path("tools/compute-sanitizer"), 'shift 6; exec "$@"')
    shutil.copy(ROOT / "scripts/lib/run-gpu", "bundle")
    path = f"{Path('tools').absolute()}:{os.environ['PATH']}"
    return subprocess.run(
        ["bundle/run-gpu", "out dir", "1"],
        capture_output=True,
        text=True,
        env={**os.environ, "PATH": path, **variables},
    )


def run_gpu(program, **variables):
    result = start_run_gpu(program, **variables)
    return result.returncode, dict(re.findall(r"^(.+): (.+) \(at \d+ s\)$", result.stdout, re.M))


STAGES = [
    "sort, range and cast",
    "counts above 2^31",
    "memcheck",
    "racecheck",
    "conformance",
    "the other operations",
]
STAND_IN = """case $1 in
  list) printf '%s/n:1\\n' sort sort range cast novel; exit ;;
  run) printf 'header\\nrow\\n' >"${@: -1}" ;;
esac
echo "$*" >>commands
"""


def test_it_carries_on_past_a_failure_and_leaves_one_csv_and_one_log():
    status, verdicts = run_gpu(STAND_IN + 'echo "ran $1"; [[ $* != *conformance.csv ]]')
    assert (status, list(verdicts)) == (1, STAGES)
    assert verdicts.pop("conformance") == "FAILED"
    assert set(verdicts.values()) == {"passed"}
    csv, log = sorted(Path("out dir").iterdir())
    assert (csv.suffix, log.suffix) == (".csv", ".log")
    assert csv.read_text() == "header\nrow\nrow\n"
    assert "ran check" in log.read_text()


def test_an_operation_that_is_listed_is_in_every_stage_that_is_for_all():
    assert run_gpu(STAND_IN)[0] == 0
    commands = Path("commands").read_text().splitlines()[-len(STAGES) :]
    assert ["novel" in command for command in commands] == [False, False, True, True, True, True]


def test_a_stage_that_overruns_starves_no_other_and_goes_on_in_the_next_run():
    program = STAND_IN + "[[ -e quickly || $* != *quick-1.csv ]] || exec sleep 600"
    status, verdicts = run_gpu(program, ULPGATE_SECONDS="20")
    assert status == 1
    assert verdicts.pop(STAGES[0]) == "cut short, for lack of time"
    assert set(verdicts.values()) == {"passed"}

    Path("quickly").touch()
    Path("commands").unlink()
    assert run_gpu(program) == (0, dict.fromkeys(STAGES, "passed"))
    _version, again = Path("commands").read_text().splitlines()
    assert re.search("--resume --out .*quick-1.csv", again)
    assert len(list(Path("out dir").iterdir())) == 2


def test_without_a_card_it_says_why():
    result = start_run_gpu('[[ $1 != list ]] || { echo "no driver" >&2; exit 2; }')
    assert (result.returncode, result.stderr) == (1, "no driver\n")


def on_the_double(variants):
    """The bundle's own commands, but for the long inputs, which would take the double hours."""
    return f"""[[ $1 != --version ]] || exit 0
      words=()
      for word; do
        [[ $word =~ ^(2147484651|262147)$ ]] && word=1001
        [[ $word == ^* ]] && word+='.*/n:1?[0-9]{{1,6}}/'
        words+=("$word")
      done
      [[ $* == *--variant* ]] || words+=(--variant {variants})
      exec "{DOUBLE}" "${{words[@]}}"
    """


@needs_the_double
@pytest.mark.skipif(BIN.parent.name == "sanitize", reason="it would take a quarter of an hour")
def test_the_whole_bundle_passes_in_few_enough_calls():
    """At 10 us a call, they leave three of five minutes to the host and to new operations."""
    cases = ulpgate("list --device gpu --preset full", program=DOUBLE).stdout
    variants = set(re.findall(r"^(?!mul_add).*/variant:(?!planted)(\w+)", cases, re.M))
    program = on_the_double(",".join(variants))
    status, verdicts = run_gpu(program, ULPGATE_SECONDS="3600", DOUBLE_TALLY="tally")
    assert (status, verdicts) == (0, dict.fromkeys(STAGES, "passed"))
    tally = tally_in("tally")
    assert tally.calls * 10e-6 < 120
    assert tally.contexts < 20, "each takes a real card half a second"

    (csv,) = Path("out dir").glob("*.csv")
    assert {"sort", "add"} < {row["op"] for row in read_rows(csv)}
    assert report_main([str(csv), "--out", "report"]) == 0


@needs_the_double
def test_an_error_fails_the_bundle_even_under_a_caveat():
    program = on_the_double("truncate,fma,no_nan_check")
    status, verdicts = run_gpu(program, DOUBLE_FAIL="cudaDeviceSynchronize")
    assert (status, verdicts["the other operations"]) == (1, "FAILED")
    assert {row["status"] for row in read_rows(*Path("out dir").glob("*.csv"))} == {"error"}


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
