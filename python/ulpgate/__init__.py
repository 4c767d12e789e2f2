"""Gates and times floating-point kernels. A time is given only for output that was right."""

from ulpgate.api.asserting import assert_right
from ulpgate.api.operation import Operation
from ulpgate.api.result import Result
from ulpgate.api.running import check, run
from ulpgate.api.variant import Variant
from ulpgate.errors import NotBuiltError, UsageError

__all__ = [
    "NotBuiltError",
    "Operation",
    "Result",
    "UsageError",
    "Variant",
    "assert_right",
    "check",
    "run",
]
