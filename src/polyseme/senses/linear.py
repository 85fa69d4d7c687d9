"""The supervised default: a class-balanced linear model of collocations and context vectors."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from polyseme.errors import SettingError
from polyseme.senses.collocations import is_word
from polyseme.senses.context import Context
from polyseme.senses.deciders import Decider, RuleList, Weights, linear_values
from polyseme.senses.examples import Examples, Reals
from polyseme.senses.model import SenseModel
from polyseme.senses.space import ContextSpace
from polyseme.vectors.nearest import Floats, unit_rows

# The context vector's length beside the words'. Vectors trained on the labelled texts themselves
# fit those better than any new text, so they are trusted less.
VECTOR_VALUE, OWN_VECTOR_VALUE = 0.7, 0.35
SMOOTHING = 0.03
TELLING_BOOST = 0.5  # A word's value grows by this much for each unit of its log odds.
BAYES_SHARE = 0.15  # Of naive Bayes's weights, added to the machine's, which forget sure cases.
RARE_SENSE_LIFT = 0.18  # Class weights alone do little when the training uses are separable.


class LinearSenses(SenseModel):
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

    def __init__(
        self,
        *,
        vectors: Any = None,
        encoder: Any = None,
        sparse: bool = False,
        window: int = 50,
        ngram: int = 2,
        strength: float = 1.5,
        threshold: float = 0.0,
        seed: int = 1,
    ) -> None:
        self.vectors = vectors
        self.encoder = encoder
        self.sparse = sparse
        self.window = window
        self.ngram = ngram
        self.strength = strength
        self.threshold = threshold
        self.seed = seed

    def _space(self, contexts: list[Context]) -> ContextSpace | None:
        if not self.sparse:
            return ContextSpace.learn(contexts, self.vectors, self.encoder, self.seed)
        if self.vectors is not None or self.encoder is not None:
            raise SettingError("A sparse model uses neither vectors nor an encoder.")
        return None

    def _learn(self, examples: Examples) -> tuple[list[str], Decider] | None:
        if not examples.senses:
            return None
        trust = self.strength * (examples.labels >= 0)
        is_own = self.vectors is None and self.encoder is None
        value = OWN_VECTOR_VALUE if is_own else VECTOR_VALUE
        return examples.senses, learn_weights(examples, trust, RARE_SENSE_LIFT, value)


def learn_weights(
    examples: Examples, trust: Reals, lift: float = 0.0, vector_value: float = VECTOR_VALUE
) -> Decider:
    """Fit the labels, each as closely as its `trust`. Each sense carries the same total weight."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    rows = np.flatnonzero(trust)
    senses, labels = np.unique(examples.labels[rows], return_inverse=True)
    if len(senses) == 1:
        return RuleList.always(len(rows))
    matrix = examples.matrix[rows]
    used = np.unique(np.append(matrix.indices, 0)[: None if examples.features.len() else 0])
    features = examples.features.gather(used)
    odds = _log_odds(examples, trust)[used][:, senses]
    boost = 1 + TELLING_BOOST * np.ptp(odds, axis=1)
    rarity = (examples.rarity[used] * boost * is_word(features)).astype(np.float32)
    centre = examples.vectors.mean(axis=0)
    vectors = csr_array(vector_value * unit_rows(examples.vectors[rows] - centre))
    inputs = hstack([linear_values(matrix[:, used], rarity), vectors], "csr")
    if not inputs.nnz:
        return RuleList.always(len(rows))
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    sizes = np.bincount(labels, trust[rows])
    machine = LinearSVC(dual=True, tol=0.05, max_iter=100, random_state=0)
    with warnings.catch_warnings():  # It is close enough long before it settles.
        warnings.simplefilter("ignore", ConvergenceWarning)
        machine.fit(inputs, labels, trust[rows] * sizes.mean() / sizes[labels])
    weights = np.c_[machine.coef_, machine.intercept_].T.astype(np.float32)
    weights = np.c_[-weights, weights] if len(senses) == 2 else np.ascontiguousarray(weights)
    bias = weights[-1] - np.float32(lift) * np.log(sizes, dtype=np.float32)
    sparse, dense = (
        weights[: len(used)] + np.float32(BAYES_SHARE) * odds,
        weights[len(used) : -1] * np.float32(vector_value),
    )
    return Weights(features, senses, rarity, sparse, centre, dense, bias)


def _log_odds(examples: Examples, trust: Reals) -> Floats:
    """Naive Bayes's weight for each feature and sense, as if the senses were equally common."""
    counts = examples.counts(examples.labels, trust / trust.max())
    totals = counts.sum(axis=0) + 1
    odds = np.log(counts * totals.mean() / totals + examples.smoothing(SMOOTHING))
    return np.asarray(odds - odds.mean(axis=1, keepdims=True), np.float32)
