"""Negative samples: words drawn in proportion to their counts to some power."""

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import kernel


class Noise:
    """Walker's alias table, read along a golden-ratio sequence.

    Unlike random draws, that sequence gives each word very nearly its due in any stretch, which
    takes much of the noise out of sharing few negatives.
    """

    def __init__(self, counts: NDArray[np.int64], power: float) -> None:
        weights = counts**power
        self.mass = float(weights.sum())
        self.table = np.empty((len(counts), 2), np.uint32)
        _pair_off(
            weights * (len(counts) / self.mass), np.argsort(-weights, kind="stable"), self.table
        )

    def draw(self, size: int, seed: int) -> NDArray[np.int32]:
        words = np.empty(size, np.int32)
        _draw(self.table, seed, words)
        return words


@kernel
def _pair_off(
    shares: NDArray[np.float64], order: NDArray[np.intp], table: NDArray[np.uint32]
) -> None:
    """Fill each word's slot up to 1 from a word that has more. `order` puts the largest first."""
    giver, taker, spent = 0, len(order) - 1, 0
    for _ in range(len(order)):
        while giver < taker and shares[order[giver]] < 1:
            giver += 1
        if spent < giver:
            word, spent = order[spent], spent + 1
        else:
            word, taker = order[taker], taker - 1
        table[word, 0] = min(max(shares[word], 0.0), 1.0) * (2**32 - 1)
        table[word, 1] = order[giver]
        shares[order[giver]] -= 1 - shares[word]


@kernel
def _draw(table: NDArray[np.uint32], seed: int, words: NDArray[np.int32]) -> None:
    golden, half = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
    for i in range(len(words)):
        point = (((np.uint64(seed) + np.uint64(i)) * golden) >> half) * np.uint64(len(table))
        slot = point >> half
        own, alias = np.uint32(slot), table[slot, 1]
        words[i] = own if np.uint32(point) < table[slot, 0] else alias
