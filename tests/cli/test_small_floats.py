"""`convert` to and from the small floats, held against ml_dtypes."""

import json

import numpy as np
import pytest
from harness import ONE_MODE, evaluate, names, refusal, ulpgate
from small_floats import SOURCES, TARGETS, TYPES, as_saved, greatest_of, sets_of

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def every_code(name):
    count = 16 if name == "e2m1" else 256 ** np.dtype(TYPES[name]).itemsize
    return np.arange(count).astype(f"u{np.dtype(TYPES[name]).itemsize}").view(TYPES[name])


def ties_of(name):
    """With the one past the greatest value, in both signs."""
    values = np.unique(np.abs(every_code(name).astype(np.float32)))
    values = values[np.isfinite(values)]
    values = np.append(values, 2 * values[-1] - values[-2])
    ties = (values[1:] + values[:-1]) / 2
    return np.concatenate([ties, -ties])


def judged():
    return json.loads(ulpgate("judge corpus --json").stdout)["sets"]


@pytest.mark.parametrize("to", TARGETS)
def test_the_reference_is_ml_dtypes_on_every_16_bit_input_and_every_tie(to):
    for entry, stem, x in sets_of(f"--op convert --to {to}"):
        if entry["dtype"] == "f32":
            ties = ties_of(to).view(np.uint32)
            needed = np.concatenate([ties - 1, ties, ties + 1])
        else:
            needed = every_code(entry["dtype"]).view(np.uint16)
        assert np.isin(needed, x.view(needed.dtype)).all()
        limit = greatest_of(to) if entry["params"]["overflow"] == "saturate" else np.inf
        out = np.clip(x.astype(np.float32), -limit, limit).astype(TYPES[to])
        np.save(f"{stem}.out", as_saved(out))
    assert [each["status"] for each in judged()] == ["pass"] * (3 if to == "e2m1" else 6)


def test_the_reference_is_ml_dtypes_on_every_code():
    for entry, stem, x in sets_of("--op convert --dtype e4m3,e5m2,e2m1,e8m0"):
        assert set(x.view(np.uint8)) == set(every_code(entry["dtype"]).view(np.uint8))
        np.save(f"{stem}.out", as_saved(x.astype(np.float32).astype(TYPES[entry["to"]])))
    assert [each["status"] for each in judged()] == ["pass"] * 4 * len(SOURCES)


@pytest.mark.parametrize(
    ("words", "right", "wrong", "note"),
    [
        pytest.param(
            "--dtype=f16 --to=e5m2 --x=1.125",
            "1",
            "1.25",
            "ties away",
            id="triton-lang/triton#11753 tie",
        ),
        pytest.param(
            "--dtype=f32 --to=e4m3 --x=1.0625001",
            "1.125",
            "1",
            "through f16",
            id="triton-lang/triton#11753 twice",
        ),
        pytest.param(
            "--dtype=f32 --to=e4m3 --overflow=saturate --x=1000,464,465,-inf",
            "448,448,448,-448",
            "nan,448,nan,nan",
            "--overflow",
            id="jax-ml/ml_dtypes#400",
        ),
        pytest.param(
            "--dtype=f16 --to=e2m1 --x=0.25,1.25,2.5,5",
            "0,1,2,4",
            "0.5,1.5,3,6",
            "ties away",
            id="ROCm/aiter#3992",
        ),
        pytest.param(
            "--dtype=e8m0 --to=f32 --x=0x86,0xff",
            "128,nan",
            "nan,inf",
            "",
            id="sgl-project/sglang#25519",
        ),
        (
            "--to=e5m2 --overflow=nonfinite --x=61439,61440,-inf",
            "57344,inf,-inf",
            "57344,57344,-57344",
            "--overflow",
        ),
        ("--to=e4m3 --x=-1e-9,0.002", "-0,0.001953125", "-0,0", "flushes"),
        ("--dtype=e8m0 --to=bf16 --x=0x00", "0x0040", "0", ""),
    ],
)
def test_known_faults(words, right, wrong, note):
    results = evaluate(f"convert {words} --claim={right}")["results"]
    assert {each["status"] for each in results if not each["caveat"]} == {"pass"}
    claim = evaluate(f"convert {words} --claim={wrong}", status=1)["results"][-1]
    assert (claim["variant"], claim["status"]) == ("claim", "mismatch")
    assert note in " ".join(claim["notes"])


def test_a_nan_may_give_any_code_of_e2m1_and_nothing_else():
    for code in ("0x0", "0x7", "0xf"):
        evaluate(f"convert --to e2m1 --x=nan --claim={code}")
    for entry, stem, x in sets_of("--op convert --dtype f32 --to e2m1 --n 1"):
        np.save(
            f"{stem}.out", as_saved(x.astype(TYPES[entry["to"]])) | np.uint8(0x10) * np.isnan(x)
        )
    assert "bytes above 0x0f" in refusal("judge corpus")


def test_overflow_is_in_the_names_of_the_new_pairs_alone():
    words = f"--op convert --dtype f32 --variant simd --n 8 {ONE_MODE}"

    def problems(more):
        return [name.split("/input")[0].split("/to:")[1] for name in names(f"{words} {more}")]

    assert problems("--to bf16,e4m3") == ["bf16", "e4m3/overflow:saturate"]
    assert problems("--overflow nonfinite") == ["e4m3/overflow:nonfinite"]
    assert problems("--to float4_e2m1fn --overflow saturate,nonfinite") == [
        "e2m1/overflow:saturate"
    ]
    message = refusal(f"list {words} --to e2m1 --overflow nonfinite")
    assert "its types with --overflow nonfinite are f16 to e4m3 or e5m2" in message


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("e4m3", "inf"), ("e2m1", "nan"), ("e2m1", "0x10"), ("e8m0", "0"), ("e8m0", "-1.0f")],
)
def test_a_kind_of_value_that_the_type_lacks_is_refused(dtype, value):
    assert f"'{value}', is no {dtype}" in refusal(f"eval convert --dtype {dtype} --x={value}")


def test_a_printout_names_its_small_type():
    printout = "tensor([1.1250, -448.0000], dtype=torch.float8_e4m3fn)"
    assert evaluate("convert", f"--x={printout}")["reference"] == ["0x3f900000", "0xc3e00000"]
    assert evaluate("convert --x=1.1,-500", f"--claim={printout}")["reference"] == ["0x39", "0xfe"]


@pytest.mark.parametrize("dtype", [*TARGETS, "e8m0"])
def test_an_array_is_read_as_ml_dtypes_saves_it(dtype):
    np.save("x.npy", np.array([1, 4], TYPES[dtype]))
    assert evaluate(f"convert --dtype {dtype} --x=x.npy")["reference"] == [
        "0x3f800000",
        "0x40800000",
    ]
    if np.dtype(TYPES[dtype]).kind == "V":
        assert "say what they are with --dtype e4m3 or" in refusal("eval convert --x=x.npy")


def test_every_input_of_16_bits_or_fewer():
    types = "--dtype f16,bf16 --to e4m3,e5m2,e2m1 --overflow saturate,nonfinite"
    output = ulpgate(f"check --exhaustive --op convert {types} --n 1 --threads 1 --ftz on").stdout
    assert output.count("every input, on cpu") == 10
    assert output.endswith("Every variant without a caveat is right on every input.\n")
    output = ulpgate("check --exhaustive --op convert --dtype e2m1 --n 1 --threads 1").stdout
    assert "table off 16 0" in " ".join(output.split())
