"""What a kernel's worker needs of a framework."""

import importlib
from abc import ABC, abstractmethod
from typing import Any

from ulpgate.adapters.dtypes import SMALL_FLOATS


class Arrays(ABC):
    devices: tuple[str, ...] = ("cpu", "gpu")
    is_mutable = True
    has_current_stream = True
    # The types that it is given as bits, to view.
    viewed: tuple[str, ...] = SMALL_FLOATS

    def __init__(self, name: str) -> None:
        self.module: Any = importlib.import_module(name)

    def start(self, threads: int, gpu: int | None) -> None:
        """Before any of its work."""
        return

    def before_a_call(self, stream: int) -> None:
        """The stream is 0 on the CPU."""
        return

    def plain(self, array: Any) -> Any:
        """Without whatever keeps it from being read."""
        return array

    def wrap(self, buffer: Any) -> Any:
        """An array over the same memory."""
        return self.module.from_dlpack(buffer)

    def can_view(self, dtype: str) -> bool:
        """A copy will not do, since a sample's values arrive after its arrays are made."""
        return True

    def view(self, bits: Any, dtype: object) -> Any:
        return bits.view(dtype)

    @abstractmethod
    def owns(self, value: object) -> bool: ...

    @abstractmethod
    def finish(self, value: Any) -> tuple[Any, int | None, bool]:
        """A contiguous array that is complete, or enqueued on the current stream; its address,
        unless it has the buffer protocol; and whether it is off the host. This is timed."""
