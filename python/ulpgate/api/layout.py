"""Which of a kernel's parameters gets what."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ulpgate.adapters import ADAPTERS
from ulpgate.api.operation import Signature
from ulpgate.errors import UsageError

_FOR_ANY_OPERATION = ("n", "dtype", "to", "device", "threads", "stream")


@dataclass(frozen=True)
class Layout:
    """Our names for the arguments of a call. Positions are used where they can be, for speed."""

    positional: tuple[str, ...]
    keywords: tuple[str, ...] = ()

    def __contains__(self, name: str) -> bool:
        return name in self.positional + self.keywords


def layout_of(name: str, kernel: Callable[..., Any], signature: Signature) -> Layout:
    if not callable(kernel):
        raise UsageError(f"the kernel {name} is a {type(kernel).__name__}, and not a function")
    operands = list(signature.operands)
    nameable = [
        *signature.outputs,
        *_FOR_ANY_OPERATION,
        *signature.arguments,
        *["stop"] * (not operands),
    ]
    unnamed = Layout((*operands, *["k"] * signature.has_k))
    # The `order` of np.sort and the `out` of np.argmax are not ours.
    if str(getattr(kernel, "__module__", "")).partition(".")[0] in ADAPTERS and operands:
        return unnamed
    try:
        parameters = inspect.signature(kernel).parameters.values()
    except ValueError:
        return unnamed

    positional: list[str] = []
    keywords: list[str] = []
    has_gap = False
    for each in parameters:
        if each.kind is each.VAR_POSITIONAL:
            positional += operands
            operands = []
        elif each.name in nameable:
            (keywords if has_gap or each.kind is each.KEYWORD_ONLY else positional).append(
                each.name
            )
        elif operands and each.kind <= each.POSITIONAL_OR_KEYWORD:
            positional.append(operands.pop(0))
        elif each.default is each.empty and each.kind is not each.VAR_KEYWORD:
            raise UsageError(
                f"the kernel {name} needs {each.name!r}; after its operands, a kernel of "
                f"{signature.name} can ask for {', '.join(nameable)}"
            )
        else:
            has_gap = True
    if operands:
        raise UsageError(
            f"the kernel {name} has too few parameters: {signature.name} gives it "
            f"{' and '.join(signature.operands)}"
        )
    layout = Layout(tuple(positional), tuple(keywords))
    if len({output in layout for output in signature.outputs}) > 1:
        raise UsageError(
            f"the kernel {name} must fill all of {' and '.join(signature.outputs)}, or return them"
        )
    return layout
