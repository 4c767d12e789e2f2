"""A conversion to a small float may saturate or not, and is audited at what it does."""

import numpy as np

from ulpgate.audit.errors import FrameworkError
from ulpgate.audit.framework import Framework
from ulpgate.audit.sets import Inputs, Kind
from ulpgate.audit.values import widened

_GREATEST = {
    "f16": np.array([np.finfo(np.float16).max]),
    "bf16": np.array([0x7F7F], np.uint16),
    "f32": np.array([np.finfo(np.float32).max]),
}


def follows_its_overflow(framework: Framework, kind: Kind) -> bool:
    """True for just one of the sets of a pair of types, even if the framework gives no answer."""
    if not kind.overflow:
        return True
    try:
        out = framework.answer(Inputs.of(kind, [(_GREATEST[kind.dtype],)])).out
        saturates = bool(np.isfinite(widened(out, kind.to)).all())
    except (FrameworkError, KeyError):
        saturates = True
    return kind.overflow == ("saturate" if saturates else "nonfinite")
