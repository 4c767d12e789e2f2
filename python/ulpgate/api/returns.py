"""Takes a kernel's result. All of this is timed, so a lazy one has nowhere to hide its work."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from ulpgate.adapters import ADAPTERS
from ulpgate.adapters.adapter import Adapter
from ulpgate.adapters.arrays import Arrays
from ulpgate.adapters.dtypes import OUR_NAMES
from ulpgate.adapters.numpy import NumpyArrays
from ulpgate.api.operation import Shape, Signature
from ulpgate.built import native

# For each output the array, its address or None, its bytes, and the number of its type; or else
# what is wrong.
Answer = tuple[tuple[object, int | None, int, int], ...] | str
_Finisher = Callable[[Any], tuple[Any, int | None, bool]]


def type_of(array: Any) -> str:
    """By our name, if we have one."""
    return _name_of(array.dtype)


@cache
def _name_of(dtype: object) -> str:
    name = str(dtype).rpartition(".")[2]
    return OUR_NAMES.get(name, name)


def packed(codes: Any) -> Any:
    """NumPy's bytes of one e2m1 code each, as two in a byte along the last axis."""
    pairs = codes[..., ::2].copy()
    pairs[..., : codes.shape[-1] // 2] |= codes[..., 1::2] << 4
    return pairs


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
    """Of one output."""

    def __init__(
        self, signature: Signature, dtype: str, to: str, output: int, arrays: Arrays, on_gpu: bool
    ) -> None:
        self.name = signature.outputs[output]
        self._takes_pairs = signature.has_k
        self._takes_any_shape = signature.has_blocks
        self._is_packed = signature.is_packed(dtype, to, output)
        # An array of e2m1 is read through NumPy.
        self._accepted = [
            each
            for each in signature.accepted_types(dtype, to, output)
            if each != "e2m1" or not on_gpu
        ]
        self._type_read = partial(signature.type_read, dtype, to, output)
        self._own, self._on_gpu = arrays, on_gpu
        # What the results so far have been, so that the next costs two look-ups.
        self._finishers: dict[type, _Finisher] = {}
        self._types: dict[object, tuple[int, int]] = {}

    def receive(self, call: Callable[[], Any], shapes: list[Shape], length: int) -> Answer:
        result = call()
        if self._takes_pairs and is_pair(result):
            result = result[1]
        finish = self._finishers.get(type(result))
        if finish is None:
            if result is None:
                return (
                    "returned None; a kernel returns its output, or has a parameter named "
                    + self.name
                )
            finish = self._finisher_for(result)
            if "e2m1" in self._accepted:
                finish = partial(self._finish_e2m1, finish)
            self._finishers[type(result)] = finish
        array, address, is_off_host = finish(result)
        if is_off_host != self._on_gpu:
            return f"returned an array that is not on the {'GPU' if self._on_gpu else 'CPU'}"
        known = self._types.get(array.dtype)
        if known is None:
            name = type_of(array)
            if name not in self._accepted:
                what = f"a {type(result).__name__}" if name == "object" else f"the type {name}"
                return f"returned {what}, not {' or '.join(self._accepted)}"
            number = native().type_names().index(self._type_read(name))
            known = self._types[array.dtype] = array.dtype.itemsize, number
        if array.shape not in shapes and not (
            self._takes_any_shape and math.prod(array.shape) == length
        ):
            return f"returned the shape {tuple(array.shape)}, not {shapes[0]}"
        return ((array, address, length * known[0], known[1]),)

    def _finisher_for(self, result: Any) -> _Finisher:
        if self._own.owns(result):
            return self._own.finish
        if _is_a_future(result):
            return self._finish_a_future
        _, arrays = adapter_of(result) or (None, NumpyArrays("numpy"))
        return arrays.finish

    def _finish_a_future(self, future: Any) -> tuple[Any, int | None, bool]:
        result = future.result()
        return self._finisher_for(result)(result)

    def _finish_e2m1(self, finish: _Finisher, result: Any) -> tuple[Any, int | None, bool]:
        """How many codes JAX keeps in a byte is its own affair. NumPy keeps one."""
        array, address, is_off_host = finish(result)
        if is_off_host or type_of(array) != "e2m1":
            return array, address, is_off_host
        codes = array.__array__().view("u1")
        return packed(codes.ravel()) if self._is_packed else codes, None, False


def receive_several(
    receivers: Sequence[Receiver], call: Callable[[], Any], lengths: Sequence[int]
) -> Answer:
    results = call()
    if _is_a_future(results):
        results = results.result()
    if not isinstance(results, tuple | list) or len(results) != len(receivers):
        names = [each.name for each in receivers]
        return f"did not return ({', '.join(names)}), and has no parameters of those names"
    answers = []
    for receiver, result, length in zip(receivers, results, lengths, strict=True):
        answer = receiver.receive(partial(_itself, result), [(length,)], length)
        if isinstance(answer, str):
            return f"for {receiver.name}, {answer}"
        answers.append(answer[0])
    return tuple(answers)


def _is_a_future(result: object) -> bool:
    return callable(getattr(result, "result", None))


def _itself(result: object) -> object:
    return result
