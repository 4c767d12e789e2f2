"""Made-up rows for the report's tests. No time here was measured, and no such hardware exists."""

import contextlib
import csv
import io
import itertools
import random
import zlib
from pathlib import Path

from ulpgate.report.cli import main

CPU, GPU_A, GPU_B = "Made-up CPU", "Made-up GPU A", "Made-up GPU B"
COLUMNS = (
    "schema,run_id,round,case,problem,op,dtype,to,order,direction,input,n,seed,variant,source,"
    "caveat,device,threads,ftz,status,conforms,mismatches,max_err_ulp,flushed,detail,time_ns,noise,"
    "limit_frac,hardware,isa,driver,compiler,libraries,commit,label,timestamp,shard,planned"
)
# A file gets these only if a row has a `kind`, and is otherwise one of the first release.
LATER_COLUMNS = ",params,kind,remark,reason,counterexample,reproduce,phase"
# And these only if a row has a `method`.
METHOD_COLUMNS = ",method,values,cores,executable"
USUAL = {
    "schema": 1,
    "op": "sort",
    "dtype": "f32",
    "input": "normal",
    "n": 1000,
    "seed": 1,
    "source": "ulpgate",
    "ftz": "off",
    "conforms": "yes",
    "hardware": CPU,
    "label": "",
    "compiler": "GNU 12",
    "libraries": "One 1.0; Two 2.0",
    "commit": "1234e56",
    "timestamp": "2026-01-01T00:00:00Z",
}
SHORTCUT = {"caveat": "It cuts a corner.", "conforms": "no"}
JUDGED = {"method": "judged"}


def case(variant, *outcomes, name_end="", **cells):
    """One row for each outcome, which is a time in nanoseconds or a status."""
    cells = USUAL | cells | {"variant": variant}
    is_gpu = "GPU" in cells["hardware"]
    cells = {"device": "gpu" if is_gpu else "cpu", "threads": "" if is_gpu else 1} | cells
    run = (cells.get(name) for name in ("hardware", "label", "shard", "method"))
    cells.setdefault("run_id", "-".join(map(str, run)))

    def name(*axes):
        return "".join(f"/{axis}:{cells[axis]}" for axis in axes if cells.get(axis, "") != "")

    params = "".join(f"/{pair.replace('=', ':')}" for pair in cells.get("params", "").split())
    problem = cells["op"] + name("dtype", "to", "order") + params + name("input", "n")
    cells |= {"problem": problem, "case": problem + name("variant", "device", "threads", "ftz")}
    cells["case"] += name_end
    return [
        cells | {"round": number, "status": outcome, "limit_frac": "", "noise": ""}
        if isinstance(outcome, str)
        else {"noise": 0.01} | cells | {"round": number, "status": "pass", "time_ns": outcome}
        for number, outcome in enumerate(outcomes, 1)
    ]


def steady(time_ns):
    return time_ns * 0.99, time_ns, time_ns * 1.01


def bounded(variant, outcome, error, ulps=4, op="exp", dtype="f32", **cells):
    """A case of an operation with a bound. A time gives three rounds."""
    cells = {"params": f"ulps={ulps}", "kind": f"{op}/dtype:{dtype}/ulps:{ulps}"} | cells
    outcomes = [outcome] if isinstance(outcome, str) else steady(outcome)
    return case(variant, *outcomes, op=op, dtype=dtype, max_err_ulp=error, **cells)


def hashed(variant, *outputs, shape=(16, 50257), op="sum", **cells):
    """A case of an operation on rows, with a round for each output, which is a number."""
    cells = {"params": f"ulps=32 cols={shape[1]}", "kind": f"{op}/dtype:f32/ulps:32"} | cells
    cells = {"n": shape[0] * shape[1], "isa": "avx2", "max_err_ulp": 1} | cells
    ending = f"/isa:{cells['isa']}"
    rows = case(variant, *[cells["n"]] * len(outputs), name_end=ending, op=op, **cells)
    return [row | {"digest": f"d{each:016x}"} for row, each in zip(rows, outputs, strict=True)]


def write(path, *cases):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    rows = list(itertools.chain(*cases))
    columns = COLUMNS + LATER_COLUMNS * any("kind" in row for row in rows)
    columns += METHOD_COLUMNS * any("method" in row for row in rows)
    columns += ",corpus_err_ulp" * any("corpus_err_ulp" in row for row in rows)
    columns += ",digest" * any("digest" in row for row in rows)
    columns += ",flags" * any("flags" in row for row in rows)
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns.split(","))
        writer.writeheader()
        writer.writerows(rows)
    return path


def report(*arguments, status=0):
    """Standard output and standard error."""
    out, errors = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        assert main(list(map(str, arguments))) == status, errors.getvalue()
    out.seek(0)
    return out.read(), errors.getvalue()


def table(name, *arguments):
    rows = csv.DictReader(io.StringIO(report(*arguments, "--format", "csv")[0], newline=""))
    return [row for row in rows if row["table"] == name]


def many_cases(hardware, ops, lengths, dtypes=("f32",), **cells):
    """Five variants of each problem, with all that the plots need. One fails on half its inputs."""
    chance = random.Random(hardware)
    speed = chance.uniform(1, 3)
    widths = [""] if "GPU" in hardware else [1, 8]
    for op, dtype, n, family, threads, ftz, place in itertools.product(
        ops, dtypes, lengths, ("normal", "nan50"), widths, ("off", "on"), range(5)
    ):
        variant = ["simd", "plain", "peer", f"{op}_way", "shortcut"][place]
        own = {"op": op, "dtype": dtype, "n": n, "input": family, "threads": threads, "ftz": ftz}
        own |= {"hardware": hardware, "source": "eigen" if variant == "peer" else "ulpgate"}
        own |= {"limit_frac": 0.9 / (1 + place), "max_err_ulp": place} | cells
        outcomes = [n * (1 + place) / speed * chance.uniform(0.9, 1.1) for _ in range(3)]
        if variant == "shortcut":
            own |= SHORTCUT | {"detail": "on the edge corpus, index 0: got 1, expected 0"}
        if variant == "shortcut" and family == "nan50":
            outcomes = ["mismatch"] * 3
            index = zlib.crc32(repr(own).encode())
            own["detail"] = f"index {index}: got 1, expected 0; reproduce: ulpgate check {own}"
        yield case(variant, *outcomes, **own)
