"""As a result file: one row for each set, with no time."""

import hashlib
import secrets
from datetime import UTC, datetime

import pandas as pd

from ulpgate.audit.binary import Binary
from ulpgate.audit.outcome import Audit, Outcome
from ulpgate.results.columns import AUDIT_INPUT, COLUMNS, FAILURES, name_of
from ulpgate.results.faults import Fault, counterexample_cell

_CONFORMS = {"pass": "yes", "mismatch": "no", "error": "no", "skipped": ""}


def rows_of(audits: list[Audit], binary: Binary, label: str) -> pd.DataFrame:
    cells = [_cells(audit, outcome, binary) for audit in audits for outcome in audit.outcomes]
    selection = [row["case"] for row in cells], [audit.is_sample for audit in audits]
    return pd.DataFrame(cells, columns=list(COLUMNS)).assign(
        run_id=secrets.token_hex(8),
        round=1,
        input=AUDIT_INPUT,
        ftz="off",
        commit=binary.commit,
        label=label,
        timestamp=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        planned=len(cells),
        selection=hashlib.sha256(repr(selection).encode()).hexdigest()[:12],
    )


def _cells(audit: Audit, outcome: Outcome, binary: Binary) -> dict[str, object]:
    name, device = audit.framework.adapter.name, audit.framework.device
    kind = outcome.kind
    types = {"dtype": kind.dtype, "to": kind.to}
    problem = name_of(kind.op, **types, **kind.settings, input=AUDIT_INPUT)
    causes = [finding.cause for finding in outcome.findings]
    has_fault = any(cause.is_fault for cause in causes)
    fault = _fault(outcome, name)
    return {
        **kind.axes,
        **fault._asdict(),
        "params": kind.params_text,
        "kind": name_of(kind.op, **types, order=kind.order, **dict(kind.params)),
        "remark": "" if fault.reason else outcome.remark,
        "case": f"{problem}/variant:{name}/device:{device.kind}/ftz:off",
        "problem": problem,
        "variant": name,
        "source": name,
        "caveat": "" if has_fault else " ".join(cause.meaning for cause in causes),
        "device": device.kind,
        "status": outcome.status,
        "conforms": _CONFORMS[outcome.status],
        "mismatches": outcome.mismatches,
        "max_err_ulp": outcome.max_err_ulp,
        "detail": _detail(fault, outcome.remark),
        "hardware": binary.hardware if device.kind == "cpu" else device.hardware or device.kind,
        "libraries": audit.framework.libraries,
        "gpu": None if device.kind == "cpu" else device.number,
    }


def _fault(outcome: Outcome, framework: str) -> Fault:
    reason = outcome.remark if outcome.status in ("error", "skipped") else ""
    if outcome.status not in FAILURES:
        return Fault(reason=reason)
    causes = {each.cause.word: each.reproducer.summary[:1000] for each in outcome.findings}
    kind = outcome.kind
    command = f"ulpgate-audit --framework {framework} --op {kind.op} --dtype {kind.dtype}"
    return Fault(
        "corpus",
        reason,
        counterexample_cell({"causes": causes}) if causes else "",
        command + f" --to {kind.to}" * bool(kind.to) + f" --ulps {kind.ulps}" * bool(kind.ulps),
    )


def _detail(fault: Fault, remark: str) -> str:
    clauses = [f"{word}: {example}" for word, example in fault.causes.items()]
    clauses += [remark, fault.reproduce and f"reproduce: {fault.reproduce}"]
    return "; ".join(filter(None, clauses))
