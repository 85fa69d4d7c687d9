"""From word counts and document vectors to clusters."""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from polyseme.documents.embedding import centred
from polyseme.documents.kmeans import centroids, choose_k, kmeans, score_each_k
from polyseme.documents.neighbours import nearest_others, symmetric_graph
from polyseme.documents.relabelling import relabel
from polyseme.vectors.nearest import Floats, Rows, unit_rows

LSA_DIM = 100
NEIGHBOURS = 15
MOST_TO_GROUP = 20_000  # k-means sees this many documents, and the others join its clusters.
MOST_TO_CHOOSE = 3_000
CHOOSING_DIM = 48


def document_points(weights: csr_array, meanings: Floats | None, seed: int) -> Floats:
    """Unit rows that join two views of each document.

    ``meanings``, made from word vectors, link short texts that share no word. Latent semantic
    analysis of the word ``weights`` keeps the exact words that tell close topics apart.
    """
    # With nothing else to go on, a document's own words at least keep it apart from the rest.
    exact = centred(_lsa(weights if meanings is None else _shared(weights), seed))
    return exact if meanings is None else unit_rows(np.hstack([meanings, exact]))


def find_topics(
    points: Floats, weights: csr_array, k: int | None, seed: int
) -> tuple[Rows, dict[int, float]]:
    """Labels, and the candidates' scores if k is chosen. The rows must be in no useful order."""
    k_scores = {}
    if k is None:
        sample = unit_rows(leading_components(points[:MOST_TO_CHOOSE], CHOOSING_DIM))
        k_scores = score_each_k(*_smoothed(sample, 8), seed=seed)
        k = choose_k(k_scores)
    sample = points[:MOST_TO_GROUP]
    first = kmeans(_smoothed(sample, k)[0], k, seed=seed)
    rest = (points[len(sample) :] @ centroids(sample, first, first.max() + 1).T).argmax(axis=1)
    return relabel(points, _shared(weights), np.concatenate([first, rest])), k_scores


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
    graph = symmetric_graph(nearest_others(points, min(max(size, 2), len(points) - 1))[0])
    return unit_rows(points + graph @ points) if size > 1 else points, graph


def _lsa(weights: csr_array, seed: int) -> Floats:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    if not weights.nnz:
        return np.zeros((weights.shape[0], 1), np.float32)
    dim = min(LSA_DIM, *weights.shape)
    rows, sizes, _ = randomized_svd(normalize(weights), dim, n_iter=3, random_state=seed)
    # Rounding leaves traces in the rows of empty documents, which scaling would blow up.
    return np.asarray(rows * sizes * (np.diff(weights.indptr) > 0)[:, None], np.float32)


def _shared(weights: csr_array) -> csr_array:
    """The columns of the words that are in more than one document."""
    return weights[:, np.bincount(weights.indices, minlength=weights.shape[1]) > 1]
