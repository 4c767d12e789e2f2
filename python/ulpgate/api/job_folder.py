"""A job as files. `ulpgate-compare` reads COMMAND_FILE, perhaps from another version's package."""

import json
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

JOB_FILE = "job.pickle"
# If it is there, it takes the message of a status of 2, in place of standard error.
ERROR_FILE = "error.txt"
# {"program": the words that start it, "flags": the values of each flag, "kernels": their names}
COMMAND_FILE = "command.json"
# If set, the folder of each `run` is made in this one, and kept.
KEEP_VARIABLE = "ULPGATE_KEEP_JOBS"


@contextmanager
def new_folder(is_timed: bool) -> Iterator[Path]:
    if is_timed and (parent := os.environ.get(KEEP_VARIABLE)):
        yield Path(tempfile.mkdtemp(prefix=f"{len(os.listdir(parent)):04}-", dir=parent))
    else:
        with tempfile.TemporaryDirectory(prefix="ulpgate-") as folder:
            yield Path(folder)


def write_job(
    folder: Path, job: object, flags: Mapping[str, list[str]], kernels: list[str]
) -> list[str]:
    """Returns the words that start its program."""
    (folder / JOB_FILE).write_bytes(pickle.dumps(job))
    path = [os.path.abspath(each) for each in sys.path]
    source = f"import sys; sys.path[:] = {path!a}; import ulpgate.api.host as host; "
    program = [sys.executable, "-u", "-c", source + f"host.main({str(folder)!a})"]
    (folder / COMMAND_FILE).write_text(
        json.dumps({"program": program, "flags": flags, "kernels": kernels})
    )
    return program


def words_of(flags: Mapping[str, list[str]]) -> list[str]:
    """A flag with no value stands alone."""
    return [
        word
        for flag, values in flags.items()
        for word in [f"--{flag}={value}" for value in values] or [f"--{flag}"]
    ]
