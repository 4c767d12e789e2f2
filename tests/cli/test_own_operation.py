"""Operations defined with ulpgate/operation.h. They are in tests/planted/own_operations.cpp."""

import json
import os
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from formats import FORMATS
from harness import BRIEFLY, ONE_MODE, PLANTED, refusal, run_rows, ulpgate
from ulpgate.compare.cli import main as compare
from ulpgate.report.cli import main as report


def planted(words, status=0):
    return ulpgate(words, program=PLANTED, status=status).stdout


def test_the_bound_and_the_edges_hold_in_both_modes_and_reach_the_reports():
    words = f"--op own_exp,own_hypot --dtype f32 --n 1000 --threads 1 {BRIEFLY}"
    rows = run_rows(words, program=PLANTED, status=1)
    assert all(bool(row["time_ns"]) == (row["conforms"] == "yes") for row in rows)
    assert {(r["op"], r["variant"], r["ftz"]) for r in rows if r["conforms"] == "yes"} == {
        *(("own_exp", variant, ftz) for variant in ("wide", "one_off") for ftz in ("off", "on")),
        ("own_exp", "flushing", "on"),
        ("own_hypot", "wide", "off"),
        ("own_hypot", "wide", "on"),
    }
    assert len(rows) == 2 * 7
    assert all(0.4 < float(r["max_err_ulp"]) <= 0.501 for r in rows if r["variant"] == "wide")

    assert report(["out.csv"]) == 0
    assert "own_hypot</b> f32" in Path("report.html").read_text()
    assert compare(["out.csv", "out.csv"]) == 0


def test_it_is_in_the_presets_for_the_types_that_have_a_kernel():
    for preset, families in [("quick", 1), ("full", 4)]:
        listed = planted(f"list --preset {preset} --benchmark_filter ^own_exp {ONE_MODE}").split()
        assert {name.split("/")[1] for name in listed} == {"dtype:f32", "dtype:f64"}
        assert len({name.split("/")[2] for name in listed}) == families


def test_an_f64_is_gated_on_every_family():
    families = "normal,bits,subnormal,specials"
    planted(f"check --op own_exp --dtype f64 --input {families} --n 300 --threads 1")


def test_every_input_is_tried():
    printed = planted("check --exhaustive --op twice --n 1 --threads 1")
    assert printed.count("65,536") == 2
    assert printed.endswith("Every variant without a caveat is right on every input.\n")


@pytest.mark.parametrize(
    ("words", "off", "on"),
    [
        # e lies 0.35 ulps above 0x402df854.
        ("own_exp --x=1 --claim=0x402df856", "pass", "pass"),
        ("own_exp --x=1 --claim=0x402df857", "mismatch", "mismatch"),
        ("own_exp --x=1 --claim=0x402df853", "pass", "pass"),
        ("own_exp --x=1 --claim=0x402df852", "mismatch", "mismatch"),
        ("own_exp --x=nan --claim=-nan", "pass", "pass"),
        ("own_exp --x=nan --claim=1", "mismatch", "mismatch"),
        ("own_exp --x=1 --claim=nan", "mismatch", "mismatch"),
        ("own_exp --x=100 --claim=0x7f7fffff", "mismatch", "mismatch"),
        ("own_exp --x=88 --claim=inf", "mismatch", "mismatch"),
        ("own_exp --x=-inf --claim=-0", "mismatch", "mismatch"),
        ("own_exp --x=-90 --claim=0", "mismatch", "pass"),
        ("own_exp --x=-90 --claim=-0", "mismatch", "mismatch"),
        ("own_exp --x=-87 --claim=0", "mismatch", "mismatch"),
        ("twice --x=0x0040 --claim=0", "mismatch", "pass"),
        ("twice --x=0x0080 --claim=0", "mismatch", "mismatch"),
        ("twice --x=1 --claim=0x4001", "mismatch", "mismatch"),
    ],
)
def test_a_claim(words, off, on):
    variant = "widened" if words.startswith("twice") else "wide"
    printed = planted(f"eval {words} --variant {variant} --json", status=int(off != "pass"))
    results = json.loads(printed)["results"]
    assert [r["status"] for r in results if r["variant"] == "claim"] == [off, on]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("taken", "the operation name 'neg' is taken"),
        ("twice", "the operation name 'own_exp' is taken"),
        ("capitals", "'Cube'"),
        ("bound", "the bound of cube is -1 ulps"),
        ("undefined", "the operation 'cube', which does not exist"),
        ("imprecise", "write the reference with ulpgate::Real"),
    ],
)
def test_a_mistake_is_named_at_start_up(mistake, message):
    environment = os.environ | {"PLANTED_MISTAKE": mistake}
    assert message in refusal("list", program=PLANTED, env=environment)


M = mpmath.mp.clone()
M.prec = 700
# Those of `chosen_function`.
FORMULAS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / b,
    lambda a, b: abs(a) ** b,
    lambda a, b: M.sqrt(abs(a)),
    lambda a, b: M.sign(a) * M.cbrt(abs(a)),
    lambda a, b: M.exp(a),
    lambda a, b: 2**a,
    lambda a, b: M.expm1(a),
    lambda a, b: M.log(abs(a)),
    lambda a, b: M.log(abs(a), 2),
    lambda a, b: M.log1p(abs(a)),
    lambda a, b: M.sin(a),
    lambda a, b: M.cos(a),
    lambda a, b: M.atan(a),
    lambda a, b: M.tanh(a),
    lambda a, b: M.erf(a),
    lambda a, b: M.erfc(a),
    lambda a, b: M.exp(a) - 1 - a,
    lambda a, b: (1 - M.cos(a)) / (a * a),
    lambda a, b: (a + b) - a,
    lambda a, b: M.sin(a * b),
    lambda a, b: a / 3 * (1 + M.erf(a / M.sqrt(2))),
    lambda a, b: M.cos(a / M.pi),
    lambda a, b: a if b > 0 else -b,
    lambda a, b: a if b < 0 or a < 0 else b,
]


@pytest.mark.parametrize("f", FORMATS[2:], ids=lambda f: f.name)
def test_real_rounds_as_mpmath_does_however_much_cancels(f):
    random = np.random.default_rng(14)
    choice = np.repeat(np.arange(len(FORMULAS)), 40)
    scales = 2.0 ** random.choice([-90, -30, -8, -1, 0, 1, 2], (2, len(choice)))
    operands = np.array(
        [choice, *(random.normal(size=scales.shape) * scales)], f"float{f.name[1:]}"
    )

    planted(f"corpus --op chosen_function --dtype {f.name} --n 1 --out corpus")
    index = json.loads(Path("corpus/corpus.json").read_text())
    (entry,) = index["sets"]
    entry["lengths"] = [len(choice)]
    Path("corpus/corpus.json").write_text(json.dumps(index))
    for name, values in zip([*entry["inputs"], "out"], [*operands, operands[0]], strict=True):
        np.save(f"corpus/{entry['name']}.{name}.npy", values)
    planted("judge corpus --save", status=1)

    expected = np.load(f"corpus/{entry['name']}.expected.npy").view(f"uint{f.name[1:]}")
    for (k, a, b), bits in zip(operands.T.tolist(), expected.tolist(), strict=True):
        exact = FORMULAS[int(k)](M.mpf(a), M.mpf(b))
        assert bits == f.round(Fraction(*map(int, mpmath.libmp.to_rational(exact._mpf_)))), (
            k,
            a,
            b,
        )
