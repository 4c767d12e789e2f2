"""A right and a wrong kernel in each real framework. scripts/test-frameworks runs these."""

import time

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pytest
import torch
import triton
import triton.language as tl
import ulpgate
from python_support import CAST, by_variant, run_alone, statuses
from torchao.prototype.mx_formats.mx_tensor import to_mx

LONG = CAST | {"n": 2**16}
FEW_LENGTHS = "compiled for each length"


def torch_casts():
    def right(x):
        return torch.nan_to_num(x.double()).clamp(-(2**31), 2**31 - 1).to(torch.int32)

    return right, lambda x: x.to(torch.int32)


def gate(right, wrong, modes=("off", "on"), **options):
    result = ulpgate.run("cast", {"right": right, "wrong": wrong}, **LONG | options)
    print(result)
    found = statuses(result)
    assert [(found["right", ftz], found["wrong", ftz]) for ftz in modes] == [
        ("pass", "mismatch")
    ] * len(modes)
    rows = result.rows.query("variant == 'right' and status == 'pass'")
    assert rows["time_ns"].between(1e3, 1e7).all(), "no compilation is timed"
    assert rows["cores"].isna().all()
    assert not result.ok
    return result


def test_pytorch():
    result = gate(*torch_casts(), arrays="torch", peers=["torch"], threads=[1, 2])
    peer = result.rows.query("variant == 'torch'")
    assert (set(peer["source"]), set(peer["conforms"])) == ({"torch"}, {"no"})
    assert f"torch {torch.__version__}" in peer["libraries"].iloc[0]


def test_torch_compile():
    result = gate(*map(torch.compile, torch_casts()), arrays="torch")
    assert FEW_LENGTHS not in str(result)


def test_torch_compile_for_each_length(monkeypatch, tmp_path):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path / "empty"))
    right, _ = torch_casts()

    def compiled_only(x):
        return right(x) + int(not torch.compiler.is_compiling())

    start = time.monotonic()
    kernel = torch.compile(compiled_only, dynamic=False)
    result = ulpgate.check("cast", {"static": kernel}, arrays="torch", variant="static", **LONG)
    print(f"{result}\nin {time.monotonic() - start:.0f} s")
    assert result.ok
    assert FEW_LENGTHS in str(result)


def test_numba():
    @numba.njit(parallel=True)
    def right(x, out):
        for i in numba.prange(len(x)):
            out[i] = 0 if np.isnan(x[i]) else min(max(np.float64(x[i]), -(2.0**31)), 2.0**31 - 1)

    @numba.njit(fastmath=True)
    def wrong(x, out):
        for i in range(len(x)):
            out[i] = x[i]

    gate(right, wrong, threads=[1, 2])


def test_jax():
    right = jax.jit(lambda x: x.astype(jnp.int32))
    wrong = jax.jit(lambda x: jnp.floor(x).astype(jnp.int32))
    result = gate(right, wrong, modes=["on"], arrays="jax", threads=[1, 2])
    assert statuses(result)["right", "off"] == "skipped"
    assert "JAX flushes subnormals" in str(result)


@pytest.mark.parametrize("framework", ["torch", "jax"])
@pytest.mark.parametrize("dtype", ["bf16", "f64"])
def test_a_peer_takes_every_width_on_two_threads(framework, dtype):
    options = {"dtype": dtype, "input": "subnormal", "n": 2**18, "threads": 2, "ftz": "on"}
    result = run_alone("mul", {}, peers=[framework], variant=framework, **options)
    row = by_variant(result)[framework]
    assert (row.status, row.conforms) == ("pass", "yes"), result
    assert row.flushed > 0


@pytest.mark.parametrize(
    ("op", "order"), [("argsort", "numeric"), ("argmax", "numeric"), ("lt", "ieee")]
)
def test_indices_and_truth_values_come_in_the_frameworks_types(op, order):
    result = run_alone(op, {}, peers=["torch"], variant="torch", dtype="f32", order=order, n=999)
    assert by_variant(result)["torch"].conforms == "yes", result


@pytest.mark.parametrize("op", ["exp", "log", "tanh", "sigmoid", "silu", "gelu", "gelu_tanh"])
def test_each_function_has_its_peers(op):
    peers = ["torch", "jax"]
    result = run_alone(op, {}, peers=peers, variant=peers, dtype="f32", n=999, ulps=8, ftz="on")
    assert set(result.rows["status"]) == {"pass"}, str(result)


@pytest.mark.parametrize(
    "op", ["sum", "softmax", "log_softmax", "logsumexp", "rms_norm", "layer_norm", "topk"]
)
def test_each_operation_on_rows_has_its_peers(op):
    peers = ["torch"] + ["jax"] * (op != "rms_norm")
    result = run_alone(op, {}, peers=peers, variant=peers, dtype="f32", n="4x999", ftz="on")
    print(result)
    assert set(result.rows["status"]) == {"pass"}


def test_topk_as_the_frameworks_give_it():
    x = torch.randn(2, 3, 500).bfloat16()
    own = run_alone("topk", {"own": torch.topk}, arrays="torch", input=x, k=7, order="numeric")
    assert own.ok, str(own)
    kernels = {"jitted": jax.jit(lambda x, k: jax.lax.top_k(x, k), static_argnames="k")}
    jitted = run_alone("topk", kernels, arrays="jax", input=x.float(), k=7, order="total", ftz="on")
    assert by_variant(jitted)["jitted"].status == "pass", str(jitted)
    ulpgate.assert_right("topk", x.topk(7), x)


def test_rows_under_torch_compile_for_each_shape(monkeypatch, tmp_path):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path / "empty"))
    kernel = torch.compile(lambda x: torch.softmax(x.double(), -1).float(), dynamic=False)
    options = {"variant": "static", "dtype": "f32", "n": "4x999", "ftz": "off"}
    result = ulpgate.check("softmax", {"static": kernel}, arrays="torch", **options)
    assert result.ok, str(result)
    assert FEW_LENGTHS in str(result)


@pytest.mark.parametrize(
    ("dtype", "to", "overflow", "of_torch"),
    [
        ("f32", "e5m2", "nonfinite", "pass"),
        ("e4m3", "bf16", None, "pass"),
        ("bf16", "e2m1", None, "skipped"),
        ("u64", "f32", None, "pass"),
    ],
)
def test_each_conversion_has_its_peers(dtype, to, overflow, of_torch):
    peers = ["torch", "jax"]
    options = {"dtype": dtype, "to": to, "overflow": overflow, "n": 999, "ftz": "on"}
    result = run_alone("convert", {}, peers=peers, variant=peers, input="normal", **options)
    assert statuses(result) == {("torch", "on"): of_torch, ("jax", "on"): "pass"}, str(result)


@pytest.mark.parametrize("framework", ["torch", "jax"])
def test_an_operand_of_e2m1_comes_as_bits(framework):
    def widen(x):
        bits = np.asarray(x)
        return np.float32([0, 0.5, 1, 1.5, 2, 3, 4, 6])[bits & 7] * np.float32([1, -1])[bits >> 3]

    options = {"arrays": framework, "peers": framework, "variant": ["mine", framework], "n": 999}
    result = run_alone("convert", {"mine": widen}, dtype="e2m1", to="f32", ftz="on", **options)
    assert statuses(result) == {("mine", "on"): "pass", (framework, "on"): "skipped"}, str(result)


@pytest.mark.parametrize("op", ["minimum", "maximum"])
def test_the_extrema_have_their_peers(op):
    peers = ["numpy", "torch", "jax"]
    result = run_alone(op, {}, peers=peers, variant=peers, dtype="f32", n=999, ftz="on")
    assert set(result.rows["status"]) == {"pass"}, str(result)


def test_a_tensor_of_a_small_float_is_filled():
    def fills(x, out):
        out.copy_(x.clamp(-448, 448))

    result = run_alone("convert", {"mine": fills}, arrays="torch", dtype="f32", to="e4m3", n=999)
    assert by_variant(result)["mine"].conforms == "yes", str(result)


@pytest.mark.parametrize("to", [torch.float8_e4m3fn, torch.float4_e2m1fn_x2])
def test_quantize_as_torchao_gives_it(to):
    def whole_blocks(x, to):
        scales, codes = to_mx(torch.nn.functional.pad(x, (0, -len(x) % 32)), to, 32)
        count = len(x) if to is torch.float8_e4m3fn else (len(x) + 1) // 2
        return codes[:count].view(to), scales

    x = torch.randn(4, 64)
    kernels = {"torchao": ulpgate.Variant(whole_blocks, caveat="It has its own edge cases.")}
    result = run_alone("quantize", kernels, arrays="torch", input=x, to=to)
    assert by_variant(result)["torchao"].status == "pass", str(result)
    scales, codes = to_mx(x, to, 32)
    ulpgate.assert_right("quantize", (codes, scales), x, to=to)
    ulpgate.assert_right("quantize", (codes.view(to), scales), x)
    with pytest.raises(AssertionError):
        ulpgate.assert_right("quantize", (codes.view(to), scales), -x)


def test_a_lazy_tensor_is_finished_inside_the_timer():
    right, _ = torch_casts()

    class Lazy(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            with torch._C.DisableTorchFunctionSubclass():
                if source := args[0].__dict__.pop("source", None):
                    time.sleep(0.002 * (len(source[0]) == 1000))
                    args[0].copy_(right(source[0]))
                return function(*args, **kwargs or {})

    def lazy(x):
        out = torch.empty(len(x), dtype=torch.int32).as_subclass(Lazy)
        out.__dict__["source"] = [x]
        return out

    row = by_variant(run_alone("cast", {"lazy": lazy}, arrays="torch", **CAST))["lazy"]
    assert row.time_ns > 2e6, row.detail


def test_a_triton_kernel_reaches_its_worker():
    @triton.jit(do_not_specialize=["n"])
    def negate(x, out, n, block: tl.constexpr):
        tl.store(out, -tl.load(x))

    tuned = triton.autotune([triton.Config({"block": 64})], key=["n"])(negate)

    def kernel(x):
        assert tuned.fn.params[2].do_not_specialize
        assert "tl.store" in tuned.fn.src
        return -x

    result = run_alone("neg", {"mine": kernel}, dtype="f32", n=100)
    assert result.ok, str(result)


def test_an_extension_that_was_built_on_the_spot():
    from torch.utils.cpp_extension import load_inline

    source = "at::Tensor negate(at::Tensor x) { return -x; }"
    module = load_inline("ulpgate_negate", source, functions=["negate"])
    kernels = {"bare": module.negate, "wrapped": lambda x: module.negate(x)}
    result = run_alone("neg", kernels, arrays="torch", dtype="f32", n=100)
    assert set(result.rows["status"]) == {"pass"}, result


def test_assert_right_takes_their_arrays():
    x = torch.tensor([[1.0, -0.0], [3e-39, 7.0]], requires_grad=True)
    ulpgate.assert_right("convert", x.bfloat16(), x)
    ulpgate.assert_right("argmax", x.argmax(-1), x)
    ulpgate.assert_right("neg", -x.T.bfloat16(), x.T.bfloat16())
    y = jnp.asarray(x.detach().numpy())
    ulpgate.assert_right("add", y + y, y, y, ftz="on")
    with pytest.raises(AssertionError, match=r"x\[2\] = 3e-39"):
        ulpgate.assert_right("add", y + y, y, y)
    half = y.astype(jnp.bfloat16)
    ulpgate.assert_right("neg", -half, half)
    ulpgate.assert_right("convert", x.T.to(torch.float8_e4m3fn), x.T)
    ulpgate.assert_right("convert", y.astype(jnp.float4_e2m1fn), y)
    with pytest.raises(AssertionError, match="has the type float8_e4m3fnuz"):
        ulpgate.assert_right("convert", x.to(torch.float8_e4m3fnuz), x, to="e4m3")
