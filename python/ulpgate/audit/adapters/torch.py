from ulpgate.audit.adapter import OPERATORS, Adapter, types_in
from ulpgate.audit.causes import Cause

ADAPTER = Adapter(
    name="torch",
    title="PyTorch",
    imports="import torch",
    accelerators="""[
        ("gpu", f"{name}:{number}", number, getattr(torch, name).get_device_name(number))
        for name in ("cuda", "xpu") if hasattr(torch, name) and getattr(torch, name).is_available()
        for number in range(getattr(torch, name).device_count())]""",
    types=types_in("torch"),
    put='torch.from_numpy({array}).to("{device}")',
    put_bf16='torch.from_numpy({array}.view(np.int16)).view({dtype}).to("{device}")',
    get="{array}.cpu().numpy()",
    get_bf16="{array}.cpu().view(torch.int16).numpy().view(np.uint16)",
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
        "logaddexp": "torch.logaddexp(x, y)",
    },
    documents={Cause.UNDEFINED: "`Tensor.to` says that the result is undefined."},
)
