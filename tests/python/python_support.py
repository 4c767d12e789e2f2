"""Kernels that are defined in a test travel by value, so no worker imports the test's module."""

import sys
import time

import cloudpickle
import numpy as np
import ulpgate

cloudpickle.register_pickle_by_value(sys.modules[__name__])

BRIEFLY = {"rounds": 1, "benchmark_min_time": "3x"}
CAST = {"dtype": "f32", "to": "i32", "input": "normal", "n": 1000}


def right_cast(x):
    wide = x.astype(np.float64)
    return np.where(wide == wide, wide, 0).clip(-(2**31), 2**31 - 1).astype(np.int32)


def toil():
    until = time.thread_time() + 1.01e-3
    while time.thread_time() < until:
        pass


def by_variant(result):
    assert not result.rows["variant"].duplicated().any()
    return {row.variant: row for row in result.rows.itertuples()}


def run_alone(op, kernels, **options):
    """Without the built-in variants, and in one mode."""
    options = {"variant": list(kernels), "ftz": "off", **BRIEFLY, **options}
    return ulpgate.run(op, kernels, **options)


def run_casts(kernels, **options):
    return by_variant(run_alone("cast", kernels, **CAST | options))


def statuses(result):
    return {(row.variant, row.ftz): row.status for row in result.rows.itertuples()}
