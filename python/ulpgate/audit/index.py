"""corpus.json, which says what a set's operands and output are. docs/corpus.md describes it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ulpgate.audit.errors import AuditError
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.values import Array

_INDEX = "corpus.json"


def read_sets(folder: Path) -> Iterator[Inputs]:
    for entry in json.loads((folder / _INDEX).read_bytes())["sets"]:
        stem = folder / entry["name"]
        kind = _kind_of(entry if "inputs" in entry else entry | _left_unsaid(entry, stem))
        operands = (np.load(f"{stem}.{part}.npy").ravel() for part in kind.parts)
        counts = {name: np.array(entry["counts"][name], np.int64) for name in kind.counts}
        yield Inputs(kind, np.array(entry["lengths"], np.int64), tuple(operands), counts)


def write_sets(folder: Path, sets: Sequence[tuple[Inputs, Array]]) -> None:
    """With an output for each, and named by their numbers."""
    entries = []
    for number, (inputs, out) in enumerate(sets):
        kind = inputs.kind
        for part, values in zip((*kind.parts, kind.output), (*inputs.operands, out), strict=True):
            np.save(folder / f"{number}.{part}.npy", values)
        entry: dict[str, object] = {
            "name": str(number),
            "params": kind.settings,
            "lengths": inputs.lengths.tolist(),
        }
        if inputs.counts:
            entry["counts"] = {name: values.tolist() for name, values in inputs.counts.items()}
        entries.append(kind.axes | entry)
    (folder / _INDEX).write_text(json.dumps({"format": 1, "sets": entries}))


def _kind_of(entry: dict[str, Any]) -> Kind:
    output, *others = entry["outputs"]
    # The audit makes shorter inputs of its own, and must know the lengths of their outputs too.
    lengths = set(output.get("lengths", ()))
    counts = tuple(entry.get("counts", ()))
    if lengths and "cols" in counts:
        lengths = set() if "k" in counts else {1}
    if others or len(lengths) > 1:
        raise AuditError(
            f"the set {entry['name']} cannot be audited: that takes one output, as long as its "
            "input or of one length"
        )
    return Kind(
        **{axis: entry[axis] for axis in ("op", "dtype", "to", "order", "direction")},
        out_dtype=output["dtype"],
        params=tuple(
            pair for pair in entry["params"].items() if pair[0] not in ("order", "direction")
        ),
        operands=tuple(entry["inputs"]),
        bounds=tuple(entry["bounds"]),
        is_elementwise=entry["elementwise"],
        output=output["name"],
        out_length=lengths.pop() if lengths else None,
        counts=counts,
    )


def _left_unsaid(entry: dict[str, Any], stem: Path) -> dict[str, Any]:
    """By the first release of the program, whose operations can no longer change."""
    output = {"name": "out", "dtype": entry["out_dtype"]}
    if entry["op"] in ("argmax", "argmin"):
        output["lengths"] = [1] * len(entry["lengths"])
    return {
        "params": {},
        "elementwise": entry["op"] not in ("sort", "argsort", "argmax", "argmin", "range"),
        "inputs": [name for name in ("x", "y") if Path(f"{stem}.{name}.npy").exists()],
        "bounds": ["start", "stop", "step"] if entry["op"] == "range" else [],
        "outputs": [output],
    }
