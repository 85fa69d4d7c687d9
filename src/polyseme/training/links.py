"""Which words of a tile are context for which of its sixteen centres."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline
from polyseme.kernels.products import BLOCK
from polyseme.kernels.simd import (
    LANES,
    aligned_zeros,
    at_most,
    count_less,
    differs,
    load,
    splat,
    store,
)
from polyseme.training.spans import Span
from polyseme.training.workshop import Floats

Numbers: TypeAlias = NDArray[np.int64]
Positions: TypeAlias = NDArray[np.int32]

TILE = LANES
FAR = 1 << 24  # Beyond any span, and still exact as a float.
# The rows of `Window.lanes`: a centre's position, the ends of its window, its number of contexts.
POSITION, LOW, HIGH, CONTEXTS = range(0, 4 * TILE, TILE)


class Side(NamedTuple):
    """A row for each word. Its links are 1 in the lanes of the centres that it goes with.

    Those lanes lie within the row's band, a (start, stop) pair, and bands only move right.
    """

    words: Numbers
    links: Floats
    bands: Numbers

    @classmethod
    def diagonal(cls, rows: int) -> "Side":
        links = aligned_zeros(rows, TILE)
        np.fill_diagonal(links, 1)
        return cls(np.zeros(rows, np.int64), links, np.arange(rows)[:, None] + np.arange(2))


class Window(NamedTuple):
    """A centre goes with itself alone, and a partner with each centre that it is near."""

    lanes: Floats
    centres: Side
    partners: Side

    @classmethod
    def allocate(cls, partners: int) -> "Window":
        return cls(aligned_zeros(4, TILE), Side.diagonal(TILE), Side.diagonal(partners))


@inline
def place_centres(window: Window, span: Span, centres: Positions, first: int, radius: int) -> int:
    """Give a lane to each centre from `first` on, and return how many there are."""
    count, lanes = min(TILE, len(centres) - first), window.lanes
    for lane in range(count):
        position = centres[np.uint64(first + lane)]
        sentence = span.sentences[np.uint64(position)]
        low = max(position - radius, span.opens[np.uint64(sentence)])
        high = min(position + radius, span.opens[np.uint64(sentence + 1)] - 1)
        window.centres.words[lane] = span.words[np.uint64(position)]
        lanes[0, lane], lanes[1, lane], lanes[2, lane] = position, low, high
        lanes[3, lane] = high - low
    for lane in range(count, TILE):
        lanes[1, lane], lanes[2, lane], lanes[3, lane] = FAR, FAR, 0
    return count


@inline
def link_partners(
    window: Window, span: Span, partners: Positions, partner: int, centres: int
) -> tuple[int, int]:
    """Look from `partner` for those near a centre. Returns how many, and where the search ended."""
    lanes, side, count = window.lanes, window.partners, 0
    positions, lows, highs = load(lanes, POSITION), load(lanes, LOW), load(lanes, HIGH)
    lowest, highest = int(lanes[1, 0]), int(lanes[2, centres - 1])
    while partner > 0 and partners[np.uint64(partner - 1)] >= lowest:
        partner -= 1
    while partner < len(partners) and partners[np.uint64(partner)] <= highest:
        at, row = partners[np.uint64(partner)], np.uint64(count)
        near = at_most(lows, at) * at_most(at, highs)
        store(side.links, count * TILE, near * differs(positions, at))
        start, stop = count_less(highs, at), count_less(lows, at + 1)
        side.bands[row, 0], side.bands[row, 1] = start, stop
        side.words[row] = span.words[np.uint64(at)]
        count += start < stop
        partner += 1
    for spare in range(count, count + BLOCK - 1):  # Products take whole blocks of rows.
        store(side.links, spare * TILE, splat(0))
    return count, partner


@inline
def rows_of_lanes(side: Side, rows: int, lane: int) -> tuple[int, int]:
    """Of the first `rows`, those that are linked to the block of lanes from `lane`."""
    start = stop = 0
    for row in range(rows):
        start += side.bands[row, 1] <= lane
        stop += side.bands[row, 0] < lane + BLOCK
    return start, stop


@inline
def lanes_of_rows(side: Side, rows: int, row: int) -> tuple[int, int]:
    """The lanes that are linked to the block from `row`: all, if it reaches beyond `rows`."""
    if row + BLOCK > rows:
        return 0, TILE
    return side.bands[np.uint64(row), 0], side.bands[np.uint64(row + BLOCK - 1), 1]
