"""Any framework's array, from any device, as NumPy's."""

from typing import Any, NamedTuple

from ulpgate.adapters.dtypes import AS_BITS, carrier_of
from ulpgate.api.returns import adapter_of, type_of


class HostArray(NamedTuple):
    dtype: str
    # Of a type that NumPy lacks, the bits.
    values: Any


def on_the_host(value: Any) -> HostArray:
    import numpy as np

    found = adapter_of(value)
    if found is None or found[0].name == "numpy":
        array = np.asarray(value)
        array = array.astype(array.dtype.newbyteorder("="), copy=False)
        dtype = type_of(array)
        return HostArray(dtype, array.view(carrier_of(dtype)) if dtype in AS_BITS else array)
    adapter, arrays = found
    dtype = type_of(value)
    # PyTorch gives NumPy no float8, and one that we lack must still be refused by its name.
    template = adapter.get_for("e4m3" if dtype.startswith("float8") else dtype)
    return HostArray(dtype, adapter.evaluate(template.format(array="x"), x=arrays.plain(value)))
