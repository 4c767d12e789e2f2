"""Stands in for JAX on the CUDA double. It has a stream of its own, which waits for no other."""

import ctypes
from types import SimpleNamespace

import cupy

__version__ = "0+double"


class Array(cupy.ndarray):
    device = 0

    def __neg__(self):
        return _ours(super().__neg__())

    def block_until_ready(self):
        cupy.double().gpu_double_wait(ctypes.c_void_p(cupy.state.stream))
        return self

    def unsafe_buffer_pointer(self):
        return self.data.ptr


def _ours(array):
    cupy.state.stream = cupy.state.stream or cupy.double().gpu_double_private_stream()
    return Array(array.data.ptr, array.shape[0])


def devices(platform):
    return [0, 1]


dlpack = SimpleNamespace(from_dlpack=lambda source: _ours(cupy.from_dlpack(source)))
config = SimpleNamespace(
    update=lambda _, card: setattr(cupy.state, "card", card), jax_enable_x64=False
)
