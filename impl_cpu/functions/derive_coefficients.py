"""Prints coefficients.h: the polynomials of the `simd` functions, each of least weighted error.

python impl_cpu/functions/derive_coefficients.py > impl_cpu/functions/coefficients.h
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
_BITS = {"float": 24, "double": 53}


@dataclass(frozen=True)
class Fit:
    name: str
    about: str
    function: Callable[[Any], Any]
    # What an error of the polynomial is multiplied by, to give the one that matters.
    weight: Callable[[Any], Any]
    low: Any
    high: Any
    degree: int


def fits_for(kind: str) -> list[Fit]:
    is_wide = kind == "double"
    half_ln2, root = mp.ln2 / 2, mp.sqrt(2)

    def tail(a: Any) -> Any:
        return mp.ncdf(-a)

    by_quotient = Fit(
        "kLog",
        "(log((1 + s) / (1 - s)) / s - 2) / z, with z = s^2",
        lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z,
        lambda z: z / 2,
        0,
        ((root - 1) / (root + 1)) ** 2,
        6,
    )
    direct = Fit(
        "kLog",
        "(log(1 + f) - f) / f^2",
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: abs(f**2 / mp.log1p(f)),
        1 / root - 1,
        root - 1,
        7,
    )
    return [
        Fit(
            "kExp",
            "(e^r - 1 - r) / r^2",
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: abs(r**2 / mp.expm1(r)),
            -half_ln2,
            half_ln2,
            9 if is_wide else 4,
        ),
        Fit(
            "kExp2",
            "(2^r - 1) / r",
            lambda r: (2**r - 1) / r,
            lambda r: abs(r) / 2**r,
            -0.5,
            0.5,
            10 if is_wide else 4,
        ),
        by_quotient if is_wide else direct,
        Fit(
            "kGelu",
            "log2 of the normal distribution's tail beyond a",
            lambda a: mp.log(tail(a), 2),
            lambda a: tail(a) * mp.ln2,
            0,
            8.5 if is_wide else 5.75,
            22 if is_wide else 7,
        ),
    ]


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


def derive(fit: Fit, bits: int) -> tuple[list[Any], Any]:
    """The rounded coefficients, and the greatest error that they leave on the grid."""
    angles = [mp.pi * (i + 0.5) / _GRID for i in range(_GRID)]
    places = [fit.low + (fit.high - fit.low) * (1 - mp.cos(angle)) / 2 for angle in angles]
    points = [(x, fit.function(x), fit.weight(x)) for x in places]
    exact = remez(points, fit.degree)
    with mp.workprec(bits):
        rounded = [+each for each in exact]
    return rounded, max(abs(error_at(point, rounded)) for point in points)


def main() -> None:
    print("// Written by derive_coefficients.py. The lowest power comes first.")
    print("#pragma once\n\n#include <array>\n\nnamespace ulpgate::cpu {\n")
    print("template <class Float>\nstruct Coefficients;\n")
    print("// clang-format off\n// NOLINTBEGIN(modernize-use-std-numbers)")
    for kind, bits in _BITS.items():
        print(f"template <>\nstruct Coefficients<{kind}> {{")
        for fit in fits_for(kind):
            coefficients, error = derive(fit, bits)
            print(f"  // {fit.about}. It adds an error of {float(error):.1e}.")
            print(f"  static constexpr std::array {fit.name}{{")
            for start in range(0, len(coefficients), 3):
                texts = [float(each).hex() for each in coefficients[start : start + 3]]
                if kind == "float":
                    texts = [text.replace("0000000p", "p") + "F" for text in texts]
                print(f"      {', '.join(texts)},")
            print("  };")
            if fit.name == "kGelu":
                print(f"  static constexpr {kind} kGeluReach = {fit.high};")
        print("};")
    print("// NOLINTEND(modernize-use-std-numbers)\n// clang-format on")
    print("\n}  // namespace ulpgate::cpu")


if __name__ == "__main__":
    main()
