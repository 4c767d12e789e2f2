"""One set of inputs, put to a framework, judged and diagnosed."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ulpgate.audit.binary import Binary, Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.diagnosis.elementwise import diagnose_elements
from ulpgate.audit.diagnosis.functions import diagnose_functions
from ulpgate.audit.diagnosis.orderings import diagnose_orderings, diagnose_topk
from ulpgate.audit.diagnosis.ranges import diagnose_ranges
from ulpgate.audit.diagnosis.rows import diagnose_rows
from ulpgate.audit.errors import FrameworkError
from ulpgate.audit.framework import Framework
from ulpgate.audit.sets import Inputs
from ulpgate.audit.values import Array


class Example(NamedTuple):
    """One input, what it gave and what it should have. For `length`, those are lengths."""

    input: Inputs
    out: Array
    expected: Array
    # A position in `out` where the cause shows.
    place: int = 0


@dataclass
class Trial:
    # Those that gave an output of the right length.
    inputs: Inputs
    out: Array
    # Ranges that gave another length.
    misfits: list[Example]
    # The inputs that raised an exception, and the first one's text.
    refused: int
    refusal: str
    judgement: Judgement | None = None
    # For each cause, positions in `out`.
    marks: dict[Cause, Array] = field(default_factory=dict)

    def inputs_with(self, cause: Cause) -> Array:
        return np.unique(self.inputs.owners_of(self.marks.get(cause, np.zeros(0, int))))

    def example(self, number: int, cause: Cause) -> Example:
        assert self.judgement
        marks = self.marks[cause]
        return Example(
            self.inputs.only(number),
            self.inputs.output_of(number, self.out),
            self.inputs.output_of(number, self.judgement.expected),
            int(marks[self.inputs.owners_of(marks) == number][0] - self.inputs.out_offsets[number]),
        )

    def shortest_with(self, cause: Cause) -> Example | None:
        numbers = self.inputs_with(cause)
        if not len(numbers):
            return None
        return self.example(numbers[self.inputs.lengths[numbers].argmin()], cause)


def run_trial(inputs: Inputs, framework: Framework, binary: Binary) -> Trial:
    answers = framework.answer(inputs)
    was_refused = answers.lengths < 0
    fits = answers.lengths == inputs.out_lengths
    misfits = [
        Example(inputs.only(n), answers.lengths[n : n + 1], inputs.out_lengths[n : n + 1])
        for n in np.flatnonzero(~fits & ~was_refused).tolist()
    ]
    if misfits and not inputs.kind.bounds:
        raise FrameworkError(f"it gave {misfits[0].out[0]} elements, not {misfits[0].expected[0]}")
    out = answers.out[np.repeat(fits, np.maximum(answers.lengths, 0))] if misfits else answers.out
    trial = Trial(inputs.where(fits), out, misfits, int(was_refused.sum()), answers.refusal)
    if fits.any():
        trial.judgement = binary.judge(trial.inputs, out)
        marks = _diagnose(trial.inputs, out, trial.judgement, framework, binary)
        trial.marks = {cause: marks[cause] for cause in Cause if len(marks.get(cause, ()))}
    return trial


def _diagnose(
    inputs: Inputs, out: Array, judgement: Judgement, framework: Framework, binary: Binary
) -> dict[Cause, Array]:
    if not judgement.mismatches:
        return {}
    if inputs.kind.bounds:
        return diagnose_ranges(inputs, out, judgement.verdicts)
    if inputs.kind.op == "topk":
        return diagnose_topk(inputs, out, judgement, binary)
    if inputs.kind.has_rows:
        return diagnose_rows(inputs, out, judgement, framework, binary)
    if inputs.kind.is_ordering:
        return diagnose_orderings(inputs, out, judgement)
    if inputs.kind.ulps:
        return diagnose_functions(inputs, out, judgement)
    return diagnose_elements(inputs, out, judgement)
