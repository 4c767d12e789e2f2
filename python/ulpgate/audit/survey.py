"""Takes each framework in turn through the sets that were asked for."""

import argparse
import dataclasses
import time
from collections.abc import Callable, Iterator
from functools import partial

from ulpgate.adapters import ADAPTERS
from ulpgate.adapters.adapter import Adapter
from ulpgate.audit.binary import Binary
from ulpgate.audit.code import AUDITED, OPERATIONS
from ulpgate.audit.errors import AuditError, FrameworkError
from ulpgate.audit.framework import Framework
from ulpgate.audit.lanes import Lanes
from ulpgate.audit.outcome import Audit, Outcome, outcome_of
from ulpgate.audit.overflow import follows_its_overflow
from ulpgate.audit.process import Worker
from ulpgate.audit.sampling import sample_of
from ulpgate.audit.sets import Inputs
from ulpgate.modules import interpreter_of


class Survey:
    def __init__(self, arguments: argparse.Namespace, binary: Binary) -> None:
        self._arguments = arguments
        self._binary = binary
        try:
            self._python = interpreter_of(arguments.python)
        except FileNotFoundError as error:
            raise AuditError(f"--python {error}") from None
        self.audits: list[Audit] = []
        # Why each of the other frameworks is not audited, by title.
        self.absences: dict[str, str] = {}

    def run(self, announce: Callable[[str], None]) -> None:
        installed = self._installed()
        self._refuse_absences(has_any=bool(installed))
        operations = [op for op in OPERATIONS if self._is_wanted("op", op)]
        for adapter in installed:
            with Lanes(self._python, self._arguments.timeout, operations) as lanes:
                self._audit(adapter, lanes, announce)
        self._refuse_absences(has_any=bool(self.audits))

    def _installed(self) -> list[Adapter]:
        wanted = [ADAPTERS[name] for name in dict.fromkeys(self._arguments.framework or AUDITED)]
        with Worker(self._python, self._arguments.timeout) as worker:
            try:
                present = worker.ask("find", modules=[each.name for each in wanted])["present"]
            except FrameworkError as error:
                raise AuditError(f"--python {self._python} cannot be used: {error}") from error
        self.absences = {each.title: "not installed" for each in wanted if each.name not in present}
        return [each for each in wanted if each.name in present]

    def _refuse_absences(self, has_any: bool) -> None:
        if not has_any or (self.absences and self._arguments.framework):
            causes = "; ".join(f"{title}: {why}" for title, why in self.absences.items())
            raise AuditError(f"{causes} (under {self._python}; --python names another)")

    def _audit(self, adapter: Adapter, lanes: Lanes, announce: Callable[[str], None]) -> None:
        start = time.monotonic()
        try:
            frameworks = lanes.load(adapter)
        except FrameworkError as error:
            self.absences[adapter.title] = f"cannot be loaded: {error}"
            return
        for framework in frameworks:
            announce(f"auditing {framework.title} ({framework.libraries})")
            audit = Audit(framework, is_sample=adapter.is_slow and not self._arguments.full)
            self.audits.append(audit)
            try:
                lanes.fill(audit, partial(self._outcomes, audit.is_sample, announce))
            finally:
                audit.seconds = time.monotonic() - start
            if not audit.outcomes:
                raise AuditError("no operation that --op names has the types of --dtype and --to")
            start = time.monotonic()

    def _outcomes(
        self, is_sample: bool, announce: Callable[[str], None], op: str, framework: Framework
    ) -> Iterator[Outcome]:
        for inputs in self._corpus(op, announce):
            kind = inputs.kind
            is_wanted = self._is_wanted("dtype", kind.dtype) and self._is_wanted("to", kind.to)
            if is_wanted and follows_its_overflow(framework, kind):
                tried = sample_of(inputs) if is_sample else inputs
                yield outcome_of(tried, framework, self._binary)

    def _corpus(self, op: str, announce: Callable[[str], None]) -> Iterator[Inputs]:
        try:
            for inputs in self._binary.corpus(op, OPERATIONS[op]):
                # Not by `corpus --ulps`, which refuses the types that have no such bound.
                yield dataclasses.replace(inputs, kind=inputs.kind.with_ulps(self._arguments.ulps))
        except AuditError as error:
            if self._arguments.op or "unknown operation" not in str(error):
                raise
            announce(f"{op} is left out: the program that judges is too old to have it")

    def _is_wanted(self, axis: str, value: str) -> bool:
        return value in (getattr(self._arguments, axis) or [value])
