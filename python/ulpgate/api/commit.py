"""The commit that a kernel's code is from."""

import functools
import inspect
import shutil
import subprocess
import sys
from pathlib import Path


def commit_of(kernel: object) -> str:
    """Of the file that defines it, or if git tracks no such file, of the script that was run."""
    while isinstance(kernel, functools.partial):
        kernel = kernel.func
    for module in (inspect.getmodule(kernel), sys.modules.get("__main__")):
        file = Path(getattr(module, "__file__", None) or "").resolve()
        if file.is_file() and _git(file, "ls-tree", "--name-only", "HEAD", "--", file.name):
            is_dirty = bool(_git(file, "status", "--porcelain", "--untracked-files=no"))
            return _git(file, "rev-parse", "--short=12", "HEAD") + "-dirty" * is_dirty
    return "unknown"


def _git(beside: Path, *words: str) -> str:
    """Empty where there is no git, or no repository."""
    if not shutil.which("git"):
        return ""
    command = ["git", "-C", str(beside.parent), "--no-optional-locks", *words]
    return subprocess.run(command, capture_output=True, errors="replace").stdout.strip()
