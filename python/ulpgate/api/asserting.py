"""`assert_right`."""

from collections.abc import Iterator
from typing import Any

from ulpgate.api.host_arrays import HostArray, on_the_host
from ulpgate.api.keywords import in_keywords, values_of
from ulpgate.api.operation import Operation, Signature, definition_of, signature_of
from ulpgate.built import native
from ulpgate.errors import UsageError


def assert_right(
    op: str | Operation,
    out: object,
    *operands: object,
    ftz: str | bool = "off",
    **parameters: object,
) -> None:
    """Raises an AssertionError with the gate's message, unless `out` is right for the operands.

    The arrays may be of any framework and device. Operands are broadcast, and a sort or an argmax
    works along the last axis. The keywords are the operation's parameters, like order="total".
    `ftz="on"` allows what flushing subnormals may change.
    """
    # Pytest then shows the caller's line as the one that failed.
    __tracebackhide__ = True
    try:
        fault = _fault_in(op, on_the_host(out), [*map(on_the_host, operands)], ftz, parameters)
    except UsageError as error:
        raise UsageError(in_keywords(str(error))) from None
    if fault:
        raise AssertionError(fault)


def _fault_in(
    op: str | Operation,
    out: HostArray,
    operands: list[HostArray],
    ftz: str | bool,
    parameters: dict[str, object],
) -> str:
    import numpy as np

    known = definition_of(op, is_sent=False) if isinstance(op, Operation) else op
    signature = signature_of(known)
    selectors = {name: values_of(name, value) for name, value in parameters.items()}
    if unknown := sorted(set(selectors) - {*signature.labels, "dtype", "to"}):
        raise UsageError(f"{signature.name} has no parameter {unknown[0]}")
    if missing := [] if operands else sorted(set(signature.labels) - set(selectors)):
        raise UsageError(f"{signature.name} needs {' and '.join(missing)}")
    dtype, to = _form_of(signature, out, operands, selectors)
    selectors |= {"dtype": [dtype], "to": [to] * bool(to)}
    title = f"{signature.name} of {dtype}" + f" to {to}" * bool(to)

    accepted = signature.accepted_types(dtype, to)
    if out.dtype not in accepted:
        return f"{title}: the output has the type {out.dtype}, not {' or '.join(accepted)}"
    try:
        arrays = np.broadcast_arrays(*(each.values for each in operands))
    except ValueError as error:
        raise UsageError(str(error)) from None
    shape = arrays[0].shape if arrays else (out.values.size,)
    shapes = [shape[:-1], (*shape[:-1], 1), ()] if signature.is_reduction else [shape]
    if out.values.shape not in shapes:
        return f"{title}: the output has the shape {out.values.shape}, not {shapes[0]}"

    for where, claim, inputs in _parts_of(signature, out.values, arrays):
        fault = native().fault_in_claim(
            known,
            selectors,
            [(dtype, np.ascontiguousarray(each)) for each in inputs],
            ("u8" if out.dtype == "bool" else out.dtype, np.ascontiguousarray(claim)),
            values_of("ftz", ftz)[0],
        )
        if fault:
            return f"{title}{where}: {fault}"
    return ""


def _form_of(
    signature: Signature, out: HostArray, operands: list[HostArray], named: dict[str, list[str]]
) -> tuple[str, str]:
    if len(operands) != len(signature.operands):
        wanted = " and ".join(["the output", *signature.operands])
        raise UsageError(f"{signature.name} takes {wanted}, not {1 + len(operands)} arrays")
    dtypes = {each.dtype for each in operands} | set(
        map(native().type_named, named.get("dtype", []))
    )
    if len(dtypes) > 1:
        raise UsageError(f"the operands must have one type, not {' and '.join(sorted(dtypes))}")
    dtype = dtypes.pop() if dtypes else out.dtype
    targets = [to for each, to in signature.forms if each == dtype]
    if not targets:
        offered = ", ".join(dict.fromkeys(each for each, _ in signature.forms))
        raise UsageError(f"{signature.name} takes {offered}, and not {dtype}")
    if "to" in named:
        return dtype, native().type_named(named["to"][0])
    return dtype, out.dtype if out.dtype in targets else targets[0]


def _parts_of(
    signature: Signature, out: Any, arrays: tuple[Any, ...]
) -> Iterator[tuple[str, Any, list[Any]]]:
    """The whole, or each row, with the words that say which."""
    import numpy as np

    if signature.is_elementwise or out.ndim == 0 or not arrays or arrays[0].ndim < 2:
        yield ", flattened" * (out.ndim > 1), out, list(arrays)
        return
    for row in np.ndindex(arrays[0].shape[:-1]):
        yield f", in row {list(row)}", out[row], [each[row] for each in arrays]
