"""Number the distinct words of a text without making a Python string for each token."""

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline, kernel


@kernel
def distinct_spans(
    codes: NDArray[np.uint32], starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
    """Each span's id, in order of first appearance, and the distinct spellings a line each."""
    slots = 16
    while slots < len(starts) + len(starts) // 4 + 1:
        slots *= 2
    table = np.full(slots, -1, np.int32)  # Open addressing; a slot holds an id.
    ids = np.empty(len(starts), np.int32)
    listed = np.empty(len(codes) + 1, np.uint32)
    listed_at = np.zeros(len(starts) + 1, np.int64)
    words = 0
    for token in range(len(starts)):
        start, size = starts[token], ends[token] - starts[token]
        slot = _hash(codes, start, size) & (slots - 1)
        while table[slot] >= 0 and not _spelt(codes, start, size, listed, listed_at, table[slot]):
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            at = listed_at[words]
            for place in range(size):
                listed[at + place] = codes[start + place]
            listed[at + size] = 10
            table[slot] = words
            words += 1
            listed_at[words] = at + size + 1
        ids[token] = table[slot]
    return ids, listed[: listed_at[words]]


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
