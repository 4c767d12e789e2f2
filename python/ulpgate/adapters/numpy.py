from typing import Any

from ulpgate.adapters.adapter import OPERATORS, Adapter, types_in
from ulpgate.adapters.arrays import Arrays
from ulpgate.adapters.dtypes import AS_BITS


class NumpyArrays(Arrays):
    devices = ("cpu",)
    viewed = tuple(AS_BITS)

    def wrap(self, buffer: Any) -> Any:
        # Before NumPy 2.2.5, from_dlpack gives an array that cannot be written.
        return self.module.asarray(buffer)

    def owns(self, value: object) -> bool:
        return isinstance(value, self.module.ndarray)

    def finish(self, value: Any) -> tuple[Any, int | None, bool]:
        return self.module.asarray(value, order="C"), None, False


ADAPTER = Adapter(
    name="numpy",
    title="NumPy",
    companions=("ml_dtypes",),
    types_module="ml_dtypes",
    types=types_in("np", others="ml_dtypes"),
    put="{array}",
    put_bits="{array}.view({dtype})",
    get="{array}",
    get_bits="{array}.view(np.uint{bits})",
    calls=OPERATORS
    | {
        "sort": "np.sort(x)",
        "sort desc": "np.sort(x, descending=True)",
        "argsort": 'np.argsort(x, kind="stable")',
        "argsort desc": "np.argsort(x, stable=True, descending=True)",
        "argmax": "np.argmax(x)",
        "argmin": "np.argmin(x)",
        "range": "np.arange(start, stop, step, dtype={dtype})",
        "cast": "x.astype({to})",
        "minimum": "np.minimum(x, y)",
        "maximum": "np.maximum(x, y)",
        "logaddexp": "np.logaddexp(x, y)",
        "exp": "np.exp(x)",
        "log": "np.log(x)",
        "tanh": "np.tanh(x)",
        "sum": "np.sum(x, axis=-1)",
        "topk": "np.take_along_axis(top := np.argpartition(x, k - 1)[:, :k], "
        "np.argsort(np.take_along_axis(x, top, -1)), -1)",
        "topk desc": "np.take_along_axis(top := np.argpartition(x, -k)[:, -k:], "
        "np.argsort(np.take_along_axis(x, top, -1))[:, ::-1], -1)",
    },
    documents={
        "DRIFT": "`arange` warns that it takes its step from the first two elements.",
        "NANS": "`sort` says that NaNs come last in both directions.",
    },
    arrays=NumpyArrays,
)
