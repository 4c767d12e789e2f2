import sys
from typing import Any

from ulpgate.adapters.adapter import OPERATORS, Adapter, types_in
from ulpgate.adapters.arrays import Arrays
from ulpgate.adapters.dtypes import PACKED


class TorchArrays(Arrays):
    _has_no_limits = False

    def start(self, threads: int, gpu: int | None) -> None:
        self.module.set_num_threads(threads)
        if gpu is not None:
            self.module.cuda.set_device(gpu)

    def before_a_call(self, stream: int) -> None:
        if stream:
            self.module.cuda.set_stream(self.module.cuda.ExternalStream(stream))
        # Past these limits torch.compile runs a function eagerly, and the corpus would meet that.
        if not self._has_no_limits and (dynamo := sys.modules.get("torch._dynamo")):
            dynamo.config.cache_size_limit = dynamo.config.accumulated_cache_size_limit = 10**6
            self._has_no_limits = True

    def plain(self, array: Any) -> Any:
        return array.detach().resolve_neg().resolve_conj()

    def owns(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def finish(self, value: Any) -> tuple[Any, int | None, bool]:
        tensor = value.resolve_neg().resolve_conj().contiguous()
        return tensor, tensor.data_ptr(), not tensor.is_cpu


ADAPTER = Adapter(
    name="torch",
    title="PyTorch",
    imports="import torch",
    accelerators="""[
        ("gpu", f"{name}:{number}", number, getattr(torch, name).get_device_name(number))
        for name in ("cuda", "xpu") if hasattr(torch, name) and getattr(torch, name).is_available()
        for number in range(getattr(torch, name).device_count())]""",
    types=types_in("torch") | {PACKED: f"torch.{PACKED}"},
    put='torch.from_numpy({array}).to("{device}")',
    put_bits='torch.from_numpy({array}.view(np.int{bits})).view({dtype}).to("{device}")',
    get="{array}.cpu().numpy()",
    get_bits="{array}.cpu().view(torch.int{bits}).numpy().view(np.uint{bits})",
    calls=OPERATORS
    | {
        "sort": "torch.sort(x).values",
        "sort desc": "torch.sort(x, descending=True).values",
        "argsort": "torch.argsort(x, stable=True)",
        "argsort desc": "torch.argsort(x, stable=True, descending=True)",
        "argmax": "torch.argmax(x)",
        "argmin": "torch.argmin(x)",
        "range": 'torch.arange(start, stop, step, dtype={dtype}, device="{device}")',
        "cast": "x.to({to})",
        "minimum": "torch.minimum(x, y)",
        "maximum": "torch.maximum(x, y)",
        "logaddexp": "torch.logaddexp(x, y)",
        "exp": "torch.exp(x)",
        "log": "torch.log(x)",
        "tanh": "torch.tanh(x)",
        "sigmoid": "torch.sigmoid(x)",
        "silu": "torch.nn.functional.silu(x)",
        "gelu": "torch.nn.functional.gelu(x)",
        "gelu_tanh": 'torch.nn.functional.gelu(x, approximate="tanh")',
        "sum": "torch.sum(x, -1)",
        "softmax": "torch.softmax(x, -1)",
        "log_softmax": "torch.log_softmax(x, -1)",
        "logsumexp": "torch.logsumexp(x, -1)",
        "rms_norm": "torch.nn.functional.rms_norm(x, x.shape[-1:], eps=eps)",
        "layer_norm": "torch.nn.functional.layer_norm(x, x.shape[-1:], eps=eps)",
        "topk": "torch.topk(x, k, largest=False).indices",
        "topk desc": "torch.topk(x, k).indices",
    },
    documents={"UNDEFINED": "`Tensor.to` says that the result is undefined."},
    arrays=TorchArrays,
)
