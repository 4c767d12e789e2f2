"""The history's page, as headless Chromium shows it."""
# ruff: noqa: RUF001

import os
import shutil

import pytest
from report_browser import Browser
from report_rows import GPU_A, report
from test_history_command import HOSTILE, eventful, hostile, timed, write_nights

pytestmark = [
    pytest.mark.xdist_group("chromium"),
    pytest.mark.skipif(
        not shutil.which("chromium") and "CI" not in os.environ, reason="there is no chromium"
    ),
]
# Of the page's background against the text or the stroke of each element that is named.
CONTRASTS = """(selectors) => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0.05);
  const paper = light(getComputedStyle(document.body).backgroundColor);
  return [paper, ...selectors.map((selector) => {
    const each = document.querySelector(selector), style = getComputedStyle(each);
    const ink = light({path: style.stroke, text: style.fill}[each.tagName] ?? style.color);
    return Math.max(ink / paper, paper / ink);
  })];
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def show(browser):
    """Opens a history on a phone. Every test ends by finding no console error and no request."""

    def show(cases_of, scheme="light"):
        report("--history", write_nights(cases_of, 10))
        size = {"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": False}
        browser.call("Emulation.setDeviceMetricsOverride", **size)
        wish = {"name": "prefers-color-scheme", "value": scheme}
        browser.call("Emulation.setEmulatedMedia", features=[wish])
        browser.open("history.html")
        return browser

    yield show
    assert (browser.complaints, browser.requests) == ([], [])


def open_drawers(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")


def box(page, selector):
    return page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")


def fits(page):
    return page.evaluate("(({scrollWidth: a, clientWidth: b}) => a <= b)(document.documentElement)")


def test_it_opens_with_the_changes_and_a_plot(show):
    page = show(eventful)
    assert page.texts(".change h3") == [
        "Became wrong sort broken",
        "Became right sort mended",
        "3.00× faster sort merge",
        "30% slower sort radix",
        "50% slower sort late",
        "40% slower for one night",
    ]
    assert page.texts("#lasting .where")[0] == "2026-01-07, commits c6..c7 Run run7, in 92.csv"
    assert page.texts(".outlook") == ["Still wrong. index 3: got 1, expected 0"]
    assert box(page, ".change svg")["bottom"] < 844
    links = (
        "[...document.querySelectorAll('.tally a')].map((a) => !!document.querySelector(a.hash))"
    )
    assert page.evaluate(links) == [True] * 6


def test_a_plot_steps_at_the_marked_run_and_keeps_failures_off_the_scale(show):
    page = show(eventful)

    def has_ink(path, x, y):
        chosen = f"document.querySelector('#lasting .became-faster .{path}')"
        return page.evaluate(f"{chosen}.isPointInStroke(new DOMPoint({x}, {y}))")

    marked, levels = (
        page.evaluate(
            "(({x, y, height}) => [x, y, y + height])"
            f"(document.querySelector('#lasting .became-faster .{path}').getBBox())"
        )
        for path in ("marked", "levels")
    )
    x, (_, high, low) = marked[0], levels
    assert (has_ink("times", x, low), has_ink("times", x, high)) == (True, False)
    assert (has_ink("levels", x - 400, low), has_ink("levels", x - 400, high)) == (False, True)
    crosses, dots = box(page, ".became-wrong path.failures"), box(page, ".became-wrong .times")
    assert crosses["top"] > box(page, ".became-wrong .rule")["bottom"]
    assert crosses["left"] > dots["right"]


def test_every_case_of_every_machine_has_a_plot_that_a_search_finds(show):
    page = show(lambda night: [*eventful(night), timed("radix", 5, night, hardware=GPU_A)])

    def search(words):
        page.evaluate("document.getElementById('find').select()")
        page.call("Input.insertText", text=words)
        return page.texts("#cases figcaption")

    assert page.texts("#cases figcaption") == []
    assert len(search("sort")) == 20
    assert [name.split("/")[5] for name in search("RADIX n:1000")] == ["device:cpu", "device:gpu"]
    assert (search("nothing"), page.texts("#found")) == ([], ["0 found"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_reads_on_a_phone(show, scheme):
    page = show(eventful, scheme)
    open_drawers(page)
    assert fits(page)
    assert box(page, ".course text")["height"] >= 11
    parts = [f".became-{each} .became" for each in ("wrong", "right", "slower", "faster", "other")]
    parts += [".case", ".course text", ".times", ".levels", ".marked", "path.failures"]
    paper, *contrasts = page.evaluate(f"({CONTRASTS})({parts})")
    assert (paper > 0.5) == (scheme == "light")
    assert min(contrasts) >= 4.5


def test_users_text_stays_text_and_wraps(show):
    page = show(lambda night: [*hostile(night), timed("w" * 300, 1 + (night > 5), night)])
    open_drawers(page)
    assert page.evaluate("document.querySelectorAll('img, script').length") == 1
    assert page.texts(".outlook") == [f"Still wrong. {HOSTILE}"]
    assert f"3{HOSTILE}..4{HOSTILE}" in page.texts(".where code")
    assert fits(page)
