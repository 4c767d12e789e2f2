"""Operations: the user's own, and what Python needs to know of any."""

import inspect
import pickle
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any

from ulpgate.adapters.dtypes import PACKED, SMALL_FLOATS
from ulpgate.api.pickling import pickled
from ulpgate.built import native
from ulpgate.errors import UsageError

_Function = Callable[..., Any]
Shape = tuple[int, ...]
_MOST_OPERANDS = 3
_INDICES = ("i64", "i32", "u32", "u64")


@dataclass(frozen=True)
class Operation:
    """An element-wise operation of your own, with one to three operands.

    `reference` gets a whole NumPy array of f64 for each operand. A result may lie `ulps` from its
    answer, and without that must be the nearest value. For results that cancel, `magnitude` gives
    from the same operands the least size at which an ulp is taken.
    """

    name: str
    reference: _Function
    _: KW_ONLY
    ulps: float | None = None
    magnitude: _Function | None = None


@dataclass(frozen=True)
class Definition:
    """An Operation as the binding takes it. Its functions may be pickles, for a worker to load."""

    name: str
    operands: int
    ulps: float | None
    reference: _Function | bytes
    magnitude: _Function | bytes | None

    def evaluate(self, part: str, operands: Sequence[bytearray]) -> object:
        import numpy as np

        function = getattr(self, part)
        arrays = [np.frombuffer(each, np.float64) for each in operands]
        with np.errstate(all="ignore"):
            answer = np.asarray(
                (_loaded(function) if type(function) is bytes else function)(*arrays)
            )
        is_constant = part == "magnitude" and answer.ndim == 0
        if answer.shape != arrays[0].shape and not is_constant:
            raise ValueError(f"the {part} gives the shape {answer.shape}, not {arrays[0].shape}")
        if part == "reference" and answer.dtype.kind == "f" and answer.itemsize < 8:
            raise TypeError(f"the reference gives {answer.dtype}, and must keep to float64")
        return np.broadcast_to(answer, arrays[0].shape).astype(np.float64, "C", "same_kind")


@cache
def _loaded(data: bytes) -> Any:
    return pickle.loads(data)


def definition_of(operation: Operation, *, is_sent: bool) -> Definition:
    def part(function: _Function, name: str) -> _Function | bytes:
        return pickled(function, f"the {name} of {operation.name}") if is_sent else function

    return Definition(
        operation.name,
        _count_operands(operation),
        None if operation.ulps is None else float(operation.ulps),
        part(operation.reference, "reference"),
        None if operation.magnitude is None else part(operation.magnitude, "magnitude"),
    )


def _count_operands(operation: Operation) -> int:
    # A ufunc says.
    count: int = getattr(operation.reference, "nin", 0)
    try:
        count = count or sum(
            each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
            for each in inspect.signature(operation.reference).parameters.values()
        )
    except (TypeError, ValueError):
        count = 0
    if not 1 <= count <= _MOST_OPERANDS:
        raise UsageError(
            f"the reference of {operation.name} must name one to three operands, like lambda x: -x"
        )
    return count


@dataclass(frozen=True)
class Signature:
    name: str
    operands: list[str]
    # Each `dtype` with its `to`, or "".
    forms: list[tuple[str, str]]
    # What a kernel can ask for, and of a choice, the names of its values.
    arguments: list[str]
    labels: dict[str, list[str]]
    # The arguments that are whole numbers.
    counts: list[str]
    usual_direction: str
    outputs: list[str]
    # Those of the outputs, for each form.
    output_types: dict[tuple[str, str], list[str]]
    # Whether the output is one element for each row, or `k` of them.
    is_reduction: bool
    is_elementwise: bool

    @property
    def has_rows(self) -> bool:
        return "cols" in self.arguments

    @property
    def has_k(self) -> bool:
        return "k" in self.arguments

    @property
    def has_blocks(self) -> bool:
        return "scales" in self.outputs

    def output_shapes(self, shape: Shape, k: int) -> list[Shape]:
        """For operands of that shape, the usual one first."""
        if self.has_k:
            return [(*shape[:-1], k)]
        return [shape[:-1], (*shape[:-1], 1)] if self.is_reduction else [shape]

    def is_packed(self, dtype: str, to: str, output: int) -> bool:
        """Whether it has two codes in a byte."""
        return to == "e2m1" and self.output_types[dtype, to][output] == "u8"

    def accepted_types(self, dtype: str, to: str, output: int) -> tuple[str, ...]:
        """Frameworks have types of their own for indices and truth values, and some have none for
        a small float."""
        wanted = self.output_types[dtype, to][output]
        if self.is_packed(dtype, to, output):
            return wanted, to, PACKED
        if wanted in SMALL_FLOATS:
            return wanted, "u8"
        if wanted == (to or dtype):
            return (wanted,)
        if wanted == "u8":
            return wanted, "bool"
        return tuple(dict.fromkeys([wanted, *_INDICES]))

    def type_read(self, dtype: str, to: str, output: int, accepted: str) -> str:
        """What an array of an accepted type is to the gate, which converts only indices."""
        return accepted if accepted in _INDICES else self.output_types[dtype, to][output]


def signature_of(op: str | Definition) -> Signature:
    return Signature(**native().signature(op))
