"""What the audit of one set on one framework comes to."""

from dataclasses import dataclass, field
from decimal import ROUND_UP, Context
from functools import partial
from typing import NamedTuple

from ulpgate.audit.binary import Binary
from ulpgate.audit.causes import OF_DEGREE, Cause
from ulpgate.audit.errors import FrameworkError
from ulpgate.audit.framework import Framework
from ulpgate.audit.minimise import minimal_example
from ulpgate.audit.reproducer import Reproducer, reproducer_of
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.trial import Example, Trial, run_trial


class Finding(NamedTuple):
    cause: Cause
    wrong_inputs: int
    reproducer: Reproducer
    # Whether the reproducer did so when it was run.
    reproduces: bool
    # For a cause that is a matter of degree, the bound under which it would be gone.
    needs_ulps: float | None = None


@dataclass
class Outcome:
    kind: Kind
    status: str
    # Why it is `error` or `skipped`, or else which inputs were refused.
    remark: str = ""
    inputs: int = 0
    mismatches: int | None = None
    max_err_ulp: float | None = None
    # Faults first.
    findings: list[Finding] = field(default_factory=list)


@dataclass
class Audit:
    """Of one framework on one device."""

    framework: Framework
    is_sample: bool
    outcomes: list[Outcome] = field(default_factory=list)
    seconds: float = 0


def outcome_of(inputs: Inputs, framework: Framework, binary: Binary) -> Outcome:
    try:
        return _outcome_of(inputs, framework, binary)
    except FrameworkError as error:
        return Outcome(inputs.kind, "error", str(error))


def _outcome_of(inputs: Inputs, framework: Framework, binary: Binary) -> Outcome:
    try:
        framework.adapter.call_for(inputs.kind.op, inputs.kind.direction)
    except KeyError:
        return Outcome(inputs.kind, "skipped", "it has no such function")
    rerun = partial(run_trial, framework=framework, binary=binary)
    trial = rerun(inputs)
    answered = len(inputs) - trial.refused
    # An empty array may get through where the type has no kernel.
    if not trial.misfits and not len(trial.out):
        return Outcome(inputs.kind, "skipped", trial.refusal)

    def finding(cause: Cause, count: int, example: Example) -> Finding:
        reproducer = reproducer_of(example, cause, framework.code_for(inputs.kind))
        reproduces = framework.printed_by(reproducer.source) == reproducer.prints
        return Finding(cause, count, reproducer, reproduces, _ulps_needed(trial, cause, binary))

    findings = [
        finding(cause, len(trial.inputs_with(cause)), minimal_example(trial, cause, rerun))
        for cause in trial.marks
    ]
    if trial.misfits:
        findings.append(finding(Cause.LENGTH, len(trial.misfits), trial.misfits[0]))
    return Outcome(
        inputs.kind,
        "mismatch" if findings else "pass",
        f"it refused {trial.refused:,} of the inputs: {trial.refusal}" if trial.refused else "",
        answered,
        len(trial.misfits) + (trial.judgement.mismatches if trial.judgement else 0),
        trial.judgement.max_err_ulp if trial.judgement else None,
        findings,
    )


def _ulps_needed(trial: Trial, cause: Cause, binary: Binary) -> float | None:
    kind = trial.inputs.kind
    if not kind.ulps or cause not in OF_DEGREE:
        return None
    # Judged by themselves, since one wrong special value makes the whole set's error infinite.
    marks = trial.marks[cause]
    if kind.has_rows:
        alone, marks = trial.inputs.row_by_row().owning(marks)
    else:
        alone = Inputs.of(kind, [tuple(operand[marks] for operand in trial.inputs.operands)])
    error = binary.judge(alone, trial.out[marks]).max_err_ulp
    # The judge's figure is an estimate, good to about 0.01.
    return float(Context(3, ROUND_UP).create_decimal(error + 0.01)) if error else None
