"""From word weights and document vectors to clusters."""

import numpy as np
from scipy.sparse import csr_array

from polyseme.documents.choosing import choose_k, score_each_k
from polyseme.documents.components import latent_vectors, leading_components
from polyseme.documents.embedding import centred, unit_bags
from polyseme.documents.kmeans import centroids, kmeans
from polyseme.documents.neighbours import nearest_others, symmetric_graph
from polyseme.documents.relabelling import relabel
from polyseme.vectors.nearest import Floats, Rows, unit_rows

LSA_DIM = 100
WORD_DIM = 64
GROUPING_DIM = 48
LENGTH_POWER = 0.25  # A longer document is surer evidence of which words go together.
SHORT = 25  # Different words a document: about a sentence.
NEIGHBOURS = 15
FEW_DOCUMENTS = 40
FEWEST_TO_RELABEL = 6  # Documents a cluster. With fewer, leaving one out leaves too little.
MOST_TO_GROUP = 20_000  # k-means sees this many documents, and the others join its clusters.
MOST_TO_CHOOSE = 3_000


def are_short(weights: csr_array) -> bool:
    """Whether documents are so short that their counts alone miss much of what links them."""
    return bool(weights.nnz < SHORT * weights.shape[0])


def document_points(weights: csr_array, meanings: Floats | None, seed: int) -> Floats:
    """Unit rows that join two views of each document.

    Latent semantic analysis of the word ``weights`` keeps the exact words that tell close topics
    apart. A mean of unit word vectors gives rare words their say, and so links short texts that
    share none. Without such ``meanings``, the analysis supplies the word vectors too.
    """
    # In little text most words occur once: the shared ones would mislead, and miss some documents.
    is_little = weights.shape[0] < FEW_DOCUMENTS or (meanings is None and are_short(weights))
    weights = weights if is_little else _shared(weights)
    if not weights.nnz:
        return np.zeros((weights.shape[0], 1), np.float32) if meanings is None else meanings
    # It is the dropped dimensions that bring documents together, so a small collection gets few.
    dim = min(LSA_DIM, max(weights.shape[0] // 5, 10))
    lengths = np.diff(weights.indptr).astype(np.float32) ** LENGTH_POWER
    exact, words = latent_vectors(unit_bags(weights, lengths), dim, seed)
    if meanings is None:
        meanings = centred(weights @ centred(words[:, :WORD_DIM]))
    return unit_rows(np.hstack([meanings, centred(exact)]))


def find_topics(
    points: Floats, weights: csr_array, k: int | None, seed: int
) -> tuple[Rows, dict[int, float]]:
    """Labels, and the candidates' scores if k is chosen. The rows must be in no useful order."""
    sample = points[:MOST_TO_GROUP]
    thin = unit_rows(leading_components(sample, GROUPING_DIM))
    k_scores = {} if k else score_each_k(thin[:MOST_TO_CHOOSE], seed)
    k = k or choose_k(k_scores)
    first = kmeans(_smoothed(thin, k) if are_short(weights) else thin, k, seed=seed)
    if len(points) < FEWEST_TO_RELABEL * k:
        return first, k_scores
    rest = (points[len(sample) :] @ centroids(sample, first, first.max() + 1).T).argmax(axis=1)
    return relabel(points, _shared(weights), np.concatenate([first, rest])), k_scores


def _smoothed(points: Floats, k: int) -> Floats:
    """Average each point with its neighbours, which lifts short texts out of their noise."""
    # Neighbourhoods must stay well inside one cluster, or they would blur the borders away.
    size = min(len(points) // (3 * k), NEIGHBOURS)
    if size < 2:
        return points
    return unit_rows(points + symmetric_graph(nearest_others(points, size)[0]) @ points)


def _shared(weights: csr_array) -> csr_array:
    """The columns of the words that are in more than one document."""
    return weights[:, np.bincount(weights.indices, minlength=weights.shape[1]) > 1]
