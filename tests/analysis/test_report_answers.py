"""The page's charts and its menu of baselines, in Chromium: on a phone too, light and dark."""
# ruff: noqa: F811, RUF001

import random
import re

import pytest
from report_browser import IN_CHROMIUM, browser, show  # noqa: F401
from report_rows import CPU, SHORTCUT, bounded, case, hashed, steady, write

pytestmark = IN_CHROMIUM

# For each thing that is shown, its colour and the colours behind it, the nearest first.
COLOURS = """[...document.querySelectorAll("main :not(svg *), nav a, svg text")]
  .filter((each) => each.checkVisibility() && !each.matches("code > i"))
  .filter((each) => each.matches(".bar") ||
    [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
  .map((each) => {
    const style = getComputedStyle(each), behind = [];
    const paper = each.ownerSVGElement?.querySelector("path");
    if (paper) behind.push(getComputedStyle(paper).fill);
    for (let at = each.matches(".bar") ? each.parentElement : each; at; at = at.parentElement) {
      behind.push(getComputedStyle(at).backgroundColor);
    }
    const background = behind.find((colour) => colour.startsWith("rgb("));
    return [each.textContent, paper ? style.fill : style.color, background];
  })"""


def without_markers(texts):
    return [re.sub("[●■▲◆▼]", "", text) for text in texts]


def brightness(colour):
    """Relative luminance as WCAG 2 has it, plus the 0.05 that its contrast ratio adds."""
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    r, g, b = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05


def test_a_chart_ranks_the_variants_and_never_cuts_the_users_own(show):
    write(
        "a.csv",
        case("other", 5, op="add"),
        case("hasty", *steady(50), **SHORTCUT),
        case("best", *steady(100)),
        case("twin", *steady(101)),
        case("jumpy", 90, 125, 160),
        *(case(f"slow{n}", *steady(200 + n)) for n in range(4)),
        case("mine", *steady(400), source="user"),
        case("broken", "mismatch"),
        case("best", *steady(10), threads=8),
    )
    page = show("a.csv")
    assert page.texts(".answer h3") == ["sort: use best", "add: use other"]
    assert without_markers(page.texts(".answer:first-child li")) == [
        "hasty ! 50.0 ns",
        "best 100 ns",
        "twin 101 ns",
        "jumpy 125 ns",
        "mine yours 400 ns",
        "broken ✗ wrong here",
        "Your mine takes 4.00× (3.92–4.08) the winner's time.",
        "Level with twin.",
        "Too noisy to tell from jumpy.",
        "! hasty: It cuts a corner.",
        "With 8 threads: best, 10.0 ns.",
        "4 more variants",
    ]
    lengths = page.evaluate(
        "[...document.querySelectorAll('.answer:first-child .bar')]"
        ".map((bar) => bar.offsetWidth / bar.parentNode.offsetWidth)"
    )
    assert lengths == pytest.approx([1, 0.5, 0.495, 0.4, 0.125], abs=0.01)
    assert page.texts("#use table") == []
    assert "price of correctness" not in page.texts("main")[0]


def test_on_a_phone_it_opens_with_a_chart_and_all_is_legible_in_light_and_dark(show):
    long = "a_kernel_whose_name_goes_on_and_on_and_on_and_on"
    hardware = "Made-up(R) Processor of many cores, family 6 model 207 @ 2.00GHz"
    rows = [
        case(variant, *steady(n * pace), n=n, hardware=hardware, label=label, **cells)
        for label, pace in (("old", 3), ("new", 2), (long, 4))
        for variant, cells in ((long, {"source": "user"}), ("hasty", SHORTCUT))
        for n in ((10, 100) if label == "old" else (10,))
    ]
    rows += [case(long, 9, 10, 90, n=10, source="user", threads=2), case("broken", "error")]
    rows += [bounded("a", 5, 1), bounded("b", 3, 2), hashed("racy", 1, 2)]
    page = show(write("a.csv", *rows))
    for theme in ("light", "dark"):
        with page.on_a_phone(theme):
            page.open("report.html")
            assert page.evaluate("document.querySelector('.bars').offsetTop") < 844 * 0.6
            page.open_everything()
            root = "document.documentElement"
            assert page.evaluate(f"{root}.scrollWidth - {root}.clientWidth") == 0
            shown = page.evaluate(COLOURS)
        assert "largest error seen, ulps" in [text for text, _, _ in shown]
        assert (brightness(shown[0][2]) < 0.1) == (theme == "dark")
        for text, *colours in shown:
            dim, bright = sorted(map(brightness, colours))
            # A bar has no text, and a name beside it.
            assert bright / dim >= (4.5 if text else 2), (theme, text, colours)


def test_a_baseline_picked_on_the_page_gives_what_the_command_line_gives(show):
    chance = random.Random(1)
    rows = []
    for op, inputs in (("sort", range(1, 25)), ("lt", [1])):
        for n in inputs:
            for label in "ab" if n == 2 else "abc":
                usual, jitter = chance.choice([100, 101, 130]), chance.choice([0.01, 0.2])
                times = [usual * (1 + chance.random() * jitter) for _ in range(1 + n % 6)]
                rows.append(case("v", *times, op=op, input=f"i{n}", label=label, noise=jitter / 2))
    rows += [case("v", *steady(t), op="neg", label=label) for label, t in (("a", 8), ("b", 2))]
    write("a.csv", *rows)

    def sides(page):
        page.open_everything()
        return page.evaluate("""
          [...document.querySelectorAll(".comparison:first-of-type [data-sides]")]
          .map((group) => Object.fromEntries([...group.querySelectorAll("[data-machine]")]
            .map((side) => [side.dataset.machine, `${side.className}: ${side.innerText}`])))""")

    expected = sides(show("a.csv", "--baseline", "c"))
    for words in ("level", "too noisy to tell", "faster:", "slower:", "of this chart only"):
        assert words in str(expected)

    page = show("a.csv", "--baseline", "a")
    assert page.evaluate("document.querySelector('.baseline select').selectedOptions[0].text") == (
        f"{CPU} [a]"
    )
    first = sides(page)
    assert first != expected
    page.enter(".baseline select", "2")
    assert sides(page) == expected
    page.enter(".baseline select", "0")
    assert sides(page) == first

    # Also in the tables that are still packed when it is picked.
    page.open("report.html")
    page.enter(".baseline select", "2")
    assert sides(page) == expected
