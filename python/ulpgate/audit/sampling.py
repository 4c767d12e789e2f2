"""The part of the corpus for a framework that compiles each length anew, or is slow to call."""

import numpy as np

from ulpgate.audit.sets import Inputs
from ulpgate.audit.values import Array

# The most inputs of each length.
# A tail alone; a short vector and a tail; every lane of the widest vector and a tail.
_LENGTHS = {1: 100, 5: 100, 67: 100}
# Every pair of special values, a length past the sorting networks, and every 16-bit pattern.
_MORE_FOR_ORDERINGS = {2: 400, 1025: 100, 65536: 100}

# Of rows. The last has each pattern at a length where sums are blocked. Longer ones are all kept.
_COLS = [1, 2, 5, 67, 1027]
_LONG_ROW = 8192


def sample_of(inputs: Inputs) -> Inputs:
    if inputs.kind.has_rows:
        return inputs.where(
            np.isin(inputs.counts["cols"], _COLS) | (inputs.counts["cols"] > _LONG_ROW)
        )
    if inputs.kind.bounds:
        return inputs.where(_spread(inputs, _LENGTHS) | _longest_of_each_progression(inputs))
    if inputs.kind.is_ordering:
        return inputs.where(_spread(inputs, _LENGTHS | _MORE_FOR_ORDERINGS))
    # The others become one long input, so that no value is left out.
    is_kept = _spread(inputs, _LENGTHS)
    return Inputs.of(inputs.kind, [*inputs.where(is_kept), inputs.where(~is_kept).operands])


def _spread(inputs: Inputs, lengths: dict[int, int]) -> Array:
    is_kept = np.zeros(len(inputs), bool)
    for length, most in lengths.items():
        numbers = np.flatnonzero(inputs.lengths == length)
        count = min(len(numbers), most)
        is_kept[numbers[np.linspace(0, len(numbers) - 1, count).round().astype(int)]] = True
    return is_kept


def _longest_of_each_progression(inputs: Inputs) -> Array:
    # The inputs come shortest first.
    last = {(start, step): number for number, ((start, _, step),) in enumerate(inputs)}
    return np.isin(np.arange(len(inputs)), list(last.values()))
