"""Exact search for the best-scoring rows, without ever sorting a whole vocabulary."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.parallel import ordered_map
from polyseme.storage.arrays import blocks

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

# Scores are made about this many at a time, so that they are still in the cache when scanned.
BLOCK_SCORES = 1 << 19
BLOCK_VALUES = 1 << 22  # As much of a matrix as stays in the cache between products.
QUERIES_AT_ONCE = 256


def inverse_lengths(matrix: Floats) -> Floats:
    """One over each row's length: 0 for a zero row, so that it scores 0, and NaN if not finite."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))
    inverse = np.where(np.isfinite(lengths), np.float32(0), np.float32(np.nan))
    np.divide(1, lengths, out=inverse, where=(lengths > 0) & (lengths < np.inf))
    return inverse


def unit_rows(matrix: Floats) -> Floats:
    """Scale each row to length one. Zero rows stay zero.

    >>> unit_rows(np.float32([[3, 4], [0, 0]])).round(1).tolist()[1]
    [0.0, 0.0]
    """
    return matrix * inverse_lengths(matrix)[..., None]


def affinity(cosines: Floats) -> Floats:
    """A cosine shifted into (0, 1], so that 3CosMul can multiply and divide by it."""
    return cosines * np.float32(0.5) + np.float32(0.5 + 2e-6)


def nearest_rows(
    matrix: Floats, scales: Floats, queries: Floats, k: int, among: Rows | range
) -> tuple[Rows, Floats]:
    """For each unit query, the places in `among` and the cosines of the `k` closest rows."""

    def search(part: slice) -> tuple[Rows, Floats]:
        some = queries[part]
        step = BLOCK_SCORES // len(some)
        return best_rows(_cosines(matrix, scales, some, among, step), len(some), k)

    if len(queries) == 1:
        return _best_of_one(_cosines(matrix, scales, queries[0], among, BLOCK_SCORES), k)
    if len(queries) <= QUERIES_AT_ONCE:
        return search(slice(None))
    # Selecting takes as long as multiplying, so threads share the queries, and BLAS gets none.
    with _thread_pools().limit(limits=1):
        parts = blocks(len(queries), QUERIES_AT_ONCE)
        places, cosines = zip(*ordered_map(search, parts), strict=True)
    return np.concatenate(places), np.concatenate(cosines)


def best_products(
    matrix: Floats, scales: Floats, terms: Floats, k: int, among: Rows | range
) -> tuple[Rows, Floats]:
    """As `nearest_rows` for one analogy of three unit `terms`, scored by 3CosMul."""
    step = max(BLOCK_VALUES // matrix.shape[1], 1)
    each = (map(affinity, _cosines(matrix, scales, term, among, step)) for term in terms)
    return _best_of_one((b * c / a for a, b, c in zip(*each, strict=True)), k)


def best_places(scores: Floats, k: int) -> Rows:
    """Where the `k` highest scores are, best first and earlier first on a tie."""
    floor = np.partition(scores, -k)[-k] if k < len(scores) else -np.inf
    (near,) = (scores >= floor).nonzero()
    return near[(-scores[near]).argsort(kind="stable")[:k]]


def best_rows(scored: Iterable[Floats], queries: int, k: int) -> tuple[Rows, Floats]:
    """Positions and scores of each query's `k` best rows, best first and earlier first on a tie.

    `scored` has blocks shaped (rows, queries), with at least `k` rows in all. Rows are dealt into
    many groups, and each group's peak is tracked. The k-th highest peak is a floor that k rows are
    known to reach, so only the few scores at or above it are kept and sorted.
    """
    groups = max(4 * k, 512 // queries)  # NumPy's loops are slow on short rows.
    peaks = np.full((groups, queries), -np.inf, np.float32)
    kept_cells, kept_scores = [], []
    cells_seen = 0
    for number, scores in enumerate(scored, 1):
        # The floor rises ever more slowly, so it is renewed only at blocks 1, 2, 4, 8...
        dealt = scores[: len(scores) // groups * groups].reshape(-1, groups, queries)
        np.maximum(peaks, dealt.max(axis=0, initial=-np.inf), out=peaks)
        if number.bit_count() == 1:
            floor = np.partition(peaks, -k, axis=0)[-k]
        cells = np.flatnonzero(scores >= floor)
        kept_cells.append(cells + cells_seen)
        kept_scores.append(scores.ravel()[cells])
        cells_seen += scores.size
    rows, owners = np.divmod(np.concatenate(kept_cells), queries)
    found = np.concatenate(kept_scores)
    if len(kept_cells) > 1:
        reach = found >= np.partition(peaks, -k, axis=0)[-k][owners]
        rows, owners, found = rows[reach], owners[reach], found[reach]
    order = np.lexsort((-found, owners))
    firsts = np.searchsorted(owners[order], np.arange(queries))
    best = order[firsts[:, None] + np.arange(k)]
    return rows[best], found[best]


def _best_of_one(scored: Iterable[Floats], k: int) -> tuple[Rows, Floats]:
    scores = np.concatenate(list(scored))
    places = best_places(scores, k)[None]
    return places, scores[places]


def _cosines(
    matrix: Floats, scales: Floats, queries: Floats, among: Rows | range, step: int
) -> Iterator[Floats]:
    """Blocks shaped (rows, queries), or just (rows,) for one vector."""
    for start in range(0, len(among), step):
        part = among[start : start + step]
        rows = slice(part.start, part.stop) if isinstance(part, range) else part
        if queries.size > matrix.shape[1] ** 2:  # Scale the rows or the scores, whichever is less.
            yield (matrix[rows] * scales[rows, None]) @ queries.T
        else:
            scores = matrix[rows] @ queries.T
            scores.T[...] *= scales[rows]
            yield scores


@cache
def _thread_pools() -> Any:
    """Finding the loaded libraries takes milliseconds, so it is done once."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
