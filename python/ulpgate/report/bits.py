"""The same bits: where a variant's outputs are identical, and what they depend on."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ulpgate.report.model import Case, Machine, Problem, grouped


class Axis(StrEnum):
    ROUNDS = "From round to round"
    RUNS = "From run to run"
    THREADS = "Across thread counts"
    ISAS = "Across instruction sets"
    MACHINES = "Across machines"


class Setting(NamedTuple):
    machine: Machine
    isa: str
    threads: int


class Trial(NamedTuple):
    """Digests compare only within one of these."""

    problem: Problem
    ftz: str
    seed: float | None


class Tally(NamedTuple):
    """Counts of trials."""

    differing: int
    compared: int


Digests = dict[Setting, str]


class Agreement:
    """One variant of one operation, on every device."""

    def __init__(self, cases: list[Case], machines: dict[Machine, Machine]) -> None:
        self.op, self.variant = cases[0].problem.op, cases[0].variant
        self.is_exact = all(c.problem.ulps is None and c.max_err_ulp is None for c in cases)
        seen: dict[tuple[Trial, Setting], list[list[str]]] = defaultdict(list)
        for case in cases:
            setting = Setting(machines[case.machine], case.mode.isa, case.mode.threads)
            for (seed, _), digests in case.digests.items():
                seen[Trial(case.problem, case.mode.ftz, seed), setting].append(digests)
        self.settings = sorted({setting for _, setting in seen})
        self.machine_count = len({setting.machine for setting in self.settings})
        self.has_seeds = len({trial.seed for trial, _ in seen}) > 1

        by_round = {
            at: any(len(set(run)) > 1 for run in runs)
            for at, runs in seen.items()
            if any(len(run) > 1 for run in runs)
        }
        self.unsteady = sorted({setting for (_, setting), varies in by_round.items() if varies})
        # Apart from the rounds, since the runs that a machine pools may be of different builds.
        by_run = {
            at: len({run[0] for run in runs}) > 1
            for at, runs in seen.items()
            if len(runs) > 1 and at[1] not in self.unsteady
        }
        self.mixed = sorted({setting for (_, setting), varies in by_run.items() if varies})

        # Rounds can agree by luck, so a race on some threads casts doubt on any several threads.
        racy = {min(setting.threads, 2) for setting in self.unsteady}
        left_out = {*self.mixed, *(each for each in self.settings if min(each.threads, 2) in racy)}
        self.trials: dict[Trial, Digests] = {}
        for (trial, setting), runs in seen.items():
            if setting not in left_out and (not self.unsteady or (trial, setting) in by_round):
                self.trials.setdefault(trial, {})[setting] = runs[0][0]
        shared = [digests for digests in self.trials.values() if len(digests) > 1]

        self.tallies = {
            Axis.ROUNDS: _by_trial(by_round),
            Axis.RUNS: _by_trial(by_run),
            Axis.THREADS: _tally(_differ(each, lambda s: (s.machine, s.isa)) for each in shared),
            Axis.ISAS: _tally(_differ(each, lambda s: (s.machine, s.threads)) for each in shared),
            Axis.MACHINES: _tally(map(_machines_differ, shared)),
        }
        self.groups = _groups(shared)

    @cached_property
    def split_trials(self) -> dict[Trial, list[list[Setting]]]:
        """Those with more than one result, and the settings that gave each."""
        return {
            trial: list(grouped(sorted(digests), digests.__getitem__).values())
            for trial, digests in self.trials.items()
            if len(set(digests.values())) > 1
        }

    @property
    def differs(self) -> bool:
        return bool(self.split_trials or self.unsteady or self.mixed)

    @property
    def is_compared(self) -> bool:
        return bool(self.groups) or any(tally.compared for tally in self.tallies.values())


def agreements_of(cases: list[Case]) -> list[Agreement]:
    # How a machine was timed has no bearing on its bits.
    alike = grouped({case.machine for case in cases}, lambda machine: machine.setup)
    machines = {m: min(own)._replace(names_method=False) for own in alike.values() for m in own}
    variants = grouped(
        (case for case in cases if case.digests and not case.failed),
        lambda case: (case.problem.op, case.variant),
    )
    return [Agreement(own, machines) for _, own in sorted(variants.items())]


def _tally(outcomes: Iterable[bool | None]) -> Tally:
    known = [outcome for outcome in outcomes if outcome is not None]
    return Tally(sum(known), len(known))


def _by_trial(varies: dict[tuple[Trial, Setting], bool]) -> Tally:
    trials = grouped(varies, lambda at: at[0])
    return _tally(any(map(varies.__getitem__, own)) for own in trials.values())


def _differ(digests: Digests, fixed: Callable[[Setting], Hashable]) -> bool | None:
    """Among settings that are alike in `fixed`. None if no two are."""
    alike = [own for own in grouped(digests, fixed).values() if len(own) > 1]
    return any(len({digests[each] for each in own}) > 1 for own in alike) if alike else None


def _machines_differ(digests: Digests) -> bool | None:
    machines = grouped(digests, lambda setting: setting.machine)
    if len(machines) < 2:
        return None
    distinct = {tuple((s.isa, s.threads, digests[s]) for s in own) for own in machines.values()}
    return any(itertools.starmap(_differ_where_nearest, itertools.combinations(distinct, 2)))


def _differ_where_nearest(
    one: tuple[tuple[str, int, str], ...], other: tuple[tuple[str, int, str], ...]
) -> bool:
    """Like with like, so that a machine is not blamed for its threads or its instruction set."""
    pairs = list(itertools.product(one, other))
    if like := [(a, b) for a, b in pairs if a[:2] == b[:2]]:
        return any(a[2] != b[2] for a, b in like)
    return all(a[2] != b[2] for a, b in pairs)


def _groups(trials: list[Digests]) -> list[list[Setting]]:
    """No two settings of a group differ in any trial. Those that ran the most are placed first."""
    outputs: dict[Setting, dict[int, str]] = defaultdict(dict)
    for number, digests in enumerate(trials):
        for setting, digest in digests.items():
            outputs[setting][number] = digest
    groups: list[tuple[list[Setting], dict[int, str]]] = []
    for setting in sorted(outputs, key=lambda each: (-len(outputs[each]), each)):
        own = outputs[setting]
        for members, known in groups:
            common = own.keys() & known.keys()
            if common and all(own[number] == known[number] for number in common):
                members.append(setting)
                known.update(own)
                break
        else:
            groups.append(([setting], dict(own)))
    return sorted(sorted(members) for members, _ in groups)
