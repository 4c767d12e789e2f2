"""Prints coefficients.h: the polynomials of our functions, each of least weighted error.

python impl_common/functions/derive_coefficients.py > impl_common/functions/coefficients.h
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from typing import Any

from mpmath import mp

mp.prec = 200
_GRID = 600
_MOST_EXCHANGES = 50


@dataclass(frozen=True)
class Grade:
    """How accurate a set of polynomials is."""

    declaration: str
    kind: str
    # Of exp, expm1, exp2, log and gelu.
    degrees: tuple[int, ...]
    # Past this, gelu is x or zero.
    reach: float


_GRADES = [
    Grade("template <>\nstruct Coefficients<float>", "float", (4, 4, 4, 7, 7), 5.75),
    Grade("template <>\nstruct Coefficients<double>", "double", (9, 9, 10, 6, 22), 8.5),
    Grade("struct RoughCoefficients", "float", (1, 2, 2, 3, 3), 4),
]


@dataclass(frozen=True)
class Fit:
    name: str
    about: str
    function: Callable[[Any], Any]
    # What an error of the polynomial is multiplied by, to give the one that matters.
    weight: Callable[[Any], Any]
    low: Any
    high: Any


def fits_for(grade: Grade) -> list[Fit]:
    half_ln2, root = mp.ln2 / 2, mp.sqrt(2)

    def exp_fit(name: str, result: Callable[[Any], Any]) -> Fit:
        return Fit(
            name,
            "(e^r - 1 - r) / r^2",
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: abs(r**2 / result(r)),
            -half_ln2,
            half_ln2,
        )

    exp2 = Fit(
        "exp2", "(2^r - 1) / r", lambda r: (2**r - 1) / r, lambda r: abs(r) / 2**r, -0.5, 0.5
    )
    log_by_quotient = Fit(
        "log",
        "(log((1 + s) / (1 - s)) / s - 2) / z, with z = s^2",
        lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z,
        lambda z: z / 2,
        0,
        ((root - 1) / (root + 1)) ** 2,
    )
    direct_log = Fit(
        "log",
        "(log(1 + f) - f) / f^2",
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: abs(f**2 / mp.log1p(f)),
        1 / root - 1,
        root - 1,
    )
    gelu = Fit(
        "gelu",
        "log2 of the normal distribution's tail beyond a",
        lambda a: mp.log(mp.ncdf(-a), 2),
        lambda a: mp.ncdf(-a) * mp.ln2,
        0,
        grade.reach,
    )
    log = log_by_quotient if grade.kind == "double" else direct_log
    return [exp_fit("exp", mp.exp), exp_fit("expm1", mp.expm1), exp2, log, gelu]


def remez(points: list[tuple[Any, Any, Any]], degree: int) -> list[Any]:
    """Of each point, its place, its value and its weight."""
    count = degree + 2
    chosen = [points[(2 * i + 1) * len(points) // (2 * count)] for i in range(count)]
    for _ in range(_MOST_EXCHANGES):
        rows = [
            [*(x**k for k in range(degree + 1)), (-1) ** i / w]
            for i, (x, _, w) in enumerate(chosen)
        ]
        *found, level = mp.lu_solve(mp.matrix(rows), [y for _, y, _ in chosen])
        errors = [(error_at(point, found), i) for i, point in enumerate(points)]
        runs = groupby(errors, lambda each: each[0] > 0)
        peaks = [max((abs(error), i) for error, i in run) for _, run in runs]
        if max(peaks)[0] < 1.01 * abs(level):
            return list(found)
        while len(peaks) > count:
            peaks.pop(0 if peaks[0] < peaks[-1] else -1)
        chosen = [points[i] for _, i in peaks]
    raise ArithmeticError("Remez's exchanges do not settle")


def error_at(point: tuple[Any, Any, Any], coefficients: list[Any]) -> Any:
    x, y, weight = point
    return (reduce(lambda total, each: total * x + each, reversed(coefficients)) - y) * weight


def derive(fit: Fit, degree: int, bits: int) -> tuple[list[Any], Any]:
    """The rounded coefficients, and the greatest error that they leave on the grid."""
    angles = [mp.pi * (i + 0.5) / _GRID for i in range(_GRID)]
    places = [fit.low + (fit.high - fit.low) * (1 - mp.cos(angle)) / 2 for angle in angles]
    points = [(x, fit.function(x), fit.weight(x)) for x in places]
    exact = remez(points, degree)
    with mp.workprec(bits):
        rounded = [+each for each in exact]
    return rounded, max(abs(error_at(point, rounded)) for point in points)


def print_fit(fit: Fit, degree: int, kind: str) -> None:
    coefficients, error = derive(fit, degree, 24 if kind == "float" else 53)
    texts = [float(each).hex() for each in coefficients]
    if kind == "float":
        texts = [text.replace("0000000p", "p") + "F" for text in texts]
    print(f"  // {fit.about}. It adds an error of {float(error):.1e}.")
    print(f"  ULPGATE_HOST_DEVICE static constexpr auto {fit.name}() {{")
    print(f"    return portable::array<{kind}, {len(texts)}>{{")
    for start in range(0, len(texts), 3):
        print(f"        {', '.join(texts[start : start + 3])},")
    print("    };\n  }")


def main() -> None:
    print("// Written by derive_coefficients.py. The lowest power comes first. They are functions,")
    print("// since device code cannot read a host's array.")
    print('#pragma once\n\n#include <numbers>\n\n#include "impl_common/float_bits.h"\n')
    print("namespace ulpgate {\n\ntemplate <class Float>\nstruct Coefficients;\n")
    print("// clang-format off\n// NOLINTBEGIN(modernize-use-std-numbers)")
    for grade in _GRADES:
        print(f"{grade.declaration} {{")
        for fit, degree in zip(fits_for(grade), grade.degrees, strict=True):
            print_fit(fit, degree, grade.kind)
        print(f"  static constexpr {grade.kind} kGeluReach = {grade.reach};\n}};")
    print("// NOLINTEND(modernize-use-std-numbers)\n// clang-format on")
    print("\n}  // namespace ulpgate")


if __name__ == "__main__":
    main()
