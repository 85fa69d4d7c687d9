"""The words that set one sense apart from the others."""

import re
import string

import numpy as np

from polyseme.senses.examples import Examples, Reals
from polyseme.senses.spelling import fold, inflections
from polyseme.senses.surroundings import Mask
from polyseme.text.stop_words import ENGLISH

_PUNCTUATION = re.escape(string.punctuation.replace("-", "").replace("_", ""))
_TOPICAL = re.compile(rf"[^\W\d_][^\s{_PUNCTUATION}]+")


def content_words(words: list[str], target: str) -> Mask:
    """Which words could name a topic: not numbers, stop words or the target.

    >>> content_words(["river", "the", "banks", "1st", "u.s", "covid-19"], "bank").tolist()
    [True, False, False, False, False, True]
    """
    dull = ENGLISH | {fold(target), *inflections(fold(target))}
    return np.array([word not in dull and bool(_TOPICAL.fullmatch(word)) for word in words], bool)


def content_features(examples: Examples) -> Mask:
    wanted = examples.is_word.copy()
    wanted[wanted] = content_words(
        examples.features.take(np.flatnonzero(wanted)).tolist(), examples.word
    )
    return wanted


def distinctiveness(examples: Examples) -> Reals:
    """For each feature and sense, p log(p / q), or 0 unless the feature is a content word.

    p is the share of the sense's uses that have the word, and q that of the other senses' uses.
    """
    words = np.flatnonzero(content_features(examples))
    scores = examples.counts(examples.labels)
    counts, scores[:] = scores[words], 0
    sizes = np.bincount(examples.labels[examples.labels >= 0], minlength=counts.shape[1])
    inside = counts / np.maximum(sizes, 1)
    outside = (counts.sum(axis=1, keepdims=True) - counts + 1) / (sizes.sum() - sizes + 20)
    scores[words] = inside * np.log1p(inside / (outside + examples.elsewhere[words, None])) ** 2
    return scores


def best_words(examples: Examples, scores: Reals, count: int) -> list[str]:
    """The features with the highest of one sense's scores."""
    best = np.flatnonzero(scores > 0)
    best = best[scores[best] >= np.sort(scores[best])[-count:].min(initial=np.inf)]
    ranked = sorted(
        zip((-scores[best]).tolist(), examples.features.take(best).tolist(), strict=True)
    )
    return [name for _, name in ranked[:count]]
