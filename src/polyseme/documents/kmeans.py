"""Spherical k-means."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from polyseme.parallel import ordered_map
from polyseme.vectors.nearest import Floats, Rows, unit_rows

RESTARTS = 12
MOST_ROUNDS = 60
SETTLED = 0.001  # A run stops when no more than this share of the points moves.


def kmeans(points: Floats, k: int, *, seed: int = 1, restarts: int = RESTARTS) -> Rows:
    """Group unit rows by cosine. Cluster 0 is the largest, and the rows' order does not matter.

    There are fewer than ``k`` clusters only if there are fewer distinct rows.

    >>> kmeans(np.float32([[0, 1], [1, 0], [0.96, 0.28]]), 2).tolist()
    [1, 0, 0]
    """
    points = np.ascontiguousarray(points, np.float32)
    order = np.argsort(points.view(f"V{points.shape[1] * 4}").ravel())
    labels = np.empty(len(points), np.intp)
    threads = 1 if points.size < 100_000 else None
    with threadpool_limits(1):
        labels[order] = largest_first(kmeans_runs(points[order], k, seed, restarts, threads)[0])
    return labels


def kmeans_runs(
    points: Floats, k: int, seed: int, restarts: int, threads: int | None
) -> list[Rows]:
    """The labels of independent runs, the best fit first."""
    generators = np.random.default_rng([seed, k]).spawn(restarts)
    runs = ordered_map(lambda random: _lloyd(points, k, random), generators, threads=threads)
    return [labels for labels, _ in sorted(runs, key=lambda run: -run[1])]


def largest_first(labels: Rows, copies: Rows | None = None) -> Rows:
    """Renumber clusters by falling size, where a point may stand for several ``copies``."""
    return np.argsort(np.argsort(-np.bincount(labels, copies), kind="stable"))[labels]


def memberships(labels: Rows, k: int) -> csr_array:
    """A row for each cluster, with a one for each of its points."""
    ones = np.ones(len(labels), np.float32)
    return csr_array((ones, labels, np.arange(len(labels) + 1)), (len(labels), k)).T


def centroids(points: Floats, labels: Rows, k: int) -> Floats:
    return unit_rows(memberships(labels, k) @ points)


def closeness(points: Floats, labels: Rows) -> Floats:
    """Each unit row's cosine with the centre of its own cluster."""
    centres = centroids(points, labels, labels.max() + 1)
    return np.asarray(np.einsum("ij,ij->i", points, centres[labels]))


def _lloyd(points: Floats, k: int, random: np.random.Generator) -> tuple[Rows, float]:
    """Labels, and the sum of the points' cosines with their centres."""
    centres = _spread_starts(points, k, random)
    members = np.zeros((k, len(points)), bool)  # A row a cluster keeps NumPy's loops long.
    for _ in range(MOST_ROUNDS):
        cosines = centres @ points.T
        nearest = cosines.max(axis=0)
        previous, members = members, cosines == nearest
        if np.count_nonzero(members > previous) <= SETTLED * len(points):
            break
        centres = unit_rows(members.astype(np.float32) @ points)
        if (vacant := np.flatnonzero(~members.any(axis=1))).size:
            centres[vacant] = points[np.resize(np.argsort(nearest), len(vacant))]
    return members.argmax(axis=0), float(nearest.sum())


def _spread_starts(points: Floats, k: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few points drawn far from the centres so far, keep the best."""
    chosen = [random.integers(len(points))]
    distances = 1 - points @ points[chosen[0]]
    for _ in range(k - 1):
        mass = np.cumsum(np.maximum(distances, 1e-12), dtype=np.float64)
        tried = np.searchsorted(mass, random.random(2 + int(np.log(k))) * mass[-1])
        after = np.minimum(distances, 1 - points[tried] @ points.T)
        best = after.sum(axis=1).argmin()
        chosen.append(tried[best])
        distances = after[best]
    return points[chosen]
