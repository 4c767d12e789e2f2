"""What the audit takes from corpus.json."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import ulpgate
from ulpgate.audit.errors import AuditError
from ulpgate.audit.index import read_sets, write_sets

INDEX = Path("corpus.json")
FIRST_KEYS = ["name", "op", "dtype", "to", "order", "direction", "out_dtype", "lengths"]


def made_up_set(*outputs):
    for name in "abc":
        np.save(f"s.{name}.npy", np.arange(5, dtype=np.float32))
    entry = dict(zip(FIRST_KEYS, ["s", "pick", "f32", "", "total", "", "u32", [2, 3]], strict=True))
    entry |= {"params": {"order": "total", "k": "2"}, "elementwise": False, "bounds": []}
    entry |= {"inputs": ["c", "a", "b"], "outputs": outputs}
    INDEX.write_text(json.dumps({"format": 1, "sets": [entry]}))
    return next(read_sets(Path()))


def test_an_operation_that_it_has_never_heard_of():
    inputs = made_up_set({"name": "places", "dtype": "u32", "lengths": [2, 2]})
    assert [operand.tolist() for operand in inputs[1]] == [[2, 3, 4]] * 3
    assert inputs.out_lengths.tolist() == [2, 2]

    write_sets(Path(), [(inputs.only(1), np.zeros(2, np.uint32))])
    assert sorted(path.suffixes[0] for path in Path().glob("0.*")) == [".a", ".b", ".c", ".places"]
    (entry,) = json.loads(INDEX.read_text())["sets"]
    assert (entry["params"], entry["lengths"]) == ({"order": "total", "k": "2"}, [3])


@pytest.mark.parametrize(
    "outputs",
    [
        [{"name": "out", "dtype": "u32", "lengths": [1, 2]}],
        [{"name": "out", "dtype": "f32"}, {"name": "places", "dtype": "u32"}],
    ],
)
def test_outputs_that_it_cannot_follow_are_refused(outputs):
    with pytest.raises(AuditError, match="the set s cannot be audited"):
        made_up_set(*outputs)


def test_the_index_of_the_first_release_means_the_same():
    ulpgate("corpus --op sort,argsort,argmax,argmin,range,cast,neg,lt --dtype f32 --n 5 --out .")
    kinds = [inputs.kind for inputs in read_sets(Path())]
    sets = json.loads(INDEX.read_text())["sets"]
    assert all("inputs" in entry for entry in sets)
    older = [{key: entry[key] for key in FIRST_KEYS} for entry in sets]
    INDEX.write_text(json.dumps({"format": 1, "sets": older}))
    assert [inputs.kind for inputs in read_sets(Path())] == kinds
