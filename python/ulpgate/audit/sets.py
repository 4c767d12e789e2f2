"""Sets of inputs, laid end to end as docs/corpus.md describes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ulpgate.audit.values import Array

# One input: its operands, or else its bounds.
Operands = tuple[Array, ...]


class Kind(NamedTuple):
    """What corpus.json says of a set, but for its name and lengths."""

    op: str
    dtype: str
    to: str
    order: str
    direction: str
    out_dtype: str
    # The settings besides `order` and `direction`, by name.
    params: tuple[tuple[str, str], ...]
    operands: tuple[str, ...]
    # The names of the numbers that make an input, where it has no operands.
    bounds: tuple[str, ...]
    is_elementwise: bool
    output: str
    # Of each input's or row's output, or None if that is as long as the input, or as `k`.
    out_length: int | None
    # The parameters that each input has its own value of: for rows `cols`, and perhaps `k`.
    counts: tuple[str, ...] = ()

    @property
    def axes(self) -> dict[str, str]:
        """Those that result files and JSON have a field for."""
        names = "op", "dtype", "to", "order", "direction", "out_dtype"
        return {name: getattr(self, name) for name in names}

    @property
    def settings(self) -> dict[str, str]:
        pairs = ("order", self.order), ("direction", self.direction), *self.params
        return {name: value for name, value in pairs if value}

    @property
    def params_text(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.params)

    @property
    def ulps(self) -> str:
        """The bound on a function's error, or nothing if it has none to set."""
        return dict(self.params).get("ulps", "")

    @property
    def overflow(self) -> str:
        """Of a conversion to a small float."""
        return dict(self.params).get("overflow", "")

    def with_ulps(self, ulps: float | None) -> "Kind":
        if not ulps or not self.ulps:
            return self
        params = dict(self.params) | {"ulps": str(ulps).removesuffix(".0")}
        return self._replace(params=tuple(params.items()))

    @property
    def types(self) -> str:
        return f"{self.dtype} to {self.to}" if self.to else self.dtype

    @property
    def title(self) -> str:
        return " ".join(filter(None, [self.op, self.types, self.direction, self.params_text]))

    @property
    def has_rows(self) -> bool:
        return "cols" in self.counts

    @property
    def is_ordering(self) -> bool:
        return not self.is_elementwise and not self.bounds and not self.ulps

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of the arrays that hold the inputs."""
        return ("bounds",) if self.bounds else self.operands


def offsets_of(lengths: Array) -> Array:
    """Where each stretch starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


@dataclass(frozen=True)
class Inputs:
    kind: Kind
    lengths: Array
    operands: Operands
    counts: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, kind: Kind, inputs: Sequence[Operands], k: int | Sequence[int] = 1) -> "Inputs":
        """Not for a range, whose length is not that of its operand. Each input is one row."""
        lengths = np.array([len(operands[0]) for operands in inputs], np.int64)
        counts = {"cols": lengths, "k": np.minimum(k, lengths)}
        operands = tuple(map(np.concatenate, zip(*inputs, strict=True)))
        return cls(kind, lengths, operands, {name: counts[name] for name in kind.counts})

    def alike(self, inputs: Sequence[Operands]) -> "Inputs":
        """Others of its kind, with its first `k`."""
        return Inputs.of(self.kind, inputs, self.counts_of(0).get("k", 1))

    def counts_of(self, number: int) -> dict[str, int]:
        return {name: int(values[number]) for name, values in self.counts.items()}

    @cached_property
    def row_counts(self) -> Array:
        cols = self.counts.get("cols", self.lengths)
        return np.where(cols == 0, 1, self.lengths // np.maximum(cols, 1))

    def row_by_row(self) -> "Inputs":
        """Each row as an input. The outputs lie as they did."""
        counts = {name: np.repeat(each, self.row_counts) for name, each in self.counts.items()}
        return Inputs(self.kind, counts["cols"], self.operands, counts)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, number: int) -> Operands:
        start, stop = self._offsets[number : number + 2]
        return tuple(operand[start:stop] for operand in self.operands)

    def __iter__(self) -> Iterator[Operands]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def operand_lengths(self) -> Array:
        return np.full(len(self), len(self.kind.bounds)) if self.kind.bounds else self.lengths

    @cached_property
    def out_lengths(self) -> Array:
        length = self.counts.get("k", self.kind.out_length)
        return self.lengths if length is None else self.row_counts * length

    @cached_property
    def out_offsets(self) -> Array:
        return offsets_of(self.out_lengths)

    def owners_of(self, positions: Array) -> Array:
        """The numbers of the inputs that gave these elements of the output."""
        return np.searchsorted(self.out_offsets, positions, side="right") - 1

    def output_of(self, number: int, outputs: Array) -> Array:
        return outputs[self.out_offsets[number] : self.out_offsets[number + 1]]

    def where(self, is_kept: Array) -> "Inputs":
        if is_kept.all():
            return self
        elements = np.repeat(is_kept, self.operand_lengths)
        operands = tuple(operand[elements] for operand in self.operands)
        counts = {name: values[is_kept] for name, values in self.counts.items()}
        return Inputs(self.kind, self.lengths[is_kept], operands, counts)

    def owning(self, positions: Array) -> tuple["Inputs", Array]:
        """The inputs that gave these elements of the output, and the positions of all they gave."""
        is_kept = np.zeros(len(self), bool)
        is_kept[self.owners_of(positions)] = True
        return self.where(is_kept), np.flatnonzero(np.repeat(is_kept, self.out_lengths))

    def only(self, number: int) -> "Inputs":
        counts = {name: values[number : number + 1] for name, values in self.counts.items()}
        return Inputs(self.kind, self.lengths[number : number + 1], self[number], counts)

    @cached_property
    def _offsets(self) -> Array:
        return offsets_of(self.operand_lengths)
