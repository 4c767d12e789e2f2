"""The changes of all the machines, in the order in which a reader wants them."""

from dataclasses import dataclass

import numpy as np

from ulpgate.history.changes import Change, Story, story_of
from ulpgate.history.gathering import timelines_of
from ulpgate.history.steps import LASTING
from ulpgate.history.timeline import Timeline, Verdict
from ulpgate.history.together import ENOUGH_VOTERS
from ulpgate.report.inputs import Inputs
from ulpgate.report.words import counted


@dataclass
class History:
    stories: list[Story]
    verdicts: list[Change]
    lasting: list[Change]
    recent: list[Change]
    warnings: list[str]


def history_of(inputs: Inputs) -> History:
    stories = [story_of(timeline) for timeline in timelines_of(inputs.rows)]
    verdicts = [change for story in stories for change in story.verdicts]
    verdicts.sort(key=lambda each: (each.stands, each.span.after.started), reverse=True)

    def largest_first(changes: list[Change]) -> list[Change]:
        return sorted(changes, key=lambda change: -change.size)

    return History(
        stories,
        verdicts,
        largest_first([change for story in stories for change in story.lasting]),
        largest_first([change for story in stories for change in story.recent]),
        [*(warning for story in stories for warning in _warnings(story, stories)), *inputs.gaps],
    )


def _warnings(story: Story, stories: list[Story]) -> list[str]:
    timeline, warnings = story.timeline, []
    longest = max((len(course.runs) for course in story.courses.values()), default=0)
    if 0 < longest < 2 * LASTING:
        hint = " Each --label counts as a machine, so give every night the same one."
        may_be_by_label = len(timeline.runs) == 1 and len(stories) > 1
        warnings.append(
            f"{timeline.machine} timed no case in more than {counted(longest, 'run')}, and it "
            f"takes {2 * LASTING} to find a lasting change in time.{hint * may_be_by_label}"
        )
    elif story.lasting and not story.together.has_witnesses:
        warnings.append(
            f"{timeline.machine} timed fewer than {ENOUGH_VOTERS} kernels, so a lasting change in "
            "the machine would look like one in a kernel."
        )
    if names := _never_right(timeline):
        warnings.append(
            f"{counted(len(names), 'case')} on {timeline.machine} failed the gate in every run, "
            f"with no caveat to warn of it, such as {names[0]}."
        )
    return warnings


def _never_right(timeline: Timeline) -> list[str]:
    """These have no change to show, and a page that left them out would read as all clear."""
    verdicts = timeline.verdicts
    always = np.isin(verdicts, [Verdict.WRONG, Verdict.ABSENT]).all(axis=1)
    return [
        timeline.cases[case]
        for case in np.flatnonzero(always).tolist()
        if not timeline.cell("caveat", case, int(np.flatnonzero(verdicts[case])[-1]))
    ]
