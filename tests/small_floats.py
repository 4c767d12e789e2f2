"""The small floats by ml_dtypes, and corpora of them as arrays."""

import json
from pathlib import Path

import ml_dtypes
import numpy as np
from harness import ulpgate

TYPES = {
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e2m1": ml_dtypes.float4_e2m1fn,
    "e8m0": ml_dtypes.float8_e8m0fnu,
}
SOURCES = ["f32", "f16", "bf16"]
TARGETS = ["e4m3", "e5m2", "e2m1"]


def as_saved(values):
    return (
        values if values.dtype in (np.float16, np.float32) else values.view(f"u{values.itemsize}")
    )


def greatest_of(name):
    return float(ml_dtypes.finfo(TYPES[name]).max)


def sets_of(words):
    """Writes a corpus, and gives each set's entry, its files' stem, and its operand."""
    ulpgate(f"corpus {words} --out corpus")
    for entry in json.loads(Path("corpus/corpus.json").read_text())["sets"]:
        stem = f"corpus/{entry['name']}"
        yield entry, stem, np.load(f"{stem}.x.npy").view(TYPES[entry["dtype"]])


def reference_blocks(dtype, to, scale):
    """The whole blocks of quantize's corpus as f32, with the reference's codes and scales."""
    selection = f"--op quantize --dtype {dtype} --to {to} --scale {scale} --force"
    ((entry, stem, x),) = sets_of(selection)
    pieces = np.split(x, np.cumsum(entry["lengths"])[:-1])
    x = np.concatenate([piece[: len(piece) // 32 * 32] for piece in pieces])
    np.save(f"{stem}.x", as_saved(x))
    np.save(f"{stem}.out", np.zeros(len(x) // (2 if to == "e2m1" else 1), np.uint8))
    np.save(f"{stem}.scales", np.zeros(len(x) // 32, np.uint8))
    index = {"format": 1, "sets": [entry | {"lengths": [len(x)]}]}
    Path("corpus/corpus.json").write_text(json.dumps(index))
    ulpgate("judge corpus --save", status=1)
    codes = np.load(f"{stem}.expected.npy")
    if to == "e2m1":
        codes = np.stack([codes & 15, codes >> 4], -1)
    with np.errstate(invalid="ignore"):
        blocks = x.astype(np.float32).reshape(-1, 32)
    return blocks, codes.reshape(-1, 32), np.load(f"{stem}.scales.expected.npy")
