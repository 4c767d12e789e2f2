"""Faults planted in the functions, and the bound on their error."""

import re
from pathlib import Path

import pytest
from audit_support import assert_they_reproduce, sets_in
from harness import ULPGATE, read_rows
from ulpgate.adapters import ADAPTERS
from ulpgate.audit.cli import main
from ulpgate.audit.code import FUNCTIONS

HELPERS = """
def wide(function, *operands): return function(*(x.astype("f8") for x in operands)).astype("f4")
def flush(x): return np.where(abs(x) < np.finfo(x.dtype).tiny, np.copysign(0, x), x)
def sigmoid(x): return 1 / (1 + np.exp(-x))
def silu(x): return x * sigmoid(x)
def up(x, ulps): return (x.view("u4") + np.uint32(ulps)).view("f4")
"""
EXP = "wide(np.exp, x)"
# The exact value is 0.35 ulps above the nearest f32.
OFF_AT_ONE = f"np.where(x == 1, up({EXP}, 10), {EXP})"

PLANTED = [
    ("exp", EXP, {}),
    ("exp", f"flush({EXP})", {"flush": "gives [0.0], not"}),
    ("exp", f"np.where(x != x, 1, {EXP})", {"special": "x = [nan] gives [1.0], not [nan]"}),
    ("exp", f"np.where(x > 88, np.inf, {EXP})", {"overflow": "gives [inf], not [1.6"}),
    ("exp", f"np.where(x < -80, 0, {EXP})", {"underflow": "gives [0.0]", "flush": "gives [0.0]"}),
    ("exp", f"np.where(x < -100, 0, {EXP})", {"underflow": "gives"}),
    ("exp", f"np.where(x == np.inf, x, np.minimum({EXP}, 3.4028235e38))", {"wrong": "not [inf]"}),
    ("exp", OFF_AT_ONE, {"inexact": "x = [1.0] gives [2.7182841], not [2.7182817]"}),
    ("log", "wide(np.log, flush(x))", {"flush": "gives [-inf]"}),
    ("log", "wide(np.log, abs(x))", {"special": "x = [-1.0] gives [0.0], not [nan]"}),
    ("tanh", "wide(np.tanh, x) + 0", {"special": "x = [-0.0] gives [0.0], not [-0.0]"}),
    (
        "tanh",
        "np.where((x > 20) & (x < 30), 1.0000001, wide(np.tanh, x))",
        {"outside": "gives [1.0000001], not [1.0]"},
    ),
    ("sigmoid", "sigmoid(x)", {}),
    (
        "sigmoid",
        "wide(lambda x: np.exp(x) / (1 + np.exp(x)), x)",
        {"special": "x = [inf] gives", "overflow": "nan], not [1.0]"},
    ),
    ("silu", "wide(silu, x)", {"special": "x = [-inf] gives"}),
    ("silu", "np.where(x == -np.inf, 0, wide(silu, x))", {}),
    ("logaddexp", "wide(np.logaddexp, x, y)", {}),
    (
        "logaddexp",
        "wide(lambda x, y: np.maximum(x, y) + np.log1p(np.exp(-abs(x - y))), x, y)",
        {"special": "inf] gives"},
    ),
    (
        "logaddexp",
        "np.where(np.minimum(x, y) > 89, np.log(np.exp(x) + np.exp(y)), wide(np.logaddexp, x, y))",
        {"overflow": "gives [inf]"},
    ),
]


@pytest.mark.parametrize(("op", "call", "causes"), PLANTED)
def test_the_cause_is_named(audit, plant, op, call, causes):
    plant({op: call}, imports=HELPERS)
    (only,) = sets_in(audit(f"--framework numpy --op {op} --dtype f32 --json"))
    assert only["status"] == ("mismatch" if causes else "pass")
    found = {finding["cause"]: finding for finding in only["findings"]}
    assert found.keys() == causes.keys()
    for cause, example in causes.items():
        assert example in found[cause]["example"]
    assert_they_reproduce(found.values())


def test_the_ulps_that_it_asks_for_are_enough_and_hide_no_fault(audit, plant):
    plant({"exp": f"np.where(x != x, 1, {OFF_AT_ONE})"}, imports=HELPERS)
    words = "--framework numpy --op exp,neg --dtype f32"
    assert "which need --ulps 9.67:\n" in audit(f"{words} --verbose")
    assert re.search("^exp +f32 +SPECIAL inexact$", audit(f"{words} --ulps 9.6"), re.M)
    assert re.search("^exp +f32 +SPECIAL$", audit(f"{words} --ulps 9.67 --out audit.csv"), re.M)
    _, row = read_rows("audit.csv")
    assert row["case"].startswith("exp/dtype:f32/ulps:9.67/")
    assert row["reproduce"].endswith("--op exp --dtype f32 --ulps 9.67")


def test_the_bound_is_set_only_for_the_types_that_have_one(audit, plant):
    sets = sets_in(audit("--framework numpy --op logaddexp --dtype f16,f32 --ulps 8 --json"))
    assert {each["dtype"]: each["params"] for each in sets} == {"f16": {}, "f32": {"ulps": "8"}}


@pytest.mark.parametrize("ulps", ["0.4", "nan", "inf", "many"])
def test_a_bad_bound_is_refused(ulps, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--ulps", ulps])
    assert "--ulps" in capsys.readouterr().err


def test_a_framework_is_not_blamed_for_a_function_that_it_lacks(audit, plant):
    (only,) = sets_in(audit("--framework numpy --op gelu --dtype f32 --json --strict"))
    assert (only["status"], only["remark"]) == ("skipped", "it has no such function")


@pytest.mark.parametrize("framework", ["torch", "jax", "tensorflow"])
def test_the_others_have_every_function(framework):
    assert set(FUNCTIONS) <= ADAPTERS[framework].calls.keys()


def test_an_older_program_leaves_the_cause_unknown(capsys):
    older = Path("older")
    older.write_text(f'#!/bin/bash\n"{ULPGATE}" "$@"\nrm -f "$2"/*.conventions.npy\n')
    older.chmod(0o755)
    words = "--framework numpy --op cast --dtype f16 --to i32 --ulpgate ./older"
    assert main(words.split()) == 0
    assert "too old to tell a fault from a convention" in capsys.readouterr().out


def test_an_older_program_judges_the_operations_that_it_has(monkeypatch, capsys):
    older = Path("older")
    older.write_text(f'#!/bin/bash\nexec "{ULPGATE}" "${{@/--op=exp/--op=absent}}"\n')
    older.chmod(0o755)
    monkeypatch.setattr("ulpgate.audit.survey.OPERATIONS", {"exp": "", "neg": ""})
    words = ["--framework", "numpy", "--dtype", "f32", "--ulpgate", "./older"]
    assert main(words) == 0
    assert "exp is left out" in capsys.readouterr().err
    assert main([*words, "--op", "exp,neg"]) == 2
