"""A kernel in its worker. binding/python_kernel.cpp calls this."""

import contextlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ulpgate.adapters import ADAPTERS
from ulpgate.adapters.arrays import Arrays
from ulpgate.adapters.dtypes import AS_BITS, PACKED, SMALL_FLOATS, width_of
from ulpgate.api.job import Entry, Job
from ulpgate.api.operation import Shape
from ulpgate.api.returns import Receiver, receive_several
from ulpgate.built import native

# An address and a count of bytes.
_Place = tuple[int, int]
_POOL_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON")


def kernels_of(job: Job) -> Iterator["PythonKernel"]:
    for entry in job.entries:
        # A GPU's mode is in its code, so each has a kernel, and one of the two is skipped.
        modes = ["off", "on"] if entry.device == "gpu" and not entry.ftz else [entry.ftz]
        for dtype, to in job.signature.forms:
            if dtype in (entry.dtypes or [dtype]):
                yield from (PythonKernel(job, entry, dtype, to, ftz) for ftz in modes)


class PythonKernel:
    _arrays: Arrays
    _function: Callable[..., Any]
    _receivers: list[Receiver]

    def __init__(self, job: Job, entry: Entry, dtype: str, to: str, ftz: str) -> None:
        self._job, self._entry, self._adapter = job, entry, ADAPTERS[entry.arrays]
        assert self._adapter.arrays is not None
        self._arrays_type = self._adapter.arrays
        self._gpu: int | None = None
        self._constants: dict[str, object] = {}
        # The framework's types, by our names.
        self._types: dict[str, object] = {}
        self._output_types = job.signature.output_types[dtype, to]

        self.op, self.dtype, self.to, self.ftz = job.signature.name, dtype, to, ftz
        self.follows_stream = self._arrays_type.has_current_stream
        self.remark = (
            f"it fills {' and '.join(job.signature.outputs)}"
            if "out" in entry.layout
            else "it returns its output, and pays to allocate that"
        )
        # For the call that reproduces a failure.
        self.arguments = f"{'OPERATION' if job.definition else repr(self.op)}, "
        if entry.code is None:
            self.arguments += f"peers=[{entry.name!r}]"
        else:
            self.arguments += f"KERNELS, arrays={entry.arrays!r}"

    def __getattr__(self, option: str) -> object:
        return getattr(self._entry, option)

    def load(self, ftz: str, threads: int, gpu: int | None) -> str:
        """Returns why the case must be skipped, if it must. So does `prove`."""
        import numpy as np
        from threadpoolctl import threadpool_limits

        if gpu is not None and ftz != (self._entry.ftz or "off"):
            return "a GPU's mode is in its code; Variant(ftz='on') says that a kernel flushes"
        os.environ |= {f"{pool}_NUM_THREADS": str(threads) for pool in _POOL_VARIABLES}
        # The corpus is full of what NumPy warns of.
        np.seterr(all="ignore")
        adapter, self._gpu = self._adapter, gpu
        self._arrays = self._arrays_type(adapter.name)
        self._arrays.start(threads, gpu)
        signature, to = self._job.signature, self.to or self._output_types[0]
        if self._job.is_wide or {self.dtype, to} & {"f64", "i64", "u64", "c128"}:
            adapter.execute(adapter.widen)
        for dtype in (self.dtype, to, *self._output_types):
            try:
                self._types[dtype] = self._type_for(dtype)
            except ModuleNotFoundError as error:
                return f"{dtype} needs {error.name}: pip install {error.name}"
            except AttributeError:
                return f"{adapter.title} has no type for {dtype} here"
        if self.dtype in self._arrays.viewed and not self._arrays.can_view(self.dtype):
            if self._entry.code is None:
                return f"{adapter.title} cannot take {self.dtype} without a copy"
            self._types[self.dtype] = self._type_for("u8")
        self._constants = {
            "dtype": self._types[self.dtype],
            "to": self._types[to],
            "device": "cpu" if gpu is None else f"cuda:{gpu}",
            "threads": threads,
        }
        self._receivers = [
            Receiver(signature, self.dtype, self.to, output, self._arrays, gpu is not None)
            for output in range(len(signature.outputs))
        ]
        self._function = pickle.loads(self._entry.code) if self._entry.code else self._peer()

        threadpool_limits(threads)
        if numba := sys.modules.get("numba"):
            if threads > numba.config.NUMBA_NUM_THREADS:
                return f"Numba has no more than {numba.config.NUMBA_NUM_THREADS} threads"
            numba.set_num_threads(threads)
        return ""

    def prove(self, ftz: str, threads: int, gpu: int | None) -> str:
        """The canary, on an array that is long enough for every thread of the framework's pool."""
        import numpy as np

        if gpu is not None:
            return ""
        adapter = self._adapter
        subnormals = np.ones(threads << 16, np.uint32).view(np.float32)
        there = adapter.put.format(array="x", device="cpu")
        products = adapter.evaluate(adapter.get.format(array=f"({there} * 2.0**100)"), x=subnormals)
        flushed = products.view(np.uint32) == 0
        if (flushed == (ftz == "on")).all():
            return ""
        habit = "keeps" if ftz == "on" else "flushes"
        return f"{adapter.title} {habit} subnormals on this CPU, whatever the mode"

    def prepare(
        self,
        inputs: Sequence[_Place],
        outputs: Sequence[_Place],
        parameters: Sequence[float],
        stream: int,
    ) -> Callable[[], object]:
        signature, layout = self._job.signature, self._entry.layout
        self._arrays.before_a_call(stream)
        values = self._constants | {"stream": stream}
        places = list(zip(signature.outputs, self._output_types, outputs, strict=False))
        lengths = [size // width_of(dtype) for _, dtype, (_, size) in places]
        length = lengths[0]
        n = values["n"] = inputs[0][1] // width_of(self.dtype) if signature.operands else length
        counts = {}
        for name, value in zip(signature.arguments, parameters, strict=False):
            labels = signature.labels[name]
            values[name] = labels[int(value)] if labels else value
            if name in signature.counts:
                values[name] = counts[name] = int(value)
        cols = counts.get("cols", 0)
        shape = (n // cols if cols else 1, cols) if signature.has_rows else (n,)
        shapes = signature.output_shapes(shape, counts.get("k", 0))
        # One element is still an array, so that it can be filled.
        shapes.sort(key=lambda each: not each)
        for name, place in zip(signature.operands, inputs, strict=False):
            values[name] = self._array_at(place[0], shape, self.dtype)
        if "out" in layout:
            for (name, dtype, (address, _)), count in zip(places, lengths, strict=True):
                own_shape = (count,) if signature.has_blocks else shapes[0]
                values[name] = self._array_at(address, own_shape, dtype)
        if not signature.operands:
            # Midway between two elements, so that no rounding changes the length.
            values["stop"] = parameters[0] + (length - 0.5) * parameters[1]

        call = partial(
            self._function,
            *[values[name] for name in layout.positional],
            **{name: values[name] for name in layout.keywords},
        )
        if "out" in layout:
            return partial(_drop_the_result_of, call)
        if len(self._receivers) > 1:
            return partial(receive_several, self._receivers, call, lengths)
        return partial(self._receivers[0].receive, call, shapes, length)

    def _type_for(self, dtype: str) -> object:
        """Where the framework lacks a small float, a kernel can still work on its bits."""
        types, names = self._adapter.types, [dtype]
        if dtype in SMALL_FLOATS and self._entry.code:
            is_packed = dtype == self.to and self._job.signature.is_packed(self.dtype, self.to, 0)
            names += [*[PACKED] * (is_packed and PACKED in types), "u8"]
        for name in names[:-1]:
            with contextlib.suppress(AttributeError):
                return self._adapter.evaluate(types[name])
        return self._adapter.evaluate(types[names[-1]])

    def _array_at(self, address: int, shape: Shape, dtype: str) -> object:
        is_viewed = dtype in self._arrays.viewed
        buffer = native().array_at(
            address, shape, AS_BITS[dtype] if is_viewed else dtype, self._gpu
        )
        array = self._arrays.wrap(buffer)
        return self._arrays.view(array, self._types[dtype]) if is_viewed else array

    def _peer(self) -> Callable[..., Any]:
        adapter, names = self._adapter, self._entry.layout.positional

        def source(direction: str) -> str:
            template = adapter.call_for(self.op, direction)
            types = {"dtype": adapter.types[self.dtype], "to": adapter.types.get(self.to)}
            return template.format(device=self._constants["device"], **types)

        call = source(self._entry.direction)
        if "direction" in names and not self._entry.direction:
            call = f"({call}) if direction == 'asc' else ({source('desc')})"
        text = f"lambda {', '.join(names)}: {call}"
        if self._job.signature.has_rows:
            text = adapter.compiled.format(function=text, constants=names[1:])
        function: Callable[..., Any] = adapter.evaluate(text)
        return function


def _drop_the_result_of(call: Callable[[], object]) -> None:
    call()
