"""The HTML page and its Markdown digest."""

import base64
import gzip
import hashlib
import itertools

import jinja2
from markupsafe import Markup

from ulpgate.escaping import markdown_text
from ulpgate.report import words
from ulpgate.report.bits_table import BitsTable
from ulpgate.report.canvas import Drawing, svg_of
from ulpgate.report.comparison import any_case
from ulpgate.report.findings import Findings
from ulpgate.report.front_plots import fronts_of
from ulpgate.report.model import grouped
from ulpgate.report.palette import COLOURS, styles_of
from ulpgate.report.plots import topics_of
from ulpgate.report.provenance import headings_of
from ulpgate.report.ranking import best_of
from ulpgate.report.ratios import ENOUGH_ROUNDS, time_ratio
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
    for format_of in (*quantities, words.counted):
        environment.filters[format_of.__name__] = format_of
    environment.globals.update(
        found=findings,
        bits=BitsTable(findings.agreements),
        any_case=any_case,
        typical_of=typical_of,
        few_rounds=sum(0 < len(case.rounds) < ENOUGH_ROUNDS for case in findings.cases),
    )
    return environment


def _packed(html: Markup) -> Markup:
    """Long tables would make the page large and slow, so page.js unpacks each as it is opened."""
    data = base64.b64encode(gzip.compress(html.encode(), compresslevel=6, mtime=0)).decode()
    return Markup('<div data-packed="{}"></div>').format(data)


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
    script = _LOADER.get_source(environment, "page.js")[0]
    environment.globals.update(
        colours=COLOURS,
        headings=headings_of(findings.origins),
        topics=topics_of(findings.cases, styles),
        fronts=fronts_of(findings.tradeoffs, styles),
        time_ratio=time_ratio,
        best_of=best_of,
        lines_by_op=lambda lines: grouped(lines, lambda line: any_case(line).problem.op),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment.get_template("page.html").render()


def markdown_of(findings: Findings) -> str:
    return _environment(findings, is_html=False).get_template("digest.md").render()
