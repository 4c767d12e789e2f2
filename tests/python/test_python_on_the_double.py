"""Python kernels on the CUDA double, whose made-up clock tells what was between the events."""

import sys
from pathlib import Path

import numpy as np
import pytest
import ulpgate
from harness import BIN
from python_support import by_variant, run_alone, statuses

BUILD = BIN.parent / "double"
pytestmark = pytest.mark.skipif(not BUILD.exists(), reason="built without the CUDA Toolkit")

NEG = {"dtype": "f32", "input": "normal", "n": 5000, "arrays": "cupy"}
# One kernel, with a cold cache and no launch latency.
COLD_NS = 10_000


@pytest.fixture(autouse=True)
def cupy(monkeypatch):
    ulpgate.built.native()
    monkeypatch.setenv("ULPGATE_BUILD", str(BUILD))
    monkeypatch.syspath_prepend(Path(__file__).with_name("stand_ins"))
    yield __import__("cupy")
    for name in ("cupy", "jax", "jax.numpy"):
        sys.modules.pop(name, None)


def test_a_kernel_is_timed_on_the_frameworks_current_stream(cupy):
    def fills(x, out, stream):
        assert stream == cupy.state.stream
        cupy.launch(lambda: np.negative(x.in_a_kernel(), out=out.in_a_kernel()), stream)

    kernels = {"returns": lambda x: -x, "fills": fills}
    result = run_alone("neg", kernels, peers="cupy", variant=[*kernels, "cupy"], gpu=1, **NEG)
    rows = by_variant(result).values()
    assert [(row.device, row.gpu, row.conforms, row.time_ns) for row in rows] == [
        ("gpu", 1, "yes", pytest.approx(COLD_NS, rel=1e-3))
    ] * 3, str(result)


def test_work_on_another_stream_or_on_the_host_gets_no_time(cupy):
    def aside(x):
        out = cupy.empty_like(x)
        stream = (
            cupy.double().gpu_double_private_stream() if x.shape == (5000,) else cupy.state.stream
        )
        cupy.launch(lambda: np.negative(x.in_a_kernel(), out=out.in_a_kernel()), stream)
        return out

    kernels = {"aside": aside, "on_the_host": lambda x: np.zeros(x.shape, np.float32)}
    rows = by_variant(run_alone("neg", kernels, **NEG))
    assert {row.status for row in rows.values()} == {"mismatch"}
    assert "went on writing" in rows["aside"].reason
    assert rows["on_the_host"].reason == "returned an array that is not on the GPU"


def test_a_mode_that_the_kernel_does_not_claim_is_skipped():
    kernels = {"plain": lambda x: -x, "flushing": ulpgate.Variant(lambda x: -x, ftz="on")}
    result = ulpgate.check("neg", kernels, variant=list(kernels), **NEG)
    assert statuses(result) == {
        ("plain", "off"): "pass",
        ("plain", "on"): "skipped",
        ("flushing", "on"): "pass",
    }
    assert "a GPU's mode is in its code" in str(result)


def test_a_framework_with_streams_of_its_own_is_waited_for():
    result = run_alone("neg", {"mine": lambda x: -x}, **NEG | {"arrays": "jax", "device": "gpu"})
    row = by_variant(result)["mine"]
    assert row.status == "pass", str(result)
    assert "includes launch latency" in row.remark
