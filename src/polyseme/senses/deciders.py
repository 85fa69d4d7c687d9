"""What is learnt about one word: a rule list, linear weights, or a tree of hubs.

Each names the `features` that it looks for and is given a sparse row of them for each context.
`sense` maps its parts (rules, classes or hubs) to the word's senses, so merging two senses changes
that one array. Each checks its own arrays, as they may have come from a file.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import softmax

from polyseme.senses.examples import Reals, presence
from polyseme.vectors.nearest import Floats, Rows, unit_rows

OTHERWISE = "*"
NO_ANSWER = -1
SHOWN = 3  # Features named as evidence.
LOCAL_VALUE = 0.17  # Of each positional feature, beside a unit vector of the window's words.
SHARPNESS = 2.0  # Turns a support vector machine's margins into about the odds of being right.


class Decisions(NamedTuple):
    sense: Rows
    confidence: Reals
    evidence: pl.Series


@dataclass(frozen=True)
class RuleList:
    """Rules in order; the first that matches decides. The last, OTHERWISE, always matches.

    A rule was right for `hits` of the `uses` that it matched in training.
    """

    features: pl.Series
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
            pl.Series([OTHERWISE]), np.zeros(1, np.intp), np.zeros(1, np.float32), counts, counts
        )

    def decide(self, found: csr_array, vectors: Floats) -> Decisions:
        rule = first_columns(found, len(self.features) - 1)
        hits, uses = self.hits[rule], self.uses[rule]
        parts = pl.DataFrame({"pattern": self.features.gather(rule), "hits": hits, "uses": uses})
        pattern = pl.col("pattern").replace(OTHERWISE, "no rule matches")
        counted = pl.format("{} ({} of {})", pattern, "hits", "uses")
        evidence = parts.select(pl.when(pl.col("uses") > 0).then(counted).otherwise(pattern))
        # Laplace's rule of succession. A rule with no counts was written by a person.
        confidence = np.where(uses > 0, (hits + 1) / (uses + 2), self.sense[rule] != NO_ANSWER)
        return Decisions(self.sense[rule], confidence, evidence.to_series())


@dataclass(frozen=True)
class Weights:
    """A linear model of features and of the context vector. `rarity` is 0 except for words."""

    features: pl.Series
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
        values = linear_values(found, self.rarity)
        # Not a matrix product, whose rounding would depend on the rows that a context comes with.
        from_vector = np.einsum("nd,dk->nk", unit_rows(vectors - self.centre), self.dense)
        odds = softmax(SHARPNESS * (values @ self.sparse + from_vector + self.bias), axis=1)
        merged = odds @ (self.sense[:, None] == np.arange(self.sense.max() + 1))
        sense = merged.argmax(axis=1)
        agrees = self.sense == sense[:, None]
        best, rival = (odds * agrees).argmax(axis=1), (odds - agrees).argmax(axis=1)

        rows, each = _entry_rows(values), np.arange(len(sense))
        columns = values.indices
        values.data *= self.sparse[columns, best[rows]] - self.sparse[columns, rival[rows]]
        pull = pl.Series(from_vector[each, best] - from_vector[each, rival])
        parts = _heaviest(values, self.features)
        parts.append(_weighed(pl.lit("context vector"), pl.lit(pull)))
        return Decisions(sense, merged.max(axis=1), _listed(parts, "no known feature favours it"))


@dataclass(frozen=True)
class HubTree:
    """HyperLex's spanning tree. The first features are the hubs, whose parent is the target (-1).

    Each word lies under one `hub`, at the sum of the edge weights on the way to it.
    """

    features: pl.Series
    sense: Rows
    hub: Rows
    parent: Rows
    distance: Floats

    def __post_init__(self) -> None:
        _check_lengths(len(self.features), self.hub, self.parent, self.distance)
        if not 0 <= self.hub.min() <= self.hub.max() < len(self.sense):
            raise ValueError("a word has no hub")

    def decide(self, found: csr_array, vectors: Floats) -> Decisions:
        votes = presence(found)
        votes.data /= 1 + self.distance[votes.indices]
        backs = self.sense[self.hub]
        scores = votes @ (backs[:, None] == np.arange(self.sense.max() + 2)).astype(np.float32)
        sense = scores.argmax(axis=1)
        runner_up, top = np.sort(scores, axis=1)[:, -2:].T
        votes.data *= backs[votes.indices] == sense[_entry_rows(votes)]
        evidence = _listed(_heaviest(votes, self.features), "no word of the tree is near")
        reliability = 1 - 1 / (1 + top - runner_up)
        return Decisions(np.where(top > 0, sense, NO_ANSWER), reliability, evidence)


Decider = RuleList | Weights | HubTree


def linear_values(found: csr_array, rarity: Floats) -> csr_array:
    """Words weighted by closeness and rarity, to length one, beside the positional features."""
    rows = _entry_rows(found)
    weighted = found.data * rarity[found.indices]
    lengths = np.sqrt(np.bincount(rows, weighted**2, found.shape[0]), dtype=np.float32)
    lengths = np.maximum(lengths, 1)  # A lone known "the" must not be stretched to a full say.
    values = np.where(weighted > 0, weighted / lengths[rows], np.float32(LOCAL_VALUE))
    return csr_array((values, found.indices, found.indptr), found.shape)


def first_columns(found: csr_array, default: int) -> Rows:
    """Each row's least column, or `default` for an empty row."""
    least = np.minimum.reduceat(np.append(found.indices, default), found.indptr[:-1])
    return np.where(np.diff(found.indptr) > 0, least, default)


def _entry_rows(matrix: csr_array) -> Rows:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _heaviest(values: csr_array, features: pl.Series) -> list[pl.Expr]:
    """For each row, its largest entries as text, heaviest first."""
    rows, left, parts = _entry_rows(values), np.append(values.data, 0), []
    for _ in range(SHOWN):
        peaks = np.maximum.reduceat(left, values.indptr[:-1])
        tied = np.flatnonzero(left[:-1] == peaks[rows])
        entry = np.full(values.shape[0], len(rows))
        entry[rows[tied]] = tied
        names = features.gather(np.append(values.indices, 0)[entry])
        parts.append(_weighed(pl.lit(names), pl.lit(pl.Series(left[entry]))))
        left[entry] = 0
    return parts


def _weighed(name: pl.Expr, weight: pl.Expr) -> pl.Expr:
    rounded = weight.cast(pl.Float64).round(2)
    return pl.when(rounded > 0).then(pl.format("{} +{}", name, rounded))


def _listed(parts: list[pl.Expr], otherwise: str) -> pl.Series:
    listed = pl.concat_str(parts, separator="; ", ignore_nulls=True)
    return pl.select(listed.replace("", otherwise)).to_series()


def _check_lengths(length: int, *arrays: Rows | Reals) -> None:
    if any(len(array) != length for array in arrays):
        raise ValueError("its arrays differ in length")
