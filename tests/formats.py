"""The float formats as Python integers, and the check that the known faults go through."""

from fractions import Fraction
from typing import NamedTuple

import pytest
from harness import evaluate


class Format(NamedTuple):
    name: str
    exponent_bits: int
    fraction_bits: int

    @property
    def sign(self):
        return 1 << (self.exponent_bits + self.fraction_bits)

    @property
    def inf(self):
        return self.sign - (1 << self.fraction_bits)

    @property
    def nan(self):
        return self.inf | 1 << (self.fraction_bits - 1)

    @property
    def one(self):
        return (2 ** (self.exponent_bits - 1) - 1) << self.fraction_bits

    @property
    def nans(self):
        return [n | s for n in (self.nan, self.inf + 1, self.sign - 1) for s in (0, self.sign)]

    @property
    def subnormals(self):
        return [1, (1 << self.fraction_bits) - 1]

    def text(self, patterns):
        return [f"0x{bits:0{self.sign.bit_length() // 4}x}" for bits in patterns]

    def round(self, value):
        """The bits of a Fraction, to nearest with ties to even."""
        tiny = self.value("0x1")
        size = abs(value) / tiny
        shift = max(0, int(size).bit_length() - self.fraction_bits - 1)
        bits = min((shift << self.fraction_bits) + round(size / 2**shift), self.inf)
        return bits | (self.sign if value < 0 else 0)

    def is_nan(self, text):
        return int(text, 16) % self.sign > self.inf

    def any_nan(self, output):
        return ["nan" if self.is_nan(text) else text for text in output]

    def value(self, text):
        field, fraction = divmod(int(text, 16) % self.sign, 1 << self.fraction_bits)
        exponent = max(field, 1) - (self.one >> self.fraction_bits) - self.fraction_bits
        magnitude = (fraction + (field > 0) * 2**self.fraction_bits) * Fraction(2) ** exponent
        return -magnitude if int(text, 16) >= self.sign else magnitude


FORMATS = [Format("f16", 5, 10), Format("bf16", 8, 7), Format("f32", 8, 23), Format("f64", 11, 52)]
LIMITS = {"i32": (-(2**31), 2**31 - 1), "i64": (-(2**63), 2**63 - 1), "u8": (0, 255)}
# Within one vector, across several with a tail, and past a sort's smallest partition.
COPIES = [1, 11, 200]

each_format = pytest.mark.parametrize("f", FORMATS, ids=lambda f: f.name)


def listed(values):
    return ",".join(map(str, values))


def assert_gate(words, right, wrong=None, same=lambda output: output, fewest=8):
    """`same` reduces an output to what the contract fixes."""
    answer = evaluate(words, f"--claim={listed(wrong or right)}", status=1 if wrong else 0)
    assert same(answer["reference"]) == same(right)
    claims = [result["status"] for result in answer["results"] if result["variant"] == "claim"]
    assert claims == ["mismatch" if wrong else "pass"] * 2
    sound = [r for r in answer["results"] if not r["caveat"] and r["variant"] != "claim"]
    assert len(sound) + len(claims) >= fewest
    for result in sound:
        assert (result["status"], same(result["output"])) == ("pass", same(right)), result
    # The gate has passed those very bits, if some variant gave them.
    if wrong and all(result["output"] != right for result in sound):
        evaluate(words, f"--claim={listed(right)}")
