"""Keywords as the command line's flags."""

import os
import re
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path

from ulpgate.adapters.dtypes import AS_BITS, NAMES, PACKED
from ulpgate.api.host_arrays import on_the_host
from ulpgate.built import native
from ulpgate.errors import UsageError

_REFUSED = {
    "op": "the operation is the first argument",
    "resume": "nothing shows that the kernels are still the same",
    "rows": "the result has them",
    "help": "see help(ulpgate.run)",
}


def values_of(keyword: str, value: object) -> list[str]:
    """For the flag of that name."""
    several = value if isinstance(value, list | tuple | range) else [value]
    if not several:
        raise UsageError(f"{keyword} is an empty list")
    return [part for each in several for part in _texts_of(keyword, each)]


def flags_of(keywords: Mapping[str, object], folder: Path) -> dict[str, list[str]]:
    flags: dict[str, list[str]] = {}
    saved_as_bits: set[str] = set()
    for keyword, value in keywords.items():
        if keyword in _REFUSED:
            raise UsageError(f"there is no keyword {keyword}: {_REFUSED[keyword]}")
        flag = keyword if keyword.startswith("benchmark_") else keyword.replace("_", "-")
        if keyword == "input" and value is not None:
            saved_as_bits = _add_inputs(value, folder, flags)
        elif isinstance(value, bool) and keyword != "ftz":
            flags |= {flag: []} if value else {}
        elif value is not None:
            flags[flag] = values_of(keyword, value)
    # The file does not say whose bits it holds.
    for dtype in sorted(saved_as_bits):
        named = ",".join(flags.setdefault("dtype", [dtype])).replace(",", " ").split()
        if others := [each for each in map(native().type_named, named) if each != dtype]:
            raise UsageError(f"input is an array of {dtype}, and not of {others[0]}")
    return flags


def refuse_unclear_shape(n: object) -> None:
    """For an operation on rows. To the others, a tuple is a list of lengths."""
    if isinstance(n, tuple) and len(n) > 1 and all(isinstance(each, Integral) for each in n):
        raise UsageError(
            f"n={tuple(n)} could be a shape or several lengths; "
            f'write n="{_shape_text(n)}" for the one, or n={list(n)} for the other'
        )


def in_keywords(message: str) -> str:
    """The program's message, for someone who typed no flag."""
    message = re.sub(r"; see `ulpgate \w+ --help`", "", message)
    return re.sub(r"(?<![\w'\"/-])--([a-z][\w-]*)", lambda x: x[1].replace("-", "_"), message)


def _texts_of(keyword: str, value: object) -> list[str]:
    if keyword == "ftz" and isinstance(value, bool):
        return ["on" if value else "off"]
    if keyword in ("dtype", "to") and not isinstance(value, str):
        # np.float32, np.dtype("f4"), torch.bfloat16
        name = getattr(value, "__name__", str(value))
        return ["e2m1" if keyword == "to" and name.endswith(PACKED) else name]
    if keyword == "n" and isinstance(value, tuple):
        return [_shape_text(value)]
    if keyword in ("device", "direction"):
        return [part.strip().replace("cuda", "gpu") for part in str(value).split(",")]
    return [os.fspath(value) if isinstance(value, os.PathLike) else str(value)]


def _shape_text(shape: tuple[object, ...]) -> str:
    return "x".join(map(str, shape))


def _add_inputs(value: object, folder: Path, flags: dict[str, list[str]]) -> set[str]:
    """Returns the types among them that NumPy lacks."""
    import numpy as np

    # A list of numbers is one array.
    is_several = isinstance(value, list | tuple) and not any(
        isinstance(each, int | float) for each in value[:1]
    )
    inputs = flags["input"] = []
    dtypes = set()
    for each in value if is_several else [value]:  # type: ignore[attr-defined]
        if isinstance(each, str | os.PathLike):
            inputs += _texts_of("input", each)
            continue
        array = on_the_host(each)
        if array.dtype not in NAMES:
            raise UsageError(f"input has the type {array.dtype}, which no operation takes")
        path = folder / f"input{len(inputs) or ''}.npy"
        np.save(path, np.asarray(array.values, order="C"))
        inputs.append(str(path))
        dtypes.add(array.dtype)
    if not inputs:
        raise UsageError("input is an empty list")
    return dtypes & set(AS_BITS)
