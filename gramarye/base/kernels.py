"""Compiling functions to machine code with numba, and caching that code between runs.

Importing this module imports numba, which takes half a second. Only files of kernels import it.
"""

import ast
import hashlib
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching
from numba.extending import register_jitable

from gramarye.base.deadline import abandonable, time_left

F = TypeVar("F", bound=Callable[..., Any])

#: Casts for kernels, where a list has one type of item and an unsigned index needs no test of sign.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def kernel(function: F) -> F:
    """Compile a function on first use. It runs without the GIL, and checks no index.

    A change to its file, or to any file of the package that this imports, compiles it again.
    So keep kernels in files that import little.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    dispatcher: Any = numba.njit(**options)(function)
    # With no folder to write in, or no source to read, each run compiles for itself.
    with suppress(RuntimeError, OSError):
        dispatcher._cache = _Cache(function)
    dispatcher.compile = partial(_compile_in_time, dispatcher.compile)
    return cast(F, dispatcher)


def _compile_in_time(compile_: Callable[[Any], Any], signature: Any) -> Any:
    """Compiling takes seconds and cannot be stopped, so under a time limit it gets a thread."""
    if time_left() == math.inf:
        return compile_(signature)
    return abandonable(partial(compile_, signature))


def step(function: F) -> F:
    """A named part of a kernel, which costs nothing to call. It may make no array and return none.

    It is compiled into its callers without numba's reference counts, which would otherwise be
    updated for each array at each call.
    """
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
    compiled: F = register_jitable(**options)(function)
    return compiled


class _Cache(caching.FunctionCache):
    """numba's cache, which knows only the kernel's own file, with two changes.

    Its files are named after all the sources, and a failure to read or write them is a miss.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        digest = _digest(function.__module__)
        name = f"{self._impl.filename_base}-{digest}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, digest)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # A damaged file can fail in any way.
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # Saving reads the index first, which may still be damaged.
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


@cache
def _digest(module: str) -> str:
    """A hash of a module's source and of all that it imports from its package, at any remove."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name], imported = _source_and_imports(name)
            if name != __name__:  # What this file imports is not compiled in.
                waiting += imported
    return hashlib.sha256(b"\0".join(sources[name] for name in sorted(sources))).hexdigest()[:16]


@cache
def _source_and_imports(name: str) -> tuple[bytes, list[str]]:
    module = sys.modules[name]
    source = Path(module.__file__ or "").read_bytes()
    imported = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            imported += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            relative = "." * statement.level + (statement.module or "")
            origin = resolve_name(relative, module.__package__)
            for alias in statement.names:
                submodule = f"{origin}.{alias.name}"
                imported.append(submodule if submodule in sys.modules else origin)
    package = name.partition(".")[0]
    return source, [each for each in imported if each.partition(".")[0] == package]
