"""Yarowsky's decision list: the single strongest collocation decides."""

from dataclasses import dataclass

import numpy as np

from polyseme.kernels.jit import kernel
from polyseme.senses.deciders import OTHERWISE, Decider, RuleList
from polyseme.senses.examples import Examples, Reals
from polyseme.senses.features import Features, concat
from polyseme.senses.model import SenseModel
from polyseme.vectors.nearest import Rows

SMOOTHING = 0.07
NOISE = 0.001  # The share of labels taken to be wrong, which caps the score of a frequent rule.
PRIOR_SHARE = 0.5  # How much of a sense's own log odds is taken off the score of its rules.
PRIOR_USES = 20  # Added to each sense, so that a small table earns little of that correction.
WINDOW_PENALTY = 0.5  # A word anywhere in the window counts for less than one in a fixed place.


@dataclass(eq=False, kw_only=True)
class DecisionList(SenseModel):
    """Rules ranked by smoothed log-likelihood ratio, with the commonest sense as the last.

    Topical words come from `window` tokens on each side, and n-grams next to the target have up to
    `ngram` tokens. A rule of stop words and marks alone needs more uses to rank as high. Ties go
    to the more frequent rule; a tie within a rule goes to the commoner sense.

    >>> from polyseme.senses import Context
    >>> uses = [Context("a muddy river bank", "bank"), Context("the bank lent it", "bank")]
    >>> DecisionList().fit(uses, ["river", "money"]).explain(Context("on a river bank", "bank"))
    Prediction(sense='river', confidence=0.6667, evidence='river _ (1 of 1)')
    """

    method = "decision-list"

    ngram: int = 2
    smoothing: float = SMOOTHING

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        return examples.senses, learn_rules(examples, examples.labels, self.smoothing)


def learn_rules(
    examples: Examples, labels: Rows, smoothing: float, trust: Reals | None = None
) -> RuleList:
    """Rank every feature of the labelled uses, each of which counts as much as its `trust`."""
    sizes = np.bincount(labels[labels >= 0], minlength=len(examples.senses))
    if len(sizes) == 1:
        return RuleList.always(sizes[0])
    counts = examples.counts(labels)
    weighed = counts if trust is None else examples.counts(labels, trust)
    shares = np.bincount(labels + 1, trust, len(sizes) + 1)[1:]
    prior = (shares + PRIOR_USES) / (shares + PRIOR_USES).sum()
    sense, odds = _best_odds(weighed, prior, examples.smoothing(smoothing)[:, 0])
    score = np.log(odds) - WINDOW_PENALTY * examples.is_word
    hits, uses = counts[np.arange(len(counts)), sense], counts @ np.ones(len(sizes))
    order = np.flatnonzero((hits > 0) & (score > 0))
    # One key sorts much faster than two. No table has so many uses that they outweigh a score.
    order = order[np.argsort(-score[order].round(5) - 1e-13 * uses[order], kind="stable")]
    return RuleList(
        concat(examples.features.take(order), Features.of([OTHERWISE])),
        np.append(sense[order], sizes.argmax()),
        np.append(score[order], 0).astype(np.float32),
        np.append(hits[order], sizes.max()).astype(np.intp),
        np.append(uses[order], sizes.sum()).astype(np.intp),
    )


@kernel
def _best_odds(counts: Reals, prior: Reals, smoothing: Reals) -> tuple[Rows, Reals]:
    """Each feature's best sense by (uses for it + a) / (uses against it + a'), and those odds.

    They are divided by a power of the sense's prior odds. Without that correction, chance alone
    gives the commonest sense many faultless rules.
    """
    features, senses = counts.shape
    shares, correction = prior**0.3 / np.mean(prior**0.3), ((1 - prior) / prior) ** PRIOR_SHARE
    best, odds = np.zeros(features, np.intp), np.zeros(features)
    for feature in range(features):
        total = 0.0
        for sense in range(senses):
            total += counts[feature, sense]
        added = smoothing[feature] + NOISE * total
        for sense in range(senses):
            smoothed = counts[feature, sense] + added * shares[sense]
            ratio = correction[sense] * smoothed / (total + added * senses - smoothed)
            if ratio > odds[feature] * (1 + 1e-9):
                best[feature], odds[feature] = sense, ratio
    return best, odds
