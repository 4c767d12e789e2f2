"""The entry point of `ulpgate-audit`."""

import argparse
import contextlib
import shutil
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from ulpgate.audit.adapters import ADAPTERS
from ulpgate.audit.arguments import parse_arguments
from ulpgate.audit.binary import Binary, find_program
from ulpgate.audit.errors import AuditError, FrameworkError
from ulpgate.audit.framework import Framework, frameworks_of
from ulpgate.audit.outcome import Audit, outcome_of
from ulpgate.audit.output.json_text import json_of
from ulpgate.audit.output.rows import rows_of
from ulpgate.audit.output.text import text_of
from ulpgate.audit.process import Worker
from ulpgate.audit.sampling import sample_of
from ulpgate.audit.sets import OPERATIONS
from ulpgate.escaping import printable
from ulpgate.results import write_results
from ulpgate.terminal import print_report, stopped_like_ctrl_c


def main(words: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(words)
    try:
        with stopped_like_ctrl_c(), contextlib.ExitStack() as workers:
            return _audit_all(arguments, workers)
    except (AuditError, OSError) as error:
        _note(str(error))
        return 2
    except KeyboardInterrupt:
        _note("interrupted")
        return 128 + signal.SIGINT


def _note(text: str) -> None:
    print(f"ulpgate-audit: {printable(text)}", file=sys.stderr)


def _audit_all(arguments: argparse.Namespace, workers: contextlib.ExitStack) -> int:
    binary = Binary(find_program(arguments.ulpgate))
    if arguments.out:
        _check_writable(arguments.out, arguments.force)
    frameworks, absences = _find_frameworks(arguments, workers)
    audits: list[Audit] = []
    try:
        for framework in frameworks:
            _note(f"auditing {framework.title} ({framework.libraries})")
            audits.append(Audit(framework, framework.adapter.is_slow and not arguments.full))
            _fill(audits[-1], arguments, binary)
    finally:
        # What was found is kept, whatever ended the audit.
        if audits := [audit for audit in audits if audit.outcomes]:
            print_report((json_of if arguments.json else text_of)(audits, absences))
            if arguments.out:
                write_results(rows_of(audits, binary, arguments.label), arguments.out)
    statuses = {outcome.status for audit in audits for outcome in audit.outcomes}
    return int(arguments.strict and not statuses <= {"pass", "skipped"})


def _check_writable(out: Path, may_overwrite: bool) -> None:
    existed = out.exists()
    if existed and not may_overwrite and not out.is_dir():
        raise AuditError(f"{out} exists; --force overwrites it")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.open("a").close()
    if not existed:
        out.unlink()


def _find_frameworks(
    arguments: argparse.Namespace, workers: contextlib.ExitStack
) -> tuple[list[Framework], dict[str, str]]:
    """And why each of the others cannot be audited."""
    named = arguments.python
    python = shutil.which(Path(named, "bin/python")) or shutil.which(named)
    if not python:
        raise AuditError(f"--python {named} is neither a program nor an environment's folder")
    frameworks, absences = [], {}
    for name in dict.fromkeys(arguments.framework or ADAPTERS):
        adapter, worker = ADAPTERS[name], Worker(python, arguments.timeout)
        workers.callback(worker.stop)
        try:
            found, why = frameworks_of(adapter, worker), "not installed"
        except FrameworkError as error:
            found, why = [], f"cannot be loaded: {error}"
        frameworks += found
        if not found:
            absences[adapter.title] = why
    if not frameworks or (absences and arguments.framework):
        causes = "; ".join(f"{title}: {why}" for title, why in absences.items())
        raise AuditError(f"{causes} (under {python}; --python names another)")
    return frameworks, absences


def _fill(audit: Audit, arguments: argparse.Namespace, binary: Binary) -> None:
    start = time.monotonic()
    for op in OPERATIONS:
        if arguments.op and op not in arguments.op:
            continue
        for inputs in binary.corpus(op):
            kind = inputs.kind
            if kind.dtype in (arguments.dtype or [kind.dtype]) and kind.to in (
                arguments.to or [kind.to]
            ):
                tried = sample_of(inputs) if audit.is_sample else inputs
                audit.outcomes.append(outcome_of(tried, audit.framework, binary))
                audit.seconds = time.monotonic() - start
    # It may hold a GPU's memory, which the next framework needs.
    audit.framework.worker.stop()
    if not audit.outcomes:
        raise AuditError("no operation that --op names has the types that --dtype and --to name")
