"""Exact search for the best-scoring rows, without ever sorting a whole vocabulary."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

# Scores are made about this many at a time, so that they are still in the cache when scanned.
BLOCK_SCORES = 1 << 20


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


def cosine_blocks(
    matrix: Floats, scales: Floats, queries: Floats, among: Rows | range
) -> Iterator[Floats]:
    """Cosines of the rows `among` with unit `queries`, in blocks shaped (rows, queries)."""
    step = max(1024, BLOCK_SCORES // len(queries))
    for start in range(0, len(among), step):
        part = among[start : start + step]
        rows = slice(part.start, part.stop) if isinstance(part, range) else part
        if len(queries) > matrix.shape[1]:  # Scale whichever is smaller: the rows or the scores.
            yield (matrix[rows] * scales[rows, None]) @ queries.T
        else:
            yield (matrix[rows] @ queries.T) * scales[rows, None]


def best_rows(blocks: Iterable[Floats], queries: int, k: int) -> tuple[Rows, Floats]:
    """Positions and scores of each query's `k` best rows, best first and earlier first on a tie.

    The blocks must hold at least `k` rows in all. Rows are dealt into many groups, and each
    group's peak is tracked. The k-th highest peak is a floor that k rows are known to reach,
    so only the few scores at or above it are kept and sorted.
    """
    groups = max(4 * k, 512 // queries)  # NumPy's loops are slow on short rows.
    peaks = np.full((groups, queries), -np.inf, np.float32)
    kept_cells, kept_scores = [], []
    cells_seen = 0
    for number, scores in enumerate(blocks, 1):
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
