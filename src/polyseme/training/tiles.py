"""The word2vec kernel: skip-gram and CBOW on tiles of sixteen neighbouring words.

The centres of a tile share their context words and one set of negatives, so with H the hidden
vectors and O the output rows, an update is three small matrix products:

    S = O H'        G = wanted - weight * sigmoid(S)        dH = G' O        dO = G H

A tile draws fewer negatives than word2vec would and weights them to the same expected gradient.
Threads update the tables without locks. Each adds to a row in place, so a race can lose one
small step and can corrupt nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline, kernel
from polyseme.kernels.products import (
    BLOCK,
    REGISTER,
    TALL_BLOCK,
    add_product,
    set_product,
    set_tall_product,
    transpose,
)
from polyseme.kernels.simd import (
    LANES,
    aligned_zeros,
    at_most,
    count_less,
    differs,
    load,
    maximum,
    minimum,
    prefetch,
    store,
)
from polyseme.training.logistic import logistic_loss, to_gradients
from polyseme.training.spans import Span

Floats = NDArray[np.float32]
Numbers = NDArray[np.int64]

TILE = LANES
ROUND = 8  # A tile's output rows are topped up to a multiple of this with further negatives.
LOSS_EVERY = 16  # The loss is measured on one tile in this many.
FAR = 1 << 24


class Model(NamedTuple):
    """Input word w is the mean of the rows `pieces[piece_offsets[w]:piece_offsets[w + 1]]`."""

    inputs: Floats
    outputs: Floats
    piece_offsets: Numbers
    pieces: NDArray[np.int32]
    dim: int


class Plan(NamedTuple):
    """All that is random or scheduled in one call. `radii` and `rates` have an entry a tile."""

    centres: NDArray[np.int32]  # Positions in the span.
    partners: NDArray[np.int32]  # Positions that may be context.
    radii: Numbers
    rates: Floats
    noise: NDArray[np.int32]
    shared: Numbers  # The least number of negatives that a tile draws, by its radius.
    negative: float
    input_rate: float  # Relative to `rates`.


class Tile(NamedTuple):
    """Working memory. A link joins a partner (a row) to a centre (a lane)."""

    lanes: Floats
    centre_words: Numbers
    partner_words: Numbers
    links: Floats
    link_bands: Numbers  # The first and last-but-one lane of each row's links.
    rows: Numbers
    scores: Floats
    hidden: Floats
    transposed: Floats
    context: Floats
    diagonal: Floats
    diagonal_bands: Numbers

    @classmethod
    def allocate(cls, dim: int, partners: int, negatives: int) -> "Tile":
        partners += TILE + ROUND
        rows = partners + negatives + ROUND
        diagonal = aligned_zeros(TILE, TILE)
        np.fill_diagonal(diagonal, 1)
        return cls(
            aligned_zeros(4, TILE),
            np.zeros(TILE, np.int64),
            np.zeros(partners, np.int64),
            aligned_zeros(partners, TILE),
            np.zeros((partners, 2), np.int64),
            np.zeros(rows, np.int64),
            aligned_zeros(rows, TILE),
            aligned_zeros(2 * TILE, dim),
            aligned_zeros(dim + LANES, TILE),
            aligned_zeros(partners, dim),
            diagonal,
            np.arange(TILE)[:, None] + np.arange(2),
        )


# The rows of `Tile.lanes`: each centre's position, the ends of its window, its number of contexts.
POSITION, LOW, HIGH, CONTEXTS = range(0, 4 * TILE, TILE)


@inline
def _link(span: Span, plan: Plan, tile: Tile, number: int, partner: int) -> tuple[int, int, int]:
    """Find each centre's window and the partners inside it. `partner` is where to start looking."""
    centres = min(TILE, len(plan.centres) - number * TILE)
    radius, lanes = plan.radii[number], tile.lanes
    for lane in range(TILE):
        position = plan.centres[np.uint64(number * TILE + min(lane, centres - 1))]
        sentence = span.sentences[np.uint64(position)]
        low = max(position - radius, span.opens[np.uint64(sentence)])
        high = min(position + radius, span.opens[np.uint64(sentence + 1)] - 1)
        tile.centre_words[lane] = span.words[np.uint64(position)]
        lanes[0, lane], lanes[1, lane], lanes[2, lane] = position, low, high
        lanes[3, lane] = high - low
    last = int(lanes[2, TILE - 1])
    for lane in range(centres, TILE):
        lanes[1, lane], lanes[2, lane], lanes[3, lane] = FAR, FAR, 0
    while partner > 0 and plan.partners[partner - 1] >= lanes[1, 0]:
        partner -= 1
    positions, lows, highs = load(lanes, POSITION), load(lanes, LOW), load(lanes, HIGH)
    count = 0
    while partner < len(plan.partners) and plan.partners[np.uint64(partner)] <= last:
        at = plan.partners[np.uint64(partner)]
        row = np.uint64(count)
        store(
            tile.links,
            count * TILE,
            at_most(lows, at) * at_most(at, highs) * differs(positions, at),
        )
        first, stop = count_less(highs, at), count_less(lows, at + 1)
        tile.link_bands[row, 0], tile.link_bands[row, 1] = first, stop
        tile.partner_words[row] = span.words[np.uint64(at)]
        count += first < stop
        partner += 1
    return centres, count, partner


@inline
def _rows_of_lanes(bands: Numbers, rows: int, lane: int) -> tuple[int, int]:
    """The rows that are linked to the block of lanes from `lane`."""
    start = stop = 0
    for row in range(rows):
        start += bands[row, 1] <= lane
        stop += bands[row, 0] < lane + BLOCK
    return start, stop


@inline
def _gather(model: Model, words: Numbers, count: int, out: Floats) -> None:
    width = out.shape[1]
    for i in range(count):
        word = np.uint64(words[i])
        start, stop = model.piece_offsets[word], model.piece_offsets[word + np.uint64(1)]
        share = np.float32(1) / np.float32(stop - start)
        for k in range(0, width, LANES):
            mean = load(model.inputs, model.pieces[np.uint64(start)] * width + k)
            for piece in range(start + 1, stop):
                mean = mean + load(model.inputs, model.pieces[np.uint64(piece)] * width + k)
            store(out, i * width + k, mean * share)


@inline
def _scatter(
    model: Model, words: Numbers, count: int, steps: Floats, first: int, rate: float
) -> None:
    """As in fastText, each piece of a word takes the whole step."""
    width = steps.shape[1]
    for i in range(count):
        word = np.uint64(words[i])
        for piece in range(model.piece_offsets[word], model.piece_offsets[word + np.uint64(1)]):
            row = model.pieces[np.uint64(piece)] * width
            for k in range(0, width, LANES):
                change = load(steps, (first + i) * width + k) * rate
                store(model.inputs, row + k, load(model.inputs, row + k) + change)


@inline
def _fetch(table: Floats, row: int) -> None:
    for k in range(0, table.shape[1], LANES):
        prefetch(table, row * table.shape[1] + k)


@inline
def _fetch_word(
    model: Model, span: Span, positions: NDArray[np.int32], at: int, output: bool
) -> None:
    word = span.words[np.uint64(positions[np.uint64(min(at, len(positions) - 1))])]
    if output:
        _fetch(model.outputs, word)
    else:
        for piece in range(model.piece_offsets[word], model.piece_offsets[word + 1]):
            _fetch(model.inputs, model.pieces[np.uint64(piece)])


@kernel
def train_tiles(
    model: Model, span: Span, plan: Plan, tile: Tile, cbow: bool
) -> tuple[float, float]:
    """Learn from every centre of the plan. Returns a sample of the loss, and its weight."""
    dim, width = model.dim, model.inputs.shape[1]
    outputs, hidden, scores = (model.outputs, tile.rows), (tile.hidden, width), tile.scores
    wanted, bands = (tile.diagonal, tile.diagonal_bands) if cbow else (tile.links, tile.link_bands)
    targets = tile.centre_words if cbow else tile.partner_words
    steps = tile.hidden[TILE:]
    partner = drawn = 0
    loss = weight = 0.0
    for number in range(len(plan.radii)):
        centres, partners, partner = _link(span, plan, tile, number, partner)
        contexts, rate = load(tile.lanes, CONTEXTS), plan.rates[number]
        if cbow:
            _gather(model, tile.partner_words, partners, tile.context)
            share = 1 / maximum(contexts, 1)
            for row in range(partners):
                store(scores, row * TILE, load(tile.links, row * TILE) * share)
            for lane in range(0, TILE, BLOCK):
                band = _rows_of_lanes(tile.link_bands, partners, lane)
                set_product(hidden, (scores, 1, TILE), (tile.context, width), lane, (band,), dim)
            positives, examples = centres, minimum(contexts, 1)
        else:
            _gather(model, tile.centre_words, TILE, tile.hidden)
            positives, examples = partners, contexts

        rows = (positives + plan.shared[plan.radii[number]] + ROUND - 1) // ROUND * ROUND
        for row in range(positives):
            tile.rows[row] = targets[row] * width
        for row in range(positives, rows):
            tile.rows[np.uint64(row)] = plan.noise[np.uint64(drawn + row - positives)] * width
        drawn += rows - positives
        noise_weight = examples * (plan.negative / (rows - positives))

        for lane in range(0, TILE, REGISTER):
            for k in range(0, dim, REGISTER):
                transpose((tile.transposed, TILE), hidden, lane, k)
        for row in range(0, rows, TALL_BLOCK):
            set_tall_product(
                (scores, TILE), outputs, (tile.transposed, TILE), row, ((0, dim),), TILE
            )
            if row < TILE:
                for lane in range(row, row + TALL_BLOCK):
                    _fetch_word(model, span, plan.centres, (number + 1) * TILE + lane, cbow)
        if number % LOSS_EVERY == 0:
            tile_loss, tile_weight = logistic_loss(scores, wanted, positives, rows, noise_weight)
            loss, weight = loss + tile_loss, weight + tile_weight
        pull, push = minimum(contexts, 1) * rate, noise_weight * rate
        to_gradients(scores, wanted, positives, rows, pull, push)

        for lane in range(0, TILE, BLOCK):
            linked = _rows_of_lanes(bands, positives, lane), (positives, rows)
            set_product((steps, width), (scores, 1, TILE), outputs, lane, linked, dim)
            for i in range(lane, lane + BLOCK):
                _fetch_word(model, span, plan.partners, partner + i, not cbow)
        for row in range(0, rows, BLOCK):
            band = (
                (bands[row, 0], bands[row + BLOCK - 1, 1])
                if row + BLOCK <= positives
                else (0, TILE)
            )
            add_product(outputs, (scores, TILE), hidden, row, (band,), dim)
            for ahead in range(max(row - positives, 0), row + BLOCK - positives):
                _fetch(model.outputs, plan.noise[np.uint64(drawn + ahead)])

        if cbow:
            for row in range(0, partners, BLOCK):
                band = tile.link_bands[row, 0], tile.link_bands[min(row + BLOCK, partners) - 1, 1]
                set_product(
                    (tile.context, width), (tile.links, TILE), (steps, width), row, (band,), dim
                )
            _scatter(model, tile.partner_words, partners, tile.context, 0, plan.input_rate)
        else:
            _scatter(model, tile.centre_words, centres, steps, 0, plan.input_rate)
    return loss, weight
