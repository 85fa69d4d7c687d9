"""Yarowsky's decision list: the single strongest collocation decides."""

from typing import Any

import numpy as np
import polars as pl

from polyseme.senses.collocations import is_word
from polyseme.senses.deciders import OTHERWISE, Decider, RuleList
from polyseme.senses.examples import Examples, Reals
from polyseme.senses.model import SenseModel
from polyseme.vectors.nearest import Rows

SMOOTHING = 0.07
NOISE = 0.001  # The share of labels taken to be wrong, which caps the score of a frequent rule.
PRIOR_SHARE = 0.5  # How much of a sense's own log odds is taken off the score of its rules.
PRIOR_USES = 20  # Added to each sense, so that a small table earns little of that correction.
WINDOW_PENALTY = 0.5  # A word anywhere in the window counts for less than one in a fixed place.


class DecisionList(SenseModel):
    """Rules ranked by smoothed log-likelihood ratio, with the commonest sense as the last.

    Topical words come from `window` tokens on each side, and n-grams next to the target have up to
    `ngram` tokens. Ties go to the more frequent rule, then to the alphabetically first; a tie
    within a rule goes to the commoner sense.

    >>> from polyseme.senses import Context
    >>> uses = [Context("a muddy river bank", "bank"), Context("the bank lent it", "bank")]
    >>> DecisionList().fit(uses, ["river", "money"]).explain(Context("on a river bank", "bank"))
    Prediction(sense='river', confidence=0.6667, evidence='_ * <end> (1 of 1)')
    """

    method = "decision-list"

    def __init__(
        self,
        *,
        window: int = 50,
        ngram: int = 2,
        smoothing: float = SMOOTHING,
        threshold: float = 0.0,
    ) -> None:
        self.window = window
        self.ngram = ngram
        self.smoothing = smoothing
        self.threshold = threshold

    def _learn(self, examples: Examples) -> tuple[list[str], Decider] | None:
        if not examples.senses:
            return None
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
    scores = _scores(weighed, shares, examples.smoothing(smoothing))
    scores -= WINDOW_PENALTY * is_word(examples.features)[:, None]
    sense, score, uses = scores.argmax(axis=1), scores.max(axis=1), counts.sum(axis=1)
    hits = counts[np.arange(len(counts)), sense]
    order = np.lexsort((-uses, -score.round(9)))  # Features come in alphabetical order.
    order = order[(hits[order] > 0) & (score[order] > 0)]
    return RuleList(
        pl.concat([examples.features.gather(order), pl.Series([OTHERWISE])]),
        np.append(sense[order], sizes.argmax()),
        np.append(score[order], 0).astype(np.float32),
        np.append(hits[order], sizes.max()).astype(np.intp),
        np.append(uses[order], sizes.sum()).astype(np.intp),
    )


def _scores(counts: Reals, sizes: Any, smoothing: Reals) -> Reals:
    """log((uses for a sense + a) / (uses against it + a')), less part of the sense's prior odds.

    Without that correction, chance alone gives the commonest sense many faultless rules.
    """
    prior = (sizes + PRIOR_USES) / (sizes + PRIOR_USES).sum()
    totals = counts.sum(axis=1, keepdims=True)
    added = smoothing + NOISE * totals
    smoothed = counts + added * prior**0.3 / np.mean(prior**0.3)
    odds = smoothed / (smoothed.sum(axis=1, keepdims=True) - smoothed)
    return np.asarray(np.log(odds) - PRIOR_SHARE * np.log(prior / (1 - prior)))
