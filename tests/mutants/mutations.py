"""Makes mutants of C++ source, one small change each. It relies on clang-format's spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from subjects import Part

SWAPS = {
    # Comparisons
    " < ": " <= ",
    " <= ": " < ",
    " > ": " >= ",
    " >= ": " > ",
    "hn::Ge(": "hn::Gt(",
    "hn::Gt(": "hn::Ge(",
    "hn::Le(": "hn::Lt(",
    # Shifts
    " << ": " >> ",
    # Masks
    " & ": " | ",
    " | ": " & ",
    " ^ ": " | ",
    "hn::Xor(": "hn::Or(",
    "store<true>": "store<false>",
    "store<false>": "store<true>",
    # Bounds
    "std::min(": "std::max(",
    "std::max(": "std::min(",
    "hn::Min(": "hn::Max(",
    "hn::Max(": "hn::Min(",
    # Counters and indices of 16 bits
    "vector<std::uint32_t>": "vector<std::uint16_t>",
    "array<std::uint32_t,": "array<std::uint16_t,",
    "  std::uint32_t best": "  std::uint16_t best",
}
NUMBER = re.compile(r"(?<![\w.'])(?:(0x[\d.]+p-?)(\d+)|0x([\da-f']+)|(\d+))(?=[UF]?\b(?![.']))")


@dataclass(frozen=True)
class Mutant:
    # The file and the changed line, which stay the same when other lines come and go.
    name: str
    source: str


def changed_number(number: re.Match[str]) -> str:
    """A mask loses its lowest bit, and anything else grows by one."""
    float_start, exponent, mask, whole = number.groups()
    if float_start:
        return f"{float_start}{int(exponent) + 1}"
    if mask:
        bits = int(mask.replace("'", ""), 16)
        is_lone = bits & (bits - 1) == 0
        return hex(bits + 1 if is_lone else bits & (bits - 1))
    return str(int(whole) + 1)


def changed_lines(line: str, swaps: dict[str, str]) -> Iterator[str]:
    code = line.partition("//")[0]
    if code.lstrip().startswith(("#", "template", "static_assert")):
        return
    for old, new in swaps.items():
        for found in re.finditer(re.escape(old), code):
            yield code[: found.start()] + new + code[found.end() :]
    for number in NUMBER.finditer(code):
        yield code[: number.start()] + changed_number(number) + code[number.end() :]


def mutants_of(part: Part, source: str) -> Iterator[Mutant]:
    path, start, stop = part.path, part.start, part.stop
    swaps = SWAPS | ({" == ": " != "} if part.flips_equality else {})
    lines = source.splitlines()
    first = next((i for i, line in enumerate(lines) if start in line), len(lines))
    last = next((i for i in range(first + 1, len(lines)) if stop in lines[i]), None)
    if last is None:
        raise SystemExit(f"{path} has no lines from {start!r} to {stop!r}")
    seen: Counter[str] = Counter()
    for i in range(first, last):
        for changed in changed_lines(lines[i], swaps):
            name = f"{path}: {changed.strip()}"
            seen[name] += 1
            suffix = f" #{seen[name]}" if seen[name] > 1 else ""
            yield Mutant(name + suffix, "\n".join([*lines[:i], changed, *lines[i + 1 :], ""]))
