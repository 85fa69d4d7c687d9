"""How well cosines agree with people's scores for word pairs."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z_95 = 1.959964


def ranks(values: ArrayLike) -> NDArray[np.float64]:
    """Ranks from 1, with ties sharing their mean. (SciPy's takes longer to import than to run.)"""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    shared: NDArray[np.float64] = np.cumsum(sizes) - (sizes - 1) / 2
    return shared[groups]


def spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    """Rank correlation, or None where it is undefined.

    >>> spearman([1, 2, 3], [10, 30, 20])
    0.5
    """
    one, other = ranks(first), ranks(second)
    if len(one) < 3 or one.std() == 0 or other.std() == 0:
        return None
    return round(float(np.corrcoef(one, other)[0, 1]), 12)


def spearman_interval(rho: float, pairs: int) -> tuple[float, float]:
    """A 95% interval on Fisher's scale, with the variance (1 + rho^2 / 2) / (n - 3)."""
    if pairs <= 3:
        return -1.0, 1.0
    centre = math.atanh(min(max(rho, -1 + 1e-12), 1 - 1e-12))
    margin = Z_95 * math.sqrt((1 + rho**2 / 2) / (pairs - 3))
    return math.tanh(centre - margin), math.tanh(centre + margin)
