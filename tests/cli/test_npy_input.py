import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import BIN, BRIEFLY, ONE_MODE, bits_of, evaluate, names, refusal, run_rows

VALUES = np.random.default_rng(5).normal(size=60)


def saved(array, version=None):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, array, version=version)
    return buffer.getvalue()


def assert_read_as(array, words=""):
    """Sorted values and their order together give back every element in its place."""
    flat = np.ravel(array)
    one = f"--x x.npy {words} --variant radix {ONE_MODE}"
    assert evaluate(f"argsort {one}")["reference"] == np.argsort(flat, kind="stable").tolist()
    assert evaluate(f"sort {one}")["reference"] == bits_of(np.sort(flat))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("descr", ["<f2", ">f2", "<f4", ">f4", "<f8", ">f8"])
def test_every_version_type_and_byte_order(version, descr):
    array = VALUES.astype(descr)
    Path("x.npy").write_bytes(saved(array, version))
    assert_read_as(array)


@pytest.mark.parametrize("layout", ["C", "F"])
@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (6, 10), (3, 1, 4, 5)])
def test_any_shape_is_flattened_as_ravel_does(shape, layout):
    array = np.array(VALUES[: int(np.prod(shape))].reshape(shape), order=layout)
    np.save("x.npy", array)
    assert_read_as(array)


@pytest.mark.parametrize("descr", ["V2", "<u2", ">u2"])
def test_bf16_comes_as_bare_bits(descr):
    bits = np.array([0x4000, 0xBF80, 0x7FC1, 0x3F80], np.uint16)
    np.save("x.npy", bits.view(descr) if descr == "V2" else bits.astype(descr))
    answer = evaluate("sort --x x.npy --dtype bf16")
    assert answer["reference"] == ["0xbf80", "0x3f80", "0x4000", "0x7fc1"]
    assert "/dtype:bf16/" in names("--op sort --input x.npy --dtype bf16")[0]
    assert "--dtype bf16" in refusal("run --op sort --input x.npy")


def test_a_run_gates_and_times_every_variant():
    np.save("data.npy", VALUES.astype(np.float32).reshape(6, 10))
    rows = run_rows(f"--op sort --input data.npy {ONE_MODE} {BRIEFLY}")
    every = {name.split("/variant:")[1].split("/")[0] for name in names("--op sort --device cpu")}
    assert {row["variant"] for row in rows} == every
    assert "float_merge" in every
    assert {(row["n"], row["dtype"], row["status"]) for row in rows} == {("60", "f32", "pass")}
    assert all(float(row["time_ns"]) > 0 for row in rows)


def test_a_file_is_named_by_its_base_name_and_content():
    Path("elsewhere").mkdir()
    np.save("data.npy", VALUES)
    np.save("elsewhere/data.npy", VALUES)
    here = names("--op cast --input data.npy")
    assert "/input:data.npy@" in here[0]
    assert names("--op cast --input elsewhere/data.npy") == here
    np.save("elsewhere/data.npy", VALUES[::-1])
    assert names("--op cast --input elsewhere/data.npy") != here


def test_a_files_name_stays_text_in_the_csv_and_in_the_command():
    name = "=it's $(touch hacked), really.npy"
    np.save(name, np.array([-1.0] * 30))
    home = {**os.environ, "HOME": os.getcwd(), "PATH": f"{BIN}:{os.environ['PATH']}"}
    [row] = run_rows(
        f"--op cast --to u8 --variant native {ONE_MODE} {BRIEFLY}",
        f"--input={Path(name).absolute()}",
        env=home,
    )
    assert row["input"].startswith(f"'{name}@")
    assert os.getcwd() not in row["detail"]
    again = subprocess.run(
        row["detail"].split("; reproduce: ")[1],
        shell=True,
        capture_output=True,
        text=True,
        env=home,
    )
    assert "30 of 30 elements wrong" in again.stdout
    assert not Path("hacked").exists()


GOOD = saved(VALUES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"1.0,2.0\n", "not in the .npy format"),
        (GOOD[:3], "truncated inside its header"),
        (GOOD[:40], "truncated inside its header"),
        (GOOD[:-1], "is truncated: its header promises 480 bytes of data, and 479 follow"),
        (GOOD + GOOD, "more than one array"),
        (GOOD[:6] + b"\x04" + GOOD[7:], "versions 1 to 3"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "the limit is 1,048,576"),
        (GOOD.replace(b"(60,)", b"(-6,)"), "malformed 'shape'"),
        (GOOD.replace(b"shape", b"shope"), "no 'shape'"),
        (GOOD.replace(b"False", b"Maybe"), "malformed 'fortran_order'"),
        (GOOD.replace(b"(60,), }" + b" " * 20, b"(4294967296, 4294967296), }"), "past the limit"),
        (saved(np.array(["a", "b"])), "'<U1' is not a numeric type"),
        (saved(np.array([None])), "'|O' is not a numeric type"),
        (saved(np.array([True])), "float16, float32 or float64"),
        (saved(np.array([1j])), "complex numbers (<c16)"),
        (saved(np.zeros(2, [("shape", "f4")])), "records"),
        (saved(np.arange(3)), "holds integers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(content, cause):
    Path("bad.npy").write_bytes(content)
    message = refusal("run --op sort --input bad.npy")
    assert "'bad.npy'" in message
    assert cause in message
    assert not Path("results").exists()


def test_a_file_that_does_not_fit_the_selection_is_refused():
    np.save("x.npy", VALUES)
    assert "--dtype f64, not f32" in refusal("run --op sort --input x.npy --dtype f32")
    assert "--n does not apply" in refusal("run --op sort --input x.npy --n 5")
    assert "range reads no array" in refusal("run --op range --input x.npy")
    assert "No such file" in refusal("run --op sort --input missing.npy")
    assert "not a regular file" in refusal("run --op sort --input ./")
    assert "another file of this run" in refusal("run --op sort --input x.npy --out x.npy --force")
    assert np.array_equal(np.load("x.npy"), VALUES)
