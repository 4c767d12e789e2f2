"""The conventions that the binary finds, which `ulpgate eval` names too."""

import numpy as np

from ulpgate.audit.binary import Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.values import Array

# By their numbers in a .conventions.npy file.
_NUMBERS = {
    Cause.PAYLOAD: [1],
    Cause.TWICE: [2, 10],
    Cause.FLUSH: [3],
    Cause.NANS: [4, 5],
    Cause.TOTAL: [6],
    Cause.UNDEFINED: [7, 8, 9],
    Cause.TIES: [11],
    Cause.MIXED: [12],
    Cause.SKIPS_NAN: [13],
    Cause.ANY_ZERO: [14],
}


def by_convention(judgement: Judgement, marks: Array) -> tuple[dict[Cause, Array], Array]:
    """Those of the marks that each convention explains, and the rest."""
    if judgement.conventions is None:
        return {Cause.UNKNOWN: marks}, marks[:0]
    numbers = judgement.conventions[marks]
    found = {cause: marks[np.isin(numbers, its)] for cause, its in _NUMBERS.items()}
    return found, np.setdiff1d(marks, np.concatenate(list(found.values())))
