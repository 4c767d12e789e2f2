"""The functions, with mpmath as the second opinion on their contract."""

import json
import os
import re
import sys
from pathlib import Path

import ml_dtypes
import mpmath
import numpy as np
import pytest
from harness import BRIEFLY, IS_ARM, ONE_MODE, ROOT, evaluate, names, refusal, run_rows, ulpgate
from mpmath import mpf

TYPES = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}


def sigmoid(x):
    return 1 / (1 + mpmath.exp(-x))


FORMULAS = {
    "exp": mpmath.exp,
    "log": mpmath.log,
    "tanh": mpmath.tanh,
    "sigmoid": sigmoid,
    "silu": lambda x: x * sigmoid(x),
    "gelu": lambda x: x * mpmath.ncdf(x),
    # With tanh, as it is published.
    "gelu_tanh": lambda x: (
        x / 2 * (1 + mpmath.tanh(mpmath.sqrt(2 / mpmath.pi) * (x + mpf("0.044715") * x**3)))
    ),
    "logaddexp": lambda x, y: mpmath.log(mpmath.exp(x) + mpmath.exp(y)),
}


def ulp_at(size, info):
    exponent = mpmath.frexp(size)[1] - 1 if size else info.minexp
    return mpf(2) ** (min(max(exponent, info.minexp), info.maxexp - 1) - info.nmant)


def unit_at(op, x, value, dtype):
    compute = np.finfo(np.float64 if dtype == "f64" else np.float32)
    least = 2 * ulp_at(min(abs(x), 8), compute) if "lu" in op else 0
    if op == "sigmoid":
        least = mpf(2) ** compute.minexp
    if op == "logaddexp":
        least = mpf(2) ** -compute.nmant
    return max(ulp_at(abs(value), ml_dtypes.finfo(TYPES[dtype])), least)


def outputs_to_try(op, point, dtype, ulps):
    """The floats on each side of each end of the interval, with whether they pass."""
    kind, info = TYPES[dtype], ml_dtypes.finfo(TYPES[dtype])
    x = mpf(point[0])
    value, past = FORMULAS[op](*map(mpf, point)), mpf(2) ** info.maxexp
    reach = ulps * unit_at(op, x, value, dtype)
    for end in (value - reach, value + reach):
        near = kind(float(end))
        for out in map(float, [near, *(np.nextafter(near, kind(to)) for to in (np.inf, -np.inf))]):
            is_in_range = {
                "exp": out >= 0,
                "sigmoid": 0 <= out <= 1,
                "tanh": abs(out) <= 1 and (out != 0 or np.signbit(out) == (x < 0)),
            }.get(op, True)
            is_near = abs(max(min(mpf(out), past), -past) - value) <= reach
            yield out, is_in_range and (out == np.inf if value >= past else is_near)


def points_to_try(op, dtype):
    info, random = ml_dtypes.finfo(TYPES[dtype]), np.random.default_rng(18)
    # Up to where the gap to a limit still shows in mpmath's digits.
    farthest = {"gelu": 36, "gelu_tanh": 20}.get(op, 750)
    powers = 2.0 ** np.r_[info.minexp - info.nmant, info.minexp, -60, -24, -13:5]
    thresholds = np.log(2) * np.array([info.maxexp, -info.minexp, info.nmant + 1, 1])
    drawn = random.normal(size=12) * 2.0 ** random.integers(-14, 7, 12)
    sizes = np.abs(np.r_[powers, thresholds, drawn, 0.25, 0.55, 1 + info.eps]).astype(TYPES[dtype])
    sizes = [size for size in sizes.astype(np.float64).tolist() if 0 < size <= farthest]
    signed = sizes if op == "log" else [*sizes, *(-size for size in sizes)]
    if op != "logaddexp":
        return [(x,) for x in signed]
    # With the second, the result cancels.
    partners = [random.permutation(signed), np.log(-np.expm1(-np.abs(signed)) + 1e-300)]
    partners = [np.asarray(each, TYPES[dtype]).tolist() for each in partners]
    return [point for each in partners for point in zip(signed, each, strict=True)]


@pytest.mark.parametrize(
    ("op", "dtype"),
    [(op, dtype) for op in FORMULAS for dtype in TYPES if op != "logaddexp" or "16" not in dtype],
)
def test_the_gate_draws_the_line_where_mpmath_does(op, dtype):
    ulpgate(f"corpus --op {op} --dtype {dtype} --ulps 0.5,3 --n 1 --out c")
    index = json.loads(Path("c/corpus.json").read_text())
    wanted = {}
    for each, ulps in zip(index["sets"], (0.5, 3), strict=True):
        with mpmath.workprec(2300 if dtype == "f64" else 1200), np.errstate(all="ignore"):
            trials = [
                (point, out, passes)
                for point in points_to_try(op, dtype)
                for out, passes in outputs_to_try(op, point, dtype, ulps)
            ]
        points, out, _ = zip(*trials, strict=True)
        for part, values in [*zip("xy", np.transpose(points), strict=False), ("out", out)]:
            array = np.array(values).astype(TYPES[dtype])
            np.save(f"c/{each['name']}.{part}.npy", array.view("u2") if dtype == "bf16" else array)
        each["lengths"] = [len(out)]
        wanted[each["name"]] = trials
    Path("c/corpus.json").write_text(json.dumps(index))
    ulpgate("judge c --save", status=1)
    for name, trials in wanted.items():
        passed = np.load(f"c/{name}.verdicts.npy") == 0
        assert [each for each, found in zip(trials, passed, strict=True) if each[2] != found] == []
        assert 0.2 < passed.mean() < 0.8


def verdict_on(words, claim, ftz="off"):
    results = evaluate(f"{words} --device cpu --ftz {ftz} --claim={claim}", status=None)["results"]
    return results[-1]["status"]


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        # An inner tanh overflows, as in pytorch/pytorch#186278.
        ("gelu_tanh --dtype=bf16 --x=10.5", "10.5", "nan"),
        # Eigen 3.4 clamps its input.
        ("exp --dtype=f32 --x=-126.153", "0", "2.94e-39"),
        ("silu --dtype=f32 --x=-inf", "0", "nan"),
        ("gelu --x=-inf,-inf,inf,nan", "0,-0,inf,nan", "0,0,3.4e38,nan"),
        ("exp --x=0", "1", "1.0000001"),
        ("exp --x=177.8", "inf", "3.4028235e38"),
        ("exp --x=-200", "-0", "-1e-45"),
        ("log --x=inf,-0,-1,-inf", "inf,-inf,nan,nan", "88.7,-inf,nan,nan"),
        ("log --x=1", "-0", "1e-40"),
        ("tanh --x=-0", "-0", "0"),
        ("tanh --x=1e30", "0.99999976", "1.0000001"),
        ("tanh --x=1e30", "1", "0.9999997"),
        ("sigmoid --x=-1e30,0", "4e-38,0.5", "5e-38,0.5"),
        ("gelu_tanh --dtype=f64 --x=1.7e308,-1.7e308", "1.7e308,0", "inf,0"),
        # Equal infinities give NaN, as in PaddlePaddle/Paddle#79462.
        ("logaddexp --dtype=f32 --x=inf,-inf --y=inf,-inf", "inf,-inf", "nan,nan"),
        ("logaddexp --dtype=f64 --x=1,nan,1 --y=nan,inf,-inf", "nan,nan,1", "nan,inf,1"),
        ("logaddexp --dtype=f32 --x=1e-9 --y=-inf", "1e-9", "0"),
        ("logaddexp --dtype=f32 --x=0 --y=-30", "4.7e-7", "4.8e-7"),
    ],
)
def test_special_values_and_known_faults(words, right, wrong):
    assert (verdict_on(words, right), verdict_on(words, wrong)) == ("pass", "mismatch")


@pytest.mark.parametrize(
    ("words", "flushed", "wrong"),
    [
        ("log --x=1e-40", "-inf", "0"),
        ("exp --x=-90,-87", "0,1.6458115e-38", "0,0"),
        ("tanh --x=-1e-40", "-0", "0"),
        ("logaddexp --dtype=f32 --x=-inf --y=1e-40", "0", "1e-30"),
    ],
)
def test_ftz_allows_a_flush_and_nothing_more(words, flushed, wrong):
    found = [
        verdict_on(words, *each) for each in [(flushed, "off"), (flushed, "on"), (wrong, "on")]
    ]
    assert found == ["mismatch", "pass", "mismatch"]


def test_the_bound_is_part_of_the_problem():
    listed = names(f"--variant simd --op gelu --dtype bf16,f64 --n 9 {ONE_MODE}")
    assert [name.partition("/input")[0] for name in listed] == [
        "gelu/dtype:bf16/ulps:1",
        "gelu/dtype:f64/ulps:4",
    ]
    assert "at least 0.5" in refusal("list --op exp --ulps 0.4")
    assert "does not apply" in refusal("list --op add --ulps 2")


def test_logaddexp_has_a_bound_only_in_the_wide_types():
    def kinds(words):
        listed = names(f"--op logaddexp --variant simd {words} {ONE_MODE}")
        return [name.partition("/input")[0].removeprefix("logaddexp/dtype:") for name in listed]

    assert kinds("") == ["bf16"]
    assert kinds("--dtype all") == ["f16", "bf16", "f32/ulps:4", "f64/ulps:4"]
    assert kinds("--ulps 2") == ["f32/ulps:2"]


def test_a_stated_bound_is_a_caveat_only_where_less_is_asked():
    rows = run_rows(f"--op tanh --ulps 0.5,4,4096 --n 999 --variant simd,fast {ONE_MODE} {BRIEFLY}")
    found = {(row["variant"], row["params"][5:]): row for row in rows}
    assert {key: (row["status"], row["caveat"]) for key, row in found.items()} == {
        ("simd", "0.5"): ("mismatch", "It states an error of up to 3 ulps."),
        ("simd", "4"): ("pass", ""),
        ("simd", "4096"): ("pass", ""),
        ("fast", "0.5"): ("mismatch", "It states an error of up to 4096 ulps."),
        ("fast", "4"): ("mismatch", "It states an error of up to 4096 ulps."),
        ("fast", "4096"): ("pass", ""),
    }
    assert found["fast", "4"]["corpus_err_ulp"] == ""
    assert 4 < float(found["fast", "4096"]["corpus_err_ulp"]) < 4096
    assert 1.5 < float(found["simd", "4096"]["corpus_err_ulp"]) < 3


def test_no_built_in_variant_fails_the_gate_at_the_strictest_bound():
    ulpgate(f"check --op exp,logaddexp --dtype f16,f32 --ulps 0.5 --n 9 {ONE_MODE}")


def test_tables_are_correctly_rounded():
    words = f"--op {','.join(list(FORMULAS)[:-1])} --dtype f16,bf16 --ulps 0.5 --variant table"
    rows = run_rows(f"{words} --n 9 {ONE_MODE} {BRIEFLY}")
    assert [(row["conforms"], row["caveat"]) for row in rows] == [("yes", "")] * 14


@pytest.mark.skipif(IS_ARM, reason="the faults were seen on x86")
@pytest.mark.parametrize(
    ("library", "words", "wrong"),
    [
        ("Highway 1.0.3", "exp --x=177.8 --variant highway", np.isnan),
        ("Highway 1.0.3", "log --x=inf --variant highway", lambda out: 88.7 < out < 88.8),
        # Eigen leaves what does not fill a vector to the C library.
        ("Eigen 3.4.0", f"exp --x={','.join(['-126.153'] * 8)} --variant eigen_array", bool),
    ],
)
def test_the_gate_finds_the_known_faults_of_peers(library, words, wrong):
    (row,) = run_rows(f"--op neg --dtype f32 --n 9 --variant simd {ONE_MODE} {BRIEFLY}")
    if library not in row["libraries"]:
        pytest.skip(f"this build does not have {library}")
    (result,) = evaluate(f"{words} {ONE_MODE}")["results"]
    assert result["status"] == "mismatch"
    assert wrong(np.uint32(int(result["output"][0], 16)).view(np.float32))


@pytest.mark.skipif(IS_ARM, reason="neither is looked up on Arm")
def test_a_library_that_cannot_be_loaded_is_left_out_with_a_note():
    Path("libsleef.so.3").write_text("not a library")
    words = f"--op tanh --n 9 --variant simd,sleef {ONE_MODE} {BRIEFLY}"
    rows = run_rows(words, env=os.environ | {"LD_LIBRARY_PATH": str(Path.cwd())})
    found = {row["variant"]: (row["status"], "library" in row["reason"]) for row in rows}
    if found["sleef"][0] == "pass":
        pytest.skip("the program's own search path comes first")
    assert found == {"simd": ("pass", False), "sleef": ("skipped", True)}


def test_a_mismatch_names_the_bound_that_would_do():
    words = "eval tanh --x=0.5,2 --claim=0.4621175,0.96403 --variant simd --device cpu --ftz off"
    told = ulpgate(words, status=1).stdout
    needed = float(re.search(r"needs ulps ([\d.]+)", told)[1])
    ulpgate(f"{words} --ulps {needed}")
    ulpgate(f"{words} --ulps {needed * 0.98}", status=1)


def test_each_family_is_timed_with_its_error():
    families = "normal,large,tiny,masked,bits,subnormal,specials"
    rows = run_rows(f"--op log --input {families} --n 999 --variant libm {ONE_MODE} {BRIEFLY}")
    assert [(row["status"], row["params"]) for row in rows] == [("pass", "ulps=4")] * 7
    assert all(0.4 < float(row["max_err_ulp"]) < 1 for row in rows)


def test_every_input_gives_the_worst_one():
    table = ulpgate(f"check --exhaustive --op exp --dtype bf16 --variant libm {ONE_MODE}").stdout
    error, bits = re.search(r"65,536 +0 +([\d.]+) +\S+ \((0x\w+)\)", table).groups()
    (result,) = evaluate(f"exp --dtype bf16 --x={bits} --variant libm {ONE_MODE}")["results"]
    assert result["max_err_ulp"] == pytest.approx(float(error), abs=1e-4)
    assert 0.499 < float(error) < 0.501


def test_the_coefficients_are_those_that_their_script_derives():
    folder = ROOT / "impl_common/functions"
    derived = ulpgate("", folder / "derive_coefficients.py", program=sys.executable).stdout
    assert derived == (folder / "coefficients.h").read_text()
