"""The few-label default: labels spread from a few uses to those with similar context vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polyseme.documents.kmeans import centroids
from polyseme.senses.context import Context
from polyseme.senses.deciders import Decider, softmax
from polyseme.senses.examples import Examples
from polyseme.senses.linear import learn_weights
from polyseme.senses.model import VectorModel
from polyseme.senses.neighbourhood import diffuse, neighbour_graph
from polyseme.senses.seeds import seed_labels
from polyseme.vectors.nearest import Floats, Rows, unit_rows

NEIGHBOURS = 5
SHARPNESS = 20
PRIOR_SHARE = 0.5  # A sense's estimated share counts for only this much, or the largest takes all.
GIVEN_TRUST, SPREAD_TRUST = 2.0, 150.0
POWER = 0.5
FADE = 10


@dataclass(eq=False)
class SeededSenses(VectorModel):
    """Learn from a few labelled uses, or from `seeds`, with the help of the unlabelled ones.

    Each use takes the sense whose examples it is closest to, once every context vector has been
    averaged with its neighbours. A linear model then learns from those labels, trusting the given
    ones most. `seeds` is as for `Yarowsky`; `vectors` and `encoder` are as for `LinearSenses`.

    >>> texts = ["lake boat bass", "bass guitar solo", "boat full of bass", "solo on bass"]
    >>> uses = [Context(text, "bass") for text in texts]
    >>> SeededSenses().fit_predict(uses, ["fish", "music", None, None]).tolist()
    ['fish', 'music', 'fish', 'music']
    """

    method = "spread"
    most_unlabelled = 4000

    seeds: Any = None

    def _usable(self, contexts: list[Context], senses: list[str | None]) -> list[str | None]:
        seeded = seed_labels(contexts, senses, self.seeds, self.window, self.ngram)
        return super()._usable(contexts, seeded)

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        given = examples.labels >= 0
        if given.all() or len(examples.senses) == 1:
            return examples.senses, learn_weights(examples, GIVEN_TRUST * given)
        beliefs = spread(examples.vectors, examples.labels)
        runner_up, top = np.sort(beliefs, axis=1)[:, -2:].T
        # The more labels there are for each sense, the less the guessed ones are needed.
        need = 1 / (1 + given.sum() / len(examples.senses) / FADE)
        guessed = (
            min(SPREAD_TRUST / len(given), GIVEN_TRUST / 4) * need * (top - runner_up) ** POWER
        )
        labels = np.where(given, examples.labels, beliefs.argmax(axis=1))
        labelled = examples.relabelled(examples.senses, labels)
        return examples.senses, learn_weights(labelled, np.where(given, GIVEN_TRUST, guessed))


def spread(points: Floats, labels: Rows) -> Floats:
    """How likely each use is to have each sense, given the labels that are not negative."""
    graph = neighbour_graph(points, NEIGHBOURS)
    smooth = unit_rows(diffuse(graph, points, 0.7))
    given = labels >= 0
    closeness = SHARPNESS * smooth @ centroids(smooth[given], labels[given], labels.max() + 1).T
    beliefs = softmax(closeness)
    for _ in range(5):
        beliefs = softmax(closeness + PRIOR_SHARE * np.log(beliefs.mean(axis=0) + 1e-4))
    beliefs[given] = np.eye(beliefs.shape[1])[labels[given]]
    return diffuse(graph, beliefs, 0.6, steps=2)
