"""Changes of bits, and operations on rows."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from compare_support import compare, compare_rows, judged, parsed, rounds, stand_in, steady, untimed
from ulpgate.compare.selectors import split_selectors


def hashed(case, *outputs, **cells):
    """A round for each output, which is a number."""
    rows = rounds(case, [1000] * len(outputs), **{"seed": 1} | cells)
    return [row | {"digest": f"d{each:016x}"} for row, each in zip(rows, outputs, strict=True)]


@pytest.mark.parametrize(
    ("base", "head", "bits", "status"),
    [
        (hashed("x", 1, 1), hashed("x", 1, 1), "same", 0),
        (hashed("x", 1, 1), hashed("x", 2, 2), "changed", 1),
        (hashed("x", 1, 1), hashed("x", 2, 2, hardware="Other"), "changed", 1),
        (hashed("x", 1, 1), hashed("x", 1, 2), "now_varies", 1),
        (hashed("x", 1), hashed("x", 2, 3), "varies", 0),
        (hashed("x", 1, 2), hashed("x", 3, 3), "varies", 0),
        (hashed("x", 1, 2), hashed("x", 3, 4), "varies", 0),
        (hashed("x", 1, 1), hashed("x", 2, 2, seed=2), None, 0),
        (hashed("x", 1) + hashed("x", 2, seed=2, run_id="b"), hashed("x", 2, seed=2), "same", 0),
        (steady("x"), hashed("x", 1, 1), None, 0),
        (hashed("x", 1) + untimed("x", "mismatch", run_id="b"), hashed("x", 2), None, 0),
    ],
)
def test_bits_fail_only_on_request_and_only_if_the_change_altered_them(base, head, bits, status):
    report = judged(base, head)
    assert (report.cases[0]["bits"], report.bits[bits or "not_compared"]) == (bits, 1)
    assert (report.status, judged(base, head, "--fail-on-bits").status) == (0, status)


def test_every_format_tells_of_a_change_and_gives_the_shape():
    shape = {"params": "k=50 cols=50257", "n": 804112}
    base = hashed("x", 1, 1, 1, **shape) + hashed("y", 1, 1, 1) + hashed("z", 1, 2, 3)
    head = hashed("x", 2, 2, 2, **shape) + hashed("y", 1, 1, 1) + hashed("z", 4, 5, 6)
    assert compare_rows(base, head).out.startswith("Passed: 3 same; bits changed in 1\n")
    assert compare_rows(base, head, "--fail-on-bits", "--out-dir", "out").status == 1
    for name in ("report.txt", "report.md", "junit.xml"):
        text = Path("out", name).read_text()
        assert "Failed: 3 same; bits changed in 1" in text
        assert "Bits: 1 changed, 1 not deterministic, 1 identical." in text
        assert "16\N{MULTIPLICATION SIGN}50257" in text
    assert "### Bits changed (1)" in Path("out/report.md").read_text()
    (failure,) = ElementTree.parse("out/junit.xml").findall(".//failure")
    assert failure.get("type") == "bits"
    first = json.loads(Path("out/report.json").read_text())["cases"][0]
    assert (first["verdict"], first["fails"], first["shape"]) == ("same", True, [16, 50257])


def test_a_side_without_digests_is_named():
    text = compare_rows(steady("x"), hashed("x", *[1] * 10), "--fail-on-bits").out
    assert text.startswith("Passed: 1 same; no bits compared\n")
    assert "Bits: not compared, since there are no digests in the base." in text
    assert "Bits" not in compare_rows(steady("x"), steady("x")).out


def test_a_paired_run_compares_bits_and_keeps_the_digests():
    base, head = (stand_in(n, {"x": 1}, cells={"digest": "d" + n * 16, "seed": 1}) for n in "ab")
    result = compare("--run", base, head, "--fail-on-bits", "--out-dir", "out")
    assert (result.status, result.out.splitlines()[0]) == (1, "Failed: 1 same; bits changed in 1")
    assert parsed(compare("out/base.csv", "out/head.csv", "--format", "json")).bits["changed"] == 1


def test_selectors_of_rows_choose_cases_and_tensors_go_beside_their_names():
    words = ["--n", "16x50257", "--k", "50", "--eps", "1e-6", "--cols=4096"]
    selectors = split_selectors([*words, "--input", "normal,a.safetensors:h.*,b.npz:x"])
    assert selectors.to_choose[:-1] == words
    assert selectors.beside_names == ["--input=a.safetensors:h.*", "--input=b.npz:x"]


def test_a_base_that_has_none_of_the_cases_says_what_it_refused():
    Path("cases").write_text("softmax\n")
    builds = stand_in("base", {"a": 1}), stand_in("head", {"softmax": 1})
    result = compare("--run", *builds, "--", "--cases", "cases")
    assert result.status == 2
    assert "no case in common" in result.err
    assert "unknown case softmax" in result.err
