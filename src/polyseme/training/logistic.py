"""The logistic loss of a tile's scores, and its gradient.

`scores` has a row for each output word and a lane for each centre. The first `positives` rows are
true examples where `wanted` is 1; the others, up to `rows`, are noise.
"""

from typing import Any

import numpy as np

from polyseme.kernels.jit import inline
from polyseme.kernels.simd import LANES, load, maximum, minimum, splat, sqrt, store, total
from polyseme.training.workshop import Floats

# One step at a time, word2vec stops pushing a vector once it has moved far enough. A tile adds its
# steps up, and would overshoot at wide windows or high rates, so each vector's net step is capped.
CENTRE_CAP = 0.2
OUTPUT_CAP = np.float32(0.5)


@inline
def to_gradients(
    scores: Floats, wanted: Floats, positives: int, rows: int, pull: Any, push: Any
) -> None:
    """Replace score z by `pull * sigmoid(-z)` if it is true, `-push * sigmoid(z)` if noise."""
    net = splat(0)
    for row in range(positives):
        gradient = pull * load(wanted, row * LANES) / (1 + _exp(_score(scores, row)))
        store(scores, row * LANES, gradient)
        net = net + gradient
    for row in range(positives, rows):
        gradient = push / (-1 - _exp(0 - _score(scores, row)))
        store(scores, row * LANES, gradient)
        net = net + gradient
    damping = CENTRE_CAP / maximum(maximum(net, 0 - net), CENTRE_CAP)
    for row in range(rows):
        gradient = load(scores, row * LANES) * damping
        store(scores, row * LANES, gradient * (OUTPUT_CAP / max(abs(total(gradient)), OUTPUT_CAP)))


@inline
def logistic_loss(
    scores: Floats, wanted: Floats, positives: int, rows: int, noise_weight: Any
) -> tuple[float, float]:
    """The weighted sum of the losses, and the sum of the weights."""
    loss = weight = splat(0)
    for row in range(rows):
        z = _score(scores, row)
        if row < positives:
            share, z = load(wanted, row * LANES), 0 - z
        else:
            share = noise_weight
        loss, weight = loss + share * _log(1 + _exp(z)), weight + share
    return total(loss), total(weight)


@inline
def _score(scores: Floats, row: int) -> Any:
    return minimum(maximum(load(scores, row * LANES), -12), 12)


@inline
def _exp(z: Any) -> Any:
    """exp(z / 32) by its series, squared five times."""
    u = z * (1 / 32)
    e = 1 + u * (1 + u * (0.5 + u * (1 / 6)))
    for _ in range(5):
        e = e * e
    return e


@inline
def _log(x: Any) -> Any:
    """16 log r for r the 16th root of x, by two terms of the series in (r - 1) / (r + 1)."""
    root = sqrt(sqrt(sqrt(sqrt(x))))
    t = (root - 1) / (root + 1)
    return t * (32 + t * t * (32 / 3))
