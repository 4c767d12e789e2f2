"""The HTML page, as headless Chromium shows it."""
# ruff: noqa: F811, RUF001

import itertools
import json
import os
import re
from pathlib import Path

from harness import ulpgate
from report_browser import IN_CHROMIUM, browser, show  # noqa: F401
from report_rows import (
    CPU,
    GPU_A,
    GPU_B,
    JUDGED,
    SHORTCUT,
    bounded,
    case,
    hashed,
    many_cases,
    report,
    steady,
    write,
)
from ulpgate.report.canvas import Lines, svg_of
from ulpgate.results import read_results

pytestmark = IN_CHROMIUM


def test_the_browser_would_notice_an_error_and_a_request(browser):
    Path("bad.html").write_text("<img src='absent.png'><script>undefinedName</script>")
    browser.open("bad.html")
    assert "undefinedName" in str(browser.complaints)
    assert browser.requests == [Path("absent.png").absolute().as_uri()]


def test_a_real_run_gets_every_section_and_every_plot(show):
    ulpgate(
        "run --op cast,range --input normal,nan50,decimal --n 1024,4096 --device cpu --threads 1 "
        "--rounds 2 --benchmark_min_time 3x --out a.csv"
    )
    page = show("a.csv")
    assert [heading[0] for heading in page.texts("h2")] == ["1", "2", "3", "4", "5", "6"]
    assert {
        "throughput, billion elements/s",
        "time with FTZ on over time with FTZ off",
        "NaN in the input, % of elements",
        "largest error, ulps",
        "slowest round less fastest, % of the median time",
        "limit",
        "mismatch",
    } <= set(page.texts("svg text"))
    assert os.getcwd() not in Path("report.html").read_text()


def test_a_gpu_that_alone_is_wrong_stands_out_with_its_counterexamples_a_click_away(show):
    write(
        "a.csv",
        case("always", "mismatch", hardware=GPU_A, **SHORTCUT),
        case("always", "mismatch", hardware=GPU_B, **SHORTCUT),
        case("native", "mismatch", **SHORTCUT),
        case("native", 5, hardware=GPU_A),
        *(case("radix", 5, hardware=GPU_A, n=n) for n in (1, 2, 3)),
        case("radix", 5, hardware=GPU_B, n=1),
        case("radix", "mismatch", hardware=GPU_B, n=2, detail="index 1: got 7; reproduce: run it"),
        case("radix", "error", hardware=GPU_B, n=3, detail="it crashed"),
    )
    page = show("a.csv")
    assert page.texts(".disagree td:not(.caveat)") == ["·", "✓", "✗ 2/3"]
    assert page.texts(".matrix tbody tr")[0] == page.texts(".disagree")[0]
    assert page.texts(".alert.split") == ["Right on one machine and wrong on another: sort radix."]
    assert page.texts("small.split") == [f"machines disagree: wrong on {GPU_B}"]
    assert page.texts("article") == []
    page.click("button.disputed")
    page.wait_for(":popover-open div article")
    assert page.texts("article :is(p, pre)") == ["index 1: got 7", "run it", "it crashed"]


def test_an_unknown_operation_is_shown_from_its_columns_and_not_from_its_detail(show):
    def rows(variant, outcome, k, n, **cells):
        problem = {"op": "pick", "params": f"k={k}", "kind": "pick/dtype:f32", "n": n}
        return case(variant, outcome, **problem, **cells)

    element = {"output": "indices", "index": 3, "got": "7", "got_bits": "0x07", "expected": "2"}
    element |= {"expected_bits": "0x02", "input": "x=nan", "wrong": 1, "of": 2000}
    fault = {"reason": "a stray write", "reproduce": "a; reproduce: b", "phase": "timing"}
    fault |= {"counterexample": json.dumps(element | {"unwritten": True}), "detail": "unread"}
    sound = [rows("sound", n, k, n) for k in (5, 50) for n in (10, 100)]
    page = show(write("a.csv", *sound, rows("racy", "mismatch", 50, 10, **fault)))
    page.click("button.failed")
    assert page.texts("article > *") == [
        "mismatch: f32, k=50, input normal, n = 10, 1 thread",
        "a stray write; indices index 3: got 7 (0x07), expected 2 (0x02); input x=nan; "
        "1 of 2,000 elements wrong; that element was never written; "
        "found while timing; the first call was right",
        "a; reproduce: b",
    ]
    plots = sorted(caption[:14] for caption in page.texts("figcaption"))
    assert plots == ["pick f32, k=5,", "pick f32, k=50"]


def test_a_mismatch_is_drawn_as_one_and_has_no_time(show):
    outcomes = {1000: steady(50), 2000: (777, "mismatch", 777), 4000: steady(200)}
    rows = [case("v", *rounds, n=n) for n, rounds in outcomes.items()]
    page = show(write("a.csv", *rows, case("v", *steady(60), n=2000, label="other")))
    page.open_everything()
    assert "mismatch" in page.texts("svg text")
    assert "✗ mismatch" in page.texts("#machines td")
    assert "✗ mismatch" in page.texts("#use td")
    assert "777" not in page.texts("main")[0]
    # The line's two ends are not joined across it.
    lines = page.evaluate(
        "[...document.querySelectorAll('path[style*=\"stroke-width: 1.3\"]')]"
        ".map((path) => path.getAttribute('d').replace(/[^ML]/g, ''))"
    )
    assert lines == ["MM"]


def test_ties_and_the_cost_of_ftz_are_shown(show):
    write(
        "a.csv",
        case("a", 100, 110, 120),
        case("b", 105, 115, 125),
        case("a", 10, 11, 12, ftz="on", flushed=250),
        case("b", "mismatch", ftz="on", **SHORTCUT),
    )
    page = show("a.csv")
    page.open_everything()
    assert page.texts(".summary td")[0].endswith("a too noisy to tell ■b b is wrong with FTZ on")
    assert "1.05× (0.875–1.25) too noisy to tell ■b" in page.texts(".summary td")
    assert {"0.100×, 25% flushed", "mismatch, FTZ on"} <= set(page.texts("svg text"))


def test_methods_are_labelled_and_drawn_apart_and_extra_cores_are_marked(show):
    write("a.csv", case("v", 5, n=10), case("v", 50, n=100))
    new = [case("v", 7, n=10, **JUDGED), case("v", 70, n=100, **JUDGED)]
    page = show("a.csv", write("b.csv", *new, case("greedy", 40, n=100, cores=1.9, **JUDGED)))
    page.open_everything()
    assert "different methods" in page.texts("#warnings")[0]
    assert page.texts(".summary .label") == ["method looped", "method judged"]
    assert page.texts("#why summary .label") == ["method looped", "method judged"]
    assert len(page.texts("figure")) == 2
    assert page.texts(".comparison") == []
    reason = "cannot win: it kept 1.9 cores busy, more than its row offers"
    assert page.texts("#use small.warned") == [f"greedy {reason}", reason]
    assert page.texts("#use table b.warned") == ["1.9 cores"]
    assert "40.0 ns" in page.texts("#use .long td")
    assert "Nothing that ran was wrong." in page.texts("#wrong p")


def test_time_against_error_has_its_front_beside_it_and_names_that_do_not_collide(show):
    crowd = [bounded(f"close{i}", 300 + i, 1 + i / 100) for i in range(7)]
    odd = r"$\frac$ <b>&"
    write(
        "a.csv",
        *crowd,
        bounded("exact", 900, 0),
        bounded(odd, 100, 1900, ulps=2048),
        bounded("sloppy", 50, 1, conforms="no"),
        bounded("loose", "mismatch", 30000),
        bounded("exact", 700, 0, ftz="on"),
    )
    page = show("a.csv")
    assert [re.sub("[●■▲◆▼]", "", row) for row in page.texts(".front tbody tr")] == [
        "0 exact 900 ns",
        "1.00 close0 300 ns 3.00× (2.94–3.06)",
        f"1,900 {odd} 100 ns 3.00× (2.94–3.06)",
        "sloppy cannot win: it does not conform",
        "loose has no time: ✗ mismatch, with an error of 30,000 ulps",
    ]
    assert {"0", "1,000", odd, "sloppy !"} <= set(page.texts("#use svg text"))
    names = page.evaluate("""[...document.querySelectorAll("#use svg text")]
      .filter((text) => /close|exact|frac|sloppy/.test(text.textContent))
      .map((text) => text.getBoundingClientRect()).map((box) => [box.top, box.bottom])""")
    assert len(names) == 10
    assert all(above[1] <= below[0] + 1 for above, below in itertools.pairwise(sorted(names)))
    page.open_everything()
    assert "exp f32, input normal, n = 1,000; 1 thread, FTZ on" in page.texts(".long .group")
    assert len(page.texts("#use figure")) == 1


def test_a_variant_has_one_colour_in_every_table_and_plot(show):
    write("a.csv", *many_cases(GPU_A, ["sort"], [10, 100]), *many_cases(GPU_B, ["lt"], [10, 100]))
    page = show("a.csv")
    page.open_everything()
    in_tables, in_plots = page.evaluate("""[
      [...document.querySelectorAll("code > i")]
        .map((mark) => [mark.nextSibling.data, getComputedStyle(mark).color]),
      [...document.querySelectorAll("svg text")]
        .filter((text) => /^(simd|plain|peer|\\w+_way)$/.test(text.textContent))
        .map((text) => {
          const at = text.getBoundingClientRect();
          const away = (mark) => {
            const box = mark.getBoundingClientRect();
            return Math.hypot(box.right - at.left, box.y + box.height / 2 - at.y - at.height / 2);
          };
          const marks = [...text.ownerSVGElement.querySelectorAll("use")];
          const beside = marks.sort((a, b) => away(a) - away(b))[0];
          return [text.textContent, getComputedStyle(beside).fill];
        }),
    ]""")
    colours = dict(in_tables)
    assert len(set(colours.values())) > 4
    assert len(in_plots) > 8
    assert all(colours[name] == colour for name, colour in in_tables + in_plots)


def test_text_from_the_files_stays_text(show):
    markup = "</script></svg><img src=x onerror=alert(1)>&amp;\"'{{7*7}}"
    variant, op = r"$\frac$ <b>&中", '"><img src=y>$^$'
    texts = dict.fromkeys(["label", "compiler", "libraries", "detail", "caveat", "source"], markup)
    rows = [
        case(variant, *rounds, op=op, n=n, ftz=ftz, hardware=hardware + markup, **texts)
        for n, rounds in ((10, (5, 6)), (20, ("mismatch",)), (30, ("error",)))
        for ftz in ("off", "on")
        for hardware in (GPU_A, GPU_B)
    ]
    page = show(write("<img src=z>.csv", *rows))
    page.open_everything()
    assert page.evaluate("document.querySelectorAll('img, script, svg b').length") == 1
    assert {variant, op} <= set(page.texts("svg text"))
    assert set(page.texts(".label")) == {markup}
    assert "<img src=z>.csv" in page.texts(".origins")[0]


def test_differences_of_set_up_are_marked_against_the_baseline(show):
    write("a.csv", case("v", 1), case("v", 1, hardware=GPU_A, driver="550"))
    write("b.csv", case("v", 1, hardware=GPU_B, driver="580", libraries="One 1.0; Two 2.1"))
    write("c.csv", case("mine", 1, source="user", compiler="Clang 14", flags="-O1"))

    def marks(*arguments):
        page = show(".", *arguments)
        page.click("#origins summary")
        return page.texts(".origins mark")

    assert marks() == ["≠ 580", "≠ Two 2.1"]
    assert marks("--baseline", GPU_B) == ["≠ 550", "≠ Two 2.0"]


def test_rows_with_no_time_are_in_the_matrix(show, monkeypatch):
    def without_foreign_times(path):
        rows = read_results(path)
        return rows.assign(time_ns=rows["time_ns"].where(rows["source"] == "ulpgate"))

    monkeypatch.setattr("ulpgate.report.inputs.read_results", without_foreign_times)
    audit = {"source": "numpy", "threads": "", "label": "audit"}
    write("a.csv", case("np", 1, **audit), case("v", "skipped", conforms=""), case("w", 0.5, n=0))
    page = show("a.csv")
    page.click("#wrong summary")
    assert page.texts(".matrix td:not(.caveat)") == ["✓", "·", "·", "skipped", "·", "✓"]


def test_one_operation_can_be_chosen_and_its_table_filtered(show):
    page = show(write("a.csv", *many_cases(GPU_A, ["lt", "neg"], [10])))
    page.enter("select", "neg")
    page.wait_for("input")
    assert page.texts(".answer h3") == ["neg: use simd"]
    page.enter("input", "NAN50 off")
    assert page.texts(".long .group") == ["f32, input nan50, n = 10; FTZ off"]
    page.open("report.html", "?op=lt")
    assert page.texts(".answer h3") == ["lt: use simd"]


def test_all_threads_is_one_case_but_each_machine_shows_its_own_count(show):
    rows = [case("v", 5, label=str(count), threads=count)[0] for count in (2, 64)]
    page = show(write("a.csv", [row | {"case": "v/threads:all"} for row in rows]))
    page.open_everything()
    # By case and by problem, each as a chart and as a table.
    assert page.texts(".comparison mark") == ["≠ 2 threads", "≠ 64 threads"] * 4


def test_ten_sets_of_the_size_of_the_full_preset_fit_in_ten_megabytes(browser, monkeypatch):
    drawn = []

    def svg_from_stock(plot, salt):
        """Drawing is slow. Repeats lie too far apart for the compression to gain by them."""
        is_in_stock = len(drawn) >= 10 and isinstance(plot, Lines)
        drawn.append(drawn[len(drawn) % 10] if is_in_stock else svg_of(plot, salt))
        return drawn[-1]

    monkeypatch.setattr("ulpgate.report.page.svg_of", svg_from_stock)
    # A fifth of the cases must fit in a fifth of the room, though they already get all the plots.
    ops, lengths = ["op1", "op2"], [2**bits for bits in range(10, 20, 2)]
    for index in range(10):
        write(f"{index}.csv", *many_cases(f"{CPU} {index}", ops, lengths, ("f32", "f64")))
    report(".")
    assert Path("report.html").stat().st_size < 10_000_000 / 5
    assert len(drawn) == 160
    browser.open("report.html")
    assert browser.texts(".lede")[0].startswith("10 machines: 8,000 cases")
    assert (browser.complaints, browser.requests) == ([], [])


def test_the_same_bits_answers_first_and_keeps_names_as_text(show):
    name = "<img src=x>"
    exact = {"op": "sort", "params": "", "max_err_ulp": ""}
    write(
        "a.csv",
        *(hashed(name, n, n, threads=n, label=name) for n in (1, 2)),
        *(hashed("racy", 1, n, threads=n, label=name) for n in (1, 2)),
        *(hashed("radix", 1, 1, threads=n, label=name, **exact) for n in (1, 2)),
        hashed(name, 1, 1, hardware=GPU_A, isa=name),
    )
    page = show("a.csv")
    assert page.texts("#bits p")[0] == (
        "Of 3 variants compared, 1 gave the same bits every time, 1 depends on where it runs "
        "and 1 is not deterministic."
    )
    assert len(page.texts(".bits tbody tr")) == 2
    assert page.texts(".bits li") == [
        f"{CPU} {name} (1 thread) = {GPU_A}",
        f"{CPU} {name} (2 threads)",
    ]
    page.open_everything()
    assert page.evaluate("document.images.length") == 0
