"""Character n-grams, hashed as fastText hashes them, and the vectors they give unseen words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.storage.stores import Draft, Store
from polyseme.vectors.nearest import inverse_lengths

_FNV_START = np.uint32(2166136261)
_FNV_PRIME = np.uint32(16777619)


def ngram_buckets(
    words: Sequence[str], shortest: int, longest: int, buckets: int
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The bucket of every n-gram of `<word>`: word i has `ids[offsets[i]:offsets[i + 1]]`.

    >>> offsets, ids = ngram_buckets(["cat", "a"], 3, 4, 1000)
    >>> offsets.tolist()  # <ca <cat cat cat> at>, then <a>
    [0, 5, 6]
    """
    sizes = np.fromiter(map(len, words), np.int64, len(words)) + 2
    ends = np.cumsum(sizes)
    data = np.frombuffer("".join(f"<{word}>" for word in words).encode(), np.int8)
    # fastText widens each byte as a signed char, which changes the hash of non-ASCII text.
    widened = data.astype(np.uint32)
    first_bytes = np.flatnonzero(data & -64 != -128)
    widths = np.diff(first_bytes, append=len(data))
    characters = len(first_bytes)
    room = np.repeat(ends, sizes) - np.arange(characters)

    longest = min(longest, int(sizes.max(initial=0)))
    hashes = np.full(characters, _FNV_START)
    table = np.zeros((characters, longest), np.int32)
    for length in range(1, longest + 1):
        # Extend the n-gram that starts at every character by one more character (FNV-1a).
        next_bytes, next_widths = first_bytes[length - 1 :], widths[length - 1 :]
        growing = hashes[: len(next_bytes)]
        growing[:] = (growing ^ widened[next_bytes]) * _FNV_PRIME
        for byte in range(1, 4):
            wide = np.flatnonzero(next_widths > byte)
            growing[wide] = (growing[wide] ^ widened[next_bytes[wide] + byte]) * _FNV_PRIME
        table[:, length - 1] = hashes % np.uint32(buckets)

    lengths = np.arange(1, longest + 1)
    wanted = (lengths >= shortest) & (lengths <= room[:, None])
    wanted[np.concatenate([ends - sizes, ends - 1]), :1] = False  # a lone "<" or ">" is no n-gram
    offsets = np.zeros(len(words) + 1, np.int64)
    offsets[1:] = np.cumsum(wanted.sum(axis=1))[ends - 1]
    return offsets, table[wanted]


@dataclass(frozen=True, eq=False)
class Subwords:
    """Vectors of hashed n-grams. Row i of `matrix` belongs to bucket `used[i]`, which is sorted."""

    shortest: int
    longest: int
    buckets: int
    used: NDArray[np.integer]
    matrix: NDArray[np.float32]

    def vector(self, word: str) -> NDArray[np.float32] | None:
        """The mean of the word's n-gram rows, or None if training met none of its n-grams."""
        _, ids = ngram_buckets([word], self.shortest, self.longest, self.buckets)
        rows = np.searchsorted(self.used, ids.astype(self.used.dtype))
        inside = rows < len(self.used)
        rows = rows[inside][self.used[rows[inside]] == ids[inside]]
        found = self.matrix[rows]
        # Checked here, as a scan of every bucket would slow the opening of a large model.
        if np.isnan(inverse_lengths(found)).any():
            raise InputError(f"The model is damaged: a subword of '{word}' is not finite.")
        return np.asarray(found.mean(axis=0)) if len(rows) else None

    def sizes(self) -> dict[str, int]:
        return {"shortest": self.shortest, "longest": self.longest, "buckets": self.buckets}

    def write(self, draft: Draft) -> None:
        draft.details["subwords"] = self.sizes()
        draft.array("subword_buckets", self.used.astype(np.int32))
        draft.array("subword_matrix", np.asarray(self.matrix, np.float32))

    @classmethod
    def read(cls, store: Store, dim: int) -> Self:
        used = store.array("subword_buckets", np.int32, (None,))
        matrix = store.array("subword_matrix", np.float32, (len(used), dim))
        return cls(**store.details["subwords"], used=used, matrix=matrix)
