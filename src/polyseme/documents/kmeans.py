"""Spherical k-means, and a way to choose its k."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from polyseme.parallel import ordered_map
from polyseme.vectors.nearest import Floats, Rows, unit_rows

RESTARTS = 12
MOST_ROUNDS = 60
SETTLED = 0.001  # A run stops when no more than this share of the points moves.
TIE = 0.1
CANDIDATES = (*range(2, 13), 14, 16, 18, 20, 23, 26, 30)


class Run(NamedTuple):
    labels: Rows
    fit: float


def kmeans(points: Floats, k: int, *, seed: int = 1, restarts: int = RESTARTS) -> Rows:
    """Group unit rows by cosine. Cluster 0 is the largest, and the rows' order does not matter.

    There are fewer than ``k`` clusters only if there are fewer distinct rows.

    >>> kmeans(np.float32([[0, 1], [1, 0], [0.96, 0.28]]), 2).tolist()
    [1, 0, 0]
    """
    points = np.ascontiguousarray(points, np.float32)
    order = np.argsort(points.view(f"V{points.shape[1] * 4}").ravel())
    labels = np.empty(len(points), np.intp)
    labels[order] = largest_first(_runs(points[order], k, seed, restarts)[0].labels)
    return labels


def choose_k(scores: dict[int, float]) -> int:
    """The smallest k that scores about as well as the best: the scores are only that exact.

    >>> choose_k({2: 0.4, 3: 0.69, 4: 0.7, 5: 0.6})
    3
    """
    best = max(scores.values())
    return min(k for k, score in scores.items() if score >= best - TIE * abs(best))


def score_each_k(points: Floats, graph: csr_array, *, seed: int = 1) -> dict[int, float]:
    """Score each candidate number of clusters. Higher is better.

    The score multiplies two measures that fail in opposite directions. Modularity on the
    neighbour ``graph`` keeps rising as real groups are parted, and hardly falls when one is cut
    up. Agreement between restarts is high for any coarse split, and falls once the cuts are
    arbitrary.
    """
    scores = {}
    for k in CANDIDATES:
        if k > max(2, len(points) // 3):
            break
        best, *others = _runs(points, k, seed, RESTARTS)
        agreement = np.mean([adjusted_rand(best.labels, other.labels) for other in others])
        scores[k] = float(_modularity(graph, best.labels) * agreement)
    return scores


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


def adjusted_rand(first: Rows, second: Rows) -> float:
    """Hubert and Arabie's index: 1 for equal partitions, about 0 for unrelated ones.

    Choosing k needs hundreds of these, and scikit-learn's checks cost more than the clustering.
    """
    cells = first * (second.max() + 1) + second
    both, left, right = (_pairs(np.bincount(labels)) for labels in (cells, first, second))
    chance = left * right / _pairs(np.array([len(first)]))
    most = (left + right) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)


def _pairs(sizes: Rows) -> float:
    return float(sizes @ (sizes - 1.0) / 2)


def _modularity(graph: csr_array, labels: Rows) -> float:
    """The share of the edges that stay within a cluster, beyond what chance would give."""
    edges = graph.tocoo()
    within = edges.data[labels[edges.row] == labels[edges.col]].sum()
    degrees = np.bincount(labels[edges.row], edges.data)
    return float(within / degrees.sum() - (degrees @ degrees) / degrees.sum() ** 2)


def _runs(points: Floats, k: int, seed: int, restarts: int) -> list[Run]:
    """Independent runs, the best fit first."""
    generators = np.random.default_rng([seed, k]).spawn(restarts)
    threads = 1 if points.size < 100_000 else None
    with threadpool_limits(1):
        runs = ordered_map(lambda random: _lloyd(points, k, random), generators, threads=threads)
        return sorted(runs, key=lambda run: -run.fit)


def _lloyd(points: Floats, k: int, random: np.random.Generator) -> Run:
    centres = _spread_starts(points, k, random)
    labels = np.full(len(points), -1)
    for _ in range(MOST_ROUNDS):
        cosines = points @ centres.T
        previous, labels = labels, cosines.argmax(axis=1)
        nearest = cosines[np.arange(len(points)), labels]
        if np.mean(labels != previous) <= SETTLED:
            break
        centres = centroids(points, labels, k)
        if (vacant := np.flatnonzero(np.bincount(labels, minlength=k) == 0)).size:
            centres[vacant] = points[np.resize(np.argsort(nearest), len(vacant))]
    return Run(labels, float(nearest.sum()))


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
