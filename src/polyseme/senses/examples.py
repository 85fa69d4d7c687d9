"""What a method learns one word from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polyseme.senses.collocations import Collocations
from polyseme.senses.context import Context, rows_by_word, slices
from polyseme.senses.features import Features, distinct
from polyseme.senses.space import ContextSpace, embedded
from polyseme.senses.spelling import fold
from polyseme.senses.surroundings import Mask
from polyseme.vectors.nearest import Floats, Rows, unit_rows

Reals = NDArray[np.floating[Any]]
UNLABELLED = -1

# With few other contexts to go by, every feature is taken to be this common elsewhere.
USUAL_SHARE, USUAL_CONTEXTS = 0.0004, 200
COMMON_ELSEWHERE = 100
# A few rows cannot show that "a" or "<start> * _" is common, so more are imagined that hold them.
IMAGINED_CONTEXTS = 10


@dataclass(frozen=True)
class Examples:
    """The uses of one word. `labels` holds places in `senses`, or UNLABELLED.

    `elsewhere` is the share of other words' contexts that have each feature, and `rarity` its
    inverse frequency among all the contexts. Features come in the order of their first use.
    """

    word: str
    contexts: list[Context]
    senses: list[str]
    labels: Rows
    features: Features
    is_word: Mask
    matrix: csr_array
    elsewhere: Reals
    rarity: Reals
    vectors: Floats
    topic_size: int  # The leading part of each vector, which comes from word vectors.

    @cached_property
    def present(self) -> csr_array:
        return presence(self.matrix)

    @property
    def topics(self) -> Floats:
        return unit_rows(self.vectors[:, : self.topic_size])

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
    contexts: Sequence[Context],
    senses: Sequence[str | None],
    found: Collocations,
    space: ContextSpace | None = None,
) -> Iterator[Examples]:
    """Each word's examples. The contexts of a word must be next to one another."""
    vectors = embedded(space, contexts, found.around)
    names, numbers = distinct(found.names.keys)
    imagined = IMAGINED_CONTEXTS * found.blandness().take(names)
    parts, overall = [], np.zeros(len(names), np.intp)
    for rows in slices(map(len, rows_by_word(contexts).values())):
        entries = numbers.take(found.entries[found.offsets[rows.start] : found.offsets[rows.stop]])
        firsts, columns = distinct(entries)
        used, matrix = entries.take(firsts), found.matrix(rows, columns, len(firsts))
        here = np.bincount(matrix.indices, minlength=len(used))
        overall[used] += here
        parts.append((rows, used, matrix, here))
    for rows, used, matrix, here in parts:
        uses, places = list(contexts[rows]), names.take(used)
        everywhere = overall.take(used) + imagined.take(used)
        others = len(contexts) - len(uses) + USUAL_CONTEXTS
        word = Counter([use.word for use in uses]).most_common(1)[0][0]
        yield Examples(
            " ".join(word.split()),
            uses,
            *numbered(senses[rows]),
            features=found.names.take(places),
            is_word=places < found.around.words,
            matrix=matrix,
            elsewhere=(everywhere - here + USUAL_SHARE * USUAL_CONTEXTS) / others,
            rarity=np.log((len(contexts) + IMAGINED_CONTEXTS + 1) / everywhere),
            vectors=vectors[rows],
            topic_size=space.matrix.shape[1] if space else 0,
        )


def numbered(senses: Sequence[str | None]) -> tuple[list[str], Rows]:
    """The senses, commonest first and then alphabetically, and each label's place among them.

    >>> numbered(["river", None, "money", "river"])
    (['river', 'money'], array([ 0, -1,  1,  0]))
    """
    counts = Counter(filter(None, senses))
    names = sorted(counts, key=lambda name: (-counts[name], fold(name)))
    places = {None: UNLABELLED} | {name: place for place, name in enumerate(names)}
    return names, np.fromiter(map(places.__getitem__, senses), np.intp, len(senses))
