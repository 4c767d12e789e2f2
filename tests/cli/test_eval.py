import os

import numpy as np
import pytest
from harness import bits_of, evaluate, names, refusal, ulpgate


def as_read(values, dtype="f32"):
    """The bits that one typed value, or a list in total order, is read as."""
    return evaluate(f"sort --dtype {dtype} --order total --variant radix", f"--x={values}")[
        "reference"
    ]


def test_values_are_decimals_words_hex_floats_or_bit_patterns():
    assert as_read("-nan,-0.0,1e-45,0x1p-1,+1,inf,0x7f800001,nan") == [
        "0xffc00000",
        "0x80000000",
        "0x00000001",
        "0x3f000000",
        "0x3f800000",
        "0x7f800000",
        "0x7f800001",
        "0x7fc00000",
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "-1.5, 2, INF, NaN",
        "[-1.5  2.   inf  nan]",
        "[[-1.5, 2],\n [Infinity, nan]]",
        "-1.5;2;inf;nan",
        "-1.5\t2\r\n0X7F800000,nan,",
    ],
)
def test_a_pasted_list_reads_as_a_clean_one(typed):
    assert as_read(typed) == as_read("-1.5,2,inf,nan")


def test_a_decimal_is_rounded_once():
    # Just above a tie of bf16, and exactly on it once rounded to f32 or f64.
    assert as_read("1.00390625000000000000001", "bf16") == ["0x3f81"]


def test_a_list_may_be_empty_or_start_with_a_minus_after_a_space():
    assert as_read("") == as_read("[]") == []
    assert evaluate("argsort --x -inf,-nan,-1")["reference"] == [0, 2, 1]


def test_the_json_has_every_output():
    answer = evaluate("cast --dtype bf16 --x=1.5,nan --variant simd --device cpu --ftz on")
    assert answer == {
        "reference": [1, 0],
        "results": [
            {
                "variant": "simd",
                "device": "cpu",
                "threads": 1,
                "gpu": None,
                "isa": "",
                "ftz": "on",
                "caveat": "",
                "status": "pass",
                "mismatches": 0,
                "max_err_ulp": None,
                "flushed": None,
                "detail": "",
                "output": [1, 0],
            }
        ],
    }


def test_the_text_shows_each_variant_beside_the_reference():
    lines = ulpgate("eval argsort --dtype f32 --x=-0.0,1e-45,0.0").stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert "reference 0 2 1" in rows
    assert "float_merge cpu on mismatch 0 1 2" in rows
    assert "float_merge cpu off pass 0 2 1" in rows
    assert "radix cpu on pass 0 2 1" in rows


def test_a_claim_is_gated_in_each_selected_mode():
    # Zeros are right only if the subnormal step may be read as zero.
    words = "range --start 0 --stop 4e-40 --step 1e-40 --claim=0,0,0,0"
    claims = [r for r in evaluate(words, status=1)["results"] if r["variant"] == "claim"]
    assert [(c["ftz"], c["status"], c["mismatches"], c["flushed"]) for c in claims] == [
        ("off", "mismatch", 3, 0),
        ("on", "pass", 0, 3),
    ]
    assert evaluate(f"{words} --ftz on")["results"][-1]["variant"] == "claim"


def test_arrays_from_numpy_serve_as_input_and_claim():
    x = np.random.default_rng(1).normal(size=5000)
    np.save("x.npy", x)
    np.save("sorted.npy", np.sort(x))
    np.save("order.npy", np.argsort(x, kind="stable"))
    assert evaluate("sort --x x.npy --claim sorted.npy")["reference"] == bits_of(np.sort(x))
    assert evaluate("argsort --x x.npy --claim order.npy")["results"][-1]["status"] == "pass"
    np.save("negative.npy", np.full(5000, -1))
    assert "-1, does not fit u32" in refusal("eval argsort --x x.npy --claim negative.npy")
    assert "cannot be read as f64" in refusal("eval sort --x x.npy --claim order.npy")


def test_past_the_limit_only_a_claim_is_judged():
    x = np.arange(2**20 + 1, dtype=np.float32)
    np.save("x.npy", x)
    assert "without a --claim the limit of eval is 1,048,576" in refusal("eval neg --x x.npy")
    np.save("right.npy", 2 * x)
    answer = evaluate("mul --x x.npy --y=2 --claim right.npy --ftz off")
    assert [(r["variant"], r["status"], r["output"]) for r in answer["results"]] == [
        ("claim", "pass", None)
    ]
    np.save("wrong.npy", np.minimum(2 * x, 2**21 - 1))
    result = ulpgate("eval mul --x x.npy --y=2 --claim wrong.npy", status=1)
    assert "index 1048576: got 2097151" in result.stdout
    assert "only the claim is judged" in result.stderr
    assert "MiB are available" in refusal("eval range --stop 1e12 --claim=0")


def test_one_value_of_y_serves_for_every_element():
    assert evaluate("lt --x=1,2,3 --y=2")["reference"] == [1, 0, 0]
    assert "--y has 2 elements, but --x has 3" in refusal("eval lt --x=1,2,3 --y=2,2")


def test_a_range_starts_at_0_and_steps_by_1():
    assert evaluate("range --stop 3")["reference"] == as_read("0,1,2")
    assert evaluate("range --start 1 --stop 3")["reference"] == as_read("1,2")
    assert names("--op range --stop 3") == names("--op range --start 0 --stop 3 --step 1")


@pytest.mark.parametrize(
    ("words", "remarks"),
    [
        ("--start 1 --stop 1.6 --step 0.1", 1),
        ("--start 1 --stop 1.6 --step 0.1 --dtype f64", 1),
        ("--start=-1 --stop=-1.6 --step=-0.1", 1),
        ("--start 255 --stop 260 --dtype bf16", 1),
        ("--start 1 --stop 1.5 --step 0.1", 0),
        ("--stop 0", 0),
    ],
)
def test_it_says_when_rounding_puts_the_stop_into_a_range(words, remarks):
    notes = evaluate(f"range {words}").get("notes", [])
    assert sum("Rounding puts the stop" in note for note in notes) == len(notes) == remarks
    assert ulpgate(f"eval range {words}").stdout.count("Rounding puts the stop") == remarks


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize(
    "words",
    [
        "softmax --x=0.1,0.2,0.3,0.4,1e-40,-1e30,nan,0x7f800001 --claim=1,2,3,4,5,6,7,8.0001",
        "sort --dtype f64 --x=0.1,1e-310,-1e-310,0.3333333333333333,5,6 --claim=1,2,3,4,5,6",
        "range --start 1 --stop 1.6 --step 0.1 --claim=1,1.1",
    ],
)
def test_lines_fit_the_terminal(words, width):
    text = ulpgate(f"eval {words}", status=1, env=os.environ | {"COLUMNS": str(width)}).stdout
    assert width - 30 < max(map(len, text.splitlines())) <= width


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("shuffle --x=1", "choose from sort, argsort, argmax"),
        ("sort", "needs --x"),
        ("sort --x=1,two", "value 2, 'two', is no f32"),
        ("sort --x=1,,2", "value 2 is empty"),
        ("sort --x=1,5;2,5", "write decimals with a point"),
        ("sort --dtype f16 --x=0x10000", "up to 4 hex digits"),
        ("sort --x=-0x3f800000", "is no f32"),
        ("sort --x=1 --dtype f32,f64", "one value for each"),
        ("sort --x=1 --claim=1,2", "--claim has 2 elements, but the right output has 1"),
        ("sort --x=1 --start 0 --stop 1 --step 1", "do not apply to sort"),
        ("cast --to u8 --x=1 --claim=256", "an integer from 0 to 255"),
        ("cast --x=1 --order total", "--order does not apply to cast"),
        ("range --x=1", "takes --start, --stop and --step"),
        ("range --start 0 --step 1", "needs --stop"),
        ("range --start 0 --stop 1 --step 0", "must not be zero"),
        ("range --start 0 --stop inf --step 1", "must be finite"),
        ("range --start nan --stop 1 --step 1", "must be finite"),
        ("range --start 0 --stop 1 --step 0,1", "--step takes a number"),
        ("range --start 1e39 --stop 2e39 --step 1e38", "start overflows f32"),
        ("range --start 0 --stop 1 --step 1e39 --dtype bf16", "step overflows f32"),
        ("range --start=-3e38 --stop 3e38 --step 1e38", "(length - 1) * step overflows f32"),
        ("range --start 0 --stop 1 --step 1e-7", "the limit of eval is 1,048,576"),
        ("range --start 0 --stop 1 --step 1e-300", "the limit is 1,099,511,627,776"),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, cause):
    assert cause in refusal(f"eval {words}")
