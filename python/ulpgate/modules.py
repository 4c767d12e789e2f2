"""Python that no import statement would find: a module by its path, or another environment."""

import importlib.util
import shutil
import sys
from pathlib import Path
from types import ModuleType


def module_at(name: str, path: str) -> ModuleType:
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError(f"{path} is no module")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        sys.modules[name] = module
    return sys.modules[name]


def interpreter_of(named: str) -> str:
    """Of a program or an environment's folder. Raises FileNotFoundError."""
    if found := shutil.which(Path(named, "bin/python")) or shutil.which(named):
        return found
    raise FileNotFoundError(f"{named} is neither a program nor an environment's folder")
