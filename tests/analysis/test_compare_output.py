"""The formats, and the users' text in them."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from compare_support import compare, compare_rows, steady, untimed
from markdown_it import MarkdownIt

BASE = [row for case in ("same", "bad", "worse", "gone", "wrong", "few") for row in steady(case)]
HEAD = [
    *steady("same"),
    *steady("bad", 1200),
    *steady("worse", 2000),
    *untimed("wrong", "mismatch", detail="index 3"),
    *steady("few", count=1),
]
WORST_FIRST = ["wrong", "worse", "bad", "gone", "few", "same"]
AWKWARD = [
    "=1+1",
    "a | b",
    "``x` *y* _z_",
    "</details><script>x</script>",
    "[a](b) ![c](d) &amp;",
    "a\n\n# b",
    "\x1b[31m\x00\ufffe",
    "a\\",
]


@pytest.fixture
def kept():
    assert compare_rows(BASE, HEAD, "--out-dir", "out").status == 1
    return lambda name: Path("out", name).read_text()


def as_html(markdown):
    return ElementTree.fromstring(
        f"<body>{MarkdownIt().enable('table').render(markdown)}</body>".replace("<br>", "<br/>")
    )


def test_every_format_has_the_verdict_first_and_the_worst_first(kept):
    headline = "Failed: 1 broken, 2 slower, 1 missing, 1 inconclusive, 1 same"
    assert kept("report.txt").startswith(f"{headline}\n")
    assert kept("report.md").startswith(f"## {headline}\n")
    assert re.findall(rf"  ({'|'.join(WORST_FIRST)})$", kept("report.txt"), re.M) == WORST_FIRST
    assert re.findall(r"\| `(\w+)`", kept("report.md")) == WORST_FIRST
    assert [case["case"] for case in json.loads(kept("report.json"))["cases"]] == WORST_FIRST


def test_markdown_gives_intervals_and_folds_only_the_unchanged(kept):
    page = as_html(kept("report.md"))
    assert [code.text for code in page.findall("details//code")] == ["same"]
    (row,) = (row for row in page.iter("tr") if row.findtext("td/code") == "bad")
    cells = ["".join(cell.itertext()).replace("\xa0", " ") for cell in row]
    assert cells == ["1.200x", "1.196 to 1.204", "1.00 us", "1.20 us", "10", "bad"]


def test_junit_fails_what_the_status_fails(kept):
    suite = ElementTree.fromstring(kept("junit.xml")).find("testsuite")
    tags = [test[0].tag for test in suite.iter("testcase")]
    assert tags == ["failure"] * 4 + ["skipped", "system-out"]
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["6", "4", "1"]


def test_the_kept_rows_give_the_same_answer(kept):
    again = json.loads(compare("out/base.csv", "out/head.csv", "--format", "json").out)
    assert again["cases"] == json.loads(kept("report.json"))["cases"]
    assert kept("inconclusive.txt") == "few\n"


def test_new_cases_that_fail_the_gate_fail_in_every_format_and_come_first():
    sound = [row for number in range(12) for row in steady(f"a{number}")]
    wrong = [row for number in range(11) for row in untimed(f"z{number}", "mismatch")]
    result = compare_rows(steady("x"), steady("x") + sound + wrong, "--out-dir", "out")
    headline = "Failed: 23 new (11 failing the gate), 1 same"
    assert (result.status, result.out.splitlines()[0]) == (1, headline)
    assert re.findall(r"  ([az])\d+$", result.out, re.M) == ["z"] * 11
    assert Path("out/report.md").read_text().startswith(f"## {headline}\n")
    assert "### New (23)" in Path("out/report.md").read_text()
    report = json.loads(Path("out/report.json").read_text())
    assert (report["failed"], report["counts"]["new"]) == (True, 23)
    assert [case["fails"] for case in report["cases"]] == [True] * 11 + [False] * 13
    failures = ElementTree.parse("out/junit.xml").findall(".//failure")
    assert [failure.get("message") for failure in failures] == ["new, mismatch"] * 11


def test_an_allowed_slowdown_is_still_shown():
    result = compare_rows(steady("x"), steady("x", 2000), "--allow-slower", "x")
    assert result.out.startswith("Passed: 1 slower (1 allowed)\n")


def test_a_long_report_fits_a_comment_and_says_what_it_leaves_out():
    names = [f"{'long/' * 20}{number}" for number in range(1000)]
    rows = [row for name in names for row in steady(name, count=3)]
    markdown = compare_rows(rows, rows, "--format", "markdown").out
    assert len(markdown) < 65_536
    assert f"And {1000 - markdown.count('`long/')} more" in markdown
    assert "990 more, which --all lists" in compare_rows(rows, rows).out
    assert compare_rows(rows, rows, "--all").out.count("  long/") == 1000


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(text):
    def keep(text, folder):
        head = untimed(text, "error", label=text, detail=text, compiler=text)
        compare_rows(steady(text), head, "--out-dir", folder)
        return as_html(Path(folder, "report.md").read_text())

    page, plain = keep(text, "out"), keep("plain", "plain")
    assert [node.tag for node in page.iter()] == [node.tag for node in plain.iter()]
    if text.isprintable():
        assert "".join(page.itertext()).count(text) == 4
        assert ElementTree.parse("out/junit.xml").find(".//testcase").get("name") == text
    assert ElementTree.parse("out/junit.xml").find(".//failure").get("type") == "broken"
    assert Path("out/report.txt").read_text().replace("\n", "").isprintable()
    assert ",=" not in Path("out/head.csv").read_text()


def test_markdown_mentions_nobody_and_links_nowhere():
    head = untimed("x", "error", detail="@name https://example.invalid www.example.invalid #12")
    markdown = compare_rows(steady("x"), head, "--format", "markdown").out
    assert "example.invalid" in markdown
    assert not re.search(r"@\w|://|www\.|#\d", markdown)
