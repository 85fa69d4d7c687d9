"""The two tables of word2vec, as one thread reads and writes them.

Threads share rows without locks. Each adds to a row in place, so a race can lose one small step
and can corrupt nothing. But the commonest words are in nearly every tile, and cores would queue
for their cache lines. So a thread learns those rows in a copy of its own, and keeps trading its
changes for the others'.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline
from polyseme.kernels.simd import LANES, aligned_zeros, load, prefetch, store
from polyseme.training.links import Numbers
from polyseme.training.workshop import Floats

HOT_ROWS = 64
TRADE_EVERY = 2 * HOT_ROWS  # Tiles between two trades of one row.


class Table(NamedTuple):
    """The first `hot` rows are used at `shift` floats from their place: in `own`.

    `own` holds this thread's copies, then each copy as it was when last traded.
    """

    rows: Floats
    hot: int
    own: Floats
    shift: int
    share: float

    @classmethod
    def of(cls, rows: Floats, hot: int = 0, threads: int = 1) -> "Table":
        own = aligned_zeros(2 * hot, rows.shape[1])
        own[:hot] = own[hot:] = rows[:hot].copy()  # Read once, while others write.
        shift = (own.ctypes.data - rows.ctypes.data) // rows.itemsize
        # A hot row settles between two trades, so the threads' steps, if added, would overshoot.
        return cls(rows, hot, own, shift, 1 / threads)


class Model(NamedTuple):
    """Input word w is the mean of the rows `pieces[piece_offsets[w]:piece_offsets[w + 1]]`."""

    inputs: Table
    outputs: Table
    piece_offsets: Numbers
    pieces: NDArray[np.int32]
    dim: int


@inline
def start_of(table: Table, row: int) -> int:
    """Where a row begins, counted from the start of the shared rows."""
    return int(row * table.rows.shape[1] + (row < table.hot) * table.shift)


@inline
def fetch_row(table: Table, row: int) -> None:
    start = start_of(table, row)
    for k in range(0, table.rows.shape[1], LANES):
        prefetch(table.rows, start + k)


@inline
def trade(model: Model, row: int) -> None:
    """If the row is hot, add this thread's share of its changes, and take up everyone's."""
    if row < model.outputs.hot:
        _merge(model.inputs, row)
        _merge(model.outputs, row)


@inline
def _merge(table: Table, row: int) -> None:
    width = table.rows.shape[1]
    for at in range(row * width, (row + 1) * width, LANES):
        before = at + table.hot * width
        change = load(table.own, at) - load(table.own, before)
        merged = load(table.rows, at) + change * table.share
        store(table.rows, at, merged)
        store(table.own, at, merged)
        store(table.own, before, merged)


@inline
def has_subwords(model: Model) -> bool:
    return len(model.pieces) >= len(model.piece_offsets)


@inline
def fetch_word(model: Model, word: int, is_input: bool) -> None:
    if is_input and has_subwords(model):
        for piece in range(model.piece_offsets[word], model.piece_offsets[word + 1]):
            fetch_row(model.inputs, model.pieces[np.uint64(piece)])
    else:
        fetch_row(model.inputs if is_input else model.outputs, word)


@inline
def compose(model: Model, word: int, out: Floats, row: int) -> None:
    first, stop = model.piece_offsets[word], model.piece_offsets[word + 1]
    width, share = out.shape[1], np.float32(1) / np.float32(stop - first)
    own = start_of(model.inputs, word)
    for k in range(0, width, LANES):
        total = load(model.inputs.rows, own + k)
        for piece in range(first + 1, stop):
            total = total + load(model.inputs.rows, model.pieces[np.uint64(piece)] * width + k)
        store(out, row * width + k, total * share)


@inline
def add_to_pieces(model: Model, word: int, steps: Floats, row: int) -> None:
    """As in fastText, each piece of a word takes the whole step."""
    table, width = model.inputs, steps.shape[1]
    for piece in range(model.piece_offsets[word], model.piece_offsets[word + 1]):
        start = start_of(table, model.pieces[np.uint64(piece)])
        for k in range(0, width, LANES):
            store(table.rows, start + k, load(table.rows, start + k) + load(steps, row * width + k))
