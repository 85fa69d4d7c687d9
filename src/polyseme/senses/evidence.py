"""The features that weighed most in each decision, as text."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from polyseme.kernels.jit import kernel
from polyseme.senses.features import ABSENT, Features, concat, distinct
from polyseme.senses.surroundings import Numbers
from polyseme.vectors.nearest import Floats, Rows

SHOWN = 3
VECTOR = "context vector"


def heaviest(found: csr_array, weights: Floats, best: Rows, rival: Rows) -> tuple[Rows, Floats]:
    """For each row, the features that most favour its `best` column of `weights` over its `rival`.

    With them comes how much each does. One more place is left, for the context vector.
    """
    return _heaviest(found.data, found.indices, found.indptr, weights, best, rival)


def listed(features: Features, columns: Rows, pulls: Floats, otherwise: str) -> list[str]:
    """For each row, those of the heaviest features that have any pull.

    >>> pulls = np.float32([[0.5, 0.001, 0, 0.25], [0, 0, 0, 0]])
    >>> listed(Features.of(["the", "river"]), np.array([[1, 0, 0, 0]] * 2), pulls, "nothing")
    ['river +0.5; context vector +0.25', 'nothing']
    """
    cents = np.rint(100 * pulls).astype(np.intp)
    shown = cents > 0
    names = features.take(columns[:, :SHOWN][shown[:, :SHOWN]])
    firsts, amounts = distinct(cents[shown])
    wording = [VECTOR, f"{otherwise};", *map(_amount, cents[shown][firsts].tolist())]
    recipes = np.full((*shown.shape, 2), ABSENT)
    recipes[:, :SHOWN, 0][shown[:, :SHOWN]] = np.arange(len(names))
    recipes[shown[:, SHOWN], SHOWN, 0] = len(names)
    recipes[~shown.any(axis=1), 0, 0] = len(names) + 1
    recipes[:, :, 1][shown] = len(names) + 2 + amounts
    lines = concat(names, Features.of(wording)).joined(recipes.reshape(len(shown), -1))
    return str(lines.text.data, "utf-8").split(";\n")[:-1]


@lru_cache(maxsize=4096)
def _amount(cents: int) -> str:
    return f"+{cents / 100};"


@kernel
def _heaviest(
    values: Floats, columns: Numbers, offsets: Numbers, weights: Floats, best: Rows, rival: Rows
) -> tuple[Rows, Floats]:
    shape = len(best), SHOWN + 1
    top, pulls = np.zeros(shape, np.intp), np.zeros(shape, np.float32)
    for row in range(len(best)):
        for at in range(offsets[row], offsets[row + 1]):
            column = columns[at]
            pull = values[at] * (weights[column, best[row]] - weights[column, rival[row]])
            if pull > pulls[row, SHOWN - 1]:
                place = SHOWN - 1
                while place and pull > pulls[row, place - 1]:
                    top[row, place], pulls[row, place] = top[row, place - 1], pulls[row, place - 1]
                    place -= 1
                top[row, place], pulls[row, place] = column, pull
    return top, pulls
