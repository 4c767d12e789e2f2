"""The cause of each wrong range."""

import numpy as np

from ulpgate.audit.binary import RIGHT_WITH_FTZ_ON
from ulpgate.audit.causes import Cause
from ulpgate.audit.sets import Inputs
from ulpgate.audit.values import Array, bits, flushed, widened


def diagnose_ranges(inputs: Inputs, out: Array, verdicts: Array) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains: each range's first wrong element."""
    marks = np.flatnonzero(verdicts)
    values = widened(out[marks], inputs.kind.dtype)
    starts = widened(out[inputs.out_offsets[inputs.owners_of(marks)]], inputs.kind.dtype)
    # The bound for FTZ is also wide enough for some drift. A flush leaves a zero, or stands still.
    is_flush = (verdicts[marks] == RIGHT_WITH_FTZ_ON) & ((values == 0) | (values == starts))
    # So does a step that is too small for the type, where subnormals are kept.
    if is_flush.any() and _computes_subnormals(inputs, out):
        return {Cause.DRIFT: marks}
    return {Cause.FLUSH: marks[is_flush], Cause.DRIFT: marks[~is_flush]}


def _computes_subnormals(inputs: Inputs, out: Array) -> bool:
    tiny = np.flatnonzero(bits(flushed(out, inputs.kind.dtype)) != bits(out))
    # A start may only have been copied.
    return bool((out[tiny] != out[inputs.out_offsets[inputs.owners_of(tiny)]]).any())
