"""The cause of each wrong row of a sum, a softmax or a norm."""

import dataclasses
from collections import defaultdict

import numpy as np

from ulpgate.audit.binary import RIGHT, RIGHT_WITH_FTZ_ON, Binary, Judgement
from ulpgate.audit.causes import Cause
from ulpgate.audit.diagnosis.row_errors import Row, has_one_pass_variance, has_running_sum
from ulpgate.audit.framework import Framework
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.values import SMALLEST_NORMAL, Array, narrowed, widened

_GREATEST_F16 = 65504
_NARROW = ("f16", "bf16")


def diagnose_rows(
    inputs: Inputs, out: Array, judgement: Judgement, framework: Framework, binary: Binary
) -> dict[Cause, Array]:
    """The positions in `out` that each cause explains: one for each wrong row."""
    kind, rows, verdicts = inputs.kind, inputs.row_by_row(), judgement.verdicts
    may_flush = _may_flush(rows, out)
    found = defaultdict(list)
    for number in np.unique(rows.owners_of(np.flatnonzero(verdicts))).tolist():
        own = rows.output_of(number, verdicts)
        arrays = rows[number][0], *(rows.output_of(number, x) for x in (out, judgement.expected))
        with np.errstate(all="ignore"):
            cause, place = _cause_in(
                Row(*(widened(x, kind.dtype) for x in arrays)), own, kind, may_flush
            )
        found[cause].append(rows.out_offsets[number] + place)
    marks = {cause: np.array(places) for cause, places in found.items()}
    if kind.dtype in _NARROW and Cause.INEXACT in marks:
        marks |= _by_way_of_f32(inputs, marks[Cause.INEXACT], framework, binary)
    return marks


def _may_flush(rows: Inputs, out: Array) -> bool:
    """FTZ's wider bound excuses other small errors too. What flushes computes no subnormal, though
    it may copy a lone one. Those of f16 are normal in the f32 that it is computed in."""
    dtype = rows.kind.dtype
    computed = np.abs(widened(out[np.repeat(rows.lengths > 1, rows.out_lengths)], dtype))
    return dtype != "f16" and not ((computed > 0) & (computed < SMALLEST_NORMAL[dtype])).any()


def _cause_in(row: Row, verdicts: Array, kind: Kind, may_flush: bool) -> tuple[Cause, int]:
    x, got, right = row
    is_wrong = verdicts > (RIGHT_WITH_FTZ_ON if may_flush else RIGHT)
    if not is_wrong.any():
        return Cause.FLUSH, int(verdicts.argmax())
    is_gross = is_wrong & ~(np.isfinite(got) & np.isfinite(right))
    if kind.op == "softmax":
        is_gross |= is_wrong & (x == -np.inf)
    place = int((is_gross if is_gross.any() else is_wrong).argmax())
    is_norm = kind.op.endswith("_norm")

    if is_gross.any() and not np.isfinite(x).all():
        if kind.out_length is None and (np.isnan(right) & ~np.isnan(x))[is_gross].all():
            return Cause.NO_NAN, place
        is_masked = (x < np.inf).all() and not is_norm and kind.op != "sum"
        return Cause.MASKED if is_masked else Cause.SPECIAL, place
    is_lost = (~np.isfinite(got) | (got == 0)).all()
    if is_norm and kind.dtype == "f16" and is_lost and np.square(x).sum() > _GREATEST_F16:
        return Cause.SQUARES, place
    if is_gross.any():
        return Cause.OVERFLOW if np.isfinite(right[place]) else Cause.WRONG, place
    if kind.op == "sum" and kind.dtype not in _NARROW and _adds_exactly(x):
        return Cause.WRONG, place
    if kind.op == "layer_norm" and has_one_pass_variance(row, kind):
        return Cause.ONE_PASS, place
    runs = kind.dtype not in _NARROW and has_running_sum(row, kind)
    return Cause.RUNNING if runs else Cause.INEXACT, place


def _adds_exactly(x: Array) -> bool:
    """In f32 or f64, and in any order."""
    return bool((x == np.trunc(x)).all() and np.abs(x).sum() <= 2**24)


def _by_way_of_f32(
    inputs: Inputs, marks: Array, framework: Framework, binary: Binary
) -> dict[Cause, Array]:
    """Shares out the marks of 16-bit rows, by what the framework makes of the same rows in f32."""
    dtype = inputs.kind.dtype
    wrong, places = inputs.owning(marks)
    with np.errstate(invalid="ignore"):
        x = widened(wrong.operands[0], dtype).astype(np.float32)
    kind = wrong.kind._replace(dtype="f32", out_dtype="f32")
    wide = dataclasses.replace(wrong, kind=kind, operands=(x,))
    out, lengths, _ = framework.answer(wide)
    if not np.array_equal(lengths, wide.out_lengths):
        return {}
    rounded, as_it_is = binary.judge_all([(wrong, narrowed(out, dtype)), (wide, out)])
    causes = diagnose_rows(wide, out, as_it_is, framework, binary)
    rows = wrong.row_by_row()
    numbers = rows.owners_of(np.searchsorted(places, marks))
    passes = ~np.isin(numbers, rows.owners_of(np.flatnonzero(rounded.verdicts > RIGHT_WITH_FTZ_ON)))
    runs = ~passes & np.isin(numbers, rows.owners_of(causes.get(Cause.RUNNING, marks[:0])))
    return {
        Cause.NARROW: marks[passes],
        Cause.RUNNING: marks[runs],
        Cause.INEXACT: marks[~passes & ~runs],
    }
