"""The conventions that the binary finds, which `ulpgate eval` names too."""

import numpy as np

from ulpgate.audit.binary import Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.values import Array

# By their numbers in a .conventions.npy file.
_NUMBERS = {
    Cause.FLUSH: [1],
    Cause.PAYLOAD: [2],
    Cause.NANS: [3, 4],
    Cause.TOTAL: [5],
    Cause.UNDEFINED: [6, 7, 8],
    Cause.TWICE: [9],
}


def by_convention(judgement: Judgement, marks: Array) -> tuple[dict[Cause, Array], Array]:
    """Those of the marks that each convention explains, and the rest."""
    if judgement.conventions is None:
        return {Cause.UNKNOWN: marks}, marks[:0]
    numbers = judgement.conventions[marks]
    found = {cause: marks[np.isin(numbers, its)] for cause, its in _NUMBERS.items()}
    return found, np.setdiff1d(marks, np.concatenate(list(found.values())))
