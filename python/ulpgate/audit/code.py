"""What the audit runs. It is all source text, so a reproducer is the very code that ran."""

from dataclasses import dataclass
from typing import NamedTuple

from ulpgate.adapters.adapter import Adapter
from ulpgate.audit.sets import Kind

# CuPy has no CPU device.
AUDITED = ("numpy", "torch", "jax", "tensorflow")
EXTREMA = ("minimum", "maximum")
FUNCTIONS = ("logaddexp", "exp", "log", "tanh", "sigmoid", "silu", "gelu", "gelu_tanh")
ON_ROWS = ("sum", "softmax", "log_softmax", "logsumexp", "rms_norm", "layer_norm")
# The operations that adapters have calls for, each with the order that frameworks aim at. None of
# them offers `total`.
OPERATIONS = (
    dict.fromkeys(["sort", "argsort", "argmax", "argmin"], "numeric")
    | dict.fromkeys(["range", "cast", "convert", "neg", "add", "sub", "mul", "div"], "")
    | dict.fromkeys([*EXTREMA, *FUNCTIONS], "")
    | dict.fromkeys(["lt", "le", "gt", "ge", "eq", "ne"], "ieee")
    | dict.fromkeys(ON_ROWS, "")
    | {"topk": "numeric"}
)


class Device(NamedTuple):
    kind: str = "cpu"
    # As the framework names it.
    name: str = "cpu"
    number: int = 0
    hardware: str = ""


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
            self.adapter.widen,
        ]
        return "\n".join(filter(None, lines))

    @property
    def scope(self) -> str:
        return self._filled(self.adapter.scope)

    @property
    def call(self) -> str:
        return self._filled(self.adapter.call_for(self.kind.op, self.kind.direction))

    @property
    def constants(self) -> dict[str, str]:
        """The parameters of the whole set that the call may name."""
        return {name: value for name, value in self.kind.params if name == "eps"}

    def put(self, array: str) -> str:
        return self._filled(self.adapter.put_for(self.kind.dtype), array)

    def get(self, array: str, dtype: str) -> str:
        return self._filled(self.adapter.get_for(dtype), array)

    def _filled(self, template: str, array: str = "") -> str:
        return template.format(
            array=array,
            dtype=self.adapter.types[self.kind.dtype],
            to=self.adapter.types.get(self.kind.to),
            device=self.device.name,
            number=self.device.number,
        )
