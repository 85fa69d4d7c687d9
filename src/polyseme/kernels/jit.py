"""Decorators for Numba kernels, with a cache that notices edits in other files."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from polyseme import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# NaN and infinity keep their meaning, so that a run that diverges can be seen to.
_OPTIONS = {
    "nogil": True,
    "fastmath": {"reassoc", "contract", "arcp", "nsz", "afn"},
    "error_model": "numpy",
}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the machine code where that is possible."""
    dispatcher = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # Numba found no writable cache folder.
        dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """A small step of a kernel, merged into its callers. It must not allocate arrays."""
    # Without the runtime, passing an array costs no atomic reference count.
    return cast(Function, njit(forceinline=True, _nrt=False, **_OPTIONS)(function))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba stamps only a kernel's own file. This adds every compiled module that it imports."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return (*super()._index_key(signature, codegen), _stamp(self._py_func.__module__))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own method first imports all that compiling needs, SciPy's BLAS included.
        rtsys.initialize(context)
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _announce_compilation()
        return compiled


@cache
def _announce_compilation() -> None:
    progress.note("Compiling for this processor. It takes a few seconds, once.")


@cache
def _stamp(module_name: str) -> str:
    module = sys.modules[module_name]
    digest = hashlib.sha256(Path(module.__file__ or "").read_bytes())
    imported = {
        origin.__module__
        for value in vars(module).values()
        if (origin := getattr(value, "py_func", None) or getattr(value, "_defn", None))
    }
    for name in sorted(imported - {module_name}):
        digest.update(_stamp(name).encode())
    digest.update(Path(__file__).read_bytes())
    return digest.hexdigest()
