"""How a kernel gets to its worker: by cloudpickle, with what that cannot take by itself."""

import ctypes
import gc
import importlib.machinery
import inspect
import io
import linecache
import marshal
import operator
import os
import sys
from collections.abc import Callable
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from ulpgate.errors import UsageError
from ulpgate.modules import module_at

_Recipe = tuple[Callable[..., Any], tuple[Any, ...]]


def pickled(value: object, what: str) -> bytes:
    # Here, so that the commands work without it.
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, each: object) -> object:
            return _recipe_for(each) or super().reducer_override(each)

    file = io.BytesIO()
    try:
        Pickler(file).dump(value)
    except Exception as error:
        raise UsageError(
            f"{what} cannot be sent to its worker process: {error}. Make that object inside the "
            "function, or put both in a module that can be imported"
        ) from error
    return file.getvalue()


def _recipe_for(value: Any) -> _Recipe | None:
    if isinstance(value, CodeType):
        # cloudpickle would drop the name of its file, which tracebacks and Triton need.
        is_cell = not os.path.exists(value.co_filename)
        return _code, (
            marshal.dumps(value),
            linecache.getlines(value.co_filename) if is_cell else [],
        )
    if isinstance(value, ctypes.CDLL):
        functions = {name: each for name, each in vars(value).items() if _is_foreign(each)}
        return _library, (_path_of(value._name), functions)
    if isinstance(value, type) and (recipe := _recipe_for_a_c_type(value)):
        return recipe
    if _is_foreign(value):
        return _foreign_function, (
            *_symbol_of(value),
            value.argtypes,
            value.restype,
            value.errcheck,
        )
    if isinstance(value, FunctionType) and (context := _compile_context_of(value)):
        frames = sys.modules["torch._dynamo.eval_frame"]
        backend = getattr(frames, "innermost_backend", frames.innermost_fn)(context.callback)
        return _compiled, (value.__dict__["__wrapped__"], backend, context._dynamic)
    if type(value).__module__ == "triton.runtime.jit" and type(value).__name__ == "JITFunction":
        names = list(inspect.signature(type(value)).parameters)[1:]
        options = {name: vars(value).get(name, vars(value).get(f"_{name}")) for name in names}
        return _constructed, (type(value), value.fn, options)
    if isinstance(value, ModuleType) and _is_off_the_path(vars(value)):
        return module_at, (value.__name__, value.__file__)
    if isinstance(value, BuiltinFunctionType) and value.__module__:
        # Such a module need not be in sys.modules, and pybind11's functions do not lead to it.
        known = sys.modules.get(value.__module__)
        for home in [vars(known)] if known else gc.get_referrers(value):
            if isinstance(home, dict) and _is_off_the_path(home):
                return _function_at, (home["__name__"], home["__file__"], value.__name__)
    return None


def _code(marshalled: bytes, lines: list[str]) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache[code.co_filename] = 0, None, lines, code.co_filename
    return code


def _is_off_the_path(module: dict[str, Any]) -> bool:
    """An extension that was loaded from where it was built, as PyTorch's `load_inline` does."""
    is_extension = str(module.get("__file__")).endswith(".so")
    name = module.get("__name__", "")
    return is_extension and "." not in name and not importlib.machinery.PathFinder.find_spec(name)


def _function_at(module: str, path: str, name: str) -> object:
    return getattr(module_at(module, path), name)


def _recipe_for_a_c_type(kind: Any) -> _Recipe | None:
    if kind.__module__.startswith("numpy") and kind.__name__.startswith("ndpointer_"):
        ndpointer = importlib.import_module("numpy.ctypeslib").ndpointer
        return ndpointer, (kind._dtype_, kind._ndim_, kind._shape_, kind._flags_)
    if ctypes._Pointer in kind.__bases__:
        return ctypes.POINTER, (kind._type_,)
    return (operator.mul, (kind._type_, kind._length_)) if ctypes.Array in kind.__bases__ else None


def _is_foreign(value: object) -> bool:
    return isinstance(value, ctypes._CFuncPtr)  # type: ignore[attr-defined]


def _path_of(library: str | None) -> str | None:
    return os.path.abspath(library) if library and "/" in str(library) else library


def _symbol_of(function: Any) -> tuple[str | None, str]:
    if not hasattr(function, "__name__"):
        raise TypeError("a ctypes pointer to a function has no library to be found in")
    return _path_of(function._objects["0"]._name), function.__name__


def _library(path: str, functions: dict[str, object]) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    vars(library).update(functions)
    return library


def _foreign_function(path: str, name: str, argtypes: Any, restype: Any, errcheck: Any) -> object:
    function = ctypes.CDLL(path)[name]
    function.restype = restype
    if argtypes is not None:
        function.argtypes = argtypes
    if errcheck is not None:
        function.errcheck = errcheck
    return function


def _compile_context_of(function: FunctionType) -> Any:
    """That of what torch.compile returned."""
    if not function.__code__.co_filename.endswith("torch/_dynamo/eval_frame.py"):
        return None
    context = inspect.getclosurevars(function).nonlocals.get("self")
    return context if type(context).__name__ == "OptimizeContext" else None


def _compiled(function: object, backend: object, dynamic: bool | None) -> object:
    return importlib.import_module("torch._dynamo").optimize(backend, dynamic=dynamic)(function)


def _constructed(
    kind: Callable[..., object], function: object, options: dict[str, object]
) -> object:
    return kind(function, **options)
