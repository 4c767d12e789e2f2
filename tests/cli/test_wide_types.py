"""`minimum`, `maximum`, and `cast` and `convert` among the wider types."""

import json

import numpy as np
import pytest
from harness import evaluate, ulpgate


@pytest.mark.parametrize(
    ("words", "right", "wrong", "note"),
    [
        pytest.param(
            "minimum --dtype=f32 --x=0,-0 --y=-0,0",
            "-0,-0",
            "0,-0",
            "-0 and +0 as equal",
            id="pytorch/pytorch#193781",
        ),
        pytest.param(
            "convert --dtype=f64 --to=f32 --x=5.562684e-309",
            "0",
            "inf",
            "",
            id="diffblue/cbmc#7616",
        ),
        ("maximum --dtype=bf16 --x=nan,1,-0 --y=2,nan,0", "nan,nan,0", "2,1,0", "fmin"),
        ("maximum --dtype=f64 --x=5e-324,-1 --y=0,-2", "5e-324,-1", "0,-1", "flushes"),
        ("minimum --dtype=bf16 --x=-1e-38 --y=0", "-1e-38", "0", "as zeros. It takes -0 and +0"),
        # Through f64, the lowest bit is lost and the rest is a tie.
        (f"convert --dtype=u64 --to=f32 --x={2**63 + 2**39 + 1}", "0x5f000001", "0x5f000000", ""),
        ("convert --dtype=u32 --to=f64 --x=4294967295", "4294967295", "-1", ""),
        ("cast --to=i8 --x=-129,200,nan", "-128,127,0", "127,-56,0", "wraps"),
        ("cast --to=u32 --x=-1,3e9,5e9", "0,3000000000,4294967295", "0,2147483648,2147483648", ""),
        ("cast --dtype=f64 --to=u64 --x=1e19,2e19", f"{10**19},{2**64 - 1}", f"{2**63},0", ""),
    ],
)
def test_known_faults(words, right, wrong, note):
    results = evaluate(f"{words} --claim={right}")["results"]
    assert {each["status"] for each in results if not each["caveat"]} == {"pass"}
    claim = evaluate(f"{words} --claim={wrong}", status=1)["results"][-1]
    assert (claim["variant"], claim["status"]) == ("claim", "mismatch")
    assert note in " ".join(claim["notes"])


@pytest.mark.parametrize(
    "words", ["--dtype f32 --to f64 --x=-1e-40", "--dtype f64 --to f32 --x=-1e-40"]
)
def test_only_ftz_may_flush_between_f32_and_f64_and_the_sign_stays(words):
    evaluate(f"convert {words} --claim=-0 --ftz on")
    evaluate(f"convert {words} --claim=0 --ftz on", status=1)
    evaluate(f"convert {words} --claim=-0 --ftz off", status=1)
    evaluate(f"convert {words.replace('1e-40', '1.1754944e-38')} --claim=-0 --ftz on", status=1)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("op", "is_chosen"), [("minimum", np.less), ("maximum", np.greater)])
def test_the_reference_is_numpys_but_for_the_order_of_zeros(op, is_chosen):
    ulpgate(f"corpus --op {op} --dtype f16,f32,f64 --out corpus")
    for dtype in ("f16", "f32", "f64"):
        x, y = (np.load(f"corpus/{op}-{dtype}.{name}.npy") for name in "xy")
        by_sign = np.where(is_chosen(np.copysign(1, x), np.copysign(1, y)), x, y)
        np.save(f"corpus/{op}-{dtype}.out", np.where(x == y, by_sign, getattr(np, op)(x, y)))
    sets = json.loads(ulpgate("judge corpus --json").stdout)["sets"]
    assert [each["status"] for each in sets] == ["pass"] * 3
