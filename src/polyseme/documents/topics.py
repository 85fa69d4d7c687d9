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
FEW_DOCUMENTS = 40
FEWEST_TO_RELABEL = 6  # Documents a cluster. With fewer, leaving one out leaves too little.
NEIGHBOURS = 15
MOST_TO_GROUP = 20_000  # k-means sees this many documents, and the others join its clusters.
MOST_TO_CHOOSE = 3_000
CHOOSING_DIM = 48


def document_points(weights: csr_array, meanings: Floats | None, seed: int) -> Floats:
    """Unit rows that join two views of each document.

    ``meanings``, made from word vectors, link short texts that share no word. Latent semantic
    analysis of the word ``weights`` keeps the exact words that tell close topics apart.
    """
    # Among a few documents most words occur once, and the shared ones alone would mislead.
    few = meanings is None or weights.shape[0] < FEW_DOCUMENTS
    exact = centred(_lsa(weights if few else _shared(weights), seed))
    return exact if meanings is None else unit_rows(np.hstack([meanings, exact]))


def find_topics(
    points: Floats, weights: csr_array, k: int | None, seed: int
) -> tuple[Rows, dict[int, float]]:
    """Labels, and the candidates' scores if k is chosen. The rows must be in no useful order."""
    k_scores = {}
    if k is None:
        sample = unit_rows(leading_components(points[:MOST_TO_CHOOSE], CHOOSING_DIM))
        graph = _graph(sample, len(sample) // 12)
        k_scores = score_each_k(_smoothed(sample, 8), graph, seed=seed)
        k = choose_k(k_scores)
    sample = points[:MOST_TO_GROUP]
    first = kmeans(_smoothed(sample, k), k, seed=seed)
    if len(points) < FEWEST_TO_RELABEL * k:
        return first, k_scores
    rest = (points[len(sample) :] @ centroids(sample, first, first.max() + 1).T).argmax(axis=1)
    return relabel(points, _shared(weights), np.concatenate([first, rest])), k_scores


def leading_components(points: Floats, dim: int) -> Floats:
    """The rows' coordinates along their ``dim`` longest axes through the origin."""
    axes = eigh((points.T @ points).astype(np.float64))[1][:, ::-1][:, :dim]
    # An axis has no sign of its own; fixing one makes maps repeatable between machines.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.asarray(points @ axes.astype(np.float32))


def _smoothed(points: Floats, k: int) -> Floats:
    """Average each point with its neighbours, which lifts short texts out of their noise."""
    # Neighbourhoods must stay well inside one cluster, or they would blur the borders away.
    size = len(points) // (3 * k)
    return unit_rows(points + _graph(points, size) @ points) if size > 1 else points


def _graph(points: Floats, neighbours: int) -> csr_array:
    size = min(max(neighbours, 2), NEIGHBOURS, len(points) - 1)
    return symmetric_graph(nearest_others(points, size)[0])


def _lsa(weights: csr_array, seed: int) -> Floats:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    if not weights.nnz:
        return np.zeros((weights.shape[0], 1), np.float32)
    # It is the dropped dimensions that bring documents together, so a small collection gets few.
    dim = min(LSA_DIM, max(weights.shape[0] // 5, 10), *weights.shape)
    rows, sizes, _ = randomized_svd(normalize(weights), dim, n_iter=3, random_state=seed)
    # Rounding leaves traces in the rows of empty documents, which scaling would blow up.
    return np.asarray(rows * sizes * (np.diff(weights.indptr) > 0)[:, None], np.float32)


def _shared(weights: csr_array) -> csr_array:
    """The columns of the words that are in more than one document."""
    return weights[:, np.bincount(weights.indices, minlength=weights.shape[1]) > 1]
