"""The nearest neighbours of many points at once."""

import numpy as np
from scipy.sparse import csr_array

from polyseme.vectors.nearest import Floats, Rows, nearest_rows


def nearest_others(points: Floats, k: int) -> tuple[Rows, Floats]:
    """For each unit row, the positions and cosines of the ``k`` closest other rows.

    >>> points = np.float32([[1, 0], [0, 1], [0.8, 0.6]])
    >>> nearest_others(points, 1)[0].tolist()
    [[2], [2], [0]]
    """
    scales = np.ones(len(points), np.float32)
    rows, cosines = nearest_rows(points, scales, points, k + 1, range(len(points)))
    # A point is usually its own first neighbour, but its duplicates may come before it.
    others = np.argsort(rows == np.arange(len(rows))[:, None], axis=1, kind="stable")[:, :k]
    return np.take_along_axis(rows, others, 1), np.take_along_axis(cosines, others, 1)


def symmetric_graph(rows: Rows, weights: Floats | None = None) -> csr_array:
    """Edges both ways between each point and its neighbours. Mutual edges add up."""
    values = np.ones(rows.size, np.float32) if weights is None else weights.ravel()
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    edges = csr_array((values, rows.ravel(), starts), (len(rows), len(rows)))
    return (edges + edges.T).tocsr()
