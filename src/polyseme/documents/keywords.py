"""The words that set a cluster apart."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from polyseme.documents.embedding import unit_bags
from polyseme.documents.kmeans import memberships
from polyseme.text.labels import bare
from polyseme.text.stop_words import ENGLISH
from polyseme.vectors.nearest import Rows

KEYWORDS = 10


def cluster_keywords(words: list[str], weights: csr_array, labels: Rows) -> Iterable[list[str]]:
    """Words that weigh much in a cluster's documents and little in the others: p log(p / q)."""
    sizes = np.bincount(labels)
    sums = (memberships(labels, len(sizes)) @ unit_bags(weights)).tocsr()
    totals = sums.sum(axis=0)
    for number, size in enumerate(sizes):
        row = sums[[number]]
        inside = row.data / size
        outside = np.maximum(totals[row.indices] - row.data, 0) / max(len(labels) - size, 1)
        floor = inside.max(initial=0) / 20
        scores = inside * np.log((inside + floor) / (outside + floor))
        best = row.indices[np.lexsort((row.indices, -scores))[: np.count_nonzero(scores > 0)]]
        yield list(islice(filter(_is_telling, (words[word] for word in best)), KEYWORDS))


def _is_telling(token: str) -> bool:
    """Numbers and English function words may mark a cluster, but they do not explain it."""
    word = bare(token).lower()
    is_function_word = word.split("'")[0] in ENGLISH or word.endswith("n't")
    return any(map(str.isalpha, word)) and not is_function_word
