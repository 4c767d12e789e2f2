"""`run` and `check`."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ulpgate.api.job import Job, Kernels, job_of
from ulpgate.api.job_folder import ERROR_FILE, new_folder, words_of, write_job
from ulpgate.api.keywords import flags_of, in_keywords, refuse_unclear_shape, values_of
from ulpgate.api.operation import Operation
from ulpgate.api.result import Result
from ulpgate.errors import UsageError


def run(
    op: str | Operation,
    kernels: Kernels | None = None,
    *,
    arrays: str = "numpy",
    peers: str | Sequence[str] = (),
    **options: object,
) -> Result:
    """Gates and times the kernels, beside the built-in variants of the operation.

    A kernel takes the operands as `arrays` ("numpy", "torch", "jax" or "cupy"), and whichever of
    the operation's parameters it names. It returns its output, or fills a parameter named `out`.
    `peers` adds the named frameworks' own functions.

    The other keywords are the flags of `ulpgate run`, like dtype="bf16", n=[2**10, 2**20] or
    ftz="off". `input` may also be an array. `threads` is 1 unless it is given.

    An operation on rows takes n="16x50257", and gives its kernels an array of that shape.
    """
    return _carry_out("run", op, kernels or {}, arrays, peers, options)


def check(
    op: str | Operation,
    kernels: Kernels | None = None,
    *,
    arrays: str = "numpy",
    peers: str | Sequence[str] = (),
    **options: object,
) -> Result:
    """As `run`, with no timing. `exhaustive=True` also tries every input, up to 2^32 of them."""
    return _carry_out("check", op, kernels or {}, arrays, peers, options)


def _carry_out(
    verb: str,
    op: str | Operation,
    kernels: Kernels,
    arrays: str,
    peers: str | Sequence[str],
    options: dict[str, object],
) -> Result:
    with new_folder(is_timed=verb == "run") as folder:
        flags = flags_of(options, folder)
        job = job_of(op, kernels, arrays, values_of("peers", peers) if peers else [], flags)
        if job.signature.has_rows:
            refuse_unclear_shape(options.get("n"))
        if "cases" not in flags:
            devices = sorted({entry.device for entry in job.entries} or {"cpu"})
            flags = {"op": [job.signature.name], "threads": ["1"], "device": devices} | flags
        program = write_job(folder, job, flags, [entry.name for entry in job.entries])
        rows = Path(flags.setdefault("out" if verb == "run" else "rows", [f"{folder}/rows.csv"])[0])
        (folder / ERROR_FILE).touch()
        status, text = _output_of([*program, verb, *words_of(flags)])
        error = (folder / ERROR_FILE).read_text(encoding="utf-8")
        (folder / ERROR_FILE).unlink()
        if error:
            raise UsageError(in_keywords(error))
        if status not in (0, 1) or not text:
            raise ChildProcessError(f"ulpgate's process ended with the status {status}")
        # The folder will be gone, so commands name an array's file by itself.
        text = text.replace(f"Results are in {folder}/rows.csv\n", "").replace(f"{folder}/", "")
        csv = rows.read_bytes().replace(bytes(folder) + b"/", b"")
    if not {"variant", "benchmark_filter", "cases", "shard"} & set(flags):
        _refuse_idle_kernels(job, csv)
    return Result(status == 0, text.rstrip(), csv)


def _refuse_idle_kernels(job: Job, csv: bytes) -> None:
    """Or the built-in variants alone would make the result ok."""
    for entry in job.entries:
        if f"/variant:{entry.name}/".encode() not in csv:
            raise UsageError(f"the kernel {entry.name} covers nothing that is selected")


def _output_of(command: list[str]) -> tuple[int, str]:
    """A terminal gets the progress bar. Anything else, such as a notebook, gets only messages."""
    messages = None if sys.stderr.isatty() else subprocess.PIPE
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=messages, errors="replace"
        ) as process,
    ):
        try:
            for line in process.stderr or ():
                if not re.match(r"\[\d+/\d+\] ", line):
                    sys.stderr.write(line)
            process.wait()
        finally:
            process.kill()
        output.seek(0)
        return process.returncode, output.read()
