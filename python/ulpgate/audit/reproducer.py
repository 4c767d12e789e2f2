"""A few lines of a framework's Python that show one mismatch."""

import itertools
from typing import NamedTuple

from ulpgate.adapters.dtypes import AS_BITS, NAMES
from ulpgate.audit.causes import Cause
from ulpgate.audit.code import Code
from ulpgate.audit.trial import Example
from ulpgate.audit.values import Array, decimals, is_float, word_type

# Of a longer output of rows, one element is shown.
_MOST_SHOWN = 8


class Reproducer(NamedTuple):
    # The input and both outputs, in decimal.
    summary: str
    source: str
    # What the source prints for as long as the mismatch is there.
    prints: str


def reproducer_of(example: Example, cause: Cause, code: Code) -> Reproducer:
    kind, operands = code.kind, example.input[0]
    if kind.bounds:
        given = [f"{', '.join(kind.bounds)} = {', '.join(map(repr, operands[0].tolist()))}"]
        body = given.copy()
    else:
        named = list(zip(kind.parts, operands, strict=True))
        given = [f"{name} = {_listed(decimals(values, kind.dtype))}" for name, values in named]
        counts = example.input.counts_of(0)
        rows, cols = example.input.row_counts[0], counts.pop("cols", None)
        shaped = f".reshape({rows}, {cols})" * kind.has_rows
        body = [
            f"{name} = {code.put(_from_bits(values, kind.dtype) + shaped)}"
            for name, values in named
        ]
        constants = [f"{name} = {value}" for name, value in (code.constants | counts).items()]
        given += [f"in {rows} rows"] * int(rows > 1) + constants
        body += constants
    body.append(f"out = {code.call}")
    if code.scope:
        body = [f"with {code.scope}:", *(f"    {line}" for line in body)]

    shown, dtype, outputs = (
        code.get("out", kind.out_dtype),
        kind.out_dtype,
        (example.out, example.expected),
    )
    shown += ".ravel()" * kind.has_rows
    if cause == Cause.LENGTH:
        shown, dtype, what = "[len(out)]", "u64", "a length of "
    elif kind.bounds:
        shown, what = f"{shown}[-1:]", f"at index {len(example.out) - 1} "
        outputs = example.out[-1:], example.expected[-1:]
    elif kind.has_rows and len(example.out) > _MOST_SHOWN:
        at = example.place
        shown, what = f"{shown}[{at}:{at + 1}]", f"at index {at} "
        outputs = example.out[at : at + 1], example.expected[at : at + 1]
    else:
        what = ""
    if is_float(dtype):
        as_bits = "" if dtype in AS_BITS else f".view(np.{word_type(example.out)})"
        shown = f"[hex(bits) for bits in {shown}{as_bits}]"
    elif cause != Cause.LENGTH:
        shown = f"[int(value) for value in np.ravel({shown})]"

    got, right = (_listed(decimals(values, dtype)) for values in outputs)
    prints, should_print = (_as_printed(values, dtype) for values in outputs)
    lines = [code.imports, *body, f"print({shown})", f"# prints {prints}, not {should_print}"]
    return Reproducer(
        f"{', '.join(given)} gives {what}{got}, not {right}", "\n".join(lines), prints
    )


def _words(values: Array) -> list[str]:
    return list(map(hex, values.view(word_type(values)).tolist()))


def _as_printed(values: Array, dtype: str) -> str:
    return str(_words(values) if is_float(dtype) else values.tolist())


def _from_bits(values: Array, dtype: str) -> str:
    if not is_float(dtype):
        return f"np.array({_listed(decimals(values, dtype))}, np.{NAMES[dtype]})"
    array = f"np.array({_listed(_words(values))}, np.{word_type(values)})"
    return array if dtype in AS_BITS else f"{array}.view(np.{NAMES[dtype]})"


def _listed(texts: list[str]) -> str:
    """A Python list, with long runs folded."""
    runs = [(text, len(list(run))) for text, run in itertools.groupby(texts)]
    parts = []
    for is_long, alike in itertools.groupby(runs, lambda run: run[1] > 3):
        if is_long:
            parts += [f"[{text}] * {count}" for text, count in alike]
        else:
            parts.append(f"[{', '.join(text for text, count in alike for _ in range(count))}]")
    return " + ".join(parts) or "[]"
