"""Weighted means of word vectors over ragged lists of word ids.

A ragged list is a flat array of ids and ``offsets``: list ``i`` runs from ``offsets[i]`` to
``offsets[i + 1]``. An id that is negative, or past the last row, is a word with no vector.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polyseme.vectors.nearest import unit_rows

Matrix = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]


def bags(ids: Integers, offsets: Integers, words: int, weights: Matrix | None = None) -> csr_array:
    """A sparse row for each list, with one entry a token: its weight, or 1.

    Repeated words stay separate entries, which products add up.

    >>> bags(np.array([0, 0, 7, 1]), np.array([0, 3, 4]), words=2).toarray()
    array([[2., 0.],
           [0., 1.]], dtype=float32)
    """
    span = slice(offsets[0], offsets[-1])
    ids, offsets = ids[span], offsets - offsets[0]
    known = (ids >= 0) & (ids < words)
    values = (
        np.ones(np.count_nonzero(known), np.float32) if weights is None else weights[span][known]
    )
    starts = offsets - np.searchsorted(np.flatnonzero(~known), offsets)
    return csr_array((values, ids[known], starts), (len(offsets) - 1, words), dtype=np.float32)


def word_counts(ids: Integers, offsets: Integers, words: int) -> csr_array:
    """A sparse row for each list, with one entry a word: its count."""
    # Two transpositions are counting sorts, and far quicker than sorting each row.
    counts = bags(ids, offsets, words).tocsc()
    counts.sum_duplicates()
    return counts.tocsr()


def weighted_means(
    matrix: Matrix, ids: Integers, offsets: Integers, weights: Matrix | None = None
) -> Matrix:
    """The mean of each list's rows of ``matrix``, with an optional weight for each token.

    A list with no known word gets zeros.

    >>> matrix = np.array([[1, 0], [0, 1]], np.float32)
    >>> weighted_means(matrix, np.array([0, 1, -1]), np.array([0, 2, 3]))
    array([[0.5, 0.5],
           [0. , 0. ]], dtype=float32)
    """
    return bag_means(bags(ids, offsets, len(matrix), weights), matrix)


def bag_means(weights: csr_array, matrix: Matrix) -> Matrix:
    """The mean of the rows of ``matrix`` under each sparse row of weights, or else zeros."""
    means: Matrix = weights @ np.asarray(matrix, np.float32)
    totals = weights @ np.ones(weights.shape[1], np.float32)
    means /= np.where(totals > 0, totals, 1)[:, None]
    return means


def unit_bags(weights: csr_array, lengths: Matrix | float = 1.0) -> csr_array:
    """Sparse rows scaled to length one, or to the given ``lengths``."""
    now = np.sqrt(weights.power(2) @ np.ones(weights.shape[1], np.float32))
    scales = np.repeat(lengths / np.where(now > 0, now, 1), np.diff(weights.indptr))
    return csr_array((weights.data * scales, weights.indices, weights.indptr), weights.shape)


def centred(rows: Matrix, centre: Matrix | None = None) -> Matrix:
    """Unit rows with the direction that they share removed. Rows of zeros stay zeros.

    ``centre`` is the `centre_of` some other rows, when new rows must land in their space.

    >>> centred(np.array([[3, 0], [0, 2], [0, 0]], np.float32)).round(1)
    array([[ 0.7, -0.7],
           [-0.7,  0.7],
           [ 0. ,  0. ]], dtype=float32)
    """
    centre = centre_of(rows) if centre is None else centre
    return unit_rows(unit_rows(rows) - centre * rows.any(axis=1, keepdims=True))


def centre_of(rows: Matrix) -> Matrix:
    """The mean direction of the rows that are not zero."""
    total = unit_rows(rows).sum(axis=0, dtype=np.float64)
    return np.asarray(total / max(np.count_nonzero(rows.any(axis=1)), 1), np.float32)


def inverse_frequencies(counts: csr_array) -> Matrix:
    """Each word's log inverse document frequency, smoothed so that it is always above zero."""
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log((counts.shape[0] + 1) / (documents + 0.5)), np.float32)


def tf_idf(counts: csr_array, rarity: Matrix) -> csr_array:
    """Counts damped by a logarithm and multiplied by each word's ``rarity``."""
    weights = (1 + np.log(counts.data)) * rarity[counts.indices]
    return csr_array((weights, counts.indices, counts.indptr), counts.shape)
