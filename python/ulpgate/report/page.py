"""The HTML page and its Markdown digest."""

import base64
import gzip
import hashlib
import itertools

import jinja2
from markupsafe import Markup

from ulpgate.escaping import markdown_text
from ulpgate.report import words
from ulpgate.report.answers import answers_of, opening_answers
from ulpgate.report.bits_table import BitsTable
from ulpgate.report.canvas import Drawing, svg_of
from ulpgate.report.comparison import any_case
from ulpgate.report.findings import Findings
from ulpgate.report.front_plots import fronts_of
from ulpgate.report.likeness import unlike_in
from ulpgate.report.model import Case, grouped
from ulpgate.report.palette import COLOURS, styles_of, themed
from ulpgate.report.plots import topics_of
from ulpgate.report.provenance import headings_of
from ulpgate.report.ratios import ENOUGH_ROUNDS, LEVEL_WITHIN, time_ratio
from ulpgate.report.tradeoffs import typical_of

_LOADER = jinja2.PackageLoader("ulpgate.report")


def _environment(findings: Findings, is_html: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_LOADER,
        autoescape=is_html,
        finalize=None if is_html else lambda value: markdown_text(str(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    quantities = (words.duration, words.rate, words.percent, words.figures, words.at_most)
    for format_of in (*quantities, words.counted, words.some_of):
        environment.filters[format_of.__name__] = format_of
    environment.globals.update(
        found=findings,
        bits=BitsTable(findings.agreements),
        any_case=any_case,
        typical_of=typical_of,
        level_within=LEVEL_WITHIN,
        few_rounds=sum(0 < len(case.rounds) < ENOUGH_ROUNDS for case in findings.cases),
    )
    return environment


def _packed(html: Markup) -> Markup:
    """Long tables would make the page large and slow, so page.js unpacks each as it is opened."""
    data = base64.b64encode(gzip.compress(html.encode(), compresslevel=6, mtime=0)).decode()
    return Markup('<div data-packed="{}"></div>').format(data)


def _rounds(case: Case) -> str:
    """For baseline.js: each round's time and noise."""
    return " ".join(f"{each.time_ns:.9g},{each.noise:.4g}" for each in case.rounds)


def html_of(findings: Findings) -> str:
    environment = _environment(findings, is_html=True)
    styles = styles_of(findings.cases)
    plot_numbers = itertools.count()

    def draw(drawing: Drawing) -> Markup:
        return Markup(svg_of(drawing, salt=f"p{next(plot_numbers)}"))

    names = {
        variant: Markup('<code><i class="c{}">{}</i>{}</code>').format(
            COLOURS.index(style.colour), style.glyph, variant
        )
        for variant, style in styles.items()
    }
    environment.filters.update(packed=_packed, draw=draw, named=names.__getitem__)
    environment.filters.update(
        colour=lambda variant: COLOURS.index(styles[variant].colour), rounds=_rounds
    )
    script = "".join(
        _LOADER.get_source(environment, name)[0] for name in ("page.js", "baseline.js")
    )
    answers = answers_of(findings.advice)
    environment.globals.update(
        colours=list(map(themed, COLOURS)),
        headings=headings_of(findings.origins),
        topics=topics_of(findings.cases, styles),
        fronts=fronts_of(findings.tradeoffs, styles),
        time_ratio=time_ratio,
        answers=answers,
        opening=opening_answers(answers),
        unlike_in=unlike_in,
        lines_by_op=lambda lines: grouped(lines, lambda line: any_case(line).problem.op),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment.get_template("page.html").render()


def markdown_of(findings: Findings) -> str:
    return _environment(findings, is_html=False).get_template("digest.md").render()
