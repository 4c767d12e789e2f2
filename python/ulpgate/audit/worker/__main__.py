"""The process that a framework runs in. It answers one line of JSON with another.

It may run under an older Python, and can import nothing of ulpgate.
"""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import io
import itertools
import json
import os
import sys
import warnings
from typing import Any

# If so many inputs raise an exception before any is answered, the others would too.
_PATIENCE = 50


def _text_of(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip()}".splitlines()[0][:300]


def _names_after(imports: str) -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(imports, names)
    return names


def find(modules: list[str]) -> dict[str, Any]:
    return {"present": [name for name in modules if importlib.util.find_spec(name)]}


def describe(modules: list[str], imports: str, accelerators: str) -> dict[str, Any]:
    present = find(modules)["present"]
    return {
        "accelerators": eval(accelerators, _names_after(imports)),
        "versions": {name: importlib.import_module(name).__version__ for name in present},
    }


def answer(
    folder: str, code: dict[str, str], parts: list[str], counts: list[list[int]], carrier: str
) -> dict[str, Any]:
    """Reads the operands and their lengths, and writes the outputs and theirs."""
    import numpy as np

    operands = [np.load(f"{folder}/{part}.npy") for part in parts]
    offsets = [0, *itertools.accumulate(np.load(f"{folder}/lengths.npy").tolist())]
    lengths = np.full(len(offsets) - 1, -1)
    outputs = []
    refusal = ""
    try:
        names = _names_after(code["imports"])
        call, get, there_and_back, out_type = (
            eval(code[name], names) for name in ("call", "get", "there_and_back", "out_type")
        )
        with eval(code["scope"], names) if code["scope"] else contextlib.nullcontext():
            if any(there_and_back(each).tobytes() != each.tobytes() for each in operands):
                return {"error": "the bits changed on their way to the framework and back"}
            for number in range(len(lengths)):
                start, stop = offsets[number : number + 2]
                try:
                    out = call(
                        *[each[start:stop] for each in operands], *[each[number] for each in counts]
                    )
                    if out_type is not None and out.dtype != out_type:
                        raise TypeError(f"it answers in {out.dtype}")
                    outputs.append(get(out).reshape(-1))
                    lengths[number] = len(outputs[-1])
                except Exception as error:
                    refusal = refusal or _text_of(error)
                    if not outputs and number >= _PATIENCE:
                        break
    except Exception as error:
        refusal = _text_of(error)

    # This changes the type of indices and truth values alone.
    np.save(f"{folder}/out.npy", np.concatenate(outputs or [[]]).astype(carrier, copy=False))
    np.save(f"{folder}/out_lengths.npy", lengths)
    return {"refusal": refusal}


def execute(source: str) -> dict[str, Any]:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, {})
    return {"printed": printed.getvalue()}


def main() -> None:
    # Whatever the framework prints goes to the log.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        job, arguments = json.loads(line)
        try:
            reply = globals()[job](**arguments)
        except Exception as error:
            reply = {"error": _text_of(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
