"""Quantities as a reader wants them: three figures and a unit."""

import decimal
import math
from collections.abc import Sequence

TIMES = "\N{MULTIPLICATION SIGN}"


def figures(value: float) -> str:
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    rounded = float(f"{value:.3g}")
    if not 1e-3 <= abs(rounded) < 1e6:
        return f"{value:.3g}"
    return f"{rounded:,.{max(0, 2 - math.floor(math.log10(abs(rounded))))}f}"


def at_most(value: float) -> str:
    """Rounded up, so that an error of 1.004 does not pass for 1."""
    upwards = decimal.Context(prec=3, rounding=decimal.ROUND_CEILING)
    return figures(float(upwards.create_decimal(repr(value))))


def _scaled(value: float, units: Sequence[str]) -> str:
    for unit in units[:-1]:
        if value < 999.5:
            return f"{figures(value)} {unit}"
        value /= 1000
    return f"{figures(value)} {units[-1]}"


def duration(nanoseconds: float) -> str:
    return _scaled(nanoseconds, ["ns", "µs", "ms", "s"])


def rate(elements_per_second: float) -> str:
    return _scaled(elements_per_second, ["/s", "k/s", "M/s", "G/s", "T/s"])


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.0995 or share == 0 else f"{share:.1%}"


def length(n: int) -> str:
    is_power_of_two = n >= 1024 and n.bit_count() == 1
    return f"2^{n.bit_length() - 1}" if is_power_of_two else f"{n:,}"


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def some_of(items: Sequence[str], most: int) -> str:
    return joined([*items[:most], f"{len(items) - most} more"] if items[most:] else items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
