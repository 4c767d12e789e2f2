import os
from collections.abc import Collection
from typing import Any

from ulpgate.adapters.adapter import OPERATORS, Adapter, types_in
from ulpgate.adapters.arrays import Arrays


class JaxArrays(Arrays):
    is_mutable = False
    has_current_stream = False
    _gpus: Collection[object] = ()

    def start(self, threads: int, gpu: int | None) -> None:
        # XLA reads these as it starts.
        os.environ |= {"PJRT_NPROC": str(threads), "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
        if gpu is None:
            self.module.config.update("jax_platforms", "cpu")
        else:
            self.module.config.update("jax_default_device", self.module.devices("gpu")[gpu])
            self._gpus = set(self.module.devices("gpu"))

    def wrap(self, buffer: Any) -> Any:
        return self.module.dlpack.from_dlpack(buffer).block_until_ready()

    def can_view(self, dtype: str) -> bool:
        # It keeps two e2m1 codes in a byte.
        return dtype != "e2m1" and not self._gpus

    def view(self, bits: Any, dtype: object) -> Any:
        if bits.dtype == dtype:
            return bits
        # Its own view makes a copy.
        return self.module.device_put(bits.__array__().view(dtype)).block_until_ready()

    def owns(self, value: object) -> bool:
        return isinstance(value, self.module.Array)

    def finish(self, value: Any) -> tuple[Any, int | None, bool]:
        value.block_until_ready()
        return value, value.unsafe_buffer_pointer(), bool(self._gpus) and value.device in self._gpus


ADAPTER = Adapter(
    name="jax",
    title="JAX",
    companions=("jaxlib",),
    imports="import jax, jax.numpy as jnp",
    widen='jax.config.update("jax_enable_x64", True)',
    accelerators="""[
        (device.platform, device.platform, number, device.device_kind)
        for number, device in enumerate(jax.devices()) if device.platform != "cpu"]""",
    scope='jax.default_device(jax.devices("{device}")[{number}])',
    types=types_in("jnp"),
    put="jax.device_put({array})",
    put_bits="jax.device_put({array}.view({dtype}))",
    get="np.asarray({array})",
    get_bits="np.asarray({array}).view(np.uint{bits})",
    calls=OPERATORS
    | {
        "sort": "jnp.sort(x)",
        "sort desc": "jnp.sort(x, descending=True)",
        "argsort": "jnp.argsort(x, stable=True)",
        "argsort desc": "jnp.argsort(x, stable=True, descending=True)",
        "argmax": "jnp.argmax(x)",
        "argmin": "jnp.argmin(x)",
        "range": "jnp.arange(start, stop, step, dtype={dtype})",
        "cast": "x.astype({to})",
        "minimum": "jnp.minimum(x, y)",
        "maximum": "jnp.maximum(x, y)",
        "logaddexp": "jnp.logaddexp(x, y)",
        "exp": "jnp.exp(x)",
        "log": "jnp.log(x)",
        "tanh": "jnp.tanh(x)",
        "sigmoid": "jax.nn.sigmoid(x)",
        "silu": "jax.nn.silu(x)",
        "gelu": "jax.nn.gelu(x, approximate=False)",
        "gelu_tanh": "jax.nn.gelu(x, approximate=True)",
        "sum": "jnp.sum(x, axis=-1)",
        "softmax": "jax.nn.softmax(x)",
        "log_softmax": "jax.nn.log_softmax(x)",
        "logsumexp": "jax.nn.logsumexp(x, axis=-1)",
        "layer_norm": "jax.nn.standardize(x, epsilon=eps)",
        "topk desc": "jax.lax.top_k(x, k)[1]",
    },
    compiled="jax.jit({function}, static_argnames={constants})",
    is_slow=True,
    documents={
        "FLUSH": '"The Sharp Bits" says that some back ends flush.',
        "UNDEFINED": '"The Sharp Bits" says that the result depends on the back end.',
        "DRIFT": "`arange` warns that rounding errors add up.",
    },
    arrays=JaxArrays,
)
