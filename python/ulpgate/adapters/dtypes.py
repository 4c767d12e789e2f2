"""Our names for the types, and those of the frameworks."""

import string

NAMES = {
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
    "i8": "int8",
    "i16": "int16",
    "i32": "int32",
    "i64": "int64",
    "u8": "uint8",
    "u16": "uint16",
    "u32": "uint32",
    "u64": "uint64",
    "e4m3": "float8_e4m3fn",
    "e5m2": "float8_e5m2",
    "e2m1": "float4_e2m1fn",
    "e8m0": "float8_e8m0fnu",
}
OUR_NAMES = {name: ours for ours, name in NAMES.items()}
SMALL_FLOATS = ("e4m3", "e5m2", "e2m1", "e8m0")
# PyTorch's type for a byte of two e2m1 codes, which to us is u8.
PACKED = "float4_e2m1fn_x2"
# The types that NumPy lacks, and the integers whose bits they travel as.
AS_BITS = {"bf16": "u16"} | dict.fromkeys([*SMALL_FLOATS, PACKED], "u8")


def carrier_of(dtype: str) -> str:
    """The name of the NumPy type that holds it."""
    return NAMES[AS_BITS.get(dtype, dtype)]


def width_of(dtype: str) -> int:
    """In bytes."""
    return int(carrier_of(dtype).lstrip(string.ascii_lowercase)) // 8
