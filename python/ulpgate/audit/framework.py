"""A framework on one device, as the rest of the audit sees it."""

import shlex
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from ulpgate.adapters.adapter import Adapter
from ulpgate.adapters.dtypes import AS_BITS, NAMES, carrier_of
from ulpgate.audit.code import Code, Device
from ulpgate.audit.process import Worker
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.values import Array, is_float


class Answers(NamedTuple):
    out: Array
    # Of each input's output, or -1 where it raised an exception.
    lengths: Array
    refusal: str


@dataclass(frozen=True)
class Framework:
    adapter: Adapter
    device: Device
    # By module, its own first.
    versions: dict[str, str]
    worker: Worker

    @property
    def title(self) -> str:
        where = "" if self.device.kind == "cpu" else f" {self.device.kind}:{self.device.number}"
        return self.adapter.title + where

    @property
    def libraries(self) -> str:
        return "; ".join(f"{name} {version}" for name, version in self.versions.items())

    def module_for(self, kind: Kind) -> str:
        """Whose code gives the answers."""
        numpy_lacks = kind.dtype in AS_BITS or kind.to in AS_BITS
        return (numpy_lacks and self.adapter.types_module) or self.adapter.name

    def code_for(self, kind: Kind) -> Code:
        return Code(self.adapter, kind, self.device)

    def answer(self, inputs: Inputs) -> Answers:
        kind = inputs.kind
        with TemporaryDirectory(prefix="ulpgate-") as folder:
            for part, values in zip(kind.parts, inputs.operands, strict=True):
                np.save(f"{folder}/{part}.npy", values)
            np.save(f"{folder}/lengths.npy", inputs.operand_lengths)
            reply = self.worker.ask(
                "answer",
                folder=folder,
                code=_functions_of(self.code_for(kind)),
                parts=kind.parts,
                counts=[inputs.counts[name].tolist() for name in kind.counts],
                carrier=carrier_of(kind.out_dtype),
            )
            out, lengths = np.load(f"{folder}/out.npy"), np.load(f"{folder}/out_lengths.npy")
        return Answers(out, lengths, self._in_plain_words(reply["refusal"], kind))

    def _in_plain_words(self, refusal: str, kind: Kind) -> str:
        module = self.module_for(kind)
        if refusal == f"ModuleNotFoundError: No module named {module!r}":
            install = shlex.join([self.worker.python, "-m", "pip", "install", module])
            return f"{kind.dtype if kind.dtype in AS_BITS else kind.to} needs {module}: {install}"
        for dtype in filter(None, (kind.dtype, kind.to)):
            if refusal.startswith("AttributeError") and f"attribute {NAMES[dtype]!r}" in refusal:
                return f"this version has no type for {dtype}"
        if refusal.startswith("TypeError") and "'descending'" in refusal:
            return "this version has no descending sort"
        return refusal

    def printed_by(self, source: str) -> str:
        return str(self.worker.ask("execute", source=source)["printed"]).strip()


def frameworks_of(adapter: Adapter, worker: Worker) -> list[Framework]:
    """One for each device. Raises FrameworkError."""
    reply = worker.ask(
        "describe",
        modules=[adapter.name, *adapter.companions],
        imports=f"import numpy as np\n{adapter.imports}",
        accelerators=adapter.accelerators,
    )
    devices = [Device(), *(Device(*fields) for fields in reply["accelerators"])]
    return [Framework(adapter, device, reply["versions"], worker) for device in devices]


def _functions_of(code: Code) -> dict[str, str]:
    kind = code.kind
    names = ", ".join(kind.parts)
    keeps_type = is_float(kind.out_dtype) or kind.op == "cast"
    if kind.bounds:
        there_and_back = "bounds"
        call = f"(lambda {', '.join(kind.bounds)}: {code.call})(*bounds.tolist())"
    else:
        there_and_back = code.get(code.put(kind.operands[0]), kind.dtype)
        shaped = ".reshape(-1 if cols else 1, cols)" * kind.has_rows
        arrays = ", ".join(code.put(part + shaped) for part in kind.parts)
        call = f"(lambda {names}: {code.call})({arrays})"
    constants = [f"{name}={value}" for name, value in code.constants.items()]
    return {
        "imports": code.imports,
        "scope": code.scope,
        "there_and_back": f"lambda {kind.parts[0]}: {there_and_back}",
        "call": f"lambda {', '.join([names, *kind.counts, *constants])}: {call}",
        "get": f"lambda out: {code.get('out', kind.out_dtype)}",
        "out_type": code.adapter.types[kind.out_dtype] if keeps_type else "None",
    }
