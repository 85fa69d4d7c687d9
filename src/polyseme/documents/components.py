"""The few directions that hold most of a dense or a sparse matrix."""

import numpy as np
from scipy.sparse import csr_array

from polyseme.parallel import ordered_map
from polyseme.vectors.axes import principal_axes
from polyseme.vectors.nearest import Floats, inverse_lengths

SPARE = 12  # Extra directions make the leading ones converge sooner.
ROUNDS = 3
COLUMNS_AT_ONCE = 56


def leading_components(points: Floats, dim: int) -> Floats:
    """The rows' coordinates along their ``dim`` longest axes through the origin."""
    return points @ principal_axes(points)[1][:, :dim].astype(np.float32)


def latent_vectors(matrix: csr_array, dim: int, seed: int) -> tuple[Floats, Floats]:
    """Vectors for the rows and for the columns: U s and V s of a truncated SVD.

    This is subspace iteration (Halko et al., 2011). scikit-learn's takes twice as long, on one
    thread, and importing it takes longer still.
    """
    basis = np.random.default_rng(seed).random((matrix.shape[0], dim + SPARE), np.float32) - 0.5
    for _ in range(ROUNDS):
        basis = _orthonormal(_product([matrix, matrix.T], basis))
    columns = leading_components(_product([matrix.T], basis), dim)
    return _product([matrix], columns * inverse_lengths(columns.T)), columns


def _product(factors: list[csr_array], dense: Floats) -> Floats:
    def multiply(start: int) -> Floats:
        part = dense[:, start : start + COLUMNS_AT_ONCE]
        for factor in reversed(factors):
            part = factor @ part
        return part

    return np.hstack(list(ordered_map(multiply, range(0, dense.shape[1], COLUMNS_AT_ONCE))))


def _orthonormal(tall: Floats) -> Floats:
    squares, axes = principal_axes(tall.astype(np.float64))
    real = squares > squares[0] * 1e-11  # The rest is rounding error.
    return np.asarray(tall @ (axes[:, real] / np.sqrt(squares[real])).astype(np.float32))
