"""Builds and uses ulpgate as an outsider would."""

import json
import re
import subprocess
import sys
from pathlib import Path

from harness import BIN, BRIEFLY, ONE_MODE, ROOT, read_rows, ulpgate

HERE = Path(__file__).parent


def run(*words, status=0, **options):
    result = subprocess.run(
        list(map(str, words)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def cached(name):
    """A setting of the build under test."""
    found = re.search(rf"^{name}:\w+=(.*)", (BIN.parent / "CMakeCache.txt").read_text(), re.M)
    return found[1] if found else ""


def configure(source, folder, *options, status=0):
    return run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *options, status=status)


def build(source, folder, *options, status=0):
    configure(source, folder, *options)
    return run("cmake", "--build", folder, "--parallel", "2", status=status)


def unpack_cpack(build_folder, folder):
    """The prefix inside the TGZ."""
    run("cpack", "--config", build_folder / "CPackConfig.cmake", "-B", folder / "made")
    (archive,) = (folder / "made").glob("*.tar.gz")
    run("tar", "-xf", archive, "-C", folder)
    return folder / archive.name.removesuffix(".tar.gz")


def pip(*words, python=sys.executable):
    run(python, "-m", "pip", "--quiet", "--disable-pip-version-check", *words)


def casts_of(program, *arguments, status=0):
    """The rows of a short run, by variant. It leaves them in casts.csv."""
    words = f"run --op cast --n 4096 {ONE_MODE} {BRIEFLY} --out casts.csv --force"
    ulpgate(words, *arguments, program=program, status=status)
    return {row["variant"]: row for row in read_rows("casts.csv")}


def assert_mine_runs_beside_the_built_in(program):
    rows = casts_of(program)
    for variant, source in [("mine", "user"), ("simd", "ulpgate")]:
        row = rows[variant]
        assert (row["source"], row["status"], row["conforms"]) == (source, "pass", "yes")
        assert float(row["time_ns"]) > 0
    assert rows["native"]["conforms"] == "no"


def assert_ftz_is_as_asked(program):
    """For a program that was linked with -ffast-math."""
    for ftz, product in [("off", "0x00000002"), ("on", "0x00000000")]:
        words = f"eval mul --x=1e-45 --y=2 --variant simd --device cpu --ftz {ftz} --json"
        (result,) = json.loads(ulpgate(words, program=program).stdout)["results"]
        assert result["output"] == [product]
    words = "run --op mul --input subnormal --n 2^16 --variant simd --device cpu --threads 1,2"
    ulpgate(f"{words} {BRIEFLY} --out modes.csv --force", program=program)
    rows = read_rows("modes.csv")
    assert {(row["status"], row["conforms"]) for row in rows} == {("pass", "yes")}
    assert {(row["ftz"], int(row["flushed"]) > 0) for row in rows} == {("off", False), ("on", True)}


def assert_the_commands_work(commands, program, **options):
    """`commands` is the folder of the Python ones."""
    casts_of(program, "--variant", "simd,branchless")
    run(commands / "ulpgate-report", "casts.csv", **options)
    assert "branchless" in Path("report.html").read_text()
    assert "simd" in run(commands / "ulpgate-compare", "casts.csv", "casts.csv", "--all", **options)
    audit = ["--framework=numpy", "--op=cast", "--dtype=f64", "--to=i32", f"--ulpgate={program}"]
    assert "np.int32" in run(commands / "ulpgate-audit", *audit, "--verbose", **options)


def assert_the_wheel_works(commands):
    assert casts_of(commands / "ulpgate")["simd"]["status"] == "pass"
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    assert "FAILED THE GATE: cast astype." in run(commands / "python", "-c", example)


def tutorial_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/your-kernel.md").read_text(), re.S)
