"""Operations: the user's own, and what Python needs to know of any."""

import inspect
import pickle
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any

from ulpgate.api.pickling import pickled
from ulpgate.built import native
from ulpgate.errors import UsageError

_Function = Callable[..., Any]
Shape = tuple[int, ...]
_MOST_OPERANDS = 3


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
    # The output's type, unless it is the problem's.
    fixed_output: str
    # Whether the output is one element for each row, or `k` of them.
    is_reduction: bool
    is_elementwise: bool

    @property
    def has_rows(self) -> bool:
        return "cols" in self.arguments

    @property
    def has_k(self) -> bool:
        return "k" in self.arguments

    def output_shapes(self, shape: Shape, k: int) -> list[Shape]:
        """For operands of that shape, the usual one first."""
        if self.has_k:
            return [(*shape[:-1], k)]
        return [shape[:-1], (*shape[:-1], 1)] if self.is_reduction else [shape]

    def output_type(self, dtype: str, to: str) -> str:
        return self.fixed_output or to or dtype

    def accepted_types(self, dtype: str, to: str) -> tuple[str, ...]:
        """Frameworks have types of their own for indices and truth values."""
        wanted = self.output_type(dtype, to)
        if self.fixed_output == "u8":
            return wanted, "bool"
        return tuple(
            dict.fromkeys([wanted, "i64", "i32", "u32", "u64"][: 5 if self.fixed_output else 1])
        )


def signature_of(op: str | Definition) -> Signature:
    return Signature(**native().signature(op))
