"""Kernels that run as plain Python until loading Numba is worth its half a second."""

import sys
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

BUDGET = 1_000_000  # Array items that a process may interpret, which take about that long.
_spent = 0


def lazy_kernel(passes: int = 1) -> Callable[[Function], Function]:
    """For a kernel that calls no other, and goes over its arrays about `passes` times.

    >>> @lazy_kernel()
    ... def total(values):
    ...     return values.sum()
    """

    def decorate(function: Function) -> Function:
        @cache
        def compiled() -> Function:
            from polyseme.kernels.jit import kernel

            return kernel(function)

        @wraps(function)
        def call(*arguments: Any) -> Any:
            global _spent
            if "numba" not in sys.modules:
                _spent += passes * sum(a.size for a in arguments if isinstance(a, np.ndarray))
                if _spent <= BUDGET:
                    with np.errstate(over="ignore"):  # Hashes wrap around, as they do compiled.
                        return function(*arguments)
            return compiled()(*arguments)

        return cast(Function, call)

    return decorate
