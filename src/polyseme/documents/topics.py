"""From word counts and document vectors to clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from polyseme.documents.embedding import centred, inverse_frequencies, tf_idf
from polyseme.documents.kmeans import centroids, choose_k, kmeans, score_each_k
from polyseme.documents.neighbours import nearest_others, symmetric_graph
from polyseme.documents.relabelling import relabel
from polyseme.vectors.nearest import Floats, Rows, unit_rows

LSA_DIM = 100
NEIGHBOURS = 15
MOST_TO_GROUP = 20_000  # k-means sees this many documents, and the others join its clusters.
MOST_TO_CHOOSE = 3_000
CHOOSING_DIM = 48


@dataclass(frozen=True)
class Topics:
    points: Floats
    labels: Rows
    k_scores: dict[int, float]


def find_topics(counts: csr_array, meanings: Floats, k: int | None, seed: int) -> Topics:
    """Cluster distinct documents, which must come in no meaningful order.

    ``meanings`` are their vectors. Word vectors link short texts that share no word, and latent
    semantic analysis keeps the exact words that tell close topics apart, so both are used.
    """
    weights = tf_idf(counts, inverse_frequencies(counts))
    shared = weights[:, np.bincount(counts.indices, minlength=counts.shape[1]) > 1]
    points = unit_rows(np.hstack([centred(meanings), centred(_lsa(shared, seed))]))
    k_scores = {}
    if k is None:
        sample = unit_rows(leading_components(points[:MOST_TO_CHOOSE], CHOOSING_DIM))
        k_scores = score_each_k(*_smoothed(sample, 8), seed=seed)
        k = choose_k(k_scores)
    sample = points[: max(MOST_TO_GROUP, k)]
    first = kmeans(_smoothed(sample, k)[0], k, seed=seed)
    rest = (points[len(sample) :] @ centroids(sample, first, first.max() + 1).T).argmax(axis=1)
    return Topics(points, relabel(points, shared, np.concatenate([first, rest])), k_scores)


def leading_components(points: Floats, dim: int) -> Floats:
    """The rows' coordinates along their ``dim`` longest axes through the origin."""
    axes = eigh((points.T @ points).astype(np.float64))[1][:, ::-1][:, :dim]
    # An axis has no sign of its own; fixing one makes maps repeatable between machines.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.asarray(points @ axes.astype(np.float32))


def _smoothed(points: Floats, k: int) -> tuple[Floats, csr_array]:
    """Average each point with its neighbours, which lifts short texts out of their noise."""
    # Neighbourhoods must stay well inside one cluster, or they would blur the borders away.
    size = min(NEIGHBOURS, len(points) // (3 * k))
    graph = symmetric_graph(nearest_others(points, max(size, 1))[0])
    return unit_rows(points + graph @ points) if size > 1 else points, graph


def _lsa(weights: csr_array, seed: int) -> Floats:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    if not weights.nnz:
        return np.zeros((weights.shape[0], 1), np.float32)
    dim = min(LSA_DIM, *weights.shape)
    rows, sizes, _ = randomized_svd(normalize(weights), dim, n_iter=3, random_state=seed)
    return np.asarray(rows * sizes, np.float32)
