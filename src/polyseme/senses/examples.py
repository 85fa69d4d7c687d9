"""What a method learns one word from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from polyseme.senses.collocations import Collocations
from polyseme.senses.context import Context, rows_by_word
from polyseme.senses.spelling import fold
from polyseme.vectors.nearest import Floats, Rows

Reals = NDArray[np.floating[Any]]
UNLABELLED = -1

# With few other contexts to go by, every feature is taken to be this common elsewhere.
USUAL_SHARE, USUAL_CONTEXTS = 0.0004, 200
COMMON_ELSEWHERE = 100
# A few rows cannot show that "a" is common, so some more are imagined that hold every stop word.
IMAGINED_CONTEXTS = 10
STOP_WORDS = sorted(ENGLISH_STOP_WORDS - {"system", "interest", "bill", "fire", "mill"})


@dataclass(frozen=True)
class Examples:
    """The uses of one word. `labels` holds places in `senses`, or UNLABELLED.

    `elsewhere` is the share of other words' contexts that have each feature, and `rarity` its
    inverse frequency among all the contexts.
    """

    word: str
    contexts: list[Context]
    senses: list[str]
    labels: Rows
    features: pl.Series
    matrix: csr_array
    elsewhere: Reals
    rarity: Reals
    vectors: Floats

    @cached_property
    def present(self) -> csr_array:
        return presence(self.matrix)

    def counts(self, labels: Rows, weights: Reals | None = None) -> Reals:
        """For each feature and sense, how many of the uses labelled with it have the feature."""
        chosen = labels[:, None] == np.arange(len(self.senses))
        return np.asarray(
            self.present.T @ (chosen * (1.0 if weights is None else weights[:, None]))
        )

    def smoothing(self, amount: float) -> Reals:
        """A column of counts to add: more for a feature that other words' contexts have too."""
        return np.asarray(amount * (1 + COMMON_ELSEWHERE * np.sqrt(self.elsewhere[:, None])))

    def relabelled(self, senses: list[str], labels: Rows) -> "Examples":
        return replace(self, senses=senses, labels=labels)


def presence(matrix: csr_array) -> csr_array:
    return csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


def split_by_word(
    contexts: Sequence[Context], senses: Sequence[str | None], found: Collocations, vectors: Floats
) -> Iterator[Examples]:
    found = found.distinct()
    found.matrix.sum_duplicates()
    overall = np.bincount(found.matrix.indices, minlength=len(found.names))
    imagined = IMAGINED_CONTEXTS * found.names.is_in(STOP_WORDS).to_numpy()
    rarity = np.log((len(contexts) + IMAGINED_CONTEXTS + 1) / np.maximum(overall + imagined, 1))
    for rows in rows_by_word(contexts).values():
        part = found.matrix[rows]
        used, columns, here = np.unique(part.indices, return_inverse=True, return_counts=True)
        others = len(contexts) - len(rows) + USUAL_CONTEXTS
        names, labels = numbered([senses[row] for row in rows])
        yield Examples(
            word=" ".join(Counter(contexts[row].word for row in rows).most_common(1)[0][0].split()),
            contexts=[contexts[row] for row in rows],
            senses=names,
            labels=labels,
            features=found.names.gather(used),
            matrix=csr_array((part.data, columns, part.indptr), (len(rows), len(used))),
            elsewhere=(overall[used] - here + USUAL_SHARE * USUAL_CONTEXTS) / others,
            rarity=rarity[used],
            vectors=vectors[rows],
        )


def numbered(senses: Sequence[str | None]) -> tuple[list[str], Rows]:
    """The senses, commonest first and then alphabetically, and each label's place among them.

    >>> numbered(["river", None, "money", "river"])
    (['river', 'money'], array([ 0, -1,  1,  0]))
    """
    counts = Counter(filter(None, senses))
    names = sorted(counts, key=lambda name: (-counts[name], fold(name)))
    places = {name: place for place, name in enumerate(names)}
    return names, np.array([places.get(sense or "", UNLABELLED) for sense in senses], np.intp)
