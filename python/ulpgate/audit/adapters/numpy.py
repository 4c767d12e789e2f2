from ulpgate.audit.adapter import OPERATORS, Adapter, types_in
from ulpgate.audit.causes import Cause

ADAPTER = Adapter(
    name="numpy",
    title="NumPy",
    companions=("ml_dtypes",),
    bf16_module="ml_dtypes",
    types=types_in("np", bf16="ml_dtypes.bfloat16"),
    put="{array}",
    put_bf16="{array}.view({dtype})",
    get="{array}",
    get_bf16="{array}.view(np.uint16)",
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
        "logaddexp": "np.logaddexp(x, y)",
    },
    documents={
        Cause.DRIFT: "`arange` warns that it takes its step from the first two elements.",
        Cause.NANS: "`sort` says that NaNs come last in both directions.",
    },
)
