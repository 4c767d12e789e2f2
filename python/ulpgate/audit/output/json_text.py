"""For programs."""

import json

from ulpgate.audit.framework import Framework
from ulpgate.audit.outcome import Audit, Finding, Outcome


def json_of(audits: list[Audit], absences: dict[str, str]) -> str:
    whole = {"audits": list(map(_audit, audits)), "not_audited": absences}
    return json.dumps(whole, indent=1) + "\n"


def _audit(audit: Audit) -> dict[str, object]:
    framework = audit.framework
    return {
        "framework": framework.adapter.name,
        "versions": framework.versions,
        "device": framework.device.kind,
        "device_number": framework.device.number,
        "sample": audit.is_sample,
        "sets": [_outcome(outcome, framework) for outcome in audit.outcomes],
    }


def _outcome(outcome: Outcome, framework: Framework) -> dict[str, object]:
    return outcome.kind.axes | {
        "params": outcome.kind.settings,
        "module": framework.module_for(outcome.kind),
        "status": outcome.status,
        "remark": outcome.remark,
        "inputs": outcome.inputs,
        "max_err_ulp": outcome.max_err_ulp,
        "findings": list(map(_finding, outcome.findings)),
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "cause": finding.cause.name.lower(),
        "fault": finding.cause.is_fault,
        "wrong_inputs": finding.wrong_inputs,
        "needs_ulps": finding.needs_ulps,
        "example": finding.reproducer.summary,
        "reproducer": finding.reproducer.source if finding.reproduces else None,
        "prints": finding.reproducer.prints,
    }
