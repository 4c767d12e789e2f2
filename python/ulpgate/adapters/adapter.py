"""How a framework is called, for the audit and for the Python API.

Calls are source text, since the audit runs them in environments that have no ulpgate.
"""

from dataclasses import dataclass, field
from typing import Any

from ulpgate.adapters.arrays import Arrays

# NumPy's names for them. It has no bf16, which therefore travels as its bits.
CARRIERS = {
    "f16": "float16",
    "bf16": "uint16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
    "i32": "int32",
    "i64": "int64",
    "u8": "uint8",
    "u32": "uint32",
    "u64": "uint64",
}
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


def types_in(module: str, bf16: str = "") -> dict[str, str]:
    named = {dtype: f"{module}.{name}" for dtype, name in CARRIERS.items()}
    return named | {"bf16": bf16 or f"{module}.bfloat16"}


def _key_of(op: str, direction: str) -> str:
    return op.replace("convert", "cast") + " desc" * (direction == "desc")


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
    # A statement that it needs before it keeps 64-bit types.
    widen: str = ""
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
    # Expressions in x and y, or in start, stop and step. `cast` also serves for `convert`. For an
    # operation on rows, x has two axes, and there may be k or eps.
    calls: dict[str, str]
    # Modules to import only for the calls that name them.
    extras: tuple[str, ...] = ()
    # How a user who minds its speed would wrap a {function} of rows and some {constants}.
    compiled: str = "{function}"
    # Whether the whole corpus would take it more than a minute.
    is_slow: bool = False
    # What its own documentation says, by the name of the audit's cause.
    documents: dict[str, str] = field(default_factory=dict)
    # None if kernels cannot take its arrays.
    arrays: type[Arrays] | None = None

    def call_for(self, op: str, direction: str) -> str:
        """Raises KeyError."""
        return self.calls[_key_of(op, direction)]

    def directions_of(self, op: str) -> list[str]:
        """Those that it has a call for. An operation without directions counts as `asc`."""
        return [each for each in ("asc", "desc") if _key_of(op, each) in self.calls]

    def execute(self, statement: str) -> dict[str, Any]:
        """After the imports. Returns the names that there are then."""
        names: dict[str, Any] = {}
        exec(f"import numpy as np\n{self.imports}\n{statement}", names)
        return names

    def evaluate(self, expression: str, **values: Any) -> Any:
        named = [each for each in (self.bf16_module, *self.extras) if each and each in expression]
        return eval(
            expression, self.execute("\n".join(f"import {each}" for each in named)) | values
        )
