"""The vectors that gradient descent starts from."""

import numpy as np

from polyseme.kernels.simd import aligned_zeros
from polyseme.training.workshop import Floats


def random_table(rows: int, dim: int, seed: int) -> Floats:
    """Uniform in (-1 / dim, 1 / dim), made in place because the table may be most of memory."""
    table = aligned_zeros(rows, dim)
    np.random.default_rng(seed).random(dtype=np.float32, out=table)
    table -= 0.5
    table *= 2 / dim
    table[:, dim:] = 0
    return table
