"""The kinds of mismatch. A fault contradicts IEEE 754 or the framework itself; the others only
differ from ulpgate's contract."""

from enum import Enum


class Cause(Enum):
    WRONG = True, "It contradicts IEEE 754, or the operation's own definition."
    TWICE = True, "It rounds twice, through f32 or f16, where IEEE 754 rounds a conversion once."
    TIES = True, "It rounds ties away from zero, where IEEE 754 rounds them to even."
    SPLIT = True, "It contradicts itself: the same operands get two answers in one array."
    LOST = True, "It contradicts itself: what it sorted is no rearrangement of the input."
    MISORDER = True, "It contradicts itself: beside a NaN, it misorders other values."
    UNSTABLE = True, "It contradicts itself: of equal values, it promises the first one first."
    SPECIAL = True, "It is wrong at an infinity, a NaN or a zero, or outside the function's domain."
    OUTSIDE = True, "It gives a value outside the function's range."
    OVERFLOW = True, "It gives an infinity or a NaN where the operands and the result are finite."
    MASKED = True, "It is wrong where a row is masked with -inf, in part or in whole."
    SQUARES = True, "Its squares overflow f16, though the row and the result fit."

    UNDEFINED = False, "IEEE 754 gives no integer for a NaN or a value out of range."
    FLUSH = False, "It reads or writes subnormals as zeros, which is a common convention."
    NANS = False, "It ranks NaNs otherwise or not at all, and the other values rightly."
    TOTAL = False, "It follows IEEE 754's total order, in which -0 comes before +0."
    PAYLOAD = False, "It changes only the sign or payload of NaNs."
    MIXED = False, "Of the values that a small float cannot hold, it saturates only some."
    SKIPS_NAN = False, "Beside a NaN it gives the other operand, as C's fmin and fmax do."
    ANY_ZERO = False, "It takes -0 and +0 for equal, where IEEE 754-2019 has -0 as the lesser."
    DRIFT = False, "It errs by more than one multiply and one add can. No standard bounds a range."
    LENGTH = False, "It finds a range's length by another rule than ceil((stop - start) / step)."
    UNDERFLOW = False, "It gives zero too early, as when a step on the way underflows or cancels."
    NO_NAN = (
        False,
        "It gives numbers in a row that has no result, which the contract makes all NaN.",
    )
    ONE_PASS = False, "It takes the variance as mean(x^2) - mean(x)^2, which cancels."
    RUNNING = False, "It adds in running sums, whose error grows with the row's length."
    NARROW = False, "It rounds steps on the way to 16 bits: the same row in f32 passes."
    INEXACT = False, "It errs by more ulps than the bound. No standard bounds these functions."
    UNKNOWN = (
        False,
        "The ulpgate program that judged it is too old to tell a fault from a convention.",
    )

    def __init__(self, is_fault: bool, meaning: str) -> None:
        self.is_fault = is_fault
        self.meaning = meaning

    @property
    def word(self) -> str:
        return self.name if self.is_fault else self.name.lower()


# A looser --ulps can excuse these.
OF_DEGREE = Cause.UNDERFLOW, Cause.ONE_PASS, Cause.RUNNING, Cause.NARROW, Cause.INEXACT
