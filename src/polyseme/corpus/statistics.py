"""The size and the shape of a corpus."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.preparation import prepare
from polyseme.errors import SettingError


@dataclass(frozen=True)
class WordCount:
    word: str
    count: int
    per_million: float


@dataclass(frozen=True)
class Bin:
    """How many documents or sentences have from `shortest` to `longest` tokens."""

    shortest: int
    longest: int
    count: int


@dataclass(frozen=True)
class Statistics:
    """Lengths count tokens. `counts` has each word's count by rank, for a rank-frequency plot."""

    documents: int
    sentences: int
    tokens: int
    words: int
    words_seen_once: int
    empty_documents: int
    commonest: list[WordCount] = field(repr=False)
    counts: NDArray[np.int64] = field(repr=False)
    document_lengths: NDArray[np.int64] = field(repr=False)
    sentence_lengths: NDArray[np.int64] = field(repr=False)

    def summary(self) -> dict[str, int]:
        totals = {name: value for name, value in vars(self).items() if isinstance(value, int)}
        return totals | {
            "median_document_length": round(np.median(self.document_lengths)),
            "median_sentence_length": round(np.median(self.sentence_lengths)),
        }


def stats(source: Any, top: int = 20, **options: Any) -> Statistics:
    """Count a corpus, or any text that `prepare` takes.

    >>> counted = stats(["Otters swim. Otters play.", "Herons wait."], top=1)
    >>> counted.tokens, counted.words, counted.commonest[0].word, counted.document_lengths.tolist()
    (6, 5, 'otters', [4, 2])
    """
    if top < 0:
        raise SettingError(f"top must be 0 or more, not {top}.")
    corpus = prepare(source, **options)
    sizes, vocabulary = corpus.sizes(), corpus.vocabulary
    document_lengths = np.diff(corpus.sentence_offsets[corpus.document_offsets])
    commonest = zip(vocabulary.words[:top], vocabulary.counts[:top].tolist(), strict=True)
    return Statistics(
        **sizes,
        words_seen_once=int(np.count_nonzero(vocabulary.counts == 1)),
        empty_documents=int(np.count_nonzero(document_lengths == 0)),
        commonest=[WordCount(w, count, 1e6 * count / sizes["tokens"]) for w, count in commonest],
        counts=vocabulary.counts,
        document_lengths=document_lengths,
        sentence_lengths=np.diff(corpus.sentence_offsets),
    )


def histogram(lengths: NDArray[np.int64]) -> list[Bin]:
    """Lengths are skewed, so the bins widen: they begin at 1, 2, 5, 10, 20, 50 and so on.

    >>> histogram(np.array([3, 4, 12]))
    [Bin(shortest=2, longest=4, count=2), Bin(shortest=5, longest=9, count=0), ...]
    """
    edges = [0, *(step * 10**power for power in range(13) for step in (1, 2, 5))]
    counts = np.histogram(lengths, edges)[0].tolist()
    bins = [Bin(low, high - 1, n) for (low, high), n in zip(pairwise(edges), counts, strict=True)]
    filled = np.flatnonzero(counts)
    return bins[filled[0] : filled[-1] + 1]
