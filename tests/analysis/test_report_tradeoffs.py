"""Which variants are the best trade-offs of time against error, and which plots show them."""

import re

import pytest
from harness import ONE_MODE, ulpgate
from report_rows import GPU_A, bounded, report, table, write
from ulpgate.report.findings import findings_of
from ulpgate.report.front_plots import fronts_of
from ulpgate.report.inputs import read_inputs
from ulpgate.report.palette import styles_of
from ulpgate.report.words import at_most


def findings(path):
    return findings_of(read_inputs([path]), None)


@pytest.fixture
def tradeoffs(tmp_path):
    return lambda *cases: findings(write(tmp_path / "a.csv", *cases)).tradeoffs


def front(tradeoff):
    return [(step.case.variant, step.error, step.case.time_ns) for step in tradeoff.front]


def test_the_front_has_the_variants_that_no_other_beats_in_both_time_and_error(tradeoffs):
    (found,) = tradeoffs(
        bounded("exact", 900, 0),
        bounded("slow_twin", 400, 1),
        bounded("simd", 300, 1),
        bounded("as_fast", 300, 2),
        bounded("beaten", 500, 3),
        bounded("fast", "mismatch", 1900, conforms="no"),
        bounded("fast", 100, 1900, ulps=2048),
    )
    assert front(found) == [("exact", 0, 900), ("simd", 1, 300), ("fast", 1900, 100)]
    assert [step.lead and step.lead.value for step in found.front] == [None, 3, 3]
    assert (len(found.errors), found.barred, found.failed) == (6, [], [])


def test_a_variant_under_several_bounds_is_one_point_with_all_its_rounds_and_errors(tradeoffs):
    (found,) = tradeoffs(
        bounded("a", 100, 0.7, corpus_err_ulp=0.9),
        bounded("a", 200, 0.8, ulps=2048, corpus_err_ulp=0.9),
        bounded("a", 400, 0.8, ulps="1e+06", corpus_err_ulp=0.9),
        bounded("b", 50, 3, corpus_err_ulp=2),
        bounded("c", 20, 1, conforms="no"),
        bounded("c", 20, 1, ulps=2048, corpus_err_ulp=70),
    )
    assert front(found) == [("a", 0.9, 200), ("b", 3, 50), ("c", 70, 20)]


@pytest.mark.parametrize(
    "cases",
    [
        [bounded("bad", 1, 0, conforms="no"), bounded("bad", 1, 0, ulps=8, conforms="no")],
        [bounded("bad", 1, 0), bounded("bad", "mismatch", 9, input="large")],
        [bounded("bad", 1, 0), bounded("bad", "error", "", ulps=1)],
        [bounded("bad", 1, 0), bounded("bad", "mismatch", "inf", ulps=1)],
        [bounded("bad", 1, 0, cores=2, method="judged")],
    ],
    ids=["corpus", "other_input", "crash", "special_value", "cores"],
)
def test_a_variant_that_cannot_win_is_a_point_but_not_on_the_front(tradeoffs, cases):
    (found,) = tradeoffs(bounded("good", 100, 1), *cases)
    assert front(found) == [("good", 1, 100)]
    assert [case.variant for case in found.barred] == ["bad"]


def test_rounds_on_extra_cores_do_not_speed_up_a_point(tradeoffs):
    (found,) = tradeoffs(bounded("a", 100, 1), bounded("a", 50, 1, 8, cores=2, method="judged"))
    assert front(found) == [("a", 1, 100)]


@pytest.mark.parametrize(
    "other",
    [
        {"ftz": "on"},
        {"threads": 8},
        {"isa": "SSE2"},
        {"hardware": GPU_A},
        {"label": "other"},
        {"dtype": "f64"},
        {"input": "large"},
        {"n": 5},
        {"params": "k=2 ulps=4"},
    ],
    ids=str,
)
def test_nothing_but_bounds_is_pooled(tradeoffs, other):
    found = tradeoffs(bounded("a", 100, 1), bounded("b", 50, 2, **other))
    assert sorted(map(front, found)) == [[("a", 1, 100)], [("b", 2, 50)]]


def test_an_operation_is_known_by_its_parameter_and_not_by_its_name(tradeoffs):
    (found,) = tradeoffs(
        bounded("a", 1, 1, op="mine", params="j=1 ulps=0.5 k=2"),
        bounded("a", 1, 1, params="max_ulps=4"),
        bounded("a", 1, 1, op="log", params="ulps=few"),
        bounded("a", 1, "", op="unmeasured"),
    )
    assert (found.problem.op, found.problem.params) == ("mine", "j=1 k=2")


def test_the_summary_stays_at_the_tighter_bound():
    loose = [bounded("simd", 300, 1, ulps=2048), bounded("fast", 100, 1900, ulps=2048)]
    rows = table("summary", write("a.csv", bounded("simd", 300, 1), *loose))
    assert [row["variant"] for row in rows if row["typical"] == "yes"] == ["simd"]


def test_every_operation_is_drawn_before_any_is_drawn_twice(tmp_path):
    cases = [
        bounded(variant, time, error, op=f"op{op}", dtype=dtype, input=family, ftz=ftz)
        for variant, time, error in (("a", 20, 1), ("b", 10, 2))
        for op in range(8)
        for dtype in ("bf16", "f32", "f64")
        for family in ("large", "normal")
        for ftz in ("off", "on")
    ]
    found = findings(write(tmp_path / "a.csv", *cases))
    (drawn,) = fronts_of(found.tradeoffs, styles_of(found.cases)).values()
    assert (len(found.tradeoffs), len(drawn)) == (96, 12)
    assert sum(each.problem.dtype == "f32" for each in drawn) == 8
    assert {(each.problem.input, each.mode.ftz) for each in drawn} == {("normal", "off")}
    assert [(dot.x, dot.y[0]) for dot in next(iter(drawn.values())).front] == [(1, 0.02), (2, 0.01)]


def test_the_digest_gives_the_front_as_a_sentence():
    cases = [
        bounded("a|*b", 300, 1.004),
        bounded("close", 299, 2),
        bounded("fast", 100, 1901, 2048),
    ]
    write("a.csv", *cases, bounded("bad", 1, 1, op="log", conforms="no"))
    assert report("a.csv", "--format", "markdown")[0].splitlines()[-2:] == [
        "| exp | f32, input normal, n = 1,000 | Made-up CPU | 1 thread, FTZ off | "
        r"up to 1.01 ulps: a\|\*b, 300 ns; up to 2.00 ulps: close, 299 ns (against the one "
        "before: level); up to 1,910 ulps: fast, 100 ns |",
        "| log | f32, input normal, n = 1,000 | Made-up CPU | 1 thread, FTZ off | "
        "no variant can win |",
    ]


def test_an_error_is_never_rounded_down():
    assert list(map(at_most, [0, 0.1, 0.500622, 999.1])) == ["0", "0.100", "0.501", "1,000"]


def test_a_real_run_under_two_bounds_has_one_front():
    selectors = f"--op exp --dtype f32 --ulps 4,2048 --variant libm --n 100 {ONE_MODE}"
    ulpgate(f"run {selectors} --input normal --rounds 1 --benchmark_min_time 3x --out a.csv")
    digest = report("a.csv", "--format", "markdown")[0]
    (error,) = re.findall(r"up to (\S+) ulps: libm", digest)
    assert 0.4 < float(error) <= 1
