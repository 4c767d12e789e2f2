"""`corpus` and `judge`, as another program would use them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, refusal, ulpgate

NAME = "corpus/mul-f32"


def sets():
    return json.loads(Path("corpus/corpus.json").read_text())["sets"]


def judged(*arguments, status):
    (verdict,) = json.loads(ulpgate("judge corpus --json", *arguments, status=status).stdout)[
        "sets"
    ]
    return verdict


@pytest.fixture
def products():
    ulpgate("corpus --op mul --dtype f32 --n 1,5,67 --out corpus")
    with np.errstate(all="ignore"):
        out = np.load(f"{NAME}.x.npy") * np.load(f"{NAME}.y.npy")
    np.save(f"{NAME}.out.npy", out)
    return out


def test_right_outputs_pass(products):
    (entry,) = sets()
    assert set(entry["lengths"]) == {1, 5, 67}
    assert sum(entry["lengths"]) == len(products)
    verdict = judged(status=0)
    assert (verdict["status"], verdict["inputs"]) == ("pass", len(entry["lengths"]))


def test_each_wrong_element_is_marked(products):
    out = products.copy()
    wrong = np.flatnonzero(np.isfinite(out))[[0, -2, -1]]
    out[wrong] = np.nan
    np.save(f"{NAME}.out.npy", out)
    assert judged("--save", status=1)["mismatches"] == 3
    assert np.array_equal(np.flatnonzero(np.load(f"{NAME}.verdicts.npy") == 2), wrong)
    assert np.array_equal(np.load(f"{NAME}.expected.npy"), products, equal_nan=True)


def test_flushed_outputs_pass_only_with_ftz_on(products):
    is_subnormal = (abs(products) < np.finfo("f4").tiny) & (products != 0)
    np.save(f"{NAME}.out.npy", np.where(is_subnormal, np.copysign(0, products), products))
    assert judged("--save", status=1)["mismatches"] == is_subnormal.sum() > 0
    assert np.array_equal(np.load(f"{NAME}.verdicts.npy"), is_subnormal)
    assert judged("--ftz", "on", status=0)["status"] == "pass"


def test_an_axis_that_is_not_named_takes_every_value():
    ulpgate("corpus --op argsort,range --dtype bf16 --n 3 --out corpus")
    assert [(each["name"], each["out_dtype"]) for each in sets()] == [
        *((f"argsort-bf16-{o}-{d}", "u32") for o in ("total", "numeric") for d in ("asc", "desc")),
        ("range-bf16", "bf16"),
    ]
    assert np.load("corpus/argsort-bf16-total-asc.x.npy").dtype == np.uint16
    start, stop, step = np.load("corpus/range-bf16.bounds.npy").reshape(-1, 3).T
    assert set(np.ceil((stop - start) / step)) == {3}


def test_a_folder_with_files_is_not_written_into(products):
    assert "--force" in refusal("corpus --op neg --out corpus")
    assert sets()[0]["op"] == "mul"


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (lambda out: out[1:], "the lengths in corpus.json call for"),
        (lambda out: out.astype("f8"), "f32"),
    ],
)
def test_outputs_that_do_not_fit_are_refused(products, outputs, cause):
    np.save(f"{NAME}.out.npy", outputs(products))
    assert cause in refusal("judge corpus")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format":1', '"format":2', "format is not 1"),
        ('"mul"', '"pow"', "pow"),
        ('"mul-f32"', '"../mul-f32"', "slash"),
        ("[1,", "[-1,", "is no count"),
        ("]}]}", "", "corpus.json"),
    ],
)
def test_a_damaged_index_is_refused(products, old, new, cause):
    index = Path("corpus/corpus.json")
    index.write_text(index.read_text().replace(old, new, 1))
    assert cause in refusal("judge corpus")


def test_a_folder_of_format_1_as_first_released_is_judged_whole():
    shutil.copytree(ROOT / "tests/fixtures/corpus1", "corpus")

    def load(name, dtype="f4"):
        return np.load(f"corpus/{name}.npy").view(dtype).reshape(-1, 3)

    def keys(name):
        bits = load(f"{name}.x", "i4")
        return bits ^ (bits >> 31 & 0x7FFFFFFF)

    start, _, step = load("range-f32.bounds", "f8").T
    with np.errstate(all="ignore"):
        outputs = {
            "mul-f32": load("mul-f32.x") * load("mul-f32.y"),
            "argsort-f32-total-desc": np.argsort(~keys("argsort-f32-total-desc"), kind="stable"),
            "range-f32": (start + np.arange(3)[:, None] * step).T.astype("f4"),
            "argmax-f32-total": keys("argmax-f32-total").argmax(axis=1),
        }
    for name, out in outputs.items():
        np.save(f"corpus/{name}.out.npy", out.ravel())
    verdicts = json.loads(ulpgate("judge corpus --json").stdout)["sets"]
    assert [(each["name"], each["inputs"]) for each in verdicts] == [
        (name, len(out)) for name, out in outputs.items()
    ]


def test_no_outputs_are_no_pass():
    assert "ulpgate corpus" in refusal("judge corpus")
    ulpgate("corpus --op neg --n 1 --out corpus")
    assert "NAME.out.npy" in refusal("judge corpus")
