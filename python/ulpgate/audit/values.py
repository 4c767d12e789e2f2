"""Arrays of ulpgate's types. Nothing here decides what is right."""

from functools import cache
from typing import Any

import numpy as np
import numpy.typing as npt

from ulpgate.adapters.dtypes import SMALL_FLOATS

Array = npt.NDArray[Any]

SMALLEST_NORMAL = {
    "f16": 2.0**-14,
    "bf16": 2.0**-126,
    "f32": 2.0**-126,
    "f64": 2.0**-1022,
    "c64": 2.0**-126,
    "c128": 2.0**-1022,
}


def is_float(dtype: str) -> bool:
    return dtype in SMALLEST_NORMAL or dtype in SMALL_FLOATS


def word_type(values: Array) -> str:
    return f"uint{8 * values.real.itemsize}"


def bits(values: Array) -> Array:
    """Of a complex number, those of its real part."""
    return np.ascontiguousarray(values.real).view(word_type(values))


def widened(values: Array, dtype: str) -> Array:
    """As f64; of a complex number, its real part."""
    if dtype in SMALL_FLOATS:
        values = _every_value_of(dtype)[values]
    elif dtype == "bf16":
        values = (values.astype(np.uint32) << 16).view(np.float32)
    with np.errstate(invalid="ignore"):
        return values.real.astype(np.float64)


@cache
def _every_value_of(small_float: str) -> Array:
    """By its byte. ml_dtypes is not asked, since it is among the audited."""
    codes = np.arange(256)
    if small_float == "e8m0":
        return np.where(codes == 0xFF, np.nan, np.ldexp(1.0, codes - 127))
    exponent_bits, fraction_bits = int(small_float[1]), int(small_float[3])
    sign = 1 << exponent_bits + fraction_bits
    exponents, fractions = np.divmod(codes % sign, 1 << fraction_bits)
    bias = 2 ** (exponent_bits - 1) - 1
    sizes = np.ldexp(fractions / 2**fraction_bits + (exponents > 0), exponents.clip(1) - bias)
    if small_float == "e5m2":
        sizes = np.where(exponents == 31, np.where(fractions, np.nan, np.inf), sizes)
    elif small_float == "e4m3":
        sizes[codes % sign == sign - 1] = np.nan
    values: Array = np.where(codes & sign, -sizes, sizes)
    return values


def narrowed(values: Array, dtype: str) -> Array:
    """From f32 to the nearest f16 or bf16."""
    if dtype == "f16":
        with np.errstate(all="ignore"):
            return values.astype(np.float16)
    words = np.where(np.isnan(values), np.float32("nan"), values).view(np.uint32)
    rounded: Array = ((words + 0x7FFF + (words >> 16 & 1)) >> 16).astype(np.uint16)
    return rounded


def is_nan(values: Array, dtype: str) -> Array:
    nans: Array = np.isnan(widened(values, dtype))
    return nans


def with_one_nan(values: Array, dtype: str) -> Array:
    """Every NaN becomes the one whose bits are all set."""
    changed = values.copy()
    changed.real.view(word_type(values))[is_nan(values, dtype)] = np.iinfo(word_type(values)).max
    return changed


def flushed(values: Array, dtype: str) -> Array:
    """Subnormals become zeros of their sign."""
    changed = values.copy()
    if dtype in SMALLEST_NORMAL:
        words = changed.real.view(word_type(values))
        is_tiny = np.abs(widened(values, dtype)) < SMALLEST_NORMAL[dtype]
        words[is_tiny] &= words.dtype.type(1 << 8 * words.itemsize - 1)
    return changed


def decimals(values: Array, dtype: str) -> list[str]:
    if not is_float(dtype):
        return list(map(str, values.tolist()))
    with np.errstate(invalid="ignore"):
        numbers = widened(values, dtype).astype(np.float32) if values.itemsize <= 2 else values
    signs = (bits(values) >> 8 * values.real.itemsize - 1) * (dtype != "e8m0")
    return [
        "-nan" if sign and str(number) == "nan" else _decimal(number)
        for number, sign in zip(numbers, signs, strict=True)
    ]


def _decimal(number: Any) -> str:
    """Whole numbers in full, since f32's 2^31 is also 2.1474836e+09, which fits i32."""
    is_whole = np.isrealobj(number) and abs(number) < 1e20 and number == np.trunc(number)
    return f"{float(number):.1f}" if is_whole else str(number)
