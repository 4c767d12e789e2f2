"""Names what is missing from a sweep, from its files alone."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import pandas as pd

from ulpgate.results.rounds import records, unfinished_runs

# scripts/slurm-sweep lists here the files that its jobs are to write, one a line. Beside each, a
# job leaves a .log, and a .status if it got to its end.
EXPECTED_LIST = "expected-shards.txt"


def expected_in(folder: Path) -> list[Path]:
    return [
        listing.parent / line
        for listing in sorted(folder.rglob(EXPECTED_LIST))
        for line in listing.read_text(encoding="utf-8", errors="replace").splitlines()
        if line
    ]


def unread_shard(path: Path, name: str, cause: str) -> str:
    if path.exists():
        return f"Shard {name} cannot be read, and is left out: {cause}{_job_note(path)}"
    return f"Shard {name} was never written.{_job_note(path)}"


def shortfalls(rows: pd.DataFrame, name: str, job_file: Path | None) -> list[str]:
    if rows.empty:
        if not job_file:
            return [f"{name} has no rows: it stopped early, or is a shard with no problems."]
        if _status(job_file) == "0":
            return []
        return [f"Shard {name} stopped before its first row.{_job_note(job_file)}"]

    gaps = []
    for shard, shortfall in unfinished_runs(rows):
        subject = f"Shard {shard}, {name}," if shard else name
        gaps.append(f"{subject} {shortfall}.{_job_note(job_file) if job_file else ''}")
    return gaps


def _beside(path: Path, suffix: str) -> str:
    other = path.with_suffix(suffix)
    return other.read_text(encoding="utf-8", errors="replace").strip() if other.is_file() else ""


def _status(path: Path) -> str:
    return _beside(path, ".status")


def _job_note(path: Path) -> str:
    status, log = _status(path), _beside(path, ".log")
    note = f" Its job ended with status {status}." if status else ""
    return note + (f" Its log ends: {log.splitlines()[-1][:300]}" if log else "")


@dataclass
class _Sweep:
    label: str
    count: int
    hardware: str
    # With a GPU, the CPUs of its hosts.
    hosts: set[str] = field(default_factory=set)
    shards: set[int] = field(default_factory=set)


def absent_shards(files: list[pd.DataFrame]) -> list[str]:
    """With no list to go by, shards belong together if their label, count and hardware agree."""
    pieces = []
    for rows in files:
        for (_, shard, label), run in rows.groupby(["run_id", "shard", "label"]):
            if match := re.fullmatch(r"(\d{1,9})/(\d{1,9})", str(shard)):
                used = set(records(run, ["device", "hardware"]))
                gpus = sorted(hardware for device, hardware in used if device == "gpu")
                cpus = {hardware for device, hardware in used if device != "gpu"}
                pieces.append((" and ".join(gpus), cpus, str(label), int(match[1]), int(match[2])))

    sweeps: list[_Sweep] = []
    # Those with a GPU first: a shard of the same sweep may have no GPU row, and joins by its CPU.
    for gpu, cpus, label, index, count in sorted(pieces, key=lambda piece: not piece[0]):
        hardware = gpu or min(cpus)
        fitting = [
            sweep
            for sweep in sweeps
            if (sweep.label, sweep.count) == (label, count)
            and (
                sweep.hardware == hardware
                or (not gpu and cpus <= sweep.hosts and index not in sweep.shards)
            )
        ]
        if not fitting:
            sweeps.append(_Sweep(label, count, hardware))
        sweep = (fitting or sweeps)[-1]
        sweep.hosts |= cpus
        sweep.shards.add(index)
    return [gap for sweep in sweeps for gap in _holes(sweep)]


def _holes(sweep: _Sweep) -> list[str]:
    machine = f"{sweep.hardware} [{sweep.label}]" if sweep.label else sweep.hardware
    holes = []
    for before, after in pairwise([0, *sorted(sweep.shards), sweep.count + 1]):
        absent = range(before + 1, after)
        if len(absent) > 8:
            first, last = (f"{index}/{sweep.count}" for index in (absent[0], absent[-1]))
            holes.append(f"Shards {first} to {last} of {machine} are absent.")
        else:
            holes += [f"Shard {index}/{sweep.count} of {machine} is absent." for index in absent]
    return holes
