from typing import Any

from ulpgate.adapters.adapter import OPERATORS, Adapter, types_in
from ulpgate.adapters.arrays import Arrays


class CupyArrays(Arrays):
    devices = ("gpu",)

    def start(self, threads: int, gpu: int | None) -> None:
        self.module.cuda.Device(gpu).use()

    def before_a_call(self, stream: int) -> None:
        self.module.cuda.ExternalStream(stream).use()

    def owns(self, value: object) -> bool:
        return isinstance(value, self.module.ndarray)

    def finish(self, value: Any) -> tuple[Any, int | None, bool]:
        array = self.module.asarray(value, order="C")
        return array, array.data.ptr, True


ADAPTER = Adapter(
    name="cupy",
    title="CuPy",
    companions=("ml_dtypes",),
    types_module="ml_dtypes",
    imports="import cupy",
    types=types_in("np", others="ml_dtypes"),
    put="cupy.asarray({array})",
    put_bits="cupy.asarray({array}).view({dtype})",
    get="{array}.get()",
    get_bits="{array}.view(np.uint{bits}).get()",
    calls=OPERATORS
    | {
        "sort": "cupy.sort(x)",
        "argsort": "cupy.argsort(x)",
        "argmax": "cupy.argmax(x)",
        "argmin": "cupy.argmin(x)",
        "range": "cupy.arange(start, stop, step, dtype={dtype})",
        "cast": "x.astype({to})",
        "minimum": "cupy.minimum(x, y)",
        "maximum": "cupy.maximum(x, y)",
        "logaddexp": "cupy.logaddexp(x, y)",
        "exp": "cupy.exp(x)",
        "log": "cupy.log(x)",
        "tanh": "cupy.tanh(x)",
        "sum": "cupy.sum(x, axis=-1)",
        "softmax": "cupyx.scipy.special.softmax(x, axis=-1)",
        "log_softmax": "cupyx.scipy.special.log_softmax(x, axis=-1)",
        "logsumexp": "cupyx.scipy.special.logsumexp(x, axis=-1)",
    },
    extras=("cupyx.scipy.special",),
    arrays=CupyArrays,
)
