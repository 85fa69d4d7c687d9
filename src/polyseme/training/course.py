"""A word2vec run as numbered steps: which span comes when, at what rate, with which noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import kernel
from polyseme.training.grid import Loss
from polyseme.training.links import TILE
from polyseme.training.noise import Noise
from polyseme.training.spans import Span, Text, derived_seed
from polyseme.training.tables import Model
from polyseme.training.tiles import ROUND, Plan, Tile, train_tiles

Lesson: TypeAlias = tuple[int, int]  # A step's number, and the first token of its span.

FINAL_RATE = 0.004  # As a share of the first.


@dataclass(frozen=True)
class Course:
    """All that a worker needs to run any step."""

    text: Text
    settings: Any
    seed: int
    noises: list[Noise]  # One for each part of the vocabulary.
    span: int  # Tokens in a step.
    frozen: float = 0  # The share of the run, at its start, in which only the outputs learn.

    @property
    def steps_an_epoch(self) -> int:
        return -(-self.text.tokens // self.span)

    def lessons(self, done: int) -> Iterator[Lesson]:
        for epoch in range(done // self.steps_an_epoch, self.settings.epochs):
            spans = np.random.default_rng([self.seed, epoch]).permutation(self.steps_an_epoch)
            steps = enumerate((spans * self.span).tolist(), epoch * self.steps_an_epoch)
            yield from (lesson for lesson in steps if lesson[0] >= done)

    def learn(self, model: Model, lesson: Lesson, block: tuple[int, int] = (0, 0)) -> Loss:
        """Train on one span: its centres in part `block[0]`, its contexts in part `block[1]`."""
        (step, start), settings, parts = lesson, self.settings, len(self.noises)
        thinning = derived_seed(self.seed, step // self.steps_an_epoch)
        span = self.text.span(start, self.span, settings.window, thinning)
        centres, partners = _select(span, parts, *block)
        if not len(centres) or not len(partners):
            return 0.0, 0.0
        tiles = -(-len(centres) // TILE)
        random, noise = np.random.default_rng([self.seed, step, *block]), self.noises[block[1]]
        radii = random.integers(1, settings.window + 1, tiles)
        steps = settings.epochs * self.steps_an_epoch
        elapsed = (step + np.arange(tiles) / tiles) / steps
        # A rate that falls late learns more in the same passes than one that falls linearly.
        rates = settings.rate * np.maximum(1 - elapsed**2, FINAL_RATE) / self.text.crowding
        shared = self._shared_negatives()
        draws = shared[radii].sum() + ROUND * tiles
        plan = Plan(
            centres,
            partners,
            radii,
            rates.astype(np.float32),
            noise.draw(draws, int(random.integers(1 << 62))),
            shared,
            negative=settings.negative * noise.mass / sum(other.mass for other in self.noises),
            inputs_learn=step >= int(self.frozen * steps),
        )
        # The centres of a part lie apart, so each may have a whole window of partners to itself.
        reach = (2 * settings.window + 1) * (1 if parts == 1 else TILE)
        tile = Tile.allocate(settings.dim, reach, int(shared[-1]))
        return train_tiles(model, span, plan, tile, settings.method == "cbow")

    def _shared_negatives(self) -> NDArray[np.int64]:
        """How many negatives a tile draws, by its radius. With fewer, analogies suffer first."""
        radii = np.arange(self.settings.window + 1)
        examples = np.full(len(radii), 2.5) if self.settings.method == "cbow" else 2 * radii
        wanted = 4 * np.sqrt(examples * self.settings.negative) / len(self.noises)
        return np.asarray(np.ceil(wanted), np.int64)


@kernel
def _select(span: Span, parts: int, i: int, j: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The positions of parts i and j. The span's words are renumbered within their parts."""
    centres, partners = (
        np.empty(len(span.words) + 1, np.int32),
        np.empty(len(span.words) + 1, np.int32),
    )
    if parts == 1:
        for position in range(len(span.words)):
            partners[position] = position
        return partners[span.first : span.last], partners[:-1]
    centre = partner = np.uint64(0)
    for position in range(len(span.words)):
        span.words[position], part = divmod(np.uint32(span.words[position]), np.uint32(parts))
        centres[centre] = partners[partner] = position
        centre += np.uint64((part == i) & (position >= span.first) & (position < span.last))
        partner += np.uint64(part == j)
    return centres[:centre], partners[:partner]
