"""t-SNE (van der Maaten and Hinton) on cosine neighbours, in time linear in the points.

Attraction runs over each point's nearest neighbours. Repulsion is summed over all points in a
small map; in a large one each step sums it over a different sample. Either way it is a dense
loop that the processor's vector units run far faster than a tree can be walked.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polyseme.documents.neighbours import nearest_others, symmetric_graph
from polyseme.kernels.jit import kernel
from polyseme.parallel import ordered_map, thread_count
from polyseme.progress import task
from polyseme.vectors.nearest import Floats

STEPS = 500
EXAGGERATED_STEPS = 125
EXAGGERATION = 12
REPELLERS = 1024
PERPLEXITY = 20
POINTS_A_THREAD = 4000


def tsne(points: Floats, start: Floats, seed: int, attraction: float = 1) -> Floats:
    """Lay unit rows out in the plane, beginning from the rough layout ``start``.

    An ``attraction`` below one spreads the points more evenly.
    """
    random = np.random.default_rng(seed)
    size = len(points)
    affinities = _affinities(points)
    # The jitter parts points that begin in the same place.
    jittered = start / (start.std() or 1) + random.normal(0, 0.01, start.shape)
    layout = np.asarray(1e-4 * jittered, np.float32)
    velocity, pull, push = np.zeros((3, size, 2), np.float32)
    shuffled = random.permutation(size)
    threads = min(thread_count(), math.ceil(size / POINTS_A_THREAD))
    parts = [(size * part // threads, size * (part + 1) // threads) for part in range(threads)]
    edges = affinities.indptr.astype(np.int64), affinities.indices.astype(np.int32), affinities.data
    with task("Laying out the map", STEPS) as bar:
        for step in range(STEPS):
            sample = shuffled[(np.arange(min(size, REPELLERS)) + step * REPELLERS) % size]
            repellers = np.ascontiguousarray(layout[sample].T)
            forces = partial(_forces, layout, *edges, repellers, pull, push)
            # Each repeller meets itself once, with a kernel value of one.
            total = sum(ordered_map(forces, parts, threads=threads)) - len(sample)
            exaggeration, momentum, rate = _schedule(step, attraction)
            velocity *= momentum
            velocity += rate * (push * np.float32(size / max(total, 1e-9) / exaggeration) - pull)
            layout += velocity.clip(-5, 5, out=velocity)
            bar.advance()
    return layout


def _schedule(step: int, attraction: float) -> tuple[float, float, float]:
    """Exaggeration, momentum and rate. The rate fades, so that sampling noise dies away."""
    if step < EXAGGERATED_STEPS:
        return EXAGGERATION, 0.6, 1.0
    # Neighbourhoods form at the usual attraction, and are adjusted only afterwards.
    done = step / STEPS
    return float(np.interp(done, [0.5, 0.8], [1, attraction])), 0.92, min(2, 5 * (1 - done))


def _affinities(points: Floats) -> csr_array:
    """Gaussian weights on neighbours, each row's width bisected until it has the perplexity."""
    perplexity = min(PERPLEXITY, max(1.5, len(points) / 6))
    rows, cosines = nearest_others(points, min(len(points) - 1, int(3 * perplexity)))
    gaps = cosines - cosines[:, :1]
    exponent = np.full((len(points), 1), 6, np.float32)
    for halving in range(12):
        weights = np.exp(gaps * 2**exponent)
        weights /= weights.sum(axis=1, keepdims=True)
        entropy = -(weights * np.log(weights + 1e-12)).sum(axis=1, keepdims=True)
        exponent += np.sign(entropy - math.log(perplexity)) * 4 / 2**halving
    return symmetric_graph(rows, np.asarray(weights / 2, np.float32))


@kernel
def _forces(
    layout: Floats,
    starts: NDArray[np.int64],
    neighbours: NDArray[np.int32],
    affinities: Floats,
    repellers: Floats,
    pull: Floats,
    push: Floats,
    part: tuple[int, int],
) -> float:
    """With q = 1 / (1 + distance²): pull = Σ p q Δ and push = Σ q² Δ. Returns Σ q."""
    one, total = np.float32(1), 0.0
    xs, ys = repellers[0], repellers[1]
    for point in range(part[0], part[1]):
        x, y = layout[point, 0], layout[point, 1]
        pull_x = pull_y = push_x = push_y = mass = np.float32(0)
        for edge in range(np.uint64(starts[point]), np.uint64(starts[point + 1])):
            other = np.uint32(neighbours[edge])
            dx, dy = x - layout[other, 0], y - layout[other, 1]
            strength = affinities[edge] / (one + dx * dx + dy * dy)
            pull_x += strength * dx
            pull_y += strength * dy
        for repeller in range(len(xs)):
            dx, dy = x - xs[repeller], y - ys[repeller]
            q = one / (one + dx * dx + dy * dy)
            mass += q
            push_x += q * q * dx
            push_y += q * q * dy
        pull[point, 0], pull[point, 1] = pull_x, pull_y
        push[point, 0], push[point, 1] = push_x, push_y
        total += float(mass)
    return total
