"""A graph that links each use to the most similar others, to average away their noise."""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from polyseme.documents.neighbours import nearest_others
from polyseme.vectors.nearest import Floats


def neighbour_graph(points: Floats, neighbours: int) -> csr_array:
    """Rows that sum to one. Closer neighbours weigh more, and an edge counts half backwards."""
    size = min(neighbours, len(points) // 8)
    if not size:
        return eye_array(len(points), dtype=np.float32, format="csr")
    rows = nearest_others(points, size)[0]
    weights = np.tile(np.arange(1, size + 1, dtype=np.float32) ** -0.5, len(points))
    starts = np.arange(len(points) + 1) * size
    edges = csr_array((weights, rows.ravel(), starts), (len(points), len(points)))
    edges = edges + edges.T / 2
    return (diags_array(1 / edges.sum(axis=1)) @ edges).tocsr()


def diffuse(graph: csr_array, values: Floats, share: float, steps: int = 4) -> Floats:
    """Mix each row with its neighbours' rows, which get `share` of the weight at each step."""
    mixed = values
    for _ in range(steps):
        mixed = (1 - share) * values + share * (graph @ mixed)
    return mixed
