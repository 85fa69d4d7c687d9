"""The word2vec kernel: skip-gram and CBOW on tiles of sixteen neighbouring words.

The centres of a tile share their context words and one set of negatives, so an update is a few
small matrix products. With I the input rows, O the output rows, and L the links from inputs to
centres:

    H = mean(L' I)     G = wanted - weight * sigmoid(O H')     dO = G H     dI = L G' O

In skip-gram the inputs are the centres and the outputs their partners. CBOW swaps the two. A tile
draws fewer negatives than word2vec would, and weights them to the same expected gradient.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline, kernel
from polyseme.kernels.products import BLOCK, add_product, set_dots, set_product
from polyseme.kernels.simd import LANES, aligned_zeros, load, maximum, minimum, splat, store
from polyseme.training.links import (
    CONTEXTS,
    TILE,
    Numbers,
    Positions,
    Side,
    Window,
    lanes_of_rows,
    link_partners,
    place_centres,
    rows_of_lanes,
)
from polyseme.training.logistic import logistic_loss, to_gradients
from polyseme.training.spans import Span
from polyseme.training.tables import (
    TRADE_EVERY,
    Model,
    add_to_pieces,
    compose,
    fetch_row,
    fetch_word,
    has_subwords,
    start_of,
    trade,
)
from polyseme.training.workshop import Floats

ROUND = 8  # A tile's output rows are topped up to a multiple of this with further negatives.
LOSS_EVERY = 16  # The loss is measured on one tile in this many.


class Plan(NamedTuple):
    """All that is random or scheduled in one call. `radii` and `rates` have an entry a tile."""

    centres: Positions
    partners: Positions  # Those that may be context.
    radii: Numbers
    rates: Floats
    noise: NDArray[np.int32]
    shared: Numbers  # The least number of negatives that a tile draws, by its radius.
    negative: float
    inputs_learn: bool


class Tile(NamedTuple):
    """Working memory."""

    window: Window
    input_starts: Numbers
    output_starts: Numbers
    scores: Floats
    hidden: Floats
    steps: Floats
    composed: Floats  # With subwords, the input words' vectors and then their steps.

    @classmethod
    def allocate(cls, dim: int, partners: int, negatives: int) -> "Tile":
        partners += TILE + ROUND
        rows = partners + negatives + ROUND
        return cls(
            Window.allocate(partners),
            np.zeros(partners, np.int64),
            np.zeros(rows, np.int64),
            aligned_zeros(rows, TILE),
            *(aligned_zeros(size, dim) for size in (TILE, TILE, partners)),
        )


@inline
def _inputs(model: Model, tile: Tile) -> tuple[Floats, Numbers]:
    return tile.composed if has_subwords(model) else model.inputs.rows, tile.input_starts


@inline
def _set_hidden(model: Model, tile: Tile, side: Side, count: int, share: Any) -> None:
    width = tile.hidden.shape[1]
    for row in range(count):
        if has_subwords(model):
            compose(model, side.words[row], tile.composed, row)
            tile.input_starts[row] = row * width
        else:
            tile.input_starts[row] = start_of(model.inputs, side.words[row])
        store(tile.scores, row * TILE, load(side.links, row * TILE) * share)
    for spare in range(count, count + BLOCK - 1):
        tile.input_starts[np.uint64(spare)] = tile.input_starts[0]
    hidden, weights = (tile.hidden, width), (tile.scores, 1, TILE)
    for lane in range(0, TILE, BLOCK):
        linked = rows_of_lanes(side, count, lane)
        set_product(hidden, weights, _inputs(model, tile), lane, (linked,), model.dim)


@inline
def _step_inputs(model: Model, tile: Tile, side: Side, count: int) -> None:
    width = tile.steps.shape[1]
    for at in range(0, count * width if has_subwords(model) else 0, LANES):
        store(tile.composed, at, splat(0))
    links, steps = (side.links, TILE), (tile.steps, width)
    for row in range(0, count, BLOCK):
        linked = lanes_of_rows(side, count, row)
        add_product(_inputs(model, tile), links, steps, row, (linked,), model.dim)
    for row in range(count if has_subwords(model) else 0):
        add_to_pieces(model, side.words[row], tile.composed, row)


@inline
def _upcoming(span: Span, positions: Positions, at: int) -> int:
    return int(span.words[np.uint64(positions[np.uint64(min(at, len(positions) - 1))])])


@kernel
def train_tiles(
    model: Model, span: Span, plan: Plan, tile: Tile, cbow: bool
) -> tuple[float, float]:
    """Learn from every centre of the plan. Returns a sample of the loss, and its weight.

    The next tile's rows are fetched a few at a time between products: in a burst they would stall.
    """
    dim, width, window, scores = model.dim, tile.hidden.shape[1], tile.window, tile.scores
    outputs = model.outputs.rows, tile.output_starts
    hidden, steps = (tile.hidden, width), (tile.steps, width)
    sources = window.partners if cbow else window.centres
    targets = window.centres if cbow else window.partners
    partner = drawn = 0
    loss = weight = 0.0
    for number in range(len(plan.radii)):
        radius, rate = plan.radii[number], plan.rates[number]
        centres = place_centres(window, span, plan.centres, number * TILE, radius)
        partners, partner = link_partners(window, span, plan.partners, partner, centres)
        contexts = load(window.lanes, CONTEXTS)
        inputs, positives = (partners, centres) if cbow else (centres, partners)
        _set_hidden(model, tile, sources, inputs, 1 / maximum(contexts, 1) if cbow else splat(1))

        rows = (positives + plan.shared[radius] + ROUND - 1) // ROUND * ROUND
        for row in range(positives):
            tile.output_starts[row] = start_of(model.outputs, targets.words[row])
        for row in range(positives, rows):
            word = plan.noise[np.uint64(drawn + row - positives)]
            tile.output_starts[np.uint64(row)] = start_of(model.outputs, word)
        drawn = fetched = drawn + rows - positives
        for row in range(0, rows, BLOCK):
            start, stop = lanes_of_rows(targets, positives, row)
            for lane in range(start // BLOCK * BLOCK, stop, BLOCK):
                set_dots((scores, TILE), outputs, hidden, row, lane, dim)
                fetch_row(model.outputs, plan.noise[np.uint64(min(fetched, len(plan.noise) - 1))])
                fetched += 1

        pull = minimum(contexts, 1)
        push = (pull if cbow else contexts) * (plan.negative / (rows - positives))
        if number % LOSS_EVERY == 0:
            tile_loss, tile_weight = logistic_loss(scores, targets.links, positives, rows, push)
            loss, weight = loss + tile_loss, weight + tile_weight
        to_gradients(scores, targets.links, positives, rows, pull * rate, push * rate)

        for lane in range(0, TILE, BLOCK):
            linked = rows_of_lanes(targets, positives, lane), (positives, rows)
            set_product(steps, (scores, 1, TILE), outputs, lane, linked, dim)
            for ahead in range(partner + lane, partner + lane + BLOCK):
                fetch_word(model, _upcoming(span, plan.partners, ahead), cbow)
        for row in range(0, rows, BLOCK):
            band = lanes_of_rows(targets, positives, row)
            add_product(outputs, (scores, TILE), hidden, row, (band,), dim)
            for lane in range(row // 2, min((row + BLOCK) // 2, TILE)):
                word = _upcoming(span, plan.centres, (number + 1) * TILE + lane)
                fetch_word(model, word, not cbow)
        if plan.inputs_learn:
            _step_inputs(model, tile, sources, inputs)
        trade(model, number % TRADE_EVERY)
    for row in range(model.outputs.hot):
        trade(model, row)
    return loss, weight
