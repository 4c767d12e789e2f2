"""One call of `run` or `check`, as the process that carries it out gets it."""

import platform
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ulpgate.adapters import ADAPTERS
from ulpgate.adapters.adapter import Adapter
from ulpgate.adapters.dtypes import NAMES, SMALL_FLOATS
from ulpgate.api.commit import commit_of
from ulpgate.api.layout import Layout, layout_of
from ulpgate.api.operation import Definition, Operation, Signature, definition_of, signature_of
from ulpgate.api.pickling import pickled
from ulpgate.api.variant import Variant
from ulpgate.built import native
from ulpgate.errors import UsageError

Kernels = Mapping[str, Callable[..., Any] | Variant]

# If the user has imported them, their versions go in the rows.
_COMPILERS = ("numba", "triton")
# By the arrays that they go with. They are slow to import, and start no thread as they are.
_WORTH_SHARING = {"numpy": "numba", "torch": "torch._dynamo"}
_LACKED = ("bf16", *SMALL_FLOATS)
_SAME_BITS = ("repeat", "threads", "batch")


@dataclass(frozen=True)
class Entry:
    """A kernel on one device."""

    name: str
    # Its kernel is a pickle, or for a peer, None.
    code: bytes | None
    layout: Layout
    arrays: str
    device: str
    libraries: str
    source: str
    caveat: str
    dtypes: tuple[str, ...] = ()
    order: str = ""
    direction: str = ""
    ftz: str = ""
    threaded: bool = True
    ulps: float | None = None
    same_bits: tuple[str, ...] = ()
    # Empty for a peer.
    commit: str = ""
    compiler: str = f"{platform.python_implementation()} {platform.python_version()}"


@dataclass(frozen=True)
class Job:
    signature: Signature
    definition: Definition | None
    entries: list[Entry]
    # Modules to import once, for all the workers.
    shared: list[str]
    # Whether the user's own process has JAX keep 64-bit types.
    is_wide: bool


def job_of(
    op: str | Operation,
    kernels: Kernels,
    arrays: str,
    peers: Sequence[str],
    words: Mapping[str, list[str]],
) -> Job:
    if not isinstance(kernels, Mapping):
        raise UsageError('give the kernels by their names, like {"mine": my_kernel}')
    definition = definition_of(op, is_sent=True) if isinstance(op, Operation) else None
    signature = signature_of(definition or str(op))
    entries = [
        *(
            _entry_of(name, each if isinstance(each, Variant) else Variant(each), arrays, signature)
            for name, each in kernels.items()
        ),
        *(_peer(adapter_named(name), signature) for name in peers),
    ]
    directions = [each.lower() for each in words.get("direction", [])]
    entries = [_in_one_direction(each, signature, directions) for each in entries]
    entries = [each for entry in entries for each in _on_devices(entry, words.get("device", []))]

    shared = [each.arrays for each in entries]
    shared += [
        name for each in entries if (name := _WORTH_SHARING.get(each.arrays, "")) in sys.modules
    ]
    # It can take a second to import, in each worker.
    types = " ".join([*words.get("dtype", []), *words.get("to", [])]).lower()
    if "ml_dtypes" in sys.modules and any(
        each in types or NAMES[each] in types for each in _LACKED
    ):
        shared.append("ml_dtypes")
    # A process that has touched a GPU cannot be forked, and some imports do.
    if any(each.device == "gpu" for each in entries):
        shared = []
    is_wide = "jax" in sys.modules and sys.modules["jax"].config.jax_enable_x64
    return Job(signature, definition, entries, ["numpy", *shared], is_wide)


def adapter_named(name: str) -> Adapter:
    choices = [each for each, adapter in ADAPTERS.items() if adapter.arrays]
    if str(name).lower() not in choices:
        raise UsageError(f"{name!r} is not one of the frameworks {', '.join(choices)}")
    return ADAPTERS[name.lower()]


def _entry_of(name: str, variant: Variant, arrays: str, signature: Signature) -> Entry:
    adapter = adapter_named(variant.arrays or arrays)
    layout = layout_of(name, variant.kernel, signature)
    if "out" in layout and adapter.arrays and not adapter.arrays.is_mutable:
        raise UsageError(
            f"{adapter.title}'s arrays cannot be filled, so {name} must return its output"
        )
    dtypes = [variant.dtype] if isinstance(variant.dtype, str) else variant.dtype or []
    return Entry(
        name=name,
        code=pickled(variant.kernel, f"the kernel {name}"),
        layout=layout,
        arrays=adapter.name,
        device="",
        libraries=_versions([adapter.name, *filter(sys.modules.get, _COMPILERS)]),
        source=variant.source,
        caveat=variant.caveat,
        dtypes=tuple(map(native().type_named, dtypes)),
        order=variant.order or "",
        direction=variant.direction or "",
        ftz=variant.ftz or "",
        threaded=variant.threaded,
        ulps=variant.ulps,
        same_bits=_promises_in(variant.same_bits),
        commit=commit_of(variant.kernel),
    )


def _promises_in(same_bits: bool | str | Sequence[str]) -> tuple[str, ...]:
    if isinstance(same_bits, bool):
        return _SAME_BITS if same_bits else ()
    named = tuple(same_bits) if isinstance(same_bits, list | tuple | set) else (same_bits,)
    if not all(each in _SAME_BITS for each in named):
        raise UsageError(f"same_bits is True or some of {', '.join(_SAME_BITS)}, not {same_bits!r}")
    return tuple(map(str, named))


def _peer(adapter: Adapter, signature: Signature) -> Entry:
    directions = adapter.directions_of(signature.name)
    if not directions:
        raise UsageError(
            f"{adapter.title} has no peer for {signature.name}; give its function as a kernel"
        )
    asked = signature.operands or ["start", "stop", "step"]
    parameters = [name for name in ("direction", "k", "eps") if name in signature.arguments]
    return Entry(
        name=adapter.name,
        code=None,
        layout=Layout((*asked, *parameters)),
        arrays=adapter.name,
        device="",
        libraries=_versions([adapter.name]),
        source=adapter.name,
        caveat=f"{adapter.title}'s own function does not promise ulpgate's contract.",
        direction=directions[0] if len(directions) == 1 and "direction" in parameters else "",
    )


def _in_one_direction(entry: Entry, signature: Signature, directions: list[str]) -> Entry:
    """The corpus tries both, which a kernel cannot serve without knowing which is meant."""
    if entry.direction or "direction" not in signature.arguments:
        return entry
    if entry.code is None and len(directions) > 1:
        return entry
    if entry.code is not None and "direction" in entry.layout:
        return entry
    is_named = directions in (["asc"], ["desc"])
    return replace(entry, direction=directions[0] if is_named else signature.usual_direction)


def _on_devices(entry: Entry, named: list[str]) -> Iterator[Entry]:
    adapter = ADAPTERS[entry.arrays]
    assert adapter.arrays is not None
    usable = [each for each in adapter.arrays.devices if each in map(str.lower, named)]
    if named and not usable:
        raise UsageError(
            f"{entry.name} takes {adapter.title}'s arrays, which are for the device "
            f"{' or '.join(adapter.arrays.devices)}, and not {', '.join(named)}"
        )
    for device in usable or adapter.arrays.devices[:1]:
        yield replace(entry, device=device)


def _versions(modules: list[str]) -> str:
    try:
        versions = [f"{name} {__import__(name).__version__}" for name in modules]
    except ModuleNotFoundError as error:
        raise UsageError(f"{error.name} is not installed for {sys.executable}") from error
    return "; ".join([f"Python {platform.python_version()}", *versions])
