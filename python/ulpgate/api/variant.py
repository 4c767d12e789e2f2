from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True)
class Variant:
    """A kernel with options."""

    kernel: Callable[..., Any]
    _: KW_ONLY
    # One sentence on where it is known to break the contract.
    caveat: str = ""
    # For a function or an operation on rows: the greatest error that it promises, and is held to.
    ulps: float | None = None
    # The library whose algorithm it calls.
    source: str = "user"
    # "numpy", "torch", "jax" or "cupy", if not the run's.
    arrays: str | None = None
    # Set these if it covers only some types, or one order or direction.
    dtype: str | Sequence[str] | None = None
    order: str | None = None
    direction: str | None = None
    # "off" or "on", if the mode is fixed when it is compiled.
    ftz: str | None = None
    # Whether it is run where more than one thread is offered.
    threaded: bool = True
    # Where it promises the very same bits: True, or some of "repeat", "threads" and "batch".
    same_bits: bool | str | Sequence[str] = False
