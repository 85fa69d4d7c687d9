"""Yarowsky's bootstrapping: a decision list that teaches itself, starting from a few seeds."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from polyseme.documents.embedding import unit_bags
from polyseme.errors import warn
from polyseme.progress import note
from polyseme.senses.context import Context
from polyseme.senses.deciders import Decider
from polyseme.senses.decision_list import SMOOTHING, learn_rules
from polyseme.senses.examples import UNLABELLED, Examples, Reals
from polyseme.senses.model import SenseModel
from polyseme.senses.seeds import seed_labels
from polyseme.vectors.nearest import Rows

GROWTH = 1.6  # Each round may label this many times as many uses as the last,
MOST_COVERED = 0.9  # up to this share: the doubtful rest would teach more noise than sense.
SETTLING_ROUNDS = 2
STALLED_BELOW = 0.4
AGREEMENT = 2 / 3
POSITIONAL_VOTE = 0.25  # Of a word's, since positional features repeat one another.
FREQUENCY_POWER = -0.3
EVENNESS = 0.7  # At 0 the commonest sense swallows the rest; at 1 the rare ones eat into it.


class Round(NamedTuple):
    """One round of bootstrapping. `coverage` is the share of the uses that have a label."""

    word: str
    round: int
    rules: int
    coverage: float
    withdrawn: int


@dataclass(eq=False)
class Yarowsky(SenseModel):
    """Grow a decision list from labelled uses, from `seeds`, or from both.

    `seeds` maps each sense to its seed words; for several words, it maps each word to such a map,
    or is a seed table's path. Each round learns rules from the labels so far and labels the uses
    afresh, so a label can be withdrawn. Only the surest are kept, a few more each round. With
    `discourse`, the uses in one document follow its clear majority. `rounds=0` gives the list of
    the seeds alone, and `rounds_` records the course.

    >>> texts = ["a lake bass", "bass guitar solo", "a lake bass bit", "solo on bass", "bass bit"]
    >>> uses = [Context(text, "bass") for text in texts]
    >>> Yarowsky(seeds={"fish": ["lake"], "music": ["guitar"]}).fit_predict(uses).tolist()
    ['fish', 'music', 'fish', 'music', 'fish']
    """

    method = "yarowsky"

    seeds: Any = None
    _: KW_ONLY
    rounds: int = 40
    discourse: bool = True
    ngram: int = 2
    smoothing: float = SMOOTHING

    def fit(self, contexts: Iterable[Context], senses: Iterable[Any] | None = None) -> Self:
        self.rounds_: list[Round] = []
        return super().fit(contexts, senses)

    def _usable(self, contexts: list[Context], senses: list[str | None]) -> list[str | None]:
        seeded = seed_labels(contexts, senses, self.seeds, self.window, self.ngram)
        return super()._usable(contexts, seeded)

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        labels = examples.labels
        has_choices = len(examples.senses) > 1 and len(examples.features)
        if has_choices and self.rounds and (labels == UNLABELLED).any():
            labels = self._bootstrap(examples)
        rules = learn_rules(examples, labels, self.smoothing, _trust(examples, labels))
        return examples.senses, rules

    def _bootstrap(self, examples: Examples) -> Rows:
        seeds = labels = examples.labels
        documents = _documents(examples.contexts) if self.discourse else None
        voices, ceiling = _voices(examples), MOST_COVERED * np.sum(seeds == UNLABELLED)
        allowed, settled = float(max(int(np.sum(seeds >= 0)), 2 * len(examples.senses))), 0
        for number in range(1, self.rounds + 1):
            allowed = min(allowed * GROWTH, ceiling)
            votes, rules = _votes(examples, voices, labels)
            fresh = _surest(votes, seeds, allowed)
            if documents is not None:
                fresh = np.where(seeds >= 0, seeds, _one_sense_per_document(fresh, documents))
            withdrawn = int(np.sum((labels >= 0) & (fresh != labels)))
            labels, coverage = fresh, float(np.mean(fresh >= 0))
            self.rounds_.append(Round(examples.word, number, rules, coverage, withdrawn))
            note(f"{examples.word}, round {number}: {rules:,} rules, {coverage:.0%} labelled")
            settled += allowed == ceiling
            if settled > SETTLING_ROUNDS:
                break
        if coverage < STALLED_BELOW:
            warn(
                f"Bootstrapping stalled for {examples.word}: after {number} rounds only "
                f"{coverage:.0%} of its uses have a label. Add seeds, or more text."
            )
        return labels


def _trust(examples: Examples, labels: Rows) -> Reals:
    """A seed counts once. A guess counts for less, and the more seeds there are the less."""
    seeded = examples.labels >= 0
    return np.where(seeded, 1, (labels >= 0) / (1 + seeded.sum() / len(examples.senses)))


def _voices(examples: Examples) -> csr_array:
    """How loudly each feature of each use votes: rare words near the target are loudest."""
    uses = examples.present.sum(axis=0)
    loudness = examples.rarity**2 * uses**FREQUENCY_POWER * (uses > 1)
    loudness *= np.where(examples.is_word, 1, POSITIONAL_VOTE)
    return unit_bags(csr_array(examples.matrix.sqrt().multiply(loudness)))


def _votes(examples: Examples, voices: csr_array, labels: Rows) -> tuple[Reals, int]:
    """Each use's support for each sense, and the number of rules that gave any.

    All the matching rules vote, as the strongest alone is too often a fluke this early. A rule
    backs a sense by its count, discounted by that sense's size as a guard against drift. A
    use's own label is left out of its vote, or it could never be withdrawn.
    """
    given = (labels[:, None] == np.arange(len(examples.senses))) * _trust(examples, labels)[:, None]
    counts = examples.present.T @ given
    support = voices @ counts - voices.sum(axis=1)[:, None] * given
    return support / given.sum(axis=0) ** EVENNESS, int(
        np.sum(counts.any(axis=1) & (voices.sum(axis=0) > 0))
    )


def _surest(votes: Reals, seeds: Rows, allowed: float) -> Rows:
    """The seeds, and about `allowed` more labels: the same share of each sense's candidates."""
    runner_up, top = np.sort(votes, axis=1)[:, -2:].T
    ranked = np.argsort(runner_up - top, kind="stable")
    ranked = ranked[((top - runner_up > 1e-6) & (seeds == UNLABELLED))[ranked]]
    labels, senses = seeds.copy(), votes.argmax(axis=1)[ranked]
    for sense in np.unique(senses):
        candidates = ranked[senses == sense]
        labels[candidates[: math.ceil(allowed * len(candidates) / len(ranked))]] = sense
    return labels


def _documents(contexts: list[Context]) -> Rows | None:
    """A number for each use's document. A use with none is a document to itself."""
    numbers: dict[str | int, int] = {}
    keys = (context.document or row for row, context in enumerate(contexts))
    documents = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return documents if len(numbers) < len(contexts) else None


def _one_sense_per_document(labels: Rows, documents: Rows) -> Rows:
    """Where two or more uses vote and one sense clearly wins, the whole document takes it."""
    votes = np.zeros((documents.max() + 1, labels.max() + 1), np.intp)
    np.add.at(votes, (documents[labels >= 0], labels[labels >= 0]), 1)
    clear = (votes.max(axis=1) >= AGREEMENT * votes.sum(axis=1)) & (votes.max(axis=1) > 1)
    return np.where(clear[documents], votes.argmax(axis=1)[documents], labels)
