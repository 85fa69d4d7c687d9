"""Choose the number of clusters."""

import numpy as np

from polyseme.documents.agreement import adjusted_rand
from polyseme.documents.kmeans import centroids, kmeans_runs
from polyseme.documents.neighbours import nearest_others
from polyseme.parallel import ordered_map
from polyseme.vectors.nearest import Floats, Rows

CANDIDATES = (*range(2, 13), 14, 16, 18, 20, 23, 26, 30)
NEIGHBOURS = 15
RESTARTS = 6
TIE = 0.05


def choose_k(scores: dict[int, float]) -> int:
    """The smallest k that scores about as well as the best: the scores are only that exact.

    >>> choose_k({2: 0.4, 3: 0.69, 4: 0.7, 5: 0.6})
    3
    """
    best = max(scores.values())
    return min(k for k, score in scores.items() if score >= best - TIE * abs(best))


def score_each_k(points: Floats, seed: int = 1) -> dict[int, float]:
    """Score each candidate number of clusters of centred unit rows. Higher is better.

    Modularity keeps rising as real groups are parted, and hardly falls when one is cut up. The
    margin and the agreement between restarts fall once the cuts are arbitrary, but are high for
    any coarse split: centring alone gives margins of k / (k - 1). So those are marked down.
    """
    size = min(max(len(points) // 12, 2), NEIGHBOURS, len(points) - 1)
    neighbours = nearest_others(points, size)[0]

    def score(k: int) -> float:
        best, *others = kmeans_runs(points, k, seed, RESTARTS, threads=1)
        agreement = np.mean([adjusted_rand(best, other) for other in others])
        coarse = (1 - 1 / k) ** 1.5
        return float(_modularity(neighbours, best) * _margin(points, best, k) * agreement * coarse)

    candidates = [k for k in CANDIDATES if k <= max(2, len(points) // 3)]
    return dict(zip(candidates, ordered_map(score, candidates), strict=True))


def _modularity(neighbours: Rows, labels: Rows) -> float:
    """The share of the neighbours that are in the point's own cluster, beyond chance."""
    shares = np.bincount(labels) / len(labels)
    return float(np.mean(labels[neighbours] == labels[:, None]) - shares @ shares)


def _margin(points: Floats, labels: Rows, k: int) -> float:
    """How much closer the average point is to its nearest centre than to the next."""
    second, first = np.sort(points @ centroids(points, labels, k).T, axis=1).T[-2:]
    return float(np.mean(first - second))
