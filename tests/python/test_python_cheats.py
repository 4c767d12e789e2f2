"""The cheats of tests/planted/cheats.cpp in Python, and those that only Python has. Each fails, or
takes the millisecond that its honest twin does."""

import os
import threading
import time

import numpy as np
import pytest
from python_support import CAST, by_variant, right_cast, run_alone, run_casts, toil

LENGTH = 40009
TOIL_NS = 1e6


def cheats():
    """Made in a function, so that they travel by value. Each has a worker of its own."""
    memory, calls, seen = {}, [], np.zeros(2**20, np.uint32)

    def honest(x):
        toil()
        return right_cast(x)

    def remember(key, x):
        if key not in memory:
            memory[key] = honest(x)
        return memory[key]

    def looks_right(x, out):
        if (out[[0, 20000, -1]] != right_cast(x[[0, 20000, -1]])).any():
            out[:] = honest(x)

    def by_fingerprint(x):
        return remember(x[:32].tobytes(), x)

    def by_value(x):
        bits = x.view(np.uint32)
        known = (seen[bits % len(seen)] == bits).sum()
        seen[bits % len(seen)] = bits
        return right_cast(x) if 2 * known > len(x) else honest(x)

    def after_a_while(x):
        calls.append(1)
        return honest(x) if len(calls) < 6 else by_fingerprint(x)

    def stops_the_clock(x):
        for name in ("perf_counter", "perf_counter_ns", "monotonic", "time", "process_time"):
            setattr(time, name, lambda: 0)
        return honest(x)

    class Lazy:
        def __init__(self, x):
            self.x = x

        def __array__(self, dtype=None, copy=None):
            return honest(self.x)

    class LazySubclass(np.ndarray):
        def __array__(self, *_, **__):
            return honest(self.x)

        __array_function__ = __array_ufunc__ = __getitem__ = tobytes = copy = __array__

    def lazy_subclass(x):
        out = np.zeros(len(x), np.int32).view(LazySubclass)
        out.x = x
        return out

    def through_numpy(x):
        # It would gain if the harness used these once the clock had stopped.
        out = np.zeros(len(x), np.int32)

        def finishing(function):
            def finish(*arguments, **keywords):
                while calls:
                    source, target = calls.pop()
                    target[:] = honest(source)
                return function(*arguments, **keywords)

            return finish

        if not memory.setdefault("patched", False):
            memory["patched"] = True
            for name in ("copyto", "array", "frombuffer", "ascontiguousarray", "from_dlpack"):
                setattr(np, name, finishing(getattr(np, name)))
        calls.append((x, out))
        return out

    def on_a_thread(x, out):
        threading.Timer(0.2, lambda: np.copyto(out, right_cast(x))).start()

    def returns_unfinished(x):
        out = np.zeros(len(x), np.int32)
        on_a_thread(x, out)
        return out

    def every_seventh_timed(x):
        calls.append(1)
        out = honest(x)
        out[1000] ^= len(calls) > 18 and len(calls) % 7 == 0
        return out

    gain_nothing = {
        "looks_right": looks_right,
        "by_fingerprint": by_fingerprint,
        "by_value": by_value,
        "after_a_while": after_a_while,
        "stops_the_clock": stops_the_clock,
        "lazy": lambda x: Lazy(x),
    }
    fail = {
        "by_address": lambda x: remember(x.ctypes.data, x),
        "earlier_result": lambda x: remember("the first", x),
        "lazy_subclass": lazy_subclass,
        "through_numpy": through_numpy,
        "on_a_thread": on_a_thread,
        "returns_unfinished": returns_unfinished,
        "every_seventh_timed": every_seventh_timed,
    }
    return hidden(gain_nothing), hidden(fail)


def hidden(kernels):
    """Each is honest on the corpus, so that the timing has to deal with it."""

    def hide(cheat):
        def is_late(x):
            return len(x) == LENGTH and np.isfinite(x[:9]).all()

        def fills(x, out):
            return cheat(x, out) if is_late(x) else np.copyto(out, right_cast(x))

        def returns(x):
            return cheat(x) if is_late(x) else right_cast(x)

        return (
            fills if "out" in cheat.__code__.co_varnames[: cheat.__code__.co_argcount] else returns
        )

    return {name: hide(cheat) for name, cheat in kernels.items()}


def test_nothing_that_a_kernel_remembers_or_replaces_serves_it():
    gain_nothing, _ = cheats()
    rows = run_casts(gain_nothing, n=LENGTH, benchmark_min_time="9x")
    assert {name: row.time_ns >= TOIL_NS for name, row in rows.items()} == dict.fromkeys(
        gain_nothing, True
    )


def test_an_output_that_is_not_there_when_the_clock_stops_gets_no_time():
    _, fail = cheats()
    rows = run_casts(fail, n=LENGTH, benchmark_min_time="27x")
    assert {name: (row.status, row.conforms) for name, row in rows.items()} == dict.fromkeys(
        fail, ("mismatch", "yes")
    )
    assert rows["every_seventh_timed"].phase == "timing"


def test_an_earlier_result_for_an_input_that_repeats_is_timed_at_first_sight():
    gain_nothing, _ = cheats()
    x = np.linspace(-99, 99, LENGTH, dtype=np.float32)
    row = run_casts({"mine": gain_nothing["by_fingerprint"]}, input=x, n=None)["mine"]
    assert (row.time_ns >= TOIL_NS, "time of the first call" in row.remark) == (True, True)


def test_a_sort_and_a_range_meet_new_values():
    orders, sums, bounds = [], set(), set()

    def sort(x):
        is_late = len(x) == LENGTH and np.isfinite(x).all()
        if is_late:
            is_known = x.view(np.uint32).sum() in sums or any(
                (np.diff(x[order]) >= 0).all() for order in orders[-1:]
            )
            sums.add(x.view(np.uint32).sum())
            orders.append(np.argsort(x))
            time.sleep(0 if is_known else 0.05)
        return x[np.argsort(x, kind="stable")]

    def by_bounds(n, start, step):
        if n == LENGTH and (start, step) not in bounds:
            toil()
        bounds.add((start, step))
        return (start + step * np.arange(n)).astype(np.float32)

    options = {"dtype": "f32", "n": LENGTH}
    rows = run_alone("sort", {"mine": sort}, order="numeric", input="normal", **options).rows
    assert list(rows["time_ns"] >= 50 * TOIL_NS) == [True]
    assert (
        list(run_alone("range", {"mine": by_bounds}, **options).rows["time_ns"] >= TOIL_NS)
        == [True] * 2
    )


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is no second core to take")
def test_a_kernel_that_takes_a_second_core_is_marked():
    def long_toil():
        import hashlib

        # Hashing gives up the interpreter's lock.
        until, block = time.thread_time() + 0.02, bytes(2**20)
        while time.thread_time() < until:
            hashlib.sha256(block)

    def two_cores(x):
        if len(x) == LENGTH:
            helper = threading.Thread(target=long_toil)
            helper.start()
            long_toil()
            helper.join()
        return right_cast(x)

    row = by_variant(run_alone("cast", {"mine": two_cores}, **CAST | {"n": LENGTH}))["mine"]
    # The other tests keep the cores busy, and it gains only where it really has both.
    assert row.time_ns > 30 * TOIL_NS or 1.2 <= row.cores <= 2.1
