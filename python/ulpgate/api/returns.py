"""Takes a kernel's result. All of this is timed, so a lazy one has nowhere to hide its work."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from ulpgate.adapters import ADAPTERS
from ulpgate.adapters.adapter import CARRIERS, Adapter
from ulpgate.adapters.arrays import Arrays
from ulpgate.adapters.numpy import NumpyArrays
from ulpgate.api.operation import Shape, Signature
from ulpgate.built import native

# The array, its address or None, its bytes, and the number of its type; or else what is wrong.
Answer = tuple[object, int | None, int, int] | str

_OUR_NAMES = {name: ours for ours, name in CARRIERS.items() if ours != "bf16"} | {
    "bfloat16": "bf16"
}


def type_of(array: Any) -> str:
    """By our name, if we have one."""
    name = str(array.dtype).rpartition(".")[2]
    return _OUR_NAMES.get(name, name)


def is_pair(value: Any) -> bool:
    """Whether it is (values, indices), as each framework's top-k gives."""
    return (
        isinstance(value, tuple | list)
        and len(value) == 2
        and hasattr(value[0], "dtype")
        and _is_real(value[0].dtype)
    )


@cache
def _is_real(dtype: object) -> bool:
    return "float" in str(dtype)


def adapter_of(value: object) -> tuple[Adapter, Arrays] | None:
    for adapter in ADAPTERS.values():
        if adapter.arrays and adapter.name in sys.modules:
            arrays = adapter.arrays(adapter.name)
            if arrays.owns(value):
                return adapter, arrays
    return None


class Receiver:
    def __init__(self, signature: Signature, dtype: str, to: str, arrays: Arrays) -> None:
        self._takes_pairs = signature.has_k
        self._accepted = signature.accepted_types(dtype, to)
        self._own = arrays
        # What the results so far have been, so that the next costs two look-ups.
        self._finishers: dict[type, Callable[[Any], tuple[Any, int | None, bool]]] = {}
        self._types: dict[object, tuple[int, int]] = {}

    def receive(
        self, call: Callable[[], Any], shapes: list[Shape], length: int, on_gpu: bool
    ) -> Answer:
        result = call()
        if self._takes_pairs and is_pair(result):
            result = result[1]
        finish = self._finishers.get(type(result))
        if finish is None:
            if result is None:
                return "returned None; a kernel returns its output, or has a parameter named out"
            finish = self._finishers[type(result)] = self._finisher_for(result)
        array, address, is_off_host = finish(result)
        if is_off_host != on_gpu:
            return f"returned an array that is not on the {'GPU' if on_gpu else 'CPU'}"
        known = self._types.get(array.dtype)
        if known is None:
            name = type_of(array)
            if name not in self._accepted:
                what = f"a {type(result).__name__}" if name == "object" else f"the type {name}"
                return f"returned {what}, not {' or '.join(self._accepted)}"
            number = native().type_names().index("u8" if name == "bool" else name)
            known = self._types[array.dtype] = array.dtype.itemsize, number
        if array.shape not in shapes:
            return f"returned the shape {tuple(array.shape)}, not {shapes[0]}"
        return array, address, length * known[0], known[1]

    def _finisher_for(self, result: Any) -> Callable[[Any], tuple[Any, int | None, bool]]:
        if self._own.owns(result):
            return self._own.finish
        if callable(getattr(result, "result", None)):
            return self._finish_a_future
        _, arrays = adapter_of(result) or (None, NumpyArrays("numpy"))
        return arrays.finish

    def _finish_a_future(self, future: Any) -> tuple[Any, int | None, bool]:
        result = future.result()
        return self._finisher_for(result)(result)
