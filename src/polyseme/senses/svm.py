"""A linear support vector machine, by dual coordinate descent on the squared hinge loss.

scikit-learn's checks its input for longer than this takes to learn a small table.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polyseme.kernels.jit import kernel
from polyseme.senses.examples import Reals
from polyseme.vectors.nearest import Floats, Rows

TOLERANCE = 0.1  # Of the spread of the gradients. It labels as well long before it settles.
MOST_PASSES = 100


def fit_machines(
    found: csr_array, values: Floats, vectors: Floats, labels: Rows, costs: Reals
) -> tuple[Reals, Reals, Reals]:
    """For each class against the rest: the weights of the features and of the vectors, and a bias.

    `values` stand in for those of `found`, and a row's mistake is weighed by its cost.
    """
    classes = labels.max() + 1
    sparse, dense = np.zeros((classes, found.shape[1])), np.zeros((classes, vectors.shape[1] + 1))
    # Unsigned, so that the kernel need not look out for indices that count from the end.
    columns, offsets = found.indices.astype(np.uint32), found.indptr.astype(np.uint32)
    inputs = values, columns, offsets, np.hstack((np.ones((len(labels), 1), np.float32), vectors))
    for label in range(1 if classes == 2 else classes):
        signs = np.where(labels == label, 1.0, -1.0)
        _descend(*inputs, signs, 0.5 / costs.astype(np.float64), sparse[label], dense[label])
    if classes == 2:
        sparse[1], dense[1] = -sparse[0], -dense[0]
    return sparse, dense[:, 1:], dense[:, 0]


@kernel
def _descend(
    values: Floats,
    columns: NDArray[np.uint32],
    offsets: NDArray[np.uint32],
    vectors: Floats,
    signs: Reals,
    slacks: Reals,
    sparse: Reals,
    dense: Reals,
) -> None:
    """The weights are the sum of the rows, each times its sign and its multiplier.

    A step sets one multiplier to its best value from 0 up. A row well past the margin is set aside
    until the others have settled.
    """
    rows = len(signs)
    curvatures, multipliers, order = slacks.copy(), np.zeros(rows), np.arange(rows)
    for row in range(rows):
        for at in range(offsets[row], offsets[row + 1]):
            curvatures[row] += np.float64(values[at]) ** 2
        for at in range(len(dense)):
            curvatures[row] += np.float64(vectors[row, at]) ** 2
    active, beyond, random = rows, np.inf, 1
    for _ in range(MOST_PASSES):
        highest, lowest, place = -np.inf, np.inf, 0
        while place < active:
            random = random * 48271 % 2147483647
            drawn = place + random % (active - place)
            row, order[drawn] = order[drawn], order[place]
            margin = 0.0
            for at in range(offsets[row], offsets[row + 1]):
                margin += sparse[columns[at]] * values[at]
            for at in range(len(dense)):
                margin += dense[at] * vectors[row, at]
            gradient = signs[row] * margin - 1 + slacks[row] * multipliers[row]
            if multipliers[row] == 0 and gradient > beyond:
                active -= 1
                order[place], order[active] = order[active], row
                continue
            order[place], place = row, place + 1
            gradient = gradient if multipliers[row] > 0 else min(gradient, 0.0)
            highest, lowest = max(highest, gradient), min(lowest, gradient)
            step = max(-gradient / curvatures[row], -multipliers[row])
            if step != 0:
                multipliers[row] += step
                for at in range(offsets[row], offsets[row + 1]):
                    sparse[columns[at]] += step * signs[row] * values[at]
                for at in range(len(dense)):
                    dense[at] += step * signs[row] * vectors[row, at]
        if highest - lowest > TOLERANCE:
            beyond = highest if highest > 0 else np.inf
        elif active < rows:
            active, beyond = rows, np.inf
        else:
            break
