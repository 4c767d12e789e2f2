"""What a run shows its user."""

import contextlib
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from harness import BRIEFLY, IS_ARM, ONE_MODE, command, names, read_rows, ulpgate

RANGES = "--op range --n 3000 --variant accumulate,fma,widened --device cpu --threads 1"


@pytest.fixture
def table_of():
    """Prints a run whose times are set to those given for each variant, round by round."""

    def table(**times):
        words = f"run {RANGES} --benchmark_min_time 3x --out r.csv --resume"
        ulpgate(words)
        lines = Path("r.csv").read_text().splitlines()
        for i, row in enumerate(read_rows("r.csv"), 1):
            if row["time_ns"]:
                time = times[row["variant"]][int(row["round"]) - 1]
                lines[i] = lines[i].replace(f",{row['time_ns']},", f",{time},")
        Path("r.csv").write_text("\n".join(lines))
        return [" ".join(line.split()) for line in ulpgate(words).stdout.splitlines()]

    return table


def test_the_fastest_conforming_variant_is_marked_and_the_others_compared(table_of):
    lines = table_of(accumulate=[500] * 3, fma=[990, 1000, 1010], widened=[2e6, 2.5e6, 3e6])
    at = lines.index("range f32, input dyadic, n = 3,000")
    assert lines[at + 1 : at + 3] == ["FTZ off FTZ on", "1 thread" + " time ratio limit ulps" * 2]
    cells = {"accumulate": "! 500 ns 0.50x", "fma": r"\* 1.00 us 1.00x", "widened": "2.50 ms 2500x"}
    for line, (variant, cell) in zip(lines[at + 3 :], cells.items(), strict=False):
        assert re.fullmatch(rf"{variant}( {cell} [\d.]+% 0.00){{2}}", line)
    assert "accumulate" + " x [8] -9.919998, not -9.92" * 2 in lines
    assert any(line.startswith("accumulate Its rounding errors add up") for line in lines)
    assert lines[-2:] == [
        "12 cases: 10 passed, 2 went wrong as their caveats warn, none failed the gate.",
        "Results are in r.csv",
    ]


def test_variants_that_the_rounds_cannot_tell_apart_are_tied(table_of):
    lines = table_of(accumulate=[900] * 3, fma=[990, 1000, 1200], widened=[1100, 1300, 1400])
    assert any(line.startswith("fma = 1.00 us 1.00x") for line in lines)
    assert any(line.startswith("widened = 1.30 us 1.30x") for line in lines)


def test_a_run_of_many_problems_ends_in_one_screen_unless_it_is_verbose():
    sizes = "--n 10,20,30,40,50,60,70 --input normal"
    words = f"run --op cast,minimum --dtype f32 {sizes} {ONE_MODE} {BRIEFLY} --out r.csv --resume"
    short = ulpgate(words, env={**os.environ, "COLUMNS": "100"}).stdout
    assert len(short.splitlines()) <= 15
    assert max(map(len, short.splitlines())) <= 100
    assert re.search(r"\n  minimum f32 +[*=] \w+ +(fmin|minps): It ", short)
    assert "--verbose" in short
    assert "n = 40" not in short
    long = ulpgate(words, "--verbose", env={**os.environ, "COLUMNS": "100"}).stdout
    assert long.count("n = 40") >= 2
    assert long.endswith(short[short.index("What to use") :])


def test_check_shows_verdicts_and_writes_nothing():
    output = ulpgate(f"check {RANGES}").stdout
    assert re.search(r"fma +pass", output)
    assert re.search(r"accumulate +! pass", output)
    assert not re.search(r"\d [num]s\b", output)
    assert not any(Path().iterdir())


def test_quick_shows_each_shortcut_where_it_passes_and_where_it_fails():
    shortcuts = "accumulate,eigen_linspaced,float_merge,vqsort_float"
    # On Arm these have no caveat for f32 to i32.
    shortcuts += "" if IS_ARM else ",native,nan_check,eigen_cast"
    words = f"--variant {shortcuts} --device cpu --threads 1 --ftz on"
    ulpgate(f"run {words} --rounds 1 --benchmark_min_time 1x --out r.csv")
    seen = {(row["variant"], row["status"]) for row in read_rows("r.csv") if row["caveat"]}
    assert seen == {(variant, status) for variant, _ in seen for status in ("pass", "mismatch")}
    assert len(seen) >= 8


def test_quick_covers_the_alternatives_in_both_modes():
    quick = names("--device cpu --threads 1")
    for marker, variants in [
        ("/order:total/", ["radix", "merge"]),
        ("range/", ["accumulate", "multiply"]),
        ("cast/", ["branchy", "branchless"]),
    ]:
        for variant in variants:
            cases = [c for c in quick if marker in c and f"/variant:{variant}/" in c]
            assert {case.rpartition(":")[2] for case in cases} == {"off", "on"}


def on_a_terminal(words, **variables):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    shown = b""
    with subprocess.Popen(command(words), stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        # Reading fails once the last writer has gone.
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode()


COLOUR = re.compile(r"\x1b\[[\d;]+m")


def test_a_terminal_gets_colour_and_a_bar_with_an_estimate():
    shown = on_a_terminal(f"run {RANGES} --benchmark_min_time 0.1s --rounds 1")
    assert COLOUR.search(shown)
    assert re.search(r"\r\x1b\[K\[#+-+\] +\d+% round 1 of 1, about \d+ s left", shown)


def test_no_color_is_respected():
    assert not COLOUR.search(on_a_terminal(f"run {RANGES} {BRIEFLY}", NO_COLOR="1"))


def test_a_log_gets_plain_lines():
    result = ulpgate(f"run --op cast --n 10 --variant simd {ONE_MODE} {BRIEFLY}")
    assert "\x1b" not in result.stdout + result.stderr
    assert result.stderr.splitlines() == [
        "[1/1] edge corpus: cast f32 i32",
        "[1/1] round 1 of 1: cast/dtype:f32/to:i32/input:normal/n:10",
    ]
