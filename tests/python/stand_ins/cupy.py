"""Stands in for CuPy on the CUDA double, whose device memory is the host's."""

import ctypes
import sys
from functools import cache
from types import SimpleNamespace

import numpy as np

__version__ = "0+double"
_Kernel = ctypes.CFUNCTYPE(None)
_CUDA, _FLOAT = 2, 2
state = SimpleNamespace(stream=None, card=None, pending={}, pool={})


@cache
def double():
    library = ctypes.PyDLL(sys.modules["ulpgate._native"].__file__)
    library.gpu_double_allocate.restype = ctypes.c_void_p
    library.gpu_double_private_stream.restype = ctypes.c_void_p
    return library


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
    )


class ndarray:
    dtype = np.dtype(np.float32)

    def __init__(self, address, length):
        self.data, self.shape = SimpleNamespace(ptr=address), (length,)

    def __neg__(self):
        out = empty_like(self)
        launch(lambda: np.negative(self.in_a_kernel(), out=out.in_a_kernel()), state.stream)
        return out

    def in_a_kernel(self):
        return np.frombuffer(
            (ctypes.c_float * self.shape[0]).from_address(self.data.ptr), np.float32
        )


def launch(work, stream):
    kernel = state.pending[stream] = _Kernel(work)
    assert double().gpu_double_launch(ctypes.c_void_p(stream), kernel) == 0, (
        "not a stream of this card"
    )


def empty_like(x):
    if x.shape not in state.pool:
        state.pool[x.shape] = double().gpu_double_allocate(ctypes.c_size_t(4 * x.shape[0]))
    return ndarray(state.pool[x.shape], x.shape[0])


def asarray(value, order):
    return value


def from_dlpack(source):
    capsule = source.__dlpack__()
    pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    tensor = _DLTensor.from_address(address)
    assert (*tensor.device, tensor.ndim, *tensor.dtype) == (_CUDA, state.card, 1, _FLOAT, 32, 1, 0)
    return ndarray(tensor.data, tensor.shape[0])


def _user_of(field):
    return lambda value: SimpleNamespace(use=lambda: setattr(state, field, value))


cuda = SimpleNamespace(Device=_user_of("card"), ExternalStream=_user_of("stream"))
