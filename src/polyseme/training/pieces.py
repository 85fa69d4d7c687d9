"""A word as a list of input rows: its own, then those of its character n-grams, if any."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.training.workshop import Floats
from polyseme.vectors.subwords import ngram_buckets


@dataclass(frozen=True)
class Pieces:
    """Word w has `rows[offsets[w]:offsets[w + 1]]`. Row `words + n` is the bucket `used[n]`."""

    offsets: NDArray[np.int64]
    rows: NDArray[np.int32]
    used: NDArray[np.int32]

    @classmethod
    def plain(cls, words: int) -> Self:
        return cls(np.arange(words + 1), np.arange(words, dtype=np.int32), np.empty(0, np.int32))

    @classmethod
    def of(cls, words: Sequence[str], settings: Any) -> Self:
        if not getattr(settings, "subwords", False):
            return cls.plain(len(words))
        offsets, ids = ngram_buckets(words, settings.shortest, settings.longest, settings.buckets)
        used, places = np.unique(ids, return_inverse=True)
        rows = np.insert(places + len(words), offsets[:-1], np.arange(len(words)))
        return cls(offsets + np.arange(len(offsets)), rows.astype(np.int32), used)

    @property
    def words(self) -> int:
        return len(self.offsets) - 1

    def compose(self, table: Floats) -> Floats:
        """Each word's vector: the mean of its rows."""
        if not len(self.used):
            return table
        from scipy import sparse

        sizes = np.diff(self.offsets)
        shares = np.repeat(1 / sizes, sizes).astype(np.float32)
        means: Floats = (
            sparse.csr_array((shares, self.rows, self.offsets), (self.words, len(table))) @ table
        )
        return means

    def assign(self, table: Floats, words: NDArray[np.intp], vectors: Floats) -> None:
        """Set the own rows of `words` so that they compose to `vectors`."""
        dim = vectors.shape[1]
        gap = vectors - self.compose(table)[words, :dim]
        table[words, :dim] += gap * np.diff(self.offsets)[words, None].astype(np.float32)
