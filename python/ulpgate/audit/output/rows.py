"""As a result file: one row for each set, with no time."""

import hashlib
import secrets
from datetime import UTC, datetime

import pandas as pd

from ulpgate.audit.binary import Binary
from ulpgate.audit.outcome import Audit, Outcome
from ulpgate.results.columns import AUDIT_INPUT, COLUMNS

_AXES = ("dtype", "to", "order", "direction")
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
    kind = outcome.kind._asdict()
    axes = (f"{axis}:{kind[axis]}" for axis in _AXES if kind[axis])
    problem = "/".join([outcome.kind.op, *axes, f"input:{AUDIT_INPUT}"])
    causes = [finding.cause for finding in outcome.findings]
    has_fault = any(cause.is_fault for cause in causes)
    return kind | {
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
        "detail": _detail(outcome, name),
        "hardware": binary.hardware if device.kind == "cpu" else device.hardware or device.kind,
        "libraries": audit.framework.libraries,
        "gpu": None if device.kind == "cpu" else device.number,
    }


def _detail(outcome: Outcome, framework: str) -> str:
    """`audit_causes` reads the causes back from this."""
    parts = [f"{each.cause.word}: {each.reproducer.summary[:1000]}" for each in outcome.findings]
    parts += [outcome.remark] * bool(outcome.remark)
    if outcome.status in ("mismatch", "error"):
        op, dtype, to = outcome.kind[:3]
        command = f"ulpgate-audit --framework {framework} --op {op} --dtype {dtype}"
        parts.append(f"reproduce: {command}" + (f" --to {to}" if to else ""))
    return "; ".join(parts)
