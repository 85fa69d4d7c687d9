"""The supervised default: a class-balanced linear model of collocations and context vectors."""

from dataclasses import dataclass, replace

import numpy as np

from polyseme.errors import SettingError
from polyseme.senses.context import Context
from polyseme.senses.deciders import Decider, RuleList, Weights, linear_values
from polyseme.senses.examples import Examples, Reals
from polyseme.senses.model import VectorModel
from polyseme.senses.space import ContextSpace
from polyseme.senses.svm import fit_machines
from polyseme.vectors.nearest import Floats, unit_rows

# The context vector's length beside the words'. Vectors trained on the labelled texts themselves
# fit those better than any new text, so they are trusted less.
VECTOR_VALUE, OWN_VECTOR_VALUE = 0.7, 0.35
SMOOTHING = 0.03
TELLING_BOOST = 0.5  # A word's value grows by this much for each unit of its log odds.
BAYES_SHARE = 0.15  # Of naive Bayes's weights, added to the machine's, which forget sure cases.
DISCRIMINANT_SHARE = 0.04  # Of Fisher's weights for the vector, which heed every use as well.
RARE_SENSE_LIFT = 0.18  # Class weights alone do little when the training uses are separable.
LIFT_USES = 15  # Added to each sense, or one that was seen once would be lifted over the rest.


@dataclass(eq=False, kw_only=True)
class LinearSenses(VectorModel):
    """A support vector machine for each word, blended with naive Bayes.

    Context vectors come from `encoder` (a name or a folder) and from `vectors` (a path, Vectors, or
    a corpus to train on). With no `vectors`, they are trained on the uses, labelled or not.
    `sparse=True` leaves context vectors out. A lower `strength` fits the labels less closely.

    >>> uses = [Context("a muddy river bank", "bank"), Context("the bank lent it", "bank")]
    >>> model = LinearSenses(sparse=True).fit(uses, ["river", "money"])
    >>> model.predict([Context("which bank lent to us", "bank")]).tolist()
    ['money']
    """

    method = "linear"

    sparse: bool = False
    ngram: int = 2
    strength: float = 1.5

    def _space(self, contexts: list[Context]) -> ContextSpace | None:
        if not self.sparse:
            return super()._space(contexts)
        if self.vectors is not None or self.encoder is not None:
            raise SettingError("A sparse model uses neither vectors nor an encoder.")
        return None

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        trust = self.strength * (examples.labels >= 0)
        is_own = self.vectors is None and self.encoder is None
        value = OWN_VECTOR_VALUE if is_own else VECTOR_VALUE
        decider = learn_weights(examples, trust, RARE_SENSE_LIFT, value)
        return examples.senses, decider if is_own else _with_discriminant(decider, examples)


def learn_weights(
    examples: Examples, trust: Reals, lift: float = 0.0, vector_value: float = VECTOR_VALUE
) -> Decider:
    """Fit the labels, each as closely as its `trust`. Each sense carries the same total weight."""
    rows = np.flatnonzero(trust)
    senses, labels = np.unique(examples.labels[rows], return_inverse=True)
    matrix = examples.matrix if len(rows) == len(trust) else examples.matrix[rows]
    if len(senses) == 1 or not (matrix.nnz or examples.vectors.any()):
        return RuleList.always(len(rows))
    odds = _log_odds(examples, trust)[senses]
    boost = 1 + TELLING_BOOST * (odds.max(axis=0) - odds.min(axis=0))
    rarity = (examples.rarity * boost * examples.is_word).astype(np.float32)
    centre = examples.vectors.mean(axis=0)
    vectors = vector_value * unit_rows(examples.vectors[rows] - centre)
    sizes = np.bincount(labels, trust[rows])
    costs = trust[rows] * sizes.mean() / sizes[labels]
    values = linear_values(matrix, rarity)
    sparse, dense, bias = fit_machines(matrix, values, vectors, labels, costs)
    used = np.flatnonzero(np.bincount(matrix.indices))
    return Weights(
        examples.features if len(used) == len(rarity) else examples.features.take(used),
        senses,
        rarity[used],
        _columns((sparse + BAYES_SHARE * odds).take(used, axis=1)),
        centre,
        _columns(dense * vector_value),
        _columns(bias - lift * np.log(sizes + LIFT_USES)),
    )


def _with_discriminant(decider: Decider, examples: Examples) -> Decider:
    """Add Fisher's linear discriminant of the context vectors, shrunk more the fewer they are."""
    if not isinstance(decider, Weights):
        return decider
    given = examples.labels >= 0
    points, labels = unit_rows(examples.vectors[given] - decider.centre), examples.labels[given]
    means = np.stack([points[labels == sense].mean(axis=0) for sense in decider.sense])
    (uses, dim), spread = points.shape, points - means[labels]
    covariance = spread.T @ spread / uses + np.eye(dim, dtype=np.float32) * (1 / dim + 1 / uses)
    weights = DISCRIMINANT_SHARE * np.linalg.solve(covariance, means.T)
    bias = decider.bias - (weights * means.T).sum(axis=0) / 2
    return replace(decider, dense=np.asarray(decider.dense + weights, np.float32), bias=bias)


def _log_odds(examples: Examples, trust: Reals) -> Reals:
    """Naive Bayes's weight for each sense and feature, as if the senses were equally common."""
    counts = examples.counts(examples.labels, trust / trust.max()).T.astype(np.float32, "C")
    totals = counts.sum(axis=1, keepdims=True) + 1
    added = examples.smoothing(SMOOTHING).T.astype(np.float32)
    odds = np.log(counts * (totals.mean() / totals) + added)
    return np.asarray(odds - odds.mean(axis=0))


def _columns(rows: Reals) -> Floats:
    return np.ascontiguousarray(rows.T, np.float32)
