"""The words that keep a word company more often than chance would have it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.preparation import prepare
from polyseme.errors import InputError
from polyseme.parallel import ordered_map
from polyseme.training.cooccurrence import count_chunk
from polyseme.training.settings import LIMITS, checked
from polyseme.training.spans import Text

CHUNK = 1 << 19


@dataclass(frozen=True)
class Collocate:
    """`word` fills `count` of the places near the target, where chance would give `expected`."""

    word: str
    count: int
    expected: float
    log_likelihood: float
    pmi: float


def collocates(
    source: Any, word: str, k: int = 20, *, window: int = 5, threads: int | None = None
) -> list[Collocate]:
    """The `k` strongest collocates within `window` words, by Dunning's log-likelihood ratio.

    >>> corpus = prepare(["strong tea", "strong tea", "weak coffee", "hot coffee", "a hot day"])
    >>> [(found.word, found.count) for found in collocates(corpus, "tea", window=1)]
    [('strong', 2)]
    """
    weights = np.ones(checked("window", window, *LIMITS["window"]), np.float32)
    checked("k", k, 1, 10**9)
    corpus = prepare(source, threads=threads)
    vocabulary, targets = corpus.vocabulary, np.array(corpus.word_ids(word), np.int64)
    if not len(targets):
        raise InputError(corpus.absence(word))
    text = Text.of(corpus, len(vocabulary), sample=0)
    count_near = partial(count_chunk, text, CHUNK, weights, targets, 0)
    near = np.zeros(len(vocabulary))
    for _, cells in ordered_map(count_near, range(0, text.tokens, CHUNK), threads=threads):
        np.add.at(near, cells["column"], cells["count"])
    expected = near.sum() * vocabulary.counts / text.tokens
    drawn = np.flatnonzero(near > expected)
    near, expected, places = near[drawn], expected[drawn], near.sum()
    ratios = 2 * (_surprise(near, expected) + _surprise(places - near, places - expected))
    facts = np.column_stack([expected, ratios, np.log2(near / expected)]).tolist()
    return [
        Collocate(vocabulary.words[drawn[at]], int(near[at]), *facts[at])
        for at in np.argsort(-ratios, kind="stable")[:k]
    ]


def _surprise(seen: NDArray[np.float64], expected: NDArray[np.float64]) -> NDArray[np.float64]:
    return seen * np.log(np.maximum(seen, 1e-300) / expected)
