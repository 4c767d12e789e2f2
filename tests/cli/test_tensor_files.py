import io
import json
import os
import struct
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import (
    BIN,
    BRIEFLY,
    ONE_MODE,
    bits_of,
    evaluate,
    names,
    needs_real_memory,
    refusal,
    run_rows,
    with_peak_bytes,
)

VALUES = np.random.default_rng(5).normal(size=60).astype(np.float32)
ONE_CASE = f"--op sort --order total --direction asc --variant radix {ONE_MODE}"


def with_header(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def entry(start, end, shape, dtype="F32"):
    return {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}


def safetensors(arrays, **types):
    header, data = {"__metadata__": {"format": "pt", "shape": "not a tensor's"}}, b""
    for name, array in arrays.items():
        own = "BOOL" if array.dtype == bool else f"{array.dtype.kind.upper()}{8 * array.itemsize}"
        header[name] = entry(len(data), len(data) + array.nbytes, array.shape, types.get(name, own))
        data += array.tobytes()
    return with_header(header, data)


def npz(arrays, save=np.savez):
    buffer = io.BytesIO()
    save(buffer, **arrays)
    return buffer.getvalue()


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        archive.comment = b"a comment follows the last record"
    return buffer.getvalue()


@pytest.fixture(params=["m.safetensors", "m.npz", "DEFLATED.NPZ"])
def save(request):
    def write(arrays):
        how = np.savez if request.param == "m.npz" else np.savez_compressed
        is_zip = request.param != "m.safetensors"
        Path(request.param).write_bytes(npz(arrays, how) if is_zip else safetensors(arrays))
        return request.param

    return write


def assert_read_as(argument, array):
    """Negation gives back every element in its place."""
    answer = evaluate(f"neg {ONE_MODE}", f"--x={argument}")
    assert answer["reference"] == bits_of(-np.ravel(array))


def inputs(argument):
    cases = names(ONE_CASE, f"--input={argument}")
    return [case.split("/input:")[1].split("/")[0] for case in cases]


def arrays_in(argument):
    return [name.split(":", 1)[1].split("@")[0] for name in inputs(argument)]


def test_each_array_is_read_by_its_name(save):
    arrays = {
        "half": VALUES.astype(np.float16).reshape(3, 1, 20),
        "empty": np.zeros((2, 0), np.float32),
        "scalar": np.array(2.5),
        "single": VALUES,
    }
    file = save(arrays)
    for name, array in arrays.items():
        assert_read_as(f"{file}:{name}", array)


def test_an_array_may_be_longer_than_the_readers_buffer(save):
    array = np.random.default_rng(1).normal(size=30_000)
    assert_read_as(save({"before": VALUES, "x": array}) + ":x", array)


def test_a_bare_file_is_its_only_array(save):
    file = save({"x": VALUES})
    assert inputs(file) == inputs(f"{file}:x")
    assert "it has 2 arrays" in refusal("list --input", save({"x": VALUES, "y": VALUES}))


def test_a_glob_gives_the_floats_in_natural_order(save):
    floats = {f"h.{i}.w": VALUES for i in (10, 2, 1)}
    file = save({**floats, "h.1.mask": VALUES > 0, "ids": np.arange(3)})
    assert arrays_in(f"{file}:*") == ["h.1.w", "h.2.w", "h.10.w"]
    assert arrays_in(f"{file}:h.[12].?") == ["h.1.w", "h.2.w"]
    assert "it holds integers" in refusal("list --op sort --input", f"{file}:ids")
    assert "/dtype:i64/" in names("--op convert --input", f"{file}:i*")[0]
    assert "matches 3: 'h.1.w', 'h.2.w', 'h.10.w'" in refusal("eval neg --x", f"{file}:h*")


def test_a_missing_name_lists_the_nearest_first(save):
    file = save({f"model.h.{i}.weight": VALUES for i in range(100)})
    message = refusal("list --input", f"{file}:h.57.wieght")
    assert "no array matches 'h.57.wieght'; it has 'model.h.57.weight', " in message
    assert "and 88 more" in message


def test_the_hash_covers_the_arrays_type_shape_and_bytes_alone(save):
    [usual] = inputs(save({"x": VALUES}) + ":x")
    assert inputs(save({"other": VALUES[:7], "x": VALUES}) + ":x") == [usual]
    for changed in (VALUES[::-1], VALUES.reshape(1, 60), VALUES.view(np.float16)):
        assert inputs(save({"x": changed}) + ":x") != [usual]


def test_case_names_do_not_change():
    Path("x.npy").write_bytes(npy(np.arange(3, dtype="<f4")))
    Path("m.safetensors").write_bytes(safetensors({"x": np.arange(3, dtype="<f4")}))
    assert inputs("x.npy,m.safetensors") == ["x.npy@663bab0a4732", "m.safetensors:x@285d36d197a9"]


def test_any_name_is_run_and_reproduced():
    odd = ["w*", "w[0]", "dense/kernel:0", "a, b\n", "\\x41", "A", "é\0", ""]
    arrays = {name: np.full(20 + i, -1.0) for i, name in enumerate(odd)}
    Path("m.safetensors").write_bytes(safetensors(arrays))
    assert arrays_in("m.safetensors:w*") == ["w*"]
    Path("m.safetensors:A").write_bytes(npy(VALUES))
    rows = run_rows(
        f"--op cast --to u8 --variant native {ONE_MODE} {BRIEFLY} --input m.safetensors:*"
    )
    assert sorted(int(row["n"]) for row in rows) == list(range(20, 20 + len(odd)))
    for row in rows:
        again = subprocess.run(
            row["detail"].split("; reproduce: ")[1] + " --skip-corpus",
            shell=True,
            capture_output=True,
            text=True,
            env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"},
        )
        assert f"{row['n']} of {row['n']} elements wrong" in again.stdout, again.stderr


def test_a_file_whose_name_has_a_colon_wins():
    Path("a.npz").write_bytes(npz({"x": VALUES, "b:x": VALUES}))
    Path("a.npz:x").write_bytes(npy(VALUES[:3]))
    Path("a.npz:b").write_bytes(safetensors({"x": VALUES[:5]}))
    assert_read_as("a.npz:x", VALUES[:3])
    assert_read_as("a.npz:b:x", VALUES[:5])


def test_a_name_needs_a_file_that_has_names():
    np.save("x.npy", VALUES)
    assert "leave out ':x'" in refusal("list --input x.npy:x")
    assert "'no.npz': No such file" in refusal("list --input no.npz:x")


def test_safetensors_says_which_values_are_bf16():
    bits = np.array([0x4000, 0xBF80, 0x3F80], np.uint16)
    Path("m.safetensors").write_bytes(safetensors({"x": bits}, x="BF16"))
    assert evaluate("sort --x m.safetensors")["reference"] == ["0xbf80", "0x3f80", "0x4000"]
    assert "--dtype bf16, not f16" in refusal("list --op sort --input m.safetensors --dtype f16")


@pytest.mark.parametrize(
    ("name", "bits"),
    [("F8_E4M3", "0x40000000"), ("F8_E5M2", "0x40000000"), ("F8_E8M0", "0x20000000")],
)
def test_a_small_float_needs_no_dtype_and_a_glob_prefers_the_others(name, bits):
    Path("m.safetensors").write_bytes(safetensors({"x": VALUES, "q": np.uint8([0x40])}, q=name))
    assert evaluate("convert --x m.safetensors:q")["reference"] == [bits]
    assert arrays_in("m.safetensors:*") == ["x"]


def test_a_type_that_cannot_be_read_is_refused_only_by_name():
    small = {"x": VALUES, "q": np.zeros(4, np.uint8)}
    Path("m.safetensors").write_bytes(safetensors(small, q="F6_E2M3"))
    Path("m.npz").write_bytes(zipped({"x": npy(VALUES), "q.npy": npy([None]), "README": "Hello"}))
    assert arrays_in("m.safetensors:*") == arrays_in("m.npz:*") == ["x"]
    assert "'m.safetensors:q': its type 'F6_E2M3'" in refusal("list --input m.safetensors:q")
    assert "'|O' is not a numeric type" in refusal("list --input m.npz:q")
    assert "not in the .npy format" in refusal("list --input m.npz:README")


@pytest.mark.parametrize("how", [np.savez, np.savez_compressed])
def test_npz_has_zip64_either_byte_order_and_either_layout(how, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 8)
    array = np.asfortranarray(VALUES.astype(">f8").reshape(3, 1, 4, 5))
    content = npz({"before": VALUES, "x": array}, how)
    assert b"PK\6\6" in content
    Path("m.npz").write_bytes(content)
    assert_read_as("m.npz:x", array)
    assert inputs("m.npz:x.npy") == inputs("m.npz:x")


@needs_real_memory
def test_only_the_named_tensor_is_read():
    huge = 2**33
    header = {"huge": entry(0, huge, [huge // 4]), "x": entry(huge, huge + 240, [60])}
    with open("m.safetensors", "wb") as file:
        file.write(with_header(header))
        file.seek(huge, os.SEEK_CUR)
        file.write(VALUES.tobytes())
    assert with_peak_bytes(f"check {ONE_CASE} --skip-corpus --input m.safetensors:x")[1] < 2**28
    Path("m.safetensors").unlink()


def assert_refused(file, content, cause):
    Path(file).write_bytes(content)
    message = refusal(f"run --op sort --input {file}:x")
    assert f"cannot use '{file}" in message
    assert cause in message


def cause_as_id(value):
    return value if isinstance(value, str) else ""


GOOD = safetensors({"x": VALUES, "y": VALUES})
ONE = json.dumps(entry(0, 0, [0]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"<!DOCTYPE html>", "not in the safetensors format"),
        (GOOD[:5], "truncated inside its header"),
        (GOOD[:50], "truncated inside its header"),
        (GOOD[:-1], "is truncated: its header promises 480 bytes of data, and 479 follow"),
        (GOOD + b"\n", "goes on after its last tensor"),
        (b"\xff" * 8 + b"{}", "the limit is 100,000,000"),
        (with_header({}), "holds no arrays"),
        (with_header(b'{"x": {'), "not valid JSON"),
        (with_header(b'{"x": {"shape": ' + b"[" * 10**5), "nested too deeply"),
        (with_header(f'{{"x": {ONE}, "x": {ONE}}}'.encode()), "two arrays named 'x'"),
        (with_header({"x\n": 1}), "about 'x\\x0a': it has no 'dtype'"),
        (with_header({"x": entry(0, 4, [-1])}), "'shape' is not a list of whole numbers"),
        (with_header({"x": entry(4, 0, [1])}), "not a start and an end"),
        (with_header({"x": entry(0, 4, [2])}), "call for 8 bytes, and its 'data_offsets' span 4"),
        (with_header({"x": entry(0, 0, [2**32, 2**32])}), "past the limit"),
        (with_header({"x": entry(0, 4, [1] * 65)}), "65 axes; the limit is 64"),
        (with_header({"x": entry(4, 8, [1])}, bytes(8)), "after a gap"),
        (with_header({"x": entry(0, 4, [1]), "y": entry(2, 6, [1])}, bytes(6)), "inside another"),
    ],
    ids=cause_as_id,
)
def test_a_bad_safetensors_file_is_refused_with_the_cause(content, cause):
    assert_refused("bad.safetensors", content, cause)


def patched(content, magic, offset, new):
    at = content.rindex(magic) + offset
    return content[:at] + new + content[at + len(new) :]


STORED = npz({"x": np.zeros(20_000, np.float32)})
DEFLATED = npz({"x": VALUES}, np.savez_compressed)
LISTED = b"PK\1\2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1.0,2.0\n", "not a zip archive"),
        (STORED[:-1], "is truncated"),
        (STORED[:100] + STORED[101:], "directory is not where"),
        (patched(STORED, LISTED, -1, b"\1"), "its CRC is"),
        (patched(DEFLATED, LISTED, 16, b"\1\2\3\4"), "its CRC is"),
        (patched(DEFLATED, LISTED, 20, b"\x40\0"), "compressed data is damaged"),
        (patched(DEFLATED, LISTED, 24, b"\0\0\0\x70"), "cannot unpack to 1,879,048,192"),
        (patched(DEFLATED, LISTED, 42, b"\0\0\1"), "past the end"),
        (patched(DEFLATED, LISTED, 8, b"\1"), "encrypted"),
        (patched(DEFLATED, LISTED, 10, b"\x0c"), "zip method 12"),
        (patched(DEFLATED, LISTED, 28, b"\xff"), "directory is damaged"),
        (patched(DEFLATED, b"PK\3\4", 30, b"y"), "directory is damaged"),
        (zipped({"x.npy": npy(VALUES)[:-1]}), "promises 240 bytes of data, and 239 follow"),
        (zipped({}), "holds no arrays"),
        (zipped({"model/data.pkl": ""}), "PyTorch checkpoint"),
    ],
    ids=cause_as_id,
)
def test_a_bad_npz_file_is_refused_with_the_cause(content, cause):
    assert_refused("bad.npz", content, cause)
