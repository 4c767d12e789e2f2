"""Any framework's array, from any device, as NumPy's."""

from typing import Any, NamedTuple

from ulpgate.api.returns import adapter_of, type_of


class HostArray(NamedTuple):
    dtype: str
    # A bf16 is its bits.
    values: Any


def on_the_host(value: Any) -> HostArray:
    import numpy as np

    found = adapter_of(value)
    if found is None or found[0].name == "numpy":
        array = np.asarray(value)
        array = array.astype(array.dtype.newbyteorder("="), copy=False)
        dtype = type_of(array)
        return HostArray(dtype, array.view(np.uint16) if dtype == "bf16" else array)
    adapter, arrays = found
    dtype = type_of(value)
    template = adapter.get_bf16 if dtype == "bf16" else adapter.get
    return HostArray(dtype, adapter.evaluate(template.format(array="x"), x=arrays.plain(value)))
