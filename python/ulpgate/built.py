"""The compiled parts: the program and the binding. A wheel has them inside, a checkout in build."""

import os
import signal
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any, Protocol, cast

from ulpgate.errors import NotBuiltError
from ulpgate.modules import module_at

_PACKAGE = Path(__file__).parent
_CHECKOUT = _PACKAGE.parents[1]
_HOW_TO_BUILD = (
    "Install a wheel, or install again where there are a C++20 compiler, Python's headers, Google "
    "Benchmark, CLI11, Eigen, fmt, Highway, MPFR, nlohmann/json, oneTBB and zlib; `pip install "
    "--verbose --no-cache-dir` shows which is missing. ulpgate-report and ulpgate-compare need "
    "none of them."
)


class Native(Protocol):
    """binding/module.cpp. An `op` is a name or a Definition."""

    def type_names(self) -> list[str]: ...
    def type_named(self, alias: str, /) -> str: ...
    def signature(self, op: object, /) -> dict[str, Any]: ...
    def array_at(
        self, address: int, shape: Sequence[int], dtype: str, gpu: int | None
    ) -> object: ...
    def fault_in_claim(
        self,
        op: object,
        selectors: Mapping[str, Sequence[str]],
        operands: Sequence[tuple[str, object]],
        claims: Sequence[tuple[str, object]],
        ftz: str,
        /,
    ) -> str: ...

    # These are for a process that runs one job, since nothing that they register ever leaves.
    def add_operation(self, definition: object, /) -> None: ...
    def add_kernel(self, kernel: object, /) -> None: ...
    def run_words(self, words: Sequence[str], /) -> int: ...


def _part(name: str, what: str) -> Path:
    is_checkout = _PACKAGE.parent.name == "python" and (_CHECKOUT / "scripts/run").exists()
    usual = _CHECKOUT / "build" if is_checkout else _PACKAGE / "_built"
    path = Path(os.environ.get("ULPGATE_BUILD") or usual, name)
    if path.exists():
        return path
    if is_checkout:
        raise NotBuiltError(f"there is no {path}; scripts/run builds {what}")
    raise NotBuiltError(
        f"ulpgate was installed without {what}, which needs compiling. {_HOW_TO_BUILD}"
    )


def program() -> Path:
    return _part("bin/ulpgate", "the program")


@cache
def native() -> Native:
    path = _part(f"lib/_native{EXTENSION_SUFFIXES[0]}", "the Python binding")
    return cast(Native, module_at("ulpgate._native", str(path)))


def main() -> int:
    """The command `ulpgate`."""
    try:
        path = program()
    except NotBuiltError as error:
        print(f"ulpgate: {error}", file=sys.stderr)
        return 2
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(path, ["ulpgate", *sys.argv[1:]])
