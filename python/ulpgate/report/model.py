"""What the report speaks of: machines, problems, and cases with their rounds."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ulpgate.report.words import counted, length
from ulpgate.results.columns import AUDIT_INPUT, BUILT_IN, USER
from ulpgate.results.rounds import Folded
from ulpgate.results.shapes import Shape, split_shape

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_ULPS = re.compile(r"(?:^| )ulps=(\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?= |$)")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


class Machine(NamedTuple):
    """Timed by two methods, a machine counts as two, so that nothing pools their times."""

    number: int
    hardware: str
    label: str
    device: str
    method: str
    # The method is worth naming only in a report that has several.
    names_method: bool

    @property
    def setup(self) -> tuple[str, str]:
        """What is the same under every method."""
        return self.hardware, self.label

    @property
    def name(self) -> str:
        name = f"{self.hardware} [{self.label}]" if self.label else self.hardware
        return f"{name}, method {self.method}" if self.names_method else name


class Problem(NamedTuple):
    op: str
    dtype: str
    to: str
    order: str
    direction: str
    params: str
    input: str
    n: int
    key: str
    kind: str
    input_repeats: bool

    @property
    def ulps(self) -> float | None:
        """The bound on the error, if that is a parameter."""
        match = _ULPS.search(self.params)
        return float(match[1]) if match else None

    @property
    def at_any_bound(self) -> "Problem":
        """The same for problems that differ only in `ulps`."""
        return self._replace(params=_ULPS.sub("", self.params).strip(), key="", kind="")

    @property
    def shape(self) -> Shape | None:
        return split_shape(self.params, self.n)[0]

    @property
    def size(self) -> str:
        return str(self.shape or length(self.n))

    @property
    def other_params(self) -> str:
        """Without `cols`, which is part of the size."""
        return split_shape(self.params, self.n)[1]

    @property
    def types(self) -> str:
        """With the parameters."""
        types = f"{self.dtype} to {self.to}" if self.to else self.dtype
        parts = [types, self.order and f"{self.order} order", self.direction, self.other_params]
        return ", ".join(filter(None, parts))

    @property
    def family(self) -> str:
        """All but the operation and the size."""
        family = f"{self.types}, input {self.input}" if self.input else self.types
        return f"{family} (the same in every call)" if self.input_repeats else family

    @property
    def is_audit(self) -> bool:
        return self.input == AUDIT_INPUT

    @property
    def title(self) -> str:
        if self.is_audit:
            return f"{self.types}, the edge corpus"
        return f"{self.family}, n = {self.size}"


class Mode(NamedTuple):
    """How a problem was run. Variants are ranked only against others in the same mode."""

    threads: int
    isa: str
    ftz: str
    # The instruction set is worth naming only on a machine that ran several.
    names_isa: bool

    @property
    def width(self) -> str:
        threads = counted(self.threads, "thread") if self.threads else ""
        return ", ".join(filter(None, [threads, self.isa if self.names_isa else ""]))

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.width, self.ftz and f"FTZ {self.ftz}"]))


@dataclass(eq=False)
class Case(Folded):
    """One variant on one problem, machine and mode, over all its rounds in all the files."""

    machine: Machine
    problem: Problem
    mode: Mode
    variant: str
    source: str
    # The row's own `isa`. That of a user's kernel may differ from its mode's.
    built_for: str
    # Several where, say, `threads:all` and `threads:8` are the same thing.
    names: list[str] = field(default_factory=list)
    # The variants that ran the same problem on the same machine, this one among them.
    entrants: frozenset[str] = field(default=frozenset(), repr=False)
    # The wrong case, this or another of its kind, that bars its variant from winning here.
    barred_by: "Case | None" = field(default=None, repr=False)

    @property
    def may_win(self) -> bool:
        return not self.barred_by and not self.cores

    @property
    def why_it_cannot_win(self) -> str:
        if wrong := self.barred_by:
            if not wrong.failed:
                return "it does not conform"
            how = "failed the gate" if wrong.failed_unexcused else "failed as its caveat warns"
            method = f"method {wrong.machine.method}" * (wrong.machine != self.machine)
            where = ", ".join(filter(None, [wrong.problem.title, wrong.mode.title, method]))
            return f"it {how} at {where}"
        if self.cores:
            return f"it kept {self.cores:g} cores busy, more than its row offers"
        return ""

    @property
    def is_library(self) -> bool:
        return self.source not in (BUILT_IN, USER)

    @property
    def is_users(self) -> bool:
        return self.source == USER

    @property
    def items_per_s(self) -> float:
        return self.problem.n * 1e9 / self.time_ns
