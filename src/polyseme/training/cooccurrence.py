"""How often each word stands near each other word, within sentences.

Chunks of text are counted a row at a time, with no hash table, and then summed part by part.
Chunks and parts depend on the corpus alone, so the result is the same for any workers or budget.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme import progress
from polyseme.kernels.jit import inline, kernel
from polyseme.kernels.simd import prefetch
from polyseme.training.spans import Span, Text
from polyseme.training.workshop import Floats, Shelved, Workshop, discard, fetch, shelve

CELL = np.dtype([("column", np.int32), ("count", np.float32)])
PAIRS_A_CHUNK = 32_000_000
PAIRS_A_PART = 32_000_000


class Rows(NamedTuple):
    """Sparse rows: row r has the cells from `offsets[r]` up to `offsets[r + 1]`."""

    offsets: Shelved
    cells: Shelved


@dataclass(frozen=True)
class Cooccurrence:
    """A symmetric matrix. The row of word w is row `w // len(parts)` of part `w % len(parts)`."""

    parts: list[Rows]
    totals: NDArray[np.float64]
    size: int  # Cells in all.

    def discard(self) -> None:
        for rows in self.parts:
            discard(rows.cells)
        self.parts.clear()


def count(text: Text, window: int, workshop: Workshop, seed: int = 0) -> Cooccurrence:
    """Count each pair within `window` words as 1 / distance, in both directions."""
    words, pairs = len(fetch(text.keep)) - 1, 2 * window * text.tokens
    parts = min(max(16, 1 << (pairs // PAIRS_A_PART).bit_length()), 1024)
    order = _dealt(words, parts)
    length = min(max(text.tokens // 4 + 1, 1 << 16), PAIRS_A_CHUNK // (2 * window))
    starts = range(0, text.tokens, length)
    shelf = workshop.shelf(pairs * CELL.itemsize / 2)  # Half the pairs, at least, are repeats.
    weights = (1 / np.arange(1, window + 1)).astype(np.float32)
    edges = np.cumsum([0, *(len(range(part, words, parts)) for part in range(parts))])
    merged: list[Rows] = []
    chunks, totals, size = [], np.zeros(words), 0
    with progress.task("Counting pairs", 2 * len(starts)) as bar:
        work = partial(count_chunk, text, length, weights, shelve(order, workshop.shelf()), seed)
        for chunk in workshop.map(partial(_shelved, work, shelf), starts):
            chunks.append(chunk)
            bar.advance()
        merge = partial(_merge, chunks, words, shelf)
        for rows, sums, cells in workshop.map(merge, pairwise(edges)):
            totals[len(merged) :: parts] = sums
            merged.append(rows)
            size += cells
            bar.advance(len(starts) / parts)
    for chunk in chunks:
        discard(chunk.cells)
    return Cooccurrence(merged, totals, size)


def count_chunk(
    text: Text, length: int, weights: Floats, rows: Shelved, seed: int, start: int
) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """The rows of the words `rows` in one chunk. A pair at distance d adds `weights[d - 1]`."""
    span, words = text.span(start, length, len(weights), seed), len(fetch(text.keep))
    firsts, places = _index(span, words)
    room = 2 * len(weights) * np.diff(firsts)[fetch(rows)]
    cells = np.empty(np.minimum(room, words).sum() + 1, CELL)
    offsets = _count_rows(span, firsts, places, fetch(rows), weights, cells)
    cells.resize(offsets[-1], refcheck=False)
    return offsets, cells


def _dealt(words: int, parts: int) -> NDArray[np.int64]:
    return np.concatenate([np.arange(part, words, parts) for part in range(parts)])


def _shelved(work: Any, shelf: Path | None, start: int) -> Rows:
    return Rows(*(shelve(array, shelf) for array in work(start)))


def _merge(
    chunks: list[Rows], words: int, shelf: Path | None, edges: tuple[int, int]
) -> tuple[Rows, NDArray[np.float64], int]:
    bounds = np.array([fetch(chunk.offsets)[edges[0] : edges[1] + 1] for chunk in chunks])
    bases = np.cumsum([0, *(bounds[:, -1] - bounds[:, 0])])
    joined = np.empty(bases[-1], CELL)
    for chunk, base, (start, stop) in zip(chunks, bases, bounds[:, [0, -1]], strict=False):
        joined[base : base + stop - start] = fetch(chunk.cells)[start:stop]
    bounds += (bases[:-1] - bounds[:, 0])[:, None]
    cells = np.empty(np.minimum(np.diff(bounds).sum(axis=0), words).sum() + 1, CELL)
    offsets, sums = _sum_rows(bounds, joined, words, cells)
    cells.resize(offsets[-1], refcheck=False)
    return Rows(shelve(offsets, shelf), shelve(cells, shelf)), sums, len(cells)


@kernel
def _index(span: Span, words: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """A counting sort: word w is at `places[firsts[w]:firsts[w + 1]]`."""
    firsts = np.zeros(words + 2, np.int64)
    for position in range(span.first, span.last):
        firsts[span.words[position] + 2] += 1
    for word in range(words + 1):
        firsts[word + 1] += firsts[word]
    places = np.empty(span.last - span.first, np.int32)
    for position in range(span.first, span.last):
        slot = span.words[position] + 1
        places[firsts[slot]] = position
        firsts[slot] += 1
    return firsts[:-1], places


@kernel
def _count_rows(
    span: Span,
    firsts: NDArray[np.int64],
    places: NDArray[np.int32],
    rows: NDArray[np.int64],
    weights: Floats,
    cells: NDArray[Any],
) -> NDArray[np.int64]:
    row, offsets, size = np.zeros(len(firsts)), np.zeros(len(rows) + 1, np.int64), 0
    for number in range(len(rows)):
        for place in range(firsts[rows[number]], firsts[rows[number] + 1]):
            soon = places[min(place + 8, len(places) - 1)]
            prefetch(span.words, soon)
            prefetch(span.sentences, soon)
            position = places[place]
            sentence = span.sentences[position]
            low = max(position - len(weights), span.opens[sentence])
            for other in range(low, min(position + len(weights) + 1, span.opens[sentence + 1]) - 1):
                other += other >= position
                weight = weights[np.uint64(abs(other - position) - 1)]
                size = _add(row, span.words[np.uint64(other)], weight, cells, size)
        _close_row(row, cells, offsets[number], size)
        offsets[number + 1] = size
    return offsets


@kernel
def _sum_rows(
    bounds: NDArray[np.int64], joined: NDArray[Any], words: int, cells: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    rows = bounds.shape[1] - 1
    row, offsets, sums, size = np.zeros(words), np.zeros(rows + 1, np.int64), np.zeros(rows), 0
    for number in range(rows):
        for chunk in range(len(bounds)):
            for at in range(bounds[chunk, number], bounds[chunk, number + 1]):
                cell = joined[np.uint64(at)]
                size = _add(row, cell["column"], cell["count"], cells, size)
        sums[number] = _close_row(row, cells, offsets[number], size)
        offsets[number + 1] = size
    return offsets, sums


@inline
def _add(
    row: NDArray[np.float64], column: int, value: float, cells: NDArray[Any], size: int
) -> int:
    """Add to a dense row, and list the column in `cells` if it is new."""
    cells[np.uint64(size)]["column"] = column
    size += int(row[np.uint64(column)] == 0)
    row[np.uint64(column)] += value
    return size


@inline
def _close_row(row: NDArray[np.float64], cells: NDArray[Any], start: int, stop: int) -> float:
    """Move the dense row's values into its cells, leaving it zero."""
    total = 0.0
    for at in range(start, stop):
        cell = cells[np.uint64(at)]
        cell["count"] = value = row[np.uint64(cell["column"])]
        row[np.uint64(cell["column"])] = 0
        total += value
    return total
