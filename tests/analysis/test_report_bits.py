"""Which settings give the same bits, and the sizes of operations on rows."""
# ruff: noqa: RUF001

from pathlib import Path

import pytest
from report_rows import GPU_A, JUDGED, case, hashed, report, table, write
from ulpgate.report.bits_table import BitsTable
from ulpgate.report.findings import findings_of
from ulpgate.report.inputs import read_inputs
from ulpgate.report.palette import styles_of
from ulpgate.report.plots import topics_of
from ulpgate.report.tradeoffs import typical_of


def found(*cases):
    return findings_of(read_inputs([Path(write("a.csv", *cases))]), None)


def outcomes(*cases):
    """For each axis on which the one variant was compared, whether it differs."""
    (agreement,) = found(*cases).agreements
    tallies = agreement.tallies.items()
    return {axis.name: bool(tally.differing) for axis, tally in tallies if tally.compared}


@pytest.mark.parametrize(
    ("other", "axis"),
    [
        ({"threads": 8}, "THREADS"),
        ({"isa": "sse4"}, "ISAS"),
        ({"label": "b"}, "MACHINES"),
        ({"hardware": GPU_A, "isa": "sm_90"}, "MACHINES"),
        ({"run_id": "later", "commit": "7654e21"}, "RUNS"),
        (JUDGED, "RUNS"),
    ],
)
@pytest.mark.parametrize("output", [1, 2])
def test_a_difference_is_put_down_to_what_differs(other, axis, output):
    both = hashed("v", 1, 1, method="looped"), hashed("v", output, output, **other)
    assert outcomes(*both) == {"ROUNDS": False, axis: output != 1}


@pytest.mark.parametrize("other", [{"seed": 2}, {"ftz": "on"}, {"shape": (50257, 16)}])
def test_other_inputs_and_modes_are_not_compared(other):
    assert outcomes(hashed("v", 1), hashed("v", 2, label="b", **other)) == {}


def test_a_machine_is_not_blamed_for_its_threads():
    runs = [("a", 1), ("a", 8), ("b", 1), ("b", 16)]
    cases = [hashed("v", threads, label=label, threads=threads) for label, threads in runs]
    assert outcomes(*cases) == {"THREADS": True, "MACHINES": False}
    results = [(row["label"], row["threads"], row["bits"]) for row in table("same_bits", "a.csv")]
    assert results == [("a", "1", "1"), ("a", "8", "2"), ("b", "1", "1"), ("b", "16", "3")]


def test_rounds_that_disagree_are_no_difference_between_machines():
    racy, by_luck = hashed("v", 1, 2, threads=2), hashed("v", 3, 3, threads=4, label="b")
    serial = hashed("v", 4, 4), hashed("v", 4, 4, label="b")
    one_round = hashed("v", 7, label="c")
    assert outcomes(racy, by_luck, one_round, *serial) == {"ROUNDS": True, "MACHINES": False}
    markdown = report("a.csv", "--format", "markdown")[0]
    assert "**Not deterministic:** Made-up CPU (2 threads)." in markdown


def test_an_exact_operation_gets_a_line_only_if_it_differs():
    exact = {"op": "sort", "params": "", "max_err_ulp": ""}
    cases = [
        hashed(v, n if v == "odd" else 1, threads=n, **exact) for v in ("a", "odd") for n in (1, 2)
    ]
    cases += [hashed(variant, 1, threads=n) for variant in "bc" for n in (1, 2)]
    lines = BitsTable(found(*cases).agreements).lines
    assert [[each.variant for each in line] for line in lines] == [["odd"], ["b", "c"]]


def test_files_without_digests_claim_nothing():
    assert found(case("v", 1, 1), case("v", 1, 1, label="b")).agreements == []
    assert "bit for bit" not in report("a.csv", "--format", "markdown")[0]


@pytest.mark.parametrize(
    ("shapes", "ticks"),
    [
        ([(1, 64), (16, 64)], [["1×64", "16×64"]]),
        ([(4, 4096), (4, 512)], [["4×512", "4×4096"]]),
        ([(1, 1024), (16, 64), (3, 100)], [["16×64", "3×100", "1×1024"]]),
        ([(1, 64), (8, 64), (1, 512), (8, 512)], [["1×64", "8×64"], ["1×512", "8×512"]]),
    ],
)
def test_shapes_are_one_family_and_are_plotted_along_what_varies(shapes, ticks):
    findings = found(*(hashed("v", 1, shape=shape) for shape in shapes))
    topics = {each.key: each for each in topics_of(findings.cases, styles_of(findings.cases))}
    for key in ("size", "error"):
        ((plots, _),) = topics[key].plots.values()
        drawn = [[text.replace("\n", "") for text in p.content.ticks.values()] for p in plots]
        assert drawn == ticks
        assert {plot.caption for plot in plots} == {"sum f32, ulps=32, input normal"}
    assert (len(findings.tradeoffs), len(typical_of(findings.tradeoffs))) == (len(shapes), 1)


def test_titles_give_the_shape_and_keep_a_cols_that_makes_none():
    cases = hashed("v", 1, params="k=50 cols=50257"), hashed("v", 1, params="cols=11")
    assert [each.problem.title for each in found(*cases).cases] == [
        "f32, cols=11, input normal, n = 804,112",
        "f32, k=50, input normal, n = 16×50257",
    ]
