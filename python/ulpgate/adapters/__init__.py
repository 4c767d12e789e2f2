"""One module for each framework."""

from ulpgate.adapters import cupy, jax, numpy, tensorflow, torch

_ALL = numpy.ADAPTER, torch.ADAPTER, jax.ADAPTER, tensorflow.ADAPTER, cupy.ADAPTER
ADAPTERS = {adapter.name: adapter for adapter in _ALL}
