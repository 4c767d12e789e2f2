"""How a framework is called, for the audit and for the Python API.

Calls are source text, since the audit runs them in environments that have no ulpgate.
"""

from dataclasses import dataclass, field
from typing import Any

from ulpgate.adapters.arrays import Arrays
from ulpgate.adapters.dtypes import AS_BITS, NAMES, width_of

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


def types_in(module: str, others: str = "") -> dict[str, str]:
    """`others` is the module for the types that NumPy lacks. A version need not have them all."""
    return {
        dtype: f"{others if others and dtype in AS_BITS else module}.{name}"
        for dtype, name in NAMES.items()
    }


def _key_of(op: str, direction: str) -> str:
    return op.replace("convert", "cast") + " desc" * (direction == "desc")


def _with_bits(template: str, dtype: str) -> str:
    return template.replace("{bits}", str(8 * width_of(dtype)))


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """The templates may use {dtype}, {to}, {device} and {number}."""

    # Also that of its module.
    name: str
    title: str
    # Further modules whose versions matter.
    companions: tuple[str, ...] = ()
    # The companion that has the types that NumPy lacks, and their operations, if it has not.
    types_module: str = ""
    imports: str = ""
    # A statement that it needs before it keeps 64-bit types.
    widen: str = ""
    # An expression for the fields of each Device but the CPU.
    accelerators: str = "[]"
    # A context in which the calls run on the device.
    scope: str = ""
    types: dict[str, str]
    # From a NumPy array {array} to the framework's, and back. A type that NumPy lacks comes and
    # goes as unsigned integers of so many {bits}.
    put: str
    put_bits: str
    get: str
    get_bits: str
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

    def put_for(self, dtype: str) -> str:
        return _with_bits(self.put_bits, dtype) if dtype in AS_BITS else self.put

    def get_for(self, dtype: str) -> str:
        return _with_bits(self.get_bits, dtype) if dtype in AS_BITS else self.get

    def directions_of(self, op: str) -> list[str]:
        """Those that it has a call for. An operation without directions counts as `asc`."""
        return [each for each in ("asc", "desc") if _key_of(op, each) in self.calls]

    def execute(self, statement: str) -> dict[str, Any]:
        """After the imports. Returns the names that there are then."""
        names: dict[str, Any] = {}
        exec(f"import numpy as np\n{self.imports}\n{statement}", names)
        return names

    def evaluate(self, expression: str, **values: Any) -> Any:
        named = [each for each in (self.types_module, *self.extras) if each and each in expression]
        return eval(
            expression, self.execute("\n".join(f"import {each}" for each in named)) | values
        )
