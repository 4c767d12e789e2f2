"""Second operands, complex numbers and pairs of types, as users give them."""

import numpy as np
import pytest
from harness import BRIEFLY, ONE_MODE, bits_of, evaluate, names, refusal, run_rows, ulpgate


def forms(words):
    return list(dict.fromkeys(name.split("/input:")[0] for name in names(words)))


@pytest.mark.parametrize(
    ("words", "pairs"),
    [
        ("", ["f32/to:bf16"]),
        ("--dtype bf16,f64,c64", ["bf16/to:f32", "f64/to:bf16", "c64/to:bf16"]),
        ("--to f32,f16,c128", ["bf16/to:f32", "f32/to:f16", "bf16/to:c128"]),
        ("--dtype f16,f32 --to f32,bf16", ["f16/to:f32", "f16/to:bf16", "f32/to:bf16"]),
    ],
)
def test_convert_takes_the_pairs_that_exist(words, pairs):
    assert forms(f"--op convert {words}") == [f"convert/dtype:{pair}" for pair in pairs]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("eval convert --dtype f32 --to c64 --x 1", "f32 to bf16 or f16"),
        ("eval logaddexp --dtype f16 --ulps 2 --x 1 --y 1", "its types with --ulps are f32, f64"),
        ("eval lt --order numeric --x 1 --y 1", "choose from total, ieee"),
        ("eval sort --order ieee --x 1", "choose from total, numeric"),
        ("eval add --x 1", "needs --x and --y"),
        ("eval neg --x 1 --y 1", "no --y"),
        ("eval add --x 1 --y 1,2", "--y has 2 elements, but --x has 1"),
        ("eval argmax --x []", "at least one element"),
        ("check --op argmin --n 0", "at least one element"),
        ("eval argmax --x 1,2 --claim 1,1", "the right output has 1"),
        ("eval convert --dtype c64 --x 1+2", "is no c64"),
        ("eval convert --dtype i32 --x 2147483648", "is no i32"),
    ],
)
def test_what_does_not_exist_is_refused_with_what_does(words, cause):
    assert cause in refusal(words)


def test_an_empty_input_leaves_out_only_the_operations_that_refuse_it():
    assert {name.split("/")[0] for name in set(forms("--n 1")) - set(forms("--n 0"))} == {
        "argmax",
        "argmin",
        *["sum", "softmax", "log_softmax", "logsumexp", "rms_norm", "layer_norm", "topk"],
    }


def test_quick_has_every_operation():
    assert {form.split("/")[0] for form in forms("")} == {
        form.split("/")[0] for form in forms("--n 1")
    }
    assert len(forms("--n 1")) >= 19


@pytest.mark.parametrize(
    "text",
    [
        "1+2j,-0.5-1e-3j,3,4j",
        "[(1+2j), (-0.5-0.001j), (3+0j), 4j]",
        "[ 1. +2.j    -0.5-0.001j  3. +0.j     0. +4.j   ]",
        "1 + 2I; -5E-1 - 1e-3i; 3; +4i",
        "0x3f800000+0x40000000j,-0x1p-1-1e-3j,0x40400000,4e+0j",
    ],
)
def test_complex_numbers_are_read_as_they_are_printed(text):
    shown = ulpgate("eval convert --dtype c64", f"--x={text}").stdout
    for number in ("1+2j (0x3f800000+0x40000000j)", "-0.5-0.001j", " 3+0j", " 0+4j"):
        assert number in shown
    assert "n = 4" in shown


@pytest.mark.parametrize("saved_as", ["<c8", ">c8", "<c16", ">c16", "<i4", ">i8"])
def test_a_file_of_complex_numbers_or_integers_is_converted(saved_as):
    np.save("x.npy", np.array([1 + 5j, -2 + 6j] if "c" in saved_as else [1, -2], dtype=saved_as))
    assert evaluate("convert --x x.npy")["reference"] == ["0x3f80", "0xc000"]
    rows = run_rows(f"--input x.npy --variant simd {ONE_MODE} {BRIEFLY}")
    assert [(row["op"], row["status"]) for row in rows] == [("convert", "pass")]
    assert "save it as float16, float32 or float64" in refusal("eval sort --x x.npy")


def test_claims_come_as_numpy_makes_them():
    x, y = np.array([1, np.nan, -0.0]), np.array([2, np.nan, 0.0])
    for name, array in {"x": x, "y": y, "lt": x < y, "sum": x + y, "max": np.argmax(x)}.items():
        np.save(name, array)
    assert evaluate("lt --x x.npy --y y.npy --claim lt.npy")["reference"] == [1, 0, 0]
    evaluate("lt --x=1,nan,-0 --y y.npy", "--claim=[ True False False]")
    evaluate("le --x x.npy --y y.npy --claim lt.npy", status=1)
    assert evaluate("add --x x.npy --y y.npy --claim sum.npy")["reference"] == bits_of(x + y)
    assert evaluate("argmax --x x.npy --claim max.npy")["reference"] == [1]


def test_a_file_is_paired_with_itself_one_element_on():
    np.save("x.npy", np.array([1e-45, 0, 5], dtype="f4"))
    words = "--op eq --order ieee --input x.npy --variant float_compare --device cpu --ftz on"
    (row,) = run_rows(f"{words} --threads 1 {BRIEFLY}")
    assert "x[0] = 1e-45 (0x00000001), y[0] = 0 (0x00000000); 1 of 3" in row["detail"]


def test_every_shortcut_can_be_timed_on_exact_values():
    rows = run_rows(f"--op convert --dtype f32,f64,i64 --input exact --n 5000 {ONE_MODE} {BRIEFLY}")
    assert {"truncate", "no_nan_check", "via_f32"} < {row["variant"] for row in rows}
    assert all(row["time_ns"] for row in rows)


def test_flushed_answers_are_counted_and_shown():
    words = f"--op mul --input subnormal --n 1000 --variant simd --device cpu --threads 1 {BRIEFLY}"
    rows = {row["ftz"]: row for row in run_rows(words)}
    assert [row["status"] for row in rows.values()] == ["pass", "pass"]
    assert (rows["off"]["flushed"], rows["on"]["flushed"]) == ("0", "1000")
    assert float(rows["on"]["bytes_per_s"]) == pytest.approx(12 * float(rows["on"]["items_per_s"]))
    assert "1,000" in ulpgate(f"run {words}").stdout.split("flushed")[2]
    assert "pass, 1 flushed" in ulpgate("eval mul --x 1e-40 --y 2").stdout


def test_a_decimal_for_a_16_bit_type_is_rounded_once_and_printed_as_it_is_held():
    # Just above the tie 1 + 2^-8, by less than f32 or f64 can hold.
    shown = ulpgate(
        "eval neg --dtype bf16 --x=1.00390625000000000000001,0.0078125,-0,inf,-nan"
    ).stdout
    assert "1.0078125  0.0078125  -0  inf  -nan" in shown
