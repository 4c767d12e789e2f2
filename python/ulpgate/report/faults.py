"""What is wrong, and where: the matrix of variant by machine and FTZ mode."""

from dataclasses import dataclass
from functools import cached_property

from ulpgate.report.model import Case, Machine, grouped

Column = tuple[Machine, str]


@dataclass
class Cell:
    cases: list[Case]
    # Wrong cases that another machine got right.
    right_elsewhere: set[Case]

    @cached_property
    def wrong(self) -> list[Case]:
        """The most telling first."""
        return sorted(
            (case for case in self.cases if case.is_wrong),
            key=lambda case: (case not in self.right_elsewhere, not case.failed, bool(case.caveat)),
        )

    @property
    def failed_count(self) -> int:
        return sum(case.failed for case in self.wrong)

    @property
    def judged_count(self) -> int:
        return sum(case.status != "skipped" for case in self.cases)

    @property
    def verdict(self) -> str:
        if any(not case.caveat for case in self.wrong):
            return "failed"
        if self.wrong:
            return "warned" if self.failed_count else "corpus"
        return "right" if self.judged_count else "skipped"

    @property
    def counterexamples(self) -> list[list[Case]]:
        """Cases grouped by their counterexample, since one from the corpus serves many."""
        return list(grouped(self.wrong, lambda case: (case.status, case.fault)).values())


@dataclass
class Row:
    op: str
    variant: str
    source: str
    cells: dict[Column, Cell]

    @property
    def dissenters(self) -> list[Machine]:
        """The machines that are wrong where another is right."""
        return sorted({at[0] for at, cell in self.cells.items() if cell.right_elsewhere})

    @property
    def machines_disagree(self) -> bool:
        return bool(self.dissenters)

    @property
    def failed_the_gate(self) -> bool:
        return any(cell.verdict == "failed" for cell in self.cells.values())

    @property
    def is_surprise(self) -> bool:
        return self.machines_disagree or self.failed_the_gate

    @property
    def caveats(self) -> list[str]:
        return sorted({case.caveat for cell in self.cells.values() for case in cell.wrong} - {""})

    @property
    def has_faults(self) -> bool:
        return any(cell.wrong for cell in self.cells.values())


def matrix_of(cases: list[Case]) -> list[Row]:
    """Surprises first: machines that disagree, then failures that no caveat warned of."""
    rows = []
    for key, own in grouped(cases, lambda c: (c.problem.op, c.variant, c.source)).items():
        disputed = _right_elsewhere(own)
        columns = grouped(own, lambda case: (case.machine, case.mode.ftz))
        cells = {at: Cell(held, disputed.intersection(held)) for at, held in columns.items()}
        rows.append(Row(*key, cells))
    return sorted(
        rows,
        key=lambda row: (not row.machines_disagree, not row.failed_the_gate, row.op, row.variant),
    )


def _right_elsewhere(cases: list[Case]) -> set[Case]:
    """Only the same case counts: a CPU and a GPU run different code under one variant's name."""
    disputed: set[Case] = set()
    named = [(name, case) for case in cases if case.status != "skipped" for name in case.names]
    for pairs in grouped(named, lambda pair: pair[0]).values():
        badness = {case: (case.failed, case.is_wrong) for _, case in pairs}
        best = min(badness, key=badness.__getitem__)
        disputed.update(
            case
            for case in badness
            if badness[case] > badness[best] and case.machine.setup != best.machine.setup
        )
    return disputed
