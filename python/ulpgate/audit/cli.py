"""The entry point of `ulpgate-audit`."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from ulpgate.audit.arguments import parse_arguments
from ulpgate.audit.binary import Binary, find_program
from ulpgate.audit.errors import AuditError
from ulpgate.audit.output.json_text import json_of
from ulpgate.audit.output.rows import rows_of
from ulpgate.audit.output.text import text_of
from ulpgate.audit.survey import Survey
from ulpgate.escaping import printable
from ulpgate.results import write_results
from ulpgate.terminal import print_report, stopped_like_ctrl_c


def main(words: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(words)
    try:
        with stopped_like_ctrl_c():
            return _audit_and_report(arguments)
    except (AuditError, OSError) as error:
        _note(str(error))
        return 2
    except KeyboardInterrupt:
        _note("interrupted")
        return 128 + signal.SIGINT


def _note(text: str) -> None:
    print(f"ulpgate-audit: {printable(text)}", file=sys.stderr)


def _audit_and_report(arguments: argparse.Namespace) -> int:
    binary = Binary(find_program(arguments.ulpgate))
    if arguments.out:
        _check_writable(arguments.out, arguments.force)
    survey = Survey(arguments, binary)
    try:
        survey.run(announce=_note)
    finally:
        # What was found is kept, whatever ended the audit.
        if audits := [audit for audit in survey.audits if audit.outcomes]:
            print_report(
                json_of(audits, survey.absences)
                if arguments.json
                else text_of(audits, survey.absences, arguments.verbose)
            )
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
