"""Sorts the rows of many runs into a timeline for each machine."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd

from ulpgate.history.timeline import ONE_NIGHT, SETUP, Indices, Kernel, Run, Timeline, Verdict
from ulpgate.report.inputs import Inputs, ReportError, read_inputs
from ulpgate.results.columns import FAILURES, quoted

MOST_BYTES = 4 << 30
MOST_MACHINES = 100
# Cases times runs, over all the machines.
MOST_POINTS = 5_000_000

_MACHINE = ["hardware", "label", "method"]
_QUOTED = [*SETUP, "commit", "detail", "caveat"]
_USED = [*_MACHINE, *_QUOTED, "case", "gpu", "op", "variant", "status", "conforms", "time_ns"]
_PLACING = ["run_id", "shard", "timestamp", "file", "line"]


def read_nights(arguments: Sequence[Path]) -> Inputs:
    """A folder that only grows will some day fill the memory, so its size is checked first."""
    found = (path for each in arguments for path in [each, *each.rglob("*.[cC][sS][vV]")])
    if sum(path.stat().st_size for path in set(found) if path.is_file()) > MOST_BYTES:
        raise ReportError(
            f"the files are past the limit of {MOST_BYTES >> 30} GiB in all; give fewer nights, "
            "or one machine at a time"
        )
    return read_inputs(arguments)


def timelines_of(rows: pd.DataFrame) -> list[Timeline]:
    if rows.empty or (rows["status"] == "skipped").all():
        raise ReportError("no case was run in these files, so there is no history")
    rows = rows.loc[rows["status"] != "skipped", [*_USED, *_PLACING]]
    machines = rows.groupby(_MACHINE)
    if machines.ngroups > MOST_MACHINES:
        raise ReportError(
            f"the files hold {machines.ngroups:,} machines, past the limit of {MOST_MACHINES}; "
            "each --label counts as a machine, so give every night the same one"
        )
    names_method = rows["method"].nunique() > 1
    timelines: list[Timeline] = []
    for (hardware, label, method), own in machines:
        name = f"{hardware} [{label}]" if label else str(hardware)
        name += f", method {method}" if names_method and method else ""
        room = MOST_POINTS - sum(timeline.logs.size for timeline in timelines)
        timelines.append(_timeline(name, own.reset_index(drop=True), room))
    return timelines


def _timeline(machine: str, rows: pd.DataFrame, room: int) -> Timeline:
    runs, run_of_row = _runs(rows)
    case_of_row = rows.groupby([rows["case"], rows["gpu"].fillna(0)]).ngroup().to_numpy()
    cases = rows.iloc[np.unique(case_of_row, return_index=True)[1]]
    shape = len(cases), len(runs)
    if len(cases) * len(runs) > room:
        raise ReportError(
            f"the history is past the limit of {MOST_POINTS:,} cases times runs; give fewer files"
        )
    places = case_of_row * len(runs) + run_of_row

    verdict_of_row = np.select(
        [rows["status"].isin(FAILURES), rows["conforms"] == "no"],
        [Verdict.WRONG, Verdict.WRONG_ON_CORPUS],
        Verdict.RIGHT,
    )
    # A caveat excuses only its own row, so of two that failed, the one without says more.
    weights = pd.Series(2 * verdict_of_row + (rows["caveat"] == "").to_numpy())
    worst = weights.groupby(places).idxmax()
    row_at = np.zeros(shape, np.intp)
    row_at.flat[worst.index] = worst.to_numpy()
    verdicts = np.full(shape, Verdict.ABSENT, np.int8)
    verdicts.flat[worst.index] = verdict_of_row[worst.to_numpy()]

    rounds = pd.Series(np.log(rows["time_ns"].to_numpy())).groupby(places)
    logs, errors = np.full(shape, np.nan), np.zeros(shape)
    logs.flat[worst.index] = rounds.median().to_numpy()
    errors.flat[worst.index] = rounds.sem().fillna(0).to_numpy()
    logs[verdicts == Verdict.WRONG] = np.nan

    names = [
        f"{name}/gpu:{card:g}" if card > 0 else name
        for name, card in zip(cases["case"], cases["gpu"], strict=True)
    ]
    kernels = list(map(Kernel, cases["op"], cases["variant"]))
    cells = {column: rows[column].to_numpy() for column in _QUOTED}
    return Timeline(machine, runs, names, kernels, logs, errors, verdicts, row_at, cells)


def _runs(rows: pd.DataFrame) -> tuple[list[Run], Indices]:
    """In order of time, with each row's place among them. The shards of a sweep are one run."""
    part_of_row, ids = rows["run_id"].where(rows["run_id"] != "", rows["file"]).factorize()
    firsts = rows.iloc[np.unique(part_of_row, return_index=True)[1]]
    starts = map(_time_of, firsts["timestamp"], firsts["file"], firsts["line"])
    parts = sorted(zip(starts, ids, firsts["file"], firsts["shard"], range(len(ids)), strict=True))

    runs: list[Run] = []
    run_of_part = np.zeros(len(ids), np.intp)
    # By the number of shards: the latest sweep's place among the runs, and the shards that it has.
    sweeps: dict[str, tuple[int, set[str]]] = {}
    for started, run_id, file, shard, part in parts:
        count = shard.partition("/")[2]
        place, shards = sweeps.get(count, (0, set()))
        if not (count and shards) or shard in shards or started - runs[place].started > ONE_NIGHT:
            place, shards = len(runs), set()
            runs.append(Run(run_id, started, file))
        sweeps[count] = place, shards | {shard}
        run_of_part[part] = place
    return runs, run_of_part[part_of_row]


def _time_of(timestamp: str, file: str, line: int) -> datetime:
    try:
        time = datetime.fromisoformat(timestamp)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ReportError(
            f"{file}, line {line}: timestamp is {quoted(timestamp)}, and a history needs a time "
            "like 2026-01-31T02:00:00Z to put the runs in order"
        ) from None
