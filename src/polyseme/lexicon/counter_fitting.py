"""The kernel of counter-fitting: springs between unit vectors, relaxed one word at a time."""

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import inline, kernel
from polyseme.vectors.nearest import Floats, Rows


@inline
def _cosine(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return total


@inline
def _add_tangent(
    step: Floats, size: np.float32, towards: Floats, at: Floats, cosine: np.float32
) -> None:
    """Add the gradient of cos(at, towards), which on the unit sphere is towards - cos * at."""
    for axis in range(len(step)):
        step[axis] += size * (towards[axis] - cosine * at[axis])


@kernel
def relax(
    unit: Floats,
    original: Floats,
    offsets: Rows,
    others: Rows,
    weights: NDArray[np.float32],
    goals: NDArray[np.float32],
    anchor: np.float32,
) -> None:
    """One pass over the words. Word i's springs are `offsets[i]:offsets[i + 1]`.

    A spring costs |weight| (goal - cos)^2 / 2, but only while the cosine is below its goal or,
    if the weight is negative, above it. Each word also pays anchor (1 - cos) for leaving its
    original place. Dividing the step by the weights at work keeps it stable without a rate.
    """
    step = np.empty(unit.shape[1], np.float32)
    for word in range(len(unit)):
        if offsets[word] == offsets[word + 1]:
            continue
        vector, stiffness = unit[word], anchor
        step[:] = 0
        _add_tangent(step, anchor, original[word], vector, _cosine(vector, original[word]))
        for spring in range(offsets[word], offsets[word + 1]):
            other = unit[others[spring]]
            cosine = _cosine(vector, other)
            gap, weight = goals[spring] - cosine, weights[spring]
            if gap * weight > 0:
                _add_tangent(step, abs(weight) * gap, other, vector, cosine)
                stiffness += abs(weight)
        for axis in range(len(step)):
            vector[axis] += step[axis] / stiffness
        length = np.sqrt(_cosine(vector, vector))
        for axis in range(len(step)):
            vector[axis] /= length
