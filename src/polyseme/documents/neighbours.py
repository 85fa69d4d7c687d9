"""The nearest neighbours of many points at once."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from polyseme.parallel import ordered_map
from polyseme.vectors.nearest import Floats, Rows, best_rows

QUERIES_AT_ONCE = 256
ROWS_AT_ONCE = 4096


def nearest_others(points: Floats, k: int, threads: int | None = None) -> tuple[Rows, Floats]:
    """For each unit row, the positions and cosines of the ``k`` closest other rows.

    >>> points = np.float32([[1, 0], [0, 1], [0.8, 0.6]])
    >>> nearest_others(points, 1)[0].tolist()
    [[2], [2], [0]]
    """

    def search(start: int) -> tuple[Rows, Floats]:
        queries = points[start : start + QUERIES_AT_ONCE]
        starts = range(0, len(points), ROWS_AT_ONCE)
        blocks = (points[first : first + ROWS_AT_ONCE] @ queries.T for first in starts)
        return best_rows(blocks, len(queries), k + 1)

    with threadpool_limits(1):
        found = list(ordered_map(search, range(0, len(points), QUERIES_AT_ONCE), threads=threads))
    rows, cosines = (np.concatenate(part) for part in zip(*found, strict=True))
    # A point is usually its own first neighbour, but its duplicates may come before it.
    others = np.argsort(rows == np.arange(len(rows))[:, None], axis=1, kind="stable")[:, :k]
    return np.take_along_axis(rows, others, 1), np.take_along_axis(cosines, others, 1)


def symmetric_graph(rows: Rows, weights: Floats | None = None) -> csr_array:
    """Edges both ways between each point and its neighbours. Mutual edges add up."""
    values = np.ones(rows.size, np.float32) if weights is None else weights.ravel()
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    edges = csr_array((values, rows.ravel(), starts), (len(rows), len(rows)))
    return (edges + edges.T).tocsr()
