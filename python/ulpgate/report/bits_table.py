"""The table of the same bits: its lines, and the words for a set of settings."""

from collections.abc import Hashable
from typing import NamedTuple

from ulpgate.report.bits import Agreement, Axis, Setting
from ulpgate.report.model import Machine, grouped
from ulpgate.report.words import counted, joined


class Place(NamedTuple):
    # None in a report of one machine.
    machine: Machine | None
    # Empty if it is all that the variant ran on there.
    modes: str


class BitsTable:
    def __init__(self, agreements: list[Agreement]) -> None:
        self.has_digests = bool(agreements)
        self.compared = [each for each in agreements if each.is_compared]
        self.alone_count = len(agreements) - len(self.compared)
        self.unsteady = [each for each in self.compared if each.unsteady]
        self.dependent = [each for each in self.compared if each.differs and not each.unsteady]
        self.steady = [each for each in self.compared if not each.differs]
        # Their contracts fix their bits, so they get a sentence and no line.
        self.exact = [each for each in self.steady if each.is_exact]
        self.exact_ops = sorted({each.op for each in self.exact})
        shown = [each for each in self.steady if not each.is_exact] + self.dependent + self.unsteady
        shown.sort(key=lambda each: each.op)
        # Variants with the same story share a line.
        self.lines = list(grouped(shown, _story).values())
        self.axes = [
            axis
            for axis in Axis
            if any(
                each.tallies[axis].differing if axis == Axis.RUNS else each.tallies[axis].compared
                for each in self.compared
            )
        ]
        self._names_machine = len({s.machine for e in agreements for s in e.settings}) > 1

    @property
    def answer(self) -> str:
        parts = [
            f"{len(own):,} {one if len(own) == 1 else many}"
            for own, one, many in (
                (self.steady, "gave the same bits every time", "gave the same bits every time"),
                (self.dependent, "depends on where it runs", "depend on where they run"),
                (self.unsteady, "is not deterministic", "are not deterministic"),
            )
            if own
        ]
        return f"Of {counted(len(self.compared), 'variant')} compared, {joined(parts)}."

    @property
    def untried(self) -> str:
        remedies = {
            Axis.ROUNDS: "rounds (--rounds 3)",
            Axis.THREADS: "thread counts (--threads 1,all)",
            Axis.ISAS: "instruction sets (--isa all)",
            Axis.MACHINES: "machines (add their result files)",
        }
        absent = [remedy for axis, remedy in remedies.items() if axis not in self.axes]
        return f"Not compared: {joined(absent)}." if absent else ""

    def places(self, settings: list[Setting], variant: Agreement) -> list[Place]:
        ran = grouped(variant.settings, lambda setting: setting.machine)
        return [
            Place(machine, _modes(own, ran[machine]))
            if self._names_machine
            else Place(None, _modes(own, ran[machine]) or "everywhere it ran")
            for machine, own in grouped(settings, lambda setting: setting.machine).items()
        ]

    def text(self, settings: list[Setting], variant: Agreement, between: str) -> str:
        return between.join(
            f"{machine.name} ({modes})" if machine and modes else machine.name if machine else modes
            for machine, modes in self.places(settings, variant)
        )


def _story(each: Agreement) -> Hashable:
    if each.differs:
        return each
    compared = tuple(bool(tally.compared) for tally in each.tallies.values())
    return each.op, compared, tuple(map(tuple, each.groups)), tuple(each.settings)


def _modes(chosen: list[Setting], ran: list[Setting]) -> str:
    """On one machine. An axis is named only where it tells these settings from the others."""
    if len(chosen) == len(ran):
        return ""
    counts = {setting.threads for setting in chosen}
    if len(chosen) == sum(setting.threads in counts for setting in ran):
        return _threads(sorted(counts))
    all_of = grouped(ran, lambda setting: setting.isa)
    threads_of = {
        isa: "" if own == all_of[isa] else f" on {_threads([each.threads for each in own])}"
        for isa, own in grouped(chosen, lambda setting: setting.isa).items()
    }
    alike = grouped(threads_of, threads_of.__getitem__)
    return "; ".join(joined(isas) + threads for threads, isas in alike.items())


def _threads(counts: list[int]) -> str:
    return joined([*map(str, counts[:-1]), counted(counts[-1], "thread")])
