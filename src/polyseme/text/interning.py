"""Number distinct words without a Python string for each, and without holding the GIL."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline, kernel

_LINE_BREAK = 10


class WordTable:
    """Gives each new spelling the next id. No word may hold a line break.

    >>> table = WordTable()
    >>> table.number(["b", "a", "b"]).tolist(), table.number(["c", "a"]).tolist(), table.words()
    ([0, 1, 0], [2, 1], ['b', 'a', 'c'])
    """

    def __init__(self) -> None:
        self._size = 0
        self._slots = np.zeros(0, np.int32)  # Open addressing; a slot holds an id, or -1.
        self._listed = np.zeros(0, np.uint32)  # The spellings, a line each.
        self._listed_at = np.zeros(1, np.int64)

    def __len__(self) -> int:
        return self._size

    def words(self) -> list[str]:
        listed = self._listed[: self._listed_at[self._size]]
        return str(listed.data, "utf-32-le").split("\n")[:-1]

    def number(self, words: Sequence[str]) -> NDArray[np.int32]:
        codes = np.frombuffer("\n".join([*words, ""]).encode("utf-32-le"), np.uint32)
        ends = np.flatnonzero(codes == _LINE_BREAK)
        return self.number_spans(codes, np.append(0, ends + 1)[:-1], ends)

    def number_spans(
        self, codes: NDArray[np.uint32], starts: NDArray[np.int64], ends: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        """The id of each span of `codes`. The spans must be parted by at least one character."""
        words, characters = self._size + len(starts), self._listed_at[self._size] + len(codes) + 1
        if 4 * words >= 3 * len(self._slots) or characters > len(self._listed):
            self._grow(words + self._size // 2, characters + len(self._listed) // 2)
        ids = np.empty(len(starts), np.int32)
        state = self._slots, self._listed, self._listed_at, self._size
        self._size = _number_spans(codes, starts, ends, *state, ids)
        return ids

    def _grow(self, words: int, characters: int) -> None:
        bounds = self._listed_at[: self._size + 1]
        old = self._listed[: bounds[-1]]
        old.flags.writeable = False  # As all other text is, so that the kernel is compiled once.
        self._slots = np.full(1 << (4 * words // 3 + 1).bit_length(), -1, np.int32)
        self._listed = np.empty(characters + 1, np.uint32)
        self._listed_at = np.zeros(len(self._slots), np.int64)
        self._size = 0
        self.number_spans(old, bounds[:-1], bounds[1:] - 1)


@kernel
def _number_spans(
    codes: NDArray[np.uint32],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    slots: NDArray[np.int32],
    listed: NDArray[np.uint32],
    listed_at: NDArray[np.int64],
    words: int,
    ids: NDArray[np.int32],
) -> int:
    """Fill `ids`, listing each new spelling, and return how many words there now are."""
    mask = len(slots) - 1
    for token in range(len(starts)):
        start, size = starts[token], ends[token] - starts[token]
        slot = _hash(codes, start, size) & mask
        while slots[slot] >= 0 and not _spelt(codes, start, size, listed, listed_at, slots[slot]):
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            at = listed_at[words]
            for place in range(size):
                listed[at + place] = codes[start + place]
            listed[at + size] = _LINE_BREAK
            slots[slot] = words
            words += 1
            listed_at[words] = at + size + 1
        ids[token] = slots[slot]
    return words


@inline
def _hash(codes: NDArray[np.uint32], start: int, size: int) -> int:
    """FNV-1a, mixed once more so that the last character reaches the bits that are used."""
    value = np.uint64(0xCBF29CE484222325)
    for place in range(start, start + size):
        value = (value ^ np.uint64(codes[place])) * np.uint64(0x100000001B3)
    return np.int64((value * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32))  # type: ignore[return-value]


@inline
def _spelt(
    codes: NDArray[np.uint32],
    start: int,
    size: int,
    listed: NDArray[np.uint32],
    listed_at: NDArray[np.int64],
    word: int,
) -> bool:
    at = listed_at[word]
    same = listed_at[word + 1] - at == size + 1
    place = 0
    while same and place < size:
        same = listed[at + place] == codes[start + place]
        place += 1
    return bool(same)
