"""Vectors from a truncated SVD of positive pointwise mutual information.

    PPMI(w, c) = max(0, log(count(w, c) / (total(w) * P(c)))),  P(c) ~ total(c) ** smoothing

Subspace iteration (Halko et al., 2011) needs only products with the matrix, which are made part
by part, so the matrix can stay on disk.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme import progress
from polyseme.kernels.jit import kernel
from polyseme.kernels.simd import LANES, aligned_zeros, load, prefetch, store
from polyseme.training.cooccurrence import Cooccurrence, Rows
from polyseme.training.workshop import Floats, Shelved, Workshop, discard, fetch, shelve

SPARE = 24  # Extra directions make the leading ones converge sooner.
ROUNDS = 4


def factorise(
    counts: Cooccurrence, dim: int, smoothing: float, seed: int, workshop: Workshop
) -> tuple[Floats, Floats, Floats]:
    """U, s and V of the PPMI matrix. Directions beyond its rank are zero."""
    words = len(counts.totals)
    totals = np.maximum(counts.totals, 1e-30)
    chances = totals**smoothing / (totals**smoothing).sum()
    terms = [shelve(part.astype(np.float32), workshop.shelf()) for part in (totals, chances)]
    left, right = aligned_zeros(words, dim + SPARE), aligned_zeros(words, dim + SPARE)
    workshop.fill(left, partial(noise_rows, seed, left.shape[1]))

    def multiply(out: Floats, dense: Floats, terms: list[Shelved]) -> None:
        shared = shelve(dense, workshop.shelf())
        work = partial(_multiply_part, terms, shared, len(counts.parts), workshop.shelf())
        for part, product in enumerate(workshop.map(work, enumerate(counts.parts))):
            out[part :: len(counts.parts)] = fetch(product)
            discard(product)
            bar.advance()
        discard(shared)

    with progress.task("Factorising", 2 * ROUNDS * len(counts.parts)) as bar:
        for _ in range(ROUNDS):
            multiply(right, left, terms[::-1])  # The counts are symmetric: this is the transpose.
            _orthonormalise(right, workshop)
            multiply(left, right, terms)
            values, rotation = _orthonormalise(left, workshop)
    workshop.fill(right[:, :dim], lambda rows: right[rows] @ rotation[:, :dim])
    return left[:, :dim], values[:dim], right[:, :dim]


def noise_rows(seed: int, width: int, rows: slice) -> Floats:
    """Uniform in (-0.5, 0.5). Each block of rows has its own stream, so threads can share them."""
    random = np.random.default_rng([seed, rows.start])
    return random.random((rows.stop - rows.start, width), np.float32) - np.float32(0.5)


def _orthonormalise(tall: Floats, workshop: Workshop) -> tuple[Floats, Floats]:
    """Replace `tall` by the U of its SVD, and return s and V."""
    grams = workshop.by_rows(lambda rows: tall[rows].T @ tall[rows], len(tall))
    gram = sum(grams, np.zeros((tall.shape[1],) * 2))
    squares, rotation = np.linalg.eigh(gram)
    squares, rotation = squares[::-1], rotation[:, ::-1].astype(np.float32)
    real = squares > squares[0] * 1e-6  # The rest is rounding error.
    values = np.sqrt(squares * real).astype(np.float32)
    change = rotation * (real / np.where(real, values, 1))
    workshop.fill(tall, lambda rows: tall[rows] @ change)
    return values, rotation


def _multiply_part(
    terms: list[Shelved], dense: Shelved, parts: int, shelf: Path | None, item: tuple[int, Rows]
) -> Shelved:
    part, (offsets, cells) = item[0], map(fetch, item[1])
    row_terms, column_terms = map(fetch, terms)
    ratios = np.empty(len(cells), np.float32)
    columns = np.empty(len(cells), np.int32)
    ends = _positive(offsets, cells, row_terms[part::parts].copy(), column_terms, columns, ratios)
    out = aligned_zeros(len(ends), fetch(dense).shape[1])
    _add_rows(ends, columns, np.log(ratios[: ends.max(initial=0)]), fetch(dense), out)
    return shelve(out, shelf)


@kernel
def _positive(
    offsets: NDArray[np.int64],
    cells: NDArray[Any],
    row_terms: Floats,
    column_terms: Floats,
    columns: NDArray[np.int32],
    ratios: Floats,
) -> NDArray[np.int64]:
    """List the cells that are commoner than chance. Returns where each row's list ends."""
    ends, size = np.empty(len(row_terms), np.int64), 0
    for row in range(len(row_terms)):
        for at in range(offsets[row], offsets[row + 1]):
            cell = cells[np.uint64(at)]
            ratio = cell["count"] / (row_terms[row] * column_terms[np.uint64(cell["column"])])
            columns[np.uint64(size)], ratios[np.uint64(size)] = cell["column"], ratio
            size += ratio > 1
        ends[row] = size
    return ends


@kernel
def _add_rows(
    ends: NDArray[np.int64], columns: NDArray[np.int32], values: Floats, dense: Floats, out: Floats
) -> None:
    width, start = dense.shape[1], 0
    for row in range(len(ends)):
        for at in range(start, ends[row]):
            source, value = columns[np.uint64(at)] * width, values[np.uint64(at)]
            soon = columns[np.uint64(min(at + 12, len(values) - 1))] * width
            for k in range(0, width, LANES):
                prefetch(dense, soon + k)
                store(
                    out,
                    row * width + k,
                    load(out, row * width + k) + load(dense, source + k) * value,
                )
        start = ends[row]
