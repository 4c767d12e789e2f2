"""`assert_right`."""

import math
from collections.abc import Iterator
from numbers import Integral
from typing import Any

from ulpgate.adapters.dtypes import AS_BITS, PACKED
from ulpgate.api.host_arrays import HostArray, on_the_host
from ulpgate.api.keywords import in_keywords, values_of
from ulpgate.api.operation import Operation, Shape, Signature, definition_of, signature_of
from ulpgate.api.returns import is_pair, packed
from ulpgate.built import native
from ulpgate.errors import UsageError

_BLOCK = 32


def assert_right(
    op: str | Operation,
    out: object,
    *operands: object,
    ftz: str | bool = "off",
    **parameters: object,
) -> None:
    """Raises an AssertionError with the gate's message, unless `out` is right for the operands.

    The arrays may be of any framework and device. Operands are broadcast, and rows lie along the
    last axis. The keywords are the operation's parameters, like order="total" or eps=1e-6.
    `ftz="on"` allows what flushing subnormals may change. For topk, `out` is the indices or
    (values, indices). For quantize, it is (codes, scales).
    """
    # Pytest then shows the caller's line as the one that failed.
    __tracebackhide__ = True
    try:
        fault = _fault_in(op, out, [*map(on_the_host, operands)], ftz, parameters)
    except UsageError as error:
        raise UsageError(in_keywords(str(error))) from None
    if fault:
        raise AssertionError(fault)


def _fault_in(
    op: str | Operation,
    answer: Any,
    operands: list[HostArray],
    ftz: str | bool,
    parameters: dict[str, object],
) -> str:
    import numpy as np

    known = definition_of(op, is_sent=False) if isinstance(op, Operation) else op
    signature = signature_of(known)
    has_values = signature.has_k and is_pair(answer)
    outs = _outputs_in(answer[1] if has_values else answer, signature)
    out = outs[0]
    selectors = {name: values_of(name, value) for name, value in parameters.items()}
    if unknown := sorted(set(selectors) - {*signature.labels, "dtype", "to"}):
        raise UsageError(f"{signature.name} has no parameter {unknown[0]}")
    if "cols" in selectors:
        raise UsageError("rows lie along the last axis, so reshape the arrays in place of cols")
    if missing := [] if operands else sorted(set(signature.labels) - set(selectors)):
        raise UsageError(f"{signature.name} needs {' and '.join(missing)}")
    dtype, to = _form_of(signature, out, operands, selectors)
    selectors |= {"dtype": [dtype], "to": [to] * bool(to)}
    title = f"{signature.name} of {dtype}" + f" to {to}" * bool(to)

    nouns = ["the codes have", "the scales have"] if signature.has_blocks else ["the output has"]
    for number, (noun, each) in enumerate(zip(nouns, outs, strict=True)):
        accepted = signature.accepted_types(dtype, to, number)
        if each.dtype not in accepted:
            return f"{title}: {noun} the type {each.dtype}, not {' or '.join(accepted)}"
    try:
        arrays = np.broadcast_arrays(*(each.values for each in operands))
    except ValueError as error:
        raise UsageError(str(error)) from None
    shape = arrays[0].shape if arrays else (out.values.size,)
    if (signature.has_rows or signature.has_blocks) and not shape:
        raise UsageError(f"{signature.name} takes rows, and not one number")
    k = _k_of(parameters.get("k"), out.values.shape, shape[-1]) if signature.has_k else 0
    shapes = signature.output_shapes(shape, k)
    if signature.is_reduction and not signature.has_rows:
        shapes.append(())
    claims = [each.values for each in outs]
    if signature.has_blocks:
        codes_in_a_byte = 2 if to == "e2m1" and out.dtype != to else 1
        for number, served in enumerate((codes_in_a_byte, _BLOCK)):
            wanted = (*shape[:-1], math.ceil(shape[-1] / served))
            if claims[number].size != math.prod(wanted):
                return f"{title}: {nouns[number]} the shape {claims[number].shape}, not {wanted}"
            claims[number] = claims[number].reshape(wanted)
        if out.dtype == "e2m1":
            claims[0] = packed(claims[0])
    elif out.values.shape not in shapes:
        return f"{title}: the output has the shape {out.values.shape}, not {shapes[0]}"

    if signature.has_rows:
        if signature.name == "sum" and shape[-1] == 0:
            # The judge has no batch of empty rows, and a lone zero has the same sum.
            arrays = (np.zeros((*shape[:-1], 1), arrays[0].dtype),)
        counts = {"cols": arrays[0].shape[-1], "k": k}
        selectors |= {name: [str(count)] for name, count in counts.items() if count}

    types = [signature.type_read(dtype, to, n, each.dtype) for n, each in enumerate(outs)]

    def first_fault(**changed: list[str]) -> str:
        for where, outputs, inputs in _parts_of(signature, claims, arrays):
            if fault := native().fault_in_claim(
                known,
                selectors | changed,
                [(dtype, np.ascontiguousarray(each)) for each in inputs],
                list(zip(types, map(np.ascontiguousarray, outputs), strict=True)),
                values_of("ftz", ftz)[0],
            ):
                return f"{title}{where}: {fault}"
        return ""

    if fault := first_fault():
        # Libraries are divided on these, and the fault would look like a bug.
        name, value = ("scale", "ceil") if signature.has_blocks else ("overflow", "nonfinite")
        has_choice = (signature.has_blocks or to in ("e4m3", "e5m2")) and name not in selectors
        if has_choice and not first_fault(**{name: [value]}):
            fault += f'\nIt is right with {name}="{value}".'
        return fault
    if has_values and (fault := _fault_in_values(on_the_host(answer[0]), out, operands[0])):
        return f"{title}: {fault}"
    return ""


def _outputs_in(answer: Any, signature: Signature) -> list[HostArray]:
    if signature.has_blocks:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise UsageError(f"the output of {signature.name} is a pair, (codes, scales)")
        return [*map(on_the_host, answer)]
    out = on_the_host(answer)
    if signature.has_k and out.dtype not in AS_BITS and out.values.dtype.kind in "iu":
        return [HostArray("i64", out.values.astype("int64"))]
    return [out]


def _k_of(named: object, out_shape: Shape, cols: int) -> int:
    if named is None:
        return min(max(out_shape[-1] if out_shape else 1, 1), cols)
    if not isinstance(named, Integral) or not 1 <= int(named) <= cols:
        raise UsageError(f"k must be from 1 to the row's length, {cols:,}, not {named!r}")
    return int(named)


def _fault_in_values(values: HostArray, indices: HostArray, x: HostArray) -> str:
    """The indices are right. Any NaN stands for another, and so does either zero."""
    import numpy as np

    def numbers(array: Any) -> Any:
        return (array.astype(np.uint32) << 16).view(np.float32) if x.dtype == "bf16" else array

    if (values.dtype, values.values.shape) != (x.dtype, indices.values.shape):
        return (
            f"the values are {values.dtype} of the shape {values.values.shape}, "
            f"not {x.dtype} of {indices.values.shape}"
        )
    got, right = numbers(values.values), numbers(np.take_along_axis(x.values, indices.values, -1))
    wrong = np.argwhere((got != right) & ~(np.isnan(got) & np.isnan(right)))
    if not len(wrong):
        return ""
    at = tuple(wrong[0])
    return f"values{wrong[0].tolist()} = {got[at]}, but the element at its index is {right[at]}"


def _form_of(
    signature: Signature, out: HostArray, operands: list[HostArray], named: dict[str, list[str]]
) -> tuple[str, str]:
    if len(operands) != len(signature.operands):
        wanted = " and ".join(["the output", *signature.operands])
        raise UsageError(f"{signature.name} takes {wanted}, not {1 + len(operands)} arrays")
    dtypes = set(map(native().type_named, named.get("dtype", [])))
    bits = {AS_BITS.get(each) for each in dtypes}
    dtypes |= {each.dtype for each in operands} - bits
    if len(dtypes) > 1:
        raise UsageError(f"the operands must have one type, not {' and '.join(sorted(dtypes))}")
    dtype = dtypes.pop() if dtypes else out.dtype
    targets = [to for each, to in signature.forms if each == dtype]
    if not targets:
        offered = ", ".join(dict.fromkeys(each for each, _ in signature.forms))
        raise UsageError(f"{signature.name} takes {offered}, and not {dtype}")
    if "to" in named:
        to = native().type_named(named["to"][0])
        if to not in targets:
            offered = f"only to {', '.join(targets)}" if any(targets) else "to no other type"
            raise UsageError(f"{signature.name} of {dtype} goes {offered}, and not to {to}")
        return dtype, to
    if signature.has_blocks and out.dtype == PACKED:
        return dtype, "e2m1"
    if out.dtype == "u8" and "e4m3" in targets:
        raise UsageError('uint8 could hold any small float; say which, like to="e4m3"')
    return dtype, out.dtype if out.dtype in targets else targets[0]


def _parts_of(
    signature: Signature, outs: list[Any], arrays: tuple[Any, ...]
) -> Iterator[tuple[str, list[Any], list[Any]]]:
    """The whole, or each row, with the words that say which."""
    import numpy as np

    if signature.has_rows:
        if 0 not in arrays[0].shape[:-1]:
            yield ", flattened" * (arrays[0].ndim > 1), outs, list(arrays)
        return
    is_flat = signature.is_elementwise or (
        signature.has_blocks and arrays[0].shape[-1] % _BLOCK == 0
    )
    if is_flat or outs[0].ndim == 0 or not arrays or arrays[0].ndim < 2:
        yield ", flattened" * (outs[0].ndim > 1), outs, list(arrays)
        return
    for row in np.ndindex(arrays[0].shape[:-1]):
        yield f", in row {list(row)}", [each[row] for each in outs], [each[row] for each in arrays]
