"""Schedule skip-gram and CBOW: which span comes when, at what rate, on which worker."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.training.grid import Grid, Loss
from polyseme.training.noise import Noise
from polyseme.training.pieces import Pieces
from polyseme.training.spans import Span, Text, derived_seed
from polyseme.training.tiles import ROUND, TILE, Model, Plan, Tile, train_tiles
from polyseme.training.workshop import Floats, Workshop

SPAN = 32_768  # Tokens in one call of the kernel: a few milliseconds.
FINAL_RATE = 0.004  # As a share of the first.
MOST_PARTS = 16  # Every part reads all the text, so more would gain nothing.
SHARE = [4.0, 2]


def shared_negatives(settings: Any, parts: int = 1) -> NDArray[np.int64]:
    """The negatives that a tile draws, by its radius."""
    examples = np.ones(settings.window + 1) if settings.method == "cbow" else np.arange(settings.window + 1) * 2
    return np.ceil(SHARE[0] * np.sqrt(examples * settings.negative) / parts).astype(np.int64)


@dataclass(frozen=True)
class Course:
    """The whole run as numbered steps, a span each. It can be sent to a worker."""

    text: Text
    settings: Any
    seed: int
    noises: list[Noise]  # One for each part of the vocabulary.
    frozen_steps: int = 0  # At first only the output table may learn.

    @property
    def steps_an_epoch(self) -> int:
        return -(-self.text.tokens // SPAN)

    def lessons(self, done: int) -> Iterator[tuple[int, int]]:
        """Each remaining step, with the start of its span."""
        for epoch in range(done // self.steps_an_epoch, self.settings.epochs):
            spans = np.random.default_rng([self.seed, epoch]).permutation(self.steps_an_epoch)
            steps = enumerate((spans * SPAN).tolist(), epoch * self.steps_an_epoch)
            yield from (lesson for lesson in steps if lesson[0] >= done)

    def learn(self, model: Model, lesson: tuple[int, int], block: tuple[int, int] = (0, 0)) -> Loss:
        """Train on one span: its centres in part `block[0]`, its contexts in part `block[1]`."""
        (step, start), settings, parts = lesson, self.settings, len(self.noises)
        thinning = derived_seed(self.seed, step // self.steps_an_epoch)
        span, centres, partners = _select(self.text.span(start, SPAN, settings.window, thinning), parts, *block)
        random, noise = np.random.default_rng([self.seed, step, *block]), self.noises[block[1]]
        tiles = -(-len(centres) // TILE)
        radii = random.integers(1, settings.window + 1, tiles)
        elapsed = (step + np.arange(tiles) / max(tiles, 1)) / (settings.epochs * self.steps_an_epoch)
        shared = shared_negatives(settings, parts)
        draws = shared[radii].sum() + ROUND * (tiles + 1) + shared[-1]
        plan = Plan(
            centres,
            partners,
            radii,
            (settings.rate * np.maximum(1 - elapsed**SHARE[1], FINAL_RATE)).astype(np.float32),
            noise.draw(draws, int(random.integers(1 << 62))),
            shared,
            negative=settings.negative * noise.mass / sum(other.mass for other in self.noises),
            input_rate=float(step >= self.frozen_steps),
        )
        reach = 2 * settings.window * (1 if parts == 1 else TILE) + (parts > 1) * TILE
        tile = Tile.allocate(settings.dim, reach, int(shared[-1]))
        return train_tiles(model, span, plan, tile, settings.method == "cbow")


def _select(span: Span, parts: int, i: int, j: int) -> tuple[Span, NDArray[np.int32], NDArray[np.int32]]:
    """The span with words numbered within their parts, and the positions of parts i and j."""
    positions = np.arange(len(span.words), dtype=np.int32)
    if parts == 1:
        return span, positions[span.first : span.last], positions
    rows = span.words // parts
    part, inside = span.words - rows * parts, slice(span.first, span.last)
    return span._replace(words=rows), positions[inside].compress(part[inside] == i), positions.compress(part == j)


class SharedTrainer:
    """Every thread updates the same two tables, without locks."""

    def __init__(self, course: Course, tables: list[Floats], pieces: Pieces, workshop: Workshop) -> None:
        self.course, self.workshop = course, workshop
        self.steps_an_epoch = course.steps_an_epoch
        self.model = Model(*tables, pieces.offsets, pieces.rows, course.settings.dim)

    def steps(self, done: int) -> Iterator[tuple[int, Loss]]:
        learn = partial(self.course.learn, self.model)
        for loss in self.workshop.map(learn, self.course.lessons(done)):
            yield 1, loss

    def tables(self) -> list[Floats]:
        return [self.model.inputs, self.model.outputs]

    def diverged(self, loss: float) -> bool:
        return False


class BlockTrainer:
    """Skip-gram on a grid. Each round of spans is read once for every diagonal.

    Every pair of words is learnt in exactly one block, with negatives from that block's contexts,
    so the result is that of a serial run in another order. No replicas need merging.
    """

    def __init__(self, course: Course, tables: list[Floats], workshop: Workshop) -> None:
        self.course, self.steps_an_epoch = course, course.steps_an_epoch
        self.grid = Grid(*tables, parts=len(course.noises), workshop=workshop)
        self.round = max(1, course.settings.epochs * course.steps_an_epoch // ROUNDS[0])
        if workshop.client is None:
            self.round = min(self.round, 32)

    def steps(self, done: int) -> Iterator[tuple[int, Loss]]:
        lessons: list[tuple[int, int]] = []
        for step, start in self.course.lessons(done):
            lessons.append((step, start))
            if (step % self.steps_an_epoch + 1) % self.round == 0 or (step + 1) % self.steps_an_epoch == 0:
                work = partial(_train_block, self.course, lessons)
                shifts = np.random.default_rng([self.course.seed, step]).permutation(self.grid.parts)
                loss, weight = np.sum([self.grid.train_diagonal(int(s), work) for s in shifts], axis=0)
                yield len(lessons), (loss, weight)
                lessons = []

    def tables(self) -> list[Floats]:
        return [self.grid.table(0), self.grid.table(1)]


ROUNDS = [100]


def _train_block(
    course: Course, lessons: list[tuple[int, int]], i: int, j: int, inputs: Floats, outputs: Floats
) -> Loss:
    pieces = Pieces.plain(len(inputs))
    model = Model(inputs, outputs, pieces.offsets, pieces.rows, course.settings.dim)
    loss, weight = np.sum([course.learn(model, lesson, (i, j)) for lesson in lessons], axis=0)
    return loss, weight
