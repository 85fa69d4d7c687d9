"""GloVe: minimise the sum of f(X) (w . c + b_w + b_c - log X)^2, f(X) = min(1, (X / x_max)^alpha).

AdaGrad keeps one sum of squared gradients for each vector and one for each bias. They live in
the last cache line of the vector's row.
"""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import kernel
from polyseme.kernels.simd import LANES, aligned_zeros, load, padded, prefetch, splat, store, total
from polyseme.training.cooccurrence import Cooccurrence, Rows
from polyseme.training.grid import Grid, Loss
from polyseme.training.spans import derived_seed, uniform
from polyseme.training.workshop import Floats, Shelved, Workshop, fetch, shelve

EXAMPLE = np.dtype([("row", "i4"), ("column", "i4"), ("target", "f4"), ("weight", "f4")])
BIAS, BIAS_SUM, VECTOR_SUM = range(-LANES, 3 - LANES)  # Columns, from the end of a row.
CLIP = 10.0
DIVERGED_LOSS = 25.0  # Counts predicted wrongly by a factor of 150, on average.


def new_table(vectors: Floats, biases: NDArray[np.floating] | float) -> Floats:
    table = aligned_zeros(len(vectors), padded(vectors.shape[1]) + LANES)
    table[:, : vectors.shape[1]] = vectors
    table[:, BIAS], table[:, [BIAS_SUM, VECTOR_SUM]] = biases, 1
    return table


class GloVeTrainer:
    """A step is one diagonal of the grid."""

    def __init__(
        self,
        counts: Cooccurrence,
        tables: list[Floats],
        settings: Any,
        seed: int,
        workshop: Workshop,
    ) -> None:
        self.settings, self.seed = settings, seed
        self.steps_an_epoch = parts = len(counts.parts)
        self.grid = Grid(tables, parts, workshop)
        shelf = workshop.shelf(counts.size * EXAMPLE.itemsize)
        arrange = partial(_arrange, parts, settings.x_max, settings.alpha, seed, shelf)
        self.examples = list(workshop.map(arrange, enumerate(counts.parts)))

    def steps(self, done: int) -> Generator[tuple[int, Loss], None, None]:
        work = partial(_train_block, self.examples, self.settings.dim, self.settings.rate)
        for step in range(done, self.settings.epochs * self.steps_an_epoch):
            epoch, place = divmod(step, self.steps_an_epoch)
            shifts = np.random.default_rng([self.seed, epoch]).permutation(self.steps_an_epoch)
            yield 1, self.grid.train_diagonal(int(shifts[place]), work)

    def tables(self) -> list[Floats]:
        return self.grid.tables()

    def diverged(self, loss: float) -> bool:
        return not loss < DIVERGED_LOSS


def _arrange(
    parts: int, x_max: float, alpha: float, seed: int, shelf: Path | None, item: tuple[int, Rows]
) -> tuple[NDArray[np.int64], Shelved]:
    """One part's cells as examples, grouped by the part of their column and shuffled."""
    offsets, cells = map(fetch, item[1])
    targets = np.log(cells["count"])
    weights = np.exp(np.minimum(alpha * (targets - np.float32(np.log(x_max))), 0))
    examples = np.empty(len(cells), EXAMPLE)
    edges = _deal(offsets, cells, targets, weights, parts, derived_seed(seed, item[0]), examples)
    return edges, shelve(examples, shelf)


def _train_block(
    examples: list[tuple[NDArray[np.int64], Shelved]],
    dim: int,
    rate: float,
    i: int,
    j: int,
    words: Floats,
    contexts: Floats,
) -> Loss:
    edges, shelved = examples[i]
    return train_examples(fetch(shelved)[edges[j] : edges[j + 1]], words, contexts, dim, rate)


@kernel
def _deal(
    offsets: NDArray[np.int64],
    cells: NDArray[Any],
    targets: Floats,
    weights: Floats,
    parts: int,
    seed: int,
    examples: NDArray[Any],
) -> NDArray[np.int64]:
    edges, sizes = np.zeros(parts + 1, np.int64), np.zeros(parts, np.int64)
    for at in range(len(cells)):
        edges[np.uint32(cells[at]["column"]) % np.uint32(parts) + 1] += 1
    for edge in range(parts):
        edges[edge + 1] += edges[edge]
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            column, part = divmod(np.uint32(cells[at]["column"]), np.uint32(parts))
            place = edges[part] + min(int(uniform(seed, at) * (sizes[part] + 1)), sizes[part])
            examples[edges[part] + sizes[part]] = examples[place]  # Inside-out Fisher-Yates.
            sizes[part] += 1
            example = examples[place]
            example["row"], example["column"] = row, column
            example["target"], example["weight"] = targets[at], weights[at]
    return edges


@kernel
def train_examples(
    examples: NDArray[Any], words: Floats, contexts: Floats, dim: int, rate: float
) -> Loss:
    width, step, clip = words.shape[1], np.float32(rate), np.float32(CLIP)
    bias, bias_sum, vector_sum = (
        np.uint64(width + BIAS),
        np.uint64(width + BIAS_SUM),
        np.uint64(width + VECTOR_SUM),
    )
    per_dim = np.float32(1 / dim)
    loss = weight = 0.0
    for at in range(len(examples)):
        example, soon = examples[at], examples[np.uint64(min(at + 6, len(examples) - 1))]
        i, j = np.uint64(example["row"]), np.uint64(example["column"])
        w_at, c_at = example["row"] * width, example["column"] * width
        dot = w_square = c_square = splat(0)
        for k in range(0, width - LANES, LANES):
            w, c = load(words, w_at + k), load(contexts, c_at + k)
            dot, w_square, c_square = dot + w * c, w_square + w * w, c_square + c * c
        for k in range(0, width, LANES):
            prefetch(words, soon["row"] * width + k)
            prefetch(contexts, soon["column"] * width + k)
        error = total(dot) + words[i, bias] + contexts[j, bias] - example["target"]
        slope = example["weight"] * error
        loss, weight = loss + slope * error, weight + example["weight"]
        slope = min(max(slope, -clip), clip)
        w_step = step * slope / np.sqrt(words[i, vector_sum])
        c_step = step * slope / np.sqrt(contexts[j, vector_sum])
        for k in range(0, width - LANES, LANES):
            w, c = load(words, w_at + k), load(contexts, c_at + k)
            store(words, w_at + k, w - c * w_step)
            store(contexts, c_at + k, c - w * c_step)
        words[i, bias] -= step * slope / np.sqrt(words[i, bias_sum])
        contexts[j, bias] -= step * slope / np.sqrt(contexts[j, bias_sum])
        words[i, bias_sum] += slope * slope
        contexts[j, bias_sum] += slope * slope
        words[i, vector_sum] += slope * slope * total(c_square) * per_dim
        contexts[j, vector_sum] += slope * slope * total(w_square) * per_dim
    return loss, weight
