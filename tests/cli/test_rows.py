"""The operations on rows: their contracts, their shapes, and the faults that the gate must find."""

import json
import re

import numpy as np
import pytest
from harness import ONE_MODE, PLANTED, evaluate, names, refusal, ulpgate

ROW_OPERATIONS = "sum,softmax,log_softmax,logsumexp,rms_norm,layer_norm,topk"


def passes(words, claim, ftz="off"):
    """Whether the gate takes the claim. Every variant without a caveat must be right too."""
    words = f"{words} --claim={claim} --device cpu --ftz {ftz}"
    *variants, claimed = evaluate(words, status=None)["results"]
    assert {each["status"] for each in variants if not each["caveat"]} == {"pass"}
    return claimed["status"] == "pass"


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        pytest.param(
            "log_softmax --dtype=f32 --x=1e8,1e8",
            "-0.6931472,-0.6931472",
            "0,0",
            id="ml-explore/mlx#4169",
        ),
        pytest.param(
            "softmax --dtype=f32 --x=-inf,-inf,-inf,-inf,0",
            "0,0,0,0,1",
            "nan,nan,nan,nan,nan",
            id="flashinfer-ai/flashinfer#1178",
        ),
        pytest.param(
            "layer_norm --dtype=f32 --x=40000,40001,40002,40003",
            "-1.3416354,-0.4472118,0.4472118,1.3416354",
            "nan,nan,nan,nan",
            id="microsoft/onnxruntime#28463",
        ),
        pytest.param("rms_norm --dtype=f16 --x=300,300", "1,1", "0,0", id="pytorch/pytorch#133085"),
        pytest.param("sum --dtype=bf16 --x=256,1,-256,0", "1", "0", id="modular/modular#7165"),
        pytest.param(
            "topk --dtype=f32 --k=2 --x=-inf,1",
            "1,0",
            "1,4294967295",
            id="intel/torch-xpu-ops#4839",
        ),
        ("sum --x=[]", "-0", "1e-45"),
        ("sum --x=inf,1", "inf", "nan"),
        ("sum --x=inf,-inf", "nan", "inf"),
        ("sum --x=3e38,3e38,-3e38", "inf", "0"),
        ("sum --x=8388607,1", "8388608", "8388609"),
        ("sum --dtype=bf16 --x=256,1", "256", "258"),
        ("softmax --x=-inf,0", "-0,1", "1e-45,1"),
        ("softmax --x=-inf,-inf", "nan,nan", "0,0"),
        ("softmax --x=inf,1", "nan,nan", "nan,0"),
        ("log_softmax --x=-inf,3", "-inf,0", "-3.4028235e38,0"),
        ("logsumexp --x=[[nan,inf],[inf,1],[-inf,-inf]]", "nan,inf,-inf", "inf,inf,-inf"),
        ("logsumexp --x=-inf,-inf", "-inf", "nan"),
        ("rms_norm --x=inf,1,2", "nan,0,nan", "0,0,0"),
        ("rms_norm --x=nan,1", "nan,nan", "nan,0"),
        ("rms_norm --x=2e19,1", "0,0", "2,0"),
        ("rms_norm --x=1e19,1e19", "1,1", "0,0"),
        ("rms_norm --eps=0.75 --x=0.5", "0.5", "1"),
        ("layer_norm --x=inf,1", "nan,nan", "nan,0"),
        ("topk --k=2 --x=1,nan,1", "1,2", "0,2"),
        ("topk --k=2 --x=1,1,0", "1,0", "1,1"),
        ("topk --k=1 --order=total --direction=asc --x=[[0,-0],[-nan,-inf]]", "1,0", "0,0"),
    ],
)
def test_the_contract(words, right, wrong):
    assert passes(words, right)
    assert not passes(words, wrong)


@pytest.mark.parametrize(
    ("words", "flushed"),
    [
        ("sum --x=1e-38,1e-38", "0"),
        ("rms_norm --x=1e-38,0", "0,0"),
        ("sum --dtype=f16 --x=3e-5,3e-5", "0"),
    ],
)
def test_a_subnormal_may_be_read_as_zero_only_with_ftz_on(words, flushed):
    assert passes(words, flushed, ftz="on")
    assert not passes(words, flushed)


@pytest.mark.parametrize(
    ("selectors", "variant"),
    [
        ("--op softmax", "row_maximum_from_zero"),
        ("--op softmax", "row_maximum_of_the_batch"),
        ("--op softmax", "row_running_sum"),
        ("--op softmax", "row_masked_slice"),
        ("--op sum --n 2^20", "row_drops_its_last"),
        ("--op rms_norm", "row_eps_outside_the_root"),
        ("--op topk --order total", "row_repeats_a_tie"),
    ],
)
def test_a_fault_that_normal_values_hide_fails_on_the_corpus(selectors, variant):
    size = "" if "--n" in selectors else "--n 3x500"
    words = f"check {selectors} {size} {ONE_MODE} --variant {variant}"
    ulpgate(f"{words} --skip-corpus", program=PLANTED)
    assert "on the edge corpus" in ulpgate(words, program=PLANTED, status=1).stdout


def test_the_softmax_that_those_faults_are_planted_in_conforms():
    ulpgate(f"check --op softmax --n 3x500 {ONE_MODE} --variant row_right", program=PLANTED)


def test_a_mismatch_names_the_ulps_that_would_pass():
    problem = "--op softmax --n 2x50257 --input logits"
    words = f"check {problem} {ONE_MODE} --variant row_running_sum --skip-corpus"
    table = ulpgate(words, program=PLANTED, status=1).stdout
    (needed,) = re.findall(r"needs ulps (\S+?);", table)
    ulpgate(f"{words} --ulps {needed}", program=PLANTED)


def problems(words):
    return sorted({name.partition("/variant")[0] for name in names(f"{words} {ONE_MODE}")})


@pytest.mark.parametrize(
    "size", ["--n 6x50", "--n 2X3\u00d750", "--n 300 --cols 50", "--n 6x50,3x2x50 --cols 50"]
)
def test_a_shape_may_be_written_in_several_ways(size):
    assert problems(f"--op layer_norm --eps 1e-6 {size}") == [
        "layer_norm/dtype:f32/ulps:32/eps:1e-06/cols:50/input:normal/n:300"
    ]


def test_a_plain_length_is_one_row_and_k_is_at_most_that():
    assert problems("--op topk --order total --n 20") == [
        "topk/dtype:f32/order:total/direction:desc/k:20/cols:20/input:normal/n:20"
    ]


def test_listed_names_select_themselves():
    listed = ulpgate(f"list --op {ROW_OPERATIONS} --n 3x70 {ONE_MODE}").stdout
    with open("cases.txt", "w") as file:
        file.write(listed)
    assert ulpgate("list --cases cases.txt").stdout == listed


def test_a_file_has_rows_along_its_last_axis_and_other_operations_say_that_they_flatten_it():
    np.save("x.npy", np.ones((2, 3, 5), np.float32))
    result = ulpgate(f"list --op softmax,neg --input x.npy {ONE_MODE}")
    assert "/cols:5/" in result.stdout
    assert "neg has no rows, so an array of several dimensions is flattened" in result.stderr
    assert "/cols:15/" in names("--op softmax --input x.npy --cols 15")[0]
    assert "flattened" not in ulpgate("list --op softmax --input x.npy").stderr
    assert "flattened" in ulpgate("list --op sort --n 4x4").stderr
    assert "flattened" in ulpgate("eval neg --x x.npy").stderr
    assert evaluate("sum --x x.npy --device cpu")["reference"] == ["0x40a00000"] * 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("list --op softmax --n 4x0", "at least one element in a row"),
        ("list --op softmax --n 0x10", "rows by columns"),
        ("list --op softmax --n 4x", "rows by columns"),
        ("list --op softmax --n 2^30x2^30", "outside the limits"),
        ("list --op softmax --n 10 --cols 3", "10 elements do not make whole rows of 3"),
        ("list --op sum --n 10 --cols 0", "do not make whole rows"),
        ("list --op softmax --n 2x6 --cols 3", "give one of them"),
        ("list --op topk --n 2x6 --k 7", "from 1 to the row's length, 6"),
        ("list --op topk --k 0", "from 1 to the row's length"),
        ("list --op topk --n 2^32", "u32 indices"),
        ("list --op rms_norm --eps 0", "--eps must be from"),
        ("list --op sum --ulps 0.1", "at least 0.5"),
        ("list --op softmax --k 3", "--k does not apply to softmax"),
        ("eval softmax --x=[[1,2],[3]]", "row 2 has 1 value, but the first has 2"),
    ],
)
def test_a_bad_shape_or_parameter_is_refused(words, cause):
    assert cause in refusal(words)


def test_another_program_is_judged_on_a_corpus_of_rows():
    ulpgate("corpus --op logsumexp --dtype f32 --out corpus")
    with open("corpus/corpus.json") as file:
        (listed,) = json.load(file)["sets"]
    stem = f"corpus/{listed['name']}"
    inputs = np.split(np.load(f"{stem}.x.npy"), np.cumsum(listed["lengths"])[:-1])
    batches = [
        x.reshape(-1, cols) for x, cols in zip(inputs, listed["counts"]["cols"], strict=True)
    ]
    assert listed["outputs"][0]["lengths"] == [len(x) for x in batches]

    for dtype, status in [(np.float64, 0), (np.float32, 1)]:
        with np.errstate(all="ignore"):
            out = np.concatenate([np.logaddexp.reduce(x.astype(dtype), axis=1) for x in batches])
            np.save(f"{stem}.out.npy", out.astype(np.float32))
        ulpgate("judge corpus", status=status)
