"""Race-free parallel training: two tables, each dealt into parts, visited block by block.

Word w lives in part `w % parts`, so the parts are equally busy. Block (i, j) touches only part i
of the word table and part j of the context table. The blocks of one diagonal therefore share
nothing, and give the same bytes whether one thread, many threads or a cluster runs them.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from polyseme.kernels.simd import aligned_copy
from polyseme.training.workshop import Floats, Shelved, Workshop, discard, fetch, shelve

Loss: TypeAlias = tuple[float, float]  # A weighted sum, and the sum of its weights.
TrainBlock: TypeAlias = Callable[[int, int, Floats, Floats], Loss]
_Block: TypeAlias = tuple[int, int, Shelved, Shelved]


class Grid:
    def __init__(self, tables: list[Floats], parts: int, workshop: Workshop) -> None:
        """Takes the tables out of `tables`, so that their memory is freed."""
        self.parts, self.workshop = parts, workshop
        self.dealt = [self._deal(tables.pop(0)), self._deal(tables.pop(0))]

    def _deal(self, table: Floats) -> list[Shelved]:
        parts = (aligned_copy(table[part :: self.parts]) for part in range(self.parts))
        return [shelve(part, self.workshop.shelf()) for part in parts]

    def train_diagonal(self, shift: int, train_block: TrainBlock) -> Loss:
        words, contexts = self.dealt
        pairs = [(i, (i + shift) % self.parts) for i in range(self.parts)]
        blocks = [(i, j, words[i], contexts[j]) for i, j in pairs]
        groups = min(self.workshop.workers, self.parts)
        work = partial(_train_blocks, train_block, self.workshop.shelf())
        losses = np.zeros((self.parts, 2))
        for results in self.workshop.map(work, [blocks[n::groups] for n in range(groups)]):
            for (i, j, word_part, context_part), loss in results:
                words[i], contexts[j], losses[i] = word_part, context_part, loss
        for _, _, *old in blocks:
            for part in old:
                discard(part)
        return losses[:, 0].sum(), losses[:, 1].sum()

    def tables(self) -> list[Floats]:
        """Both tables, in the vocabulary's order again."""
        return [_joined([fetch(part) for part in parts]) for parts in self.dealt]


def _joined(parts: list[Floats]) -> Floats:
    whole = np.empty((sum(map(len, parts)), parts[0].shape[1]), np.float32)
    for number, part in enumerate(parts):
        whole[number :: len(parts)] = part
    return whole


def _train_blocks(
    train_block: TrainBlock, shelf: Path | None, blocks: list[_Block]
) -> list[tuple[_Block, Loss]]:
    """Shelved parts are copied and never changed, so a dead worker's task can simply run again."""
    results = []
    for i, j, *shelved in blocks:
        words, contexts = (aligned_copy(fetch(p)) if isinstance(p, Path) else p for p in shelved)
        loss = train_block(i, j, words, contexts)
        results.append(((i, j, shelve(words, shelf), shelve(contexts, shelf)), loss))
    return results
