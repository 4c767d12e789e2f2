"""How a framework is called. It is all source text, so a reproducer is the very code that ran."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ulpgate.audit.causes import Cause
from ulpgate.audit.sets import Kind
from ulpgate.audit.values import CARRIERS

# The operations that adapters have calls for, each with the order that frameworks aim at. None of
# them offers `total`.
OPERATIONS = (
    dict.fromkeys(["sort", "argsort", "argmax", "argmin"], "numeric")
    | dict.fromkeys(
        ["range", "cast", "convert", "neg", "add", "sub", "mul", "div", "logaddexp"], ""
    )
    | dict.fromkeys(["lt", "le", "gt", "ge", "eq", "ne"], "ieee")
)
OPERATORS = {
    "neg": "-x",
    "add": "x + y",
    "sub": "x - y",
    "mul": "x * y",
    "div": "x / y",
    "lt": "x < y",
    "le": "x <= y",
    "gt": "x > y",
    "ge": "x >= y",
    "eq": "x == y",
    "ne": "x != y",
}


class Device(NamedTuple):
    kind: str = "cpu"
    # As the framework names it.
    name: str = "cpu"
    number: int = 0
    hardware: str = ""


def types_in(module: str, bf16: str = "") -> dict[str, str]:
    named = {dtype: f"{module}.{name}" for dtype, name in CARRIERS.items()}
    return named | {"bf16": bf16 or f"{module}.bfloat16"}


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """The templates may use {dtype}, {to}, {device} and {number}."""

    # Also that of its module.
    name: str
    title: str
    # Further modules whose versions matter.
    companions: tuple[str, ...] = ()
    # The companion that bf16 and its operations come from, if they are not the framework's own.
    bf16_module: str = ""
    imports: str = ""
    # An expression for the fields of each Device but the CPU.
    accelerators: str = "[]"
    # A context in which the calls run on the device.
    scope: str = ""
    types: dict[str, str]
    # From a NumPy array {array} to the framework's, and back. bf16 comes and goes as uint16.
    put: str
    put_bf16: str
    get: str
    get_bf16: str
    # Expressions in x and y, or in start, stop and step. `cast` also serves for `convert`.
    calls: dict[str, str]
    # Whether the whole corpus would take it more than a minute.
    is_slow: bool = False
    # What its own documentation says.
    documents: dict[Cause, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Code:
    """An adapter's templates, filled in for one kind of problem on one device."""

    adapter: Adapter
    kind: Kind
    device: Device

    @property
    def imports(self) -> str:
        needs_ml_dtypes = "ml_dtypes" in self.put("") + self.call
        lines = [
            *["import ml_dtypes"] * needs_ml_dtypes,
            "import numpy as np",
            self.adapter.imports,
        ]
        return "\n".join(lines).strip()

    @property
    def scope(self) -> str:
        return self._filled(self.adapter.scope)

    @property
    def call(self) -> str:
        key = self.kind.op.replace("convert", "cast") + " desc" * (self.kind.direction == "desc")
        return self._filled(self.adapter.calls[key])

    def put(self, array: str) -> str:
        is_bf16 = self.kind.dtype == "bf16"
        return self._filled(self.adapter.put_bf16 if is_bf16 else self.adapter.put, array)

    def get(self, array: str, dtype: str) -> str:
        return self._filled(self.adapter.get_bf16 if dtype == "bf16" else self.adapter.get, array)

    def _filled(self, template: str, array: str = "") -> str:
        return template.format(
            array=array,
            dtype=self.adapter.types[self.kind.dtype],
            to=self.adapter.types.get(self.kind.to),
            device=self.device.name,
            number=self.device.number,
        )
