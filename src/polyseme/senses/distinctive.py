"""The words that set one sense apart from the others."""

import numpy as np
import polars as pl

from polyseme.senses.examples import Examples, Reals
from polyseme.senses.spelling import fold, inflections
from polyseme.senses.surroundings import Mask
from polyseme.text.stop_words import ENGLISH


def content_words(names: list[str], target: str) -> Mask:
    """Which features are words that could name a topic: not numbers, stop words or the target."""
    word, features = fold(target), pl.Series(names, dtype=pl.String)
    is_word = features.str.contains(r"^\p{L}[\p{L}\p{M}\d_-]+$")
    return (is_word & ~features.is_in([*ENGLISH, word, *inflections(word)])).to_numpy()


def distinctiveness(examples: Examples) -> Reals:
    """For each feature and sense, p log(p / q), or 0 unless the feature is a content word.

    p is the share of the sense's uses that have the word, and q that of the other senses' uses.
    """
    counts = examples.counts(examples.labels)
    sizes = np.bincount(examples.labels[examples.labels >= 0], minlength=counts.shape[1])
    inside = counts / np.maximum(sizes, 1)
    outside = (counts.sum(axis=1, keepdims=True) - counts + 1) / (sizes.sum() - sizes + 20)
    scores = inside * np.log1p(inside / (outside + examples.elsewhere[:, None])) ** 2
    return np.asarray(scores * content_words(examples.names, examples.word)[:, None])


def best_words(examples: Examples, scores: Reals, count: int) -> list[str]:
    """The features with the highest of one sense's scores."""
    least = np.sort(scores)[-count:].min(initial=np.inf) if count else np.inf
    best = np.flatnonzero((scores >= least) & (scores > 0)).tolist()
    ranked = sorted((-scores[place], examples.names[place]) for place in best)
    return [name for _, name in ranked[:count]]
