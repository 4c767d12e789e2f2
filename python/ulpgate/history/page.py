"""A history as an HTML page, and as Markdown."""

import base64
import hashlib

import jinja2
from markupsafe import Markup

from ulpgate.escaping import markdown_code, markdown_text
from ulpgate.history import plots, steps, wording
from ulpgate.history.changes import Story
from ulpgate.history.findings import History
from ulpgate.report.model import grouped
from ulpgate.report.words import counted, duration

# The second has page.css, which gives both pages one look.
_LOADER = jinja2.ChoiceLoader(
    [jinja2.PackageLoader("ulpgate.history"), jinja2.PackageLoader("ulpgate.report")]
)


class _Markdown(str):
    """Text that is escaped already."""


def _as_markdown(value: object) -> str:
    return value if isinstance(value, _Markdown) else markdown_text(str(value))


def _environment(history: History, is_html: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_LOADER,
        autoescape=is_html,
        finalize=None if is_html else _as_markdown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    phrases = wording.moved, wording.headline, wording.outlook, wording.extent
    for phrase in (counted, duration, *phrases):
        environment.filters[phrase.__name__] = phrase
    environment.globals.update(
        history=history,
        names_machine=len(history.stories) > 1,
        lasting_runs=steps.LASTING,
        least_change=f"{steps.LEAST_CHANGE:.0%}",
    )
    return environment


def _cases_by_op(story: Story) -> dict[str, list[int]]:
    kernels = story.timeline.kernels
    return grouped(range(len(kernels)), lambda case: kernels[case].op)


def _commits_of(story: Story, run: int) -> list[str]:
    timeline = story.timeline
    rows = timeline.rows[timeline.verdicts[:, run] > 0, run]
    return sorted(set(timeline.cells["commit"][rows]) - {""})


def html_of(history: History) -> str:
    environment = _environment(history, is_html=True)
    script = _LOADER.get_source(environment, "history.js")[0]
    environment.globals.update(
        frame=plots,
        plot_of=plots.plot_of,
        story_of={story.timeline: story for story in history.stories},
        cases_by_op=_cases_by_op,
        commits_of=_commits_of,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment.get_template("history.html").render()


def markdown_of(history: History) -> str:
    environment = _environment(history, is_html=False)
    environment.filters["commits"] = wording.commits
    environment.filters["code"] = lambda text: _Markdown(markdown_code(text))
    return environment.get_template("history.md").render()
