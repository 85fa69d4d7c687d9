"""What is learnt about one word: a rule list, linear weights, or a tree of hubs.

Each names the `features` that it looks for and is given a sparse row of them for each context.
`sense` maps its parts (rules, classes or hubs) to the word's senses, so merging two senses changes
that one array. Each checks its own arrays, as they may have come from a file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.kernels.jit import kernel
from polyseme.senses.evidence import heaviest, listed
from polyseme.senses.examples import Reals, presence
from polyseme.senses.features import Features
from polyseme.senses.surroundings import Numbers
from polyseme.vectors.nearest import Floats, Rows, unit_rows

OTHERWISE, NO_RULE = "*", "no rule matches"
NO_ANSWER = -1
LOCAL_VALUE = 0.17  # Of each positional feature, beside a unit vector of the window's words.
SHARPNESS = 2.0  # Turns a support vector machine's margins into about the odds of being right.


class Decisions(NamedTuple):
    sense: Rows
    confidence: Reals
    evidence: Callable[[], list[str]]  # Worked out only for a caller who wants it.


@dataclass(frozen=True)
class RuleList:
    """Rules in order; the first that matches decides. The last, OTHERWISE, always matches.

    A rule was right for `hits` of the `uses` that it matched in training.
    """

    features: Features
    sense: Rows
    score: Floats
    hits: Rows
    uses: Rows

    def __post_init__(self) -> None:
        _check_lengths(len(self.features), self.sense, self.score, self.hits, self.uses)

    @classmethod
    def always(cls, uses: int) -> "RuleList":
        counts = np.array([uses])
        return cls(
            Features.of([OTHERWISE]), np.zeros(1, np.intp), np.zeros(1, np.float32), counts, counts
        )

    def decide(self, found: csr_array, vectors: Floats) -> Decisions:
        last = len(self.features) - 1
        least = np.minimum.reduceat(np.append(found.indices, last), found.indptr[:-1])
        rule = np.where(found.indptr[1:] > found.indptr[:-1], least, last)
        hits, uses = self.hits[rule], self.uses[rule]

        def evidence() -> list[str]:
            names = [NO_RULE if p == OTHERWISE else p for p in self.features.take(rule).tolist()]
            counted = zip(names, hits.tolist(), uses.tolist(), strict=True)
            return [f"{name} ({hit} of {seen})" if seen else name for name, hit, seen in counted]

        # Laplace's rule of succession. A rule with no counts was written by a person.
        confidence = np.where(uses > 0, (hits + 1) / (uses + 2), self.sense[rule] != NO_ANSWER)
        return Decisions(self.sense[rule], confidence, evidence)


@dataclass(frozen=True)
class Weights:
    """A linear model of features and of the context vector. `rarity` is 0 except for words."""

    features: Features
    sense: Rows
    rarity: Floats
    sparse: Floats
    centre: Floats
    dense: Floats
    bias: Floats

    def __post_init__(self) -> None:
        _check_lengths(len(self.features), self.rarity, self.sparse)
        _check_lengths(len(self.centre), self.dense)
        _check_lengths(len(self.sense), self.sparse.T, self.dense.T, self.bias)

    def decide(self, found: csr_array, vectors: Floats) -> Decisions:
        found.data = linear_values(found, self.rarity)
        points = unit_rows(vectors - self.centre) if len(self.centre) else vectors
        # Not a matrix product, whose rounding would depend on the rows that a context comes with.
        from_vector = np.einsum("nd,dk->nk", points, self.dense)
        odds = softmax(SHARPNESS * (found @ self.sparse + from_vector + self.bias))
        merged = odds @ (self.sense[:, None] == np.arange(self.sense.max() + 1))
        sense, each = merged.argmax(axis=1), np.arange(len(merged))

        def evidence() -> list[str]:
            agrees = self.sense == sense[:, None]
            best, rival = (odds * agrees).argmax(axis=1), (odds - agrees).argmax(axis=1)
            columns, pulls = heaviest(found, self.sparse, best, rival)
            pulls[:, -1] = from_vector[each, best] - from_vector[each, rival]
            return listed(self.features, columns, pulls, "no known feature favours it")

        return Decisions(sense, merged[each, sense], evidence)


@dataclass(frozen=True)
class HubTree:
    """HyperLex's spanning tree. The first features are the hubs, whose parent is the target (-1).

    Each word lies under one `hub`, at the sum of the edge weights on the way to it.
    """

    features: Features
    sense: Rows
    hub: Rows
    parent: Rows
    distance: Floats

    def __post_init__(self) -> None:
        _check_lengths(len(self.features), self.hub, self.parent, self.distance)
        if not 0 <= self.hub.min() <= self.hub.max() < len(self.sense):
            raise ValueError("a word has no hub")

    @cached_property
    def _votes(self) -> Floats:
        """Each word's vote for each sense, and last for a sense that none backs."""
        backs = self.sense[self.hub][:, None] == np.arange(self.sense.max() + 2)
        return np.asarray(backs / (1 + self.distance[:, None]), np.float32)

    def decide(self, found: csr_array, vectors: Floats) -> Decisions:
        present = presence(found)
        scores = present @ self._votes
        sense = scores.argmax(axis=1)
        runner_up, top = np.sort(scores, axis=1)[:, -2:].T

        def evidence() -> list[str]:
            voters = heaviest(present, self._votes, sense, np.full_like(sense, -1))
            return listed(self.features, *voters, "no word of the tree is near")

        reliability = 1 - 1 / (1 + top - runner_up)
        return Decisions(np.where(top > 0, sense, NO_ANSWER), reliability, evidence)


Decider = RuleList | Weights | HubTree


def softmax(scores: Reals) -> Reals:
    """Rows that sum to one. SciPy's module for it takes longer to import than a table to label."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def linear_values(found: csr_array, rarity: Floats) -> Floats:
    """Words weighted by closeness and rarity, to length one, beside the positional features."""
    return _linear_values(found.data, found.indices, found.indptr, rarity)


@kernel
def _linear_values(data: Floats, columns: Numbers, offsets: Numbers, rarity: Floats) -> Floats:
    values = np.empty_like(data)
    for row in range(len(offsets) - 1):
        squares = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            values[at] = data[at] * rarity[columns[at]]
            squares += np.float64(values[at]) ** 2
        length = max(np.sqrt(squares), 1.0)  # A lone known "the" must not get a full say.
        for at in range(offsets[row], offsets[row + 1]):
            values[at] = np.float64(values[at]) / length if values[at] > 0 else LOCAL_VALUE
    return values


def _check_lengths(length: int, *arrays: Rows | Reals) -> None:
    if any(len(array) != length for array in arrays):
        raise ValueError("its arrays differ in length")
