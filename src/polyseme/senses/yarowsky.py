"""Yarowsky's bootstrapping: a decision list that teaches itself, starting from a few seeds."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from polyseme.errors import warn
from polyseme.progress import note
from polyseme.senses.context import Context
from polyseme.senses.deciders import Decider, first_columns
from polyseme.senses.decision_list import SMOOTHING, learn_rules, rule_scores
from polyseme.senses.examples import UNLABELLED, Examples
from polyseme.senses.model import SenseModel
from polyseme.senses.seeds import seed_labels
from polyseme.vectors.nearest import Rows

FIRST_RULES = 5
GROWTH = 1.3
PRECISION = 0.9
LEAD = 2.0
STALLED_BELOW = 0.5
AGREEMENT = 2 / 3
MODE = 0
FLOOR = 0.0


class Round(NamedTuple):
    """One round of bootstrapping. `coverage` is the share of the uses that have a label."""

    word: str
    round: int
    rules: int
    coverage: float
    withdrawn: int


class Yarowsky(SenseModel):
    """Grow a decision list from labelled uses, from `seeds`, or from both.

    `seeds` maps each sense to its seed words; for several words, it maps each word to such a map,
    or is a seed table's path. Each round admits a few more precise rules, as many for each sense,
    and labels the uses afresh, so a label can be withdrawn. With `discourse`, the uses in one
    document follow its clear majority. `rounds=0` gives the list of the seeds alone. `rounds_`
    records the course.

    >>> texts = ["a lake bass", "bass guitar solo", "a lake bass bit", "solo on bass", "bass bit"]
    >>> uses = [Context(text, "bass") for text in texts]
    >>> Yarowsky(seeds={"fish": ["lake"], "music": ["guitar"]}).fit_predict(uses).tolist()
    ['fish', 'music', 'fish', 'music', 'fish']
    """

    method = "yarowsky"

    def __init__(
        self,
        seeds: Any = None,
        *,
        rounds: int = 40,
        discourse: bool = True,
        window: int = 50,
        ngram: int = 2,
        smoothing: float = SMOOTHING,
        threshold: float = 0.0,
    ) -> None:
        self.seeds = seeds
        self.rounds = rounds
        self.discourse = discourse
        self.window = window
        self.ngram = ngram
        self.smoothing = smoothing
        self.threshold = threshold

    def fit(self, contexts: Iterable[Context], senses: Iterable[Any] | None = None) -> Self:
        self.rounds_: list[Round] = []
        return super().fit(contexts, senses)

    def _usable(self, contexts: list[Context], senses: list[str | None]) -> list[str | None]:
        seeded = seed_labels(contexts, senses, self.seeds, self.window, self.ngram)
        return super()._usable(contexts, seeded)

    def _learn(self, examples: Examples) -> tuple[list[str], Decider] | None:
        if not examples.senses:
            return None
        labels = examples.labels
        if len(examples.senses) > 1 and self.rounds and (labels == UNLABELLED).any():
            labels = self._bootstrap(examples)
        return examples.senses, learn_rules(examples, labels, self.smoothing)

    def _bootstrap(self, examples: Examples) -> Rows:
        seeds = labels = examples.labels
        documents = _documents(examples.contexts) if self.discourse else None
        for number in range(1, self.rounds + 1):
            allowed = min(FIRST_RULES * GROWTH ** min(number - 1, 100), len(examples.features))
            rules, senses, exhausted = self._cautious_rules(examples, labels, int(allowed))
            first = first_columns(examples.present[:, rules], len(rules))
            fresh = np.where(seeds >= 0, seeds, np.append(senses, UNLABELLED)[first])
            if documents is not None:
                fresh = np.where(seeds >= 0, seeds, _one_sense_per_document(fresh, documents))
            changed, withdrawn = fresh != labels, int(np.sum((labels >= 0) & (fresh != labels)))
            labels, coverage = fresh, float(np.mean(fresh >= 0))
            self.rounds_.append(Round(examples.word, number, len(rules), coverage, withdrawn))
            note(f"{examples.word}, round {number}: {len(rules):,} rules label {coverage:.0%}")
            if exhausted and changed.mean() < 0.002:
                break
        if coverage < STALLED_BELOW:
            warn(
                f"Bootstrapping stalled for {examples.word}: after {number} rounds only "
                f"{coverage:.0%} of its uses have a label. Add seeds, or more text."
            )
        return labels

    def _cautious_rules(
        self, examples: Examples, labels: Rows, allowed: int
    ) -> tuple[Rows, Rows, bool]:
        """Each sense's best-attested precise rules, strongest first, and whether that is all."""
        counts = examples.counts(labels)
        live = np.flatnonzero(counts.any(axis=1) & (examples.present.sum(axis=0) > 1))
        counts = counts[live]
        sizes = np.bincount(labels[labels >= 0], minlength=counts.shape[1])
        scores = rule_scores(counts, sizes, examples.elsewhere[live], self.smoothing)
        rates = counts / sizes**LEAD
        sense = rates.argmax(axis=1)
        each = np.arange(len(live))
        hits, score = counts[each, sense], scores[each, sense]
        precise = rates[each, sense] >= PRECISION * rates.sum(axis=1)
        total = examples.present.sum(axis=0)[live]
        lift = np.log(total / len(labels) / examples.elsewhere[live])
        worth = [
            hits + 1e-3 * lift,
            score,
            hits * lift,
            hits * np.log(hits / total / sizes[sense] * len(labels) + 1e-9),
            hits**0.5 * (lift + np.log(hits / total / sizes[sense] * len(labels) + 1e-9)),
            hits * (lift + np.log(hits / total / sizes[sense] * len(labels) + 1e-9)),
        ][MODE]
        precise &= lift > FLOOR
        ranked = np.flatnonzero(precise)[np.argsort(-worth[precise], kind="stable")]
        chosen = np.concatenate([ranked[sense[ranked] == s][:allowed] for s in range(len(sizes))])
        chosen = chosen[np.argsort(-score[chosen], kind="stable")]
        return live[chosen], sense[chosen], len(chosen) == len(ranked)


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
