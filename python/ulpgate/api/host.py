"""The process that carries out a job. It is the program, with the job's kernels beside the
built-in ones, and takes the same command line. No code of the user's runs in it."""

import importlib
import os
import pickle
import sys
from pathlib import Path
from typing import NoReturn

from ulpgate.api.guest import kernels_of
from ulpgate.api.job_folder import ERROR_FILE, JOB_FILE
from ulpgate.built import native


def main(folder: str) -> NoReturn:
    # Google Benchmark takes flags from these, and could write times that the gate has not passed.
    for name in [name for name in os.environ if name.startswith("BENCHMARK_")]:
        del os.environ[name]
    # Workers are forks of this process, so it must have no threads. Nor may a compiler leave
    # processes behind to run beside the timing.
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "TORCHINDUCTOR_COMPILE_THREADS": "1"}
    try:
        job = pickle.loads(Path(folder, JOB_FILE).read_bytes())
        if job.definition:
            native().add_operation(job.definition)
        for kernel in kernels_of(job):
            native().add_kernel(kernel)
        for module in ["threadpoolctl", *job.shared] * (sys.argv[1] != "list"):
            importlib.import_module(module)
        status = native().run_words(sys.argv[1:])
    except Exception as error:
        if Path(folder, ERROR_FILE).exists():
            Path(folder, ERROR_FILE).write_text(str(error), encoding="utf-8")
        else:
            print(f"ulpgate: {error}", file=sys.stderr)
        status = 2
    # The registry holds Python's objects, and must not outlive the interpreter.
    os._exit(status)
