"""A stretch of the corpus as a trainer sees it: rare words gone, frequent words thinned."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.kernels.jit import inline, kernel
from polyseme.training.workshop import Shelved, fetch, shelve


class Span(NamedTuple):
    """The words at `first <= position < last` are centres. The rest are context at the edges.

    The sentence around position p covers `opens[sentences[p]]` up to `opens[sentences[p] + 1]`.
    """

    words: NDArray[np.int32]
    sentences: NDArray[np.int32]
    opens: NDArray[np.int32]
    first: int
    last: int


@dataclass(frozen=True)
class Text:
    """A corpus's tokens, with each word's chance of being kept. It can be sent to a worker."""

    ids: Shelved
    offsets: Shelved
    keep: Shelved
    tokens: int
    crowding: float  # Above 1 only when there are so few words that a tile keeps repeating them.

    @classmethod
    def of(cls, corpus: Corpus, words: int, sample: float, shelf: Path | None = None) -> Self:
        """Keep the commonest `words` words, subsampled as word2vec does."""
        counts = corpus.vocabulary.counts[:words]
        ratio = sample * counts.sum() / np.maximum(counts, 1) if sample else np.ones(words)
        keep = np.append(np.minimum(np.sqrt(ratio) + ratio, 1), 0)  # The 0 is every rarer word's.
        arrays = corpus.ids, corpus.sentence_offsets, keep.astype(np.float32)
        shares = counts * keep[:-1] / (counts @ keep[:-1])
        ids, offsets, chances = (shelve(array, shelf) for array in arrays)
        return cls(ids, offsets, chances, len(corpus.ids), max(1.0, 32 * float(shares @ shares)))

    def span(self, start: int, length: int, window: int, seed: int) -> Span:
        """`length` tokens from `start`, and `window` more on each side where a sentence goes on.

        A token's fate depends on the seed and its position alone, so neighbouring spans agree,
        and a sentence of any length is learnt as if it had not been divided.
        """
        stop, offsets = min(start + length, self.tokens), fetch(self.offsets)
        around = offsets[offsets.searchsorted(start, "right") - 1 : offsets.searchsorted(stop) + 1]
        words, sentences = np.empty((2, stop - start + 2 * window + 1), np.int32)
        opens = np.empty(len(around), np.int32)
        ids, keep = fetch(self.ids), fetch(self.keep)
        first, last, size = _thin(
            ids, around, start, stop, keep, window, seed, words, sentences, opens
        )
        return Span(words[:size], sentences[:size], opens, first, last)


def derived_seed(*keys: int) -> int:
    return int(np.random.SeedSequence(keys).generate_state(1, np.uint64)[0] >> 2)


@inline
def uniform(seed: int, position: int) -> np.float32:
    """A number in [0, 1) from a multiply-xorshift hash of the seed and the position."""
    bits = (np.uint64(seed) + np.uint64(position)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)


@inline
def _kept(ids: NDArray[np.int32], position: int, keep: NDArray[np.float32], seed: int) -> bool:
    chance = keep[np.uint64(min(ids[np.uint64(position)], len(keep) - 1))]
    return bool(uniform(seed, position) < chance)


@kernel
def _thin(
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
    start: int,
    stop: int,
    keep: NDArray[np.float32],
    window: int,
    seed: int,
    words: NDArray[np.int32],
    sentences: NDArray[np.int32],
    opens: NDArray[np.int32],
) -> tuple[int, int, int]:
    before = after = size = 0
    while start > offsets[0] and before < window:
        start -= 1
        before += _kept(ids, start, keep, seed)
    while stop < offsets[-1] and after < window:
        after += _kept(ids, stop, keep, seed)
        stop += 1
    for sentence in range(len(offsets) - 1):
        opens[sentence] = size
        for position in range(max(start, offsets[sentence]), min(stop, offsets[sentence + 1])):
            words[np.uint64(size)] = ids[np.uint64(position)]
            sentences[np.uint64(size)] = sentence
            size += _kept(ids, position, keep, seed)  # No branch for the processor to mispredict.
    opens[len(offsets) - 1] = size
    return before, size - after, size
