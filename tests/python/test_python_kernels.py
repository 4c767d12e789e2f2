"""`ulpgate.run` and `ulpgate.check`, on NumPy and ctypes."""

import concurrent.futures
import ctypes
import html
import linecache
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import ulpgate
from harness import BRIEFLY as BRIEF_FLAGS
from harness import ONE_MODE, run_rows
from python_support import BRIEFLY, CAST, by_variant, right_cast, run_alone, run_casts, statuses
from ulpgate.results import read_results


def test_a_right_kernel_is_timed_beside_the_built_in_and_a_wrong_one_is_not():
    def fills(x, out):
        out[:] = right_cast(x)

    kernels = {"returns": right_cast, "fills": fills, "wrong": lambda x: x.astype(np.int32)}
    result = ulpgate.run("cast", kernels, peers=["numpy"], ftz="off", **CAST, **BRIEFLY)
    rows = by_variant(result)
    assert (result.ok, bool(result)) == (False, False)
    assert {name: (rows[name].source, rows[name].status, rows[name].conforms) for name in rows} == {
        "returns": ("user", "pass", "yes"),
        "fills": ("user", "pass", "yes"),
        "wrong": ("user", "mismatch", "no"),
        "numpy": ("numpy", "pass", "no"),
        **{
            row["variant"]: (row["source"], row["status"], row["conforms"])
            for row in run_rows(f"--op cast --input normal --n 1000 {ONE_MODE} {BRIEF_FLAGS}")
        },
    }
    assert np.isnan(rows["wrong"].time_ns)
    assert rows["returns"].time_ns > 0
    assert "returns its output" in rows["returns"].remark
    assert rows["fills"].remark == "it fills out"
    assert f"numpy {np.__version__}" in rows["fills"].libraries
    assert "FAILED THE GATE: cast wrong." in str(result)

    assert rows["native"].reproduce.startswith("ulpgate eval cast")

    result.save("run.csv")
    assert read_results(Path("run.csv")).drop(columns=["file", "line"]).equals(result.rows)
    again = eval(rows["wrong"].reproduce, {"ulpgate": ulpgate, "KERNELS": kernels})
    assert by_variant(again)["wrong"].counterexample == rows["wrong"].counterexample


def test_a_caveat_excuses_and_stays_text_in_a_notebook():
    caveat = "<script>NaN</script> goes wrong."
    result = run_alone(
        "cast", {"k": ulpgate.Variant(lambda x: x.astype("i4"), caveat=caveat)}, **CAST
    )
    assert (result.ok, by_variant(result)["k"].caveat) == (True, caveat)
    page = result._repr_html_()
    assert ("<table" in page, html.escape(caveat) in page, "<script" in page) == (True, True, False)


def test_ctypes_right_and_wrong():
    source = """
    extern "C" void right(const float* x, int* out, long n) {
      for (long i = 0; i < n; ++i) {
        out[i] = x[i] != x[i] ? 0 : __builtin_fmin(__builtin_fmax(x[i], -0x1p31), 0x1p31 - 1);
      }
    }
    extern "C" void past_the_end(const float* x, int* out, long n) {
      right(x, out, n);
      out[n] = 0;
    }"""
    words = [
        os.environ.get("CXX", "c++"),
        "-shared",
        "-fPIC",
        "-O2",
        "-xc++",
        "-",
        "-o",
        "casts.so",
    ]
    subprocess.run(words, input=source, text=True, check=True)
    library = ctypes.CDLL("./casts.so")
    pointer = np.ctypeslib.ndpointer
    library.right.argtypes = pointer(np.float32), pointer(np.int32), ctypes.c_long
    wrong = library.past_the_end
    floats = ctypes.POINTER(ctypes.c_float)
    wrong.argtypes = floats, ctypes.c_void_p, ctypes.c_long
    rows = run_casts(
        {
            "right": lambda x, out, n: library.right(x, out, n),
            "wrong": lambda x, out: wrong(x.ctypes.data_as(floats), out.ctypes.data, len(x)),
        }
    )
    assert (rows["right"].conforms, rows["right"].time_ns > 0) == ("yes", True), rows[
        "right"
    ].detail
    assert rows["wrong"].reason == "wrote past the end of the output, at byte +0"


def test_whatever_a_kernel_does_the_interpreter_lives(capfd):
    def hangs(x):
        print("a kernel's own words")
        time.sleep(60)

    kernels = {
        "crashes": lambda x: ctypes.string_at(8),
        "hangs": hangs,
        "exits": lambda x: sys.exit(3),
        "vanishes": lambda x: os._exit(0),
        "fine": right_cast,
    }
    rows = run_casts(kernels, timeout=3)
    assert rows.pop("fine").status == "pass"
    assert {row.status for row in rows.values()} == {"error"}
    assert "signal 11" in rows["crashes"].reason
    assert rows["hangs"].reproduce.endswith(", timeout=3)")
    assert "SystemExit: 3" in rows["exits"].reason
    assert "exited with status 0" in rows["vanishes"].reason
    assert set(capfd.readouterr().err.splitlines()) == {"a kernel's own words"}


def test_a_function_from_a_notebook_gives_its_own_traceback(monkeypatch):
    cell = "def inner(x):\n    return x.no_such_thing\ndef outer(x):\n    return inner(x)\n"
    monkeypatch.setitem(
        linecache.cache, "<cell 7>", (len(cell), None, cell.splitlines(True), "<cell 7>")
    )
    names = {"__name__": "__main__"}
    exec(compile(cell, "<cell 7>", "exec"), names)
    lines = run_casts({"mine": names["outer"]})["mine"].reason.splitlines()
    assert [line.strip() for line in lines if "^" not in line] == [
        "threw: Traceback (most recent call last):",
        'File "<cell 7>", line 4, in outer',
        "return inner(x)",
        'File "<cell 7>", line 2, in inner',
        "return x.no_such_thing",
        "AttributeError: 'numpy.ndarray' object has no attribute 'no_such_thing'",
    ]


def test_a_wrong_shape_or_type_is_a_mismatch_that_says_so():
    def changes_its_input(x):
        out = right_cast(x)
        x[:] = 1
        return out

    rows = run_casts(
        {
            "wide": lambda x: right_cast(x).astype(np.int64),
            "short": lambda x: right_cast(x)[1:],
            "column": lambda x: right_cast(x)[:, None],
            "nothing": lambda x: None,
            "generator": lambda x: (each for each in x),
            "swapped": lambda x: right_cast(x).astype(">i4"),
            "in_place": changes_its_input,
        }
    )
    assert {row.status for row in rows.values()} == {"mismatch"}
    assert rows.pop("in_place").reason.startswith("changed its input")
    assert {name: row.reason.partition(";")[0] for name, row in rows.items()} == {
        "wide": "returned the type i64, not i32",
        "short": "returned the shape (999,), not (1000,)",
        "column": "returned the shape (1000, 1), not (1000,)",
        "nothing": "returned None",
        "generator": "returned a generator, not i32",
        "swapped": "returned the type >i4, not i32",
    }


def test_views_futures_and_a_reused_array_are_outputs_too():
    kept = np.empty(200_000, np.int32)

    def reuses(x):
        kept[: len(x)] = right_cast(x)
        return kept[: len(x)]

    def later(x):
        future = concurrent.futures.Future()
        threading.Thread(target=lambda: future.set_result(right_cast(x))).start()
        return future

    rows = run_casts(
        {"backwards": lambda x: right_cast(x[::-1])[::-1], "reuses": reuses, "later": later}
    )
    assert {row.conforms for row in rows.values()} == {"yes"}


def test_a_kernel_gets_the_parameters_that_it_names():
    def argsort(x, unused=None, *, order, direction, threads):
        assert (order, threads, unused) == ("numeric", 1, None)
        if direction == "asc":
            return np.argsort(x, kind="stable")
        return len(x) - 1 - np.argsort(x[::-1], kind="stable")[::-1]

    def wraps(x):
        return np.argsort(x, kind="stable") + 2**32

    kernels = {"both": argsort, "wraps": wraps, "ascending": lambda x: np.argsort(x, kind="stable")}
    options = {
        "dtype": np.float32,
        "order": "numeric",
        "direction": "asc,desc",
        "input": "few",
        "n": 99,
    }
    rows = ulpgate.check("argsort", kernels, variant=list(kernels), ftz=False, **options).rows
    assert set(zip(rows["variant"], rows["direction"], rows["status"], strict=True)) == {
        ("both", "asc", "pass"),
        ("both", "desc", "pass"),
        ("ascending", "asc", "pass"),
        ("wraps", "asc", "mismatch"),
    }


@pytest.mark.parametrize(
    ("op", "kernel", "options"),
    [
        ("range", lambda n, start, step, dtype: (start + step * np.arange(n)).astype(dtype), {}),
        ("argmax", np.argmax, {"order": "numeric"}),
        ("exp", lambda x, ulps: np.exp(x.astype("f8")).astype("f4") * (ulps == 1), {"ulps": 1}),
        ("lt", lambda x, y: x < y, {"order": "ieee"}),
        ("neg", lambda x: -x, {"dtype": "bf16"}),
        ("convert", lambda x, out: np.copyto(out, x, "unsafe"), {"to": "bf16"}),
        ("convert", lambda x, to: x.astype(np.float32).astype(to), {"dtype": "bf16", "to": "c64"}),
    ],
)
def test_each_shape_of_operation(op, kernel, options):
    result = run_alone(op, {"mine": kernel}, **{"dtype": "f32", "n": 300} | options)
    assert (set(result.rows["conforms"]), result.ok) == ({"yes"}, True), str(result)


def test_a_peers_range_has_the_length_that_is_asked():
    result = run_alone("range", {}, peers="numpy", variant="numpy", input="dyadic", n=777)
    assert by_variant(result)["numpy"].status == "pass", str(result)


def test_an_array_is_the_input():
    x = np.linspace(-3, 3, 60).reshape(6, 10).astype(ml_dtypes.bfloat16)
    kernels = {"mine": lambda x: -x, "wrong": lambda x: -abs(x)}
    rows = by_variant(run_alone("neg", kernels, input=x))
    assert (rows["mine"].dtype, rows["mine"].n, rows["mine"].values) == ("bf16", 60, "repeated")
    assert rows["wrong"].reproduce.endswith("input=INPUT)")


def test_every_input():
    def nearly(x):
        # Only among the many, where no input of the corpus has it.
        return np.where((x.view(np.uint16) == np.arange(len(x))) & (x == 3), x, -x)

    kernels = {"right": lambda x: -x, "nearly": nearly}
    options = {"dtype": "f16", "n": 9, "ftz": "off", "exhaustive": True}
    assert ulpgate.check("neg", kernels, variant=["right", "simd"], **options).ok
    result = ulpgate.check("neg", kernels, variant="nearly", **options)
    assert (result.ok, set(result.rows["status"])) == (False, {"pass"})
    assert "0x4200" in str(result)


def test_threads_and_ftz_are_as_the_row_says():
    def multiply(x, y, threads):
        import threadpoolctl

        if len(x) == 2000:
            assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} == {threads}
        return x * y

    options = {"dtype": "f32", "input": "subnormal", "n": 2000, "threads": [1, 2], "ftz": None}
    rows = run_alone("mul", {"mine": multiply}, **options).rows
    assert set(
        zip(rows["threads"], rows["ftz"], rows["flushed"] > 0, rows["status"], strict=True)
    ) == {(threads, ftz, ftz == "on", "pass") for threads in (1, 2) for ftz in ("off", "on")}


def test_a_framework_that_ignores_the_mode_is_skipped_with_the_reason():
    class FlushesAsXlaDoes:
        def __reduce__(self):
            plant = (
                "from ulpgate.adapters import ADAPTERS\n"
                "vars(ADAPTERS['numpy'])['get'] = '{array} * 0'"
            )
            return exec, (plant, {})

    planted = FlushesAsXlaDoes()
    result = run_alone("neg", {"mine": lambda x: planted or -x}, dtype="f32", n=9, ftz=None)
    assert statuses(result) == {("mine", "off"): "skipped", ("mine", "on"): "pass"}
    assert "NumPy flushes subnormals on this CPU" in str(result)


def test_a_kernel_that_compiles_for_each_length_meets_every_value_at_few():
    def compiling(kernel, cached=()):
        seen = set(cached)

        def call(x):
            if len(x) not in seen:
                seen.add(len(x))
                assert len(seen) <= (20 if cached else 5)
                time.sleep(0.4)
            return kernel(x)

        return call

    def wrong_for_one_nan(x):
        return right_cast(x) + (x.view(np.uint32) == 0x7F800040)

    rows = run_casts(
        {
            "right": compiling(right_cast),
            "cached": compiling(right_cast, cached=[1, 67, 4099]),
            "wrong": compiling(wrong_for_one_nan),
        }
    )
    assert rows["cached"].status == "pass"
    assert all("compiled for each length" in row.remark for row in rows.values())
    assert 0 < rows["right"].time_ns < 2e8
    assert "(0x7f800040)" in rows["wrong"].detail


@pytest.mark.parametrize(
    ("op", "kernels", "options", "message"),
    [
        ("cst", {}, {}, "operation .*cst.*cast"),
        ("cast", right_cast, {}, "by their names"),
        ("cast", {"My Kernel": right_cast}, {}, "My Kernel"),
        ("cast", {"simd": right_cast}, {}, "registered twice"),
        ("cast", {"k": 3}, {}, "not a function"),
        ("cast", {"k": lambda x, scale: x}, {}, "needs 'scale'.*out, n"),
        ("add", {"k": lambda x: x}, {}, "gives it x and y"),
        ("cast", {"k": lambda x, lock=threading.Lock(): x}, {}, "cannot be sent.*lock"),  # noqa: B008
        ("cast", {"k": right_cast}, {"arrays": "pandas"}, "numpy, torch, jax, cupy"),
        ("cast", {"k": right_cast}, {"device": "gpu"}, "for the device cpu"),
        ("cast", {"k": right_cast}, {"dtype": "f8"}, "^(?!.*--).*dtype.*f8"),
        ("cast", {"k": right_cast}, {"lenght": 5}, "lenght"),
        ("cast", {"k": right_cast}, {"n": []}, "empty list"),
        ("cast", {"k": right_cast}, {"resume": True}, "no keyword resume"),
        ("cast", {"k": ulpgate.Variant(right_cast, dtype="f64")}, {"n": 9}, "covers nothing"),
    ],
)
def test_bad_usage_raises(op, kernels, options, message):
    with pytest.raises(ulpgate.UsageError, match=message):
        ulpgate.check(op, kernels, **{"ftz": "off", "skip_corpus": True} | options)


@pytest.mark.usefixtures("ctrl_c_works")
def test_an_interrupt_leaves_no_worker_behind(tmp_path):
    parent, note = os.getpid(), tmp_path / "worker"

    def interrupts(x):
        note.write_text(f"/proc/{os.getpid()}/exe")
        os.kill(parent, signal.SIGINT)
        time.sleep(60)

    with pytest.raises(KeyboardInterrupt):
        run_casts({"mine": interrupts})
    deadline = time.monotonic() + 20
    while os.path.exists(note.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
