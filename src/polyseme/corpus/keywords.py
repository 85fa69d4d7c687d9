"""Keyword in context: a word's uses, as they were written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.errors import SettingError
from polyseme.text import labels

Order = Literal["corpus", "left", "right", "keyword", "random"]

_SORT_WORDS = 3


@dataclass(frozen=True)
class Line:
    """One use. `token` is how the corpus spells it, and `position` is its place in `corpus.ids`."""

    document: str
    left: str
    keyword: str
    right: str
    token: str
    position: int


@dataclass(frozen=True)
class Concordance(Sequence[Line]):
    """The lines asked for, out of `total` uses."""

    query: str
    total: int
    lines: list[Line]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: Any) -> Any:
        return self.lines[index]

    def __repr__(self) -> str:
        width = max((len(line.left) for line in self.lines), default=0)
        shown = (f"{line.left:>{width}}[{line.keyword}]{line.right}" for line in self.lines)
        return "\n".join([f"{len(self):,} of {self.total:,} uses of {self.query}", *shown])


def concordance(
    source: Any,
    query: str,
    *,
    limit: int | None = 25,
    width: int = 40,
    sort: Order = "corpus",
    **options: Any,
) -> Concordance:
    """The uses of a word, a phrase, a tagged word or a sense, with `width` characters a side.

    All the uses are sorted before the first `limit` are taken. "left" and "right" sort by the
    neighbouring words, nearest first; "random" is a repeatable sample.

    >>> concordance(["The Bank, she said, is shut.", "Reeds line the bank."], "the bank", width=11)
    2 of 2 uses of the bank
               [The Bank], she said,
    Reeds line [the bank].
    """
    if sort not in get_args(Order):
        raise SettingError(f"sort must be one of {', '.join(get_args(Order))}, not '{sort}'.")
    if width < 0 or (limit is not None and limit < 0):
        raise SettingError("The width and the limit must be 0 or more.")
    if not query.strip():
        raise SettingError("The word to look for is empty.")
    corpus = prepare(source, **options)
    firsts, lasts = find(corpus, query)
    chosen = _order(corpus, firsts, lasts, sort)[:limit]
    return Concordance(query, len(firsts), lines_at(corpus, firsts[chosen], lasts[chosen], width))


def find(corpus: Corpus, query: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first and the last position of each use, in corpus order."""
    singles = np.union1d(corpus.word_ids(query), _phrases_holding(corpus, query))
    firsts = lasts = corpus.positions_of(singles.astype(np.int32))
    parts = _parts(corpus, query)
    if len(parts) > 1:
        starts = _sequences(corpus, [corpus.word_ids(part) for part in parts])
        firsts, lasts = np.append(firsts, starts), np.append(lasts, starts + len(parts) - 1)
    order = np.argsort(firsts, kind="stable")
    return firsts[order], lasts[order]


def lines_at(
    corpus: Corpus, firsts: NDArray[np.int64], lasts: NDArray[np.int64], width: int
) -> list[Line]:
    """A line for each run of tokens. Its context stays within its document."""
    if not len(firsts):
        return []
    starts, ends = corpus.token_spans(firsts)[0], corpus.token_spans(lasts)[1]
    documents = np.searchsorted(corpus.document_starts, starts, "right") - 1
    reach = 8 * min(width, 1 << 40)  # Bytes: a character takes up to 4, and indentation more.
    lows = np.maximum(starts - reach, corpus.document_starts[documents])
    highs = np.minimum(ends + reach, corpus.document_starts[documents + 1])
    words, text = corpus.vocabulary.words, corpus.text_between
    lines = []
    columns = np.stack([firsts, lasts, documents, lows, starts, ends, highs], axis=1)
    for first, last, document, low, start, end, high in columns.tolist():
        # The "." stands for the keyword, so that a space next to it survives.
        left = " ".join(f"{text(low, start)}.".split())[-width - 1 : -1]
        right = " ".join(f".{text(end, high)}".split())[1 : width + 1]
        keyword = " ".join(text(start, end).split())
        token = " ".join(words[word] for word in corpus.ids[first : last + 1].tolist())
        lines.append(Line(corpus.document_names[document], left, keyword, right, token, first))
    return lines


def _parts(corpus: Corpus, query: str) -> list[str]:
    """The tokens that a query is in running text, where it was not joined into one."""
    parts = []
    for word in query.split():
        is_token = corpus.tokenizer.tagger and corpus.word_ids(word)
        if is_token or corpus.tokenizer.tokenized or labels.bare(word) != word:
            parts.append(word)
        else:
            parts += corpus.tokenizer.query_words(word.replace(labels.PHRASE_MARK, " "))
    return [part for part in parts if not corpus.tokenizer.is_stop_word(part)]


def _phrases_holding(corpus: Corpus, query: str) -> list[int]:
    """Joining "new york" must not hide those uses of "york"."""
    if not (corpus.tokenizer.phrases or corpus.tokenizer.tagger):
        return []
    mark = labels.PHRASE_MARK
    inner = f"{mark}{corpus.tokenizer.normalize(query)}{mark}"
    joined = ((at, word) for at, word in enumerate(corpus.vocabulary.words) if mark in word)
    return [at for at, word in joined if inner in f"{mark}{labels.bare(word)}{mark}"]


def _sequences(corpus: Corpus, choices: list[list[int]]) -> NDArray[np.int64]:
    """Where one id of each choice follows another, within a sentence."""
    rarest = int(np.argmin([corpus.vocabulary.counts[ids].sum() for ids in choices]))
    starts = corpus.positions_of(choices[rarest]) - rarest
    starts = starts[starts >= 0]
    sentence_ends = corpus.sentence_offsets[
        np.searchsorted(corpus.sentence_offsets, starts, "right")
    ]
    starts = starts[starts + len(choices) <= sentence_ends]
    for step, ids in enumerate(choices):
        starts = starts[np.isin(corpus.ids[starts + step], ids)]
    return starts


def _order(
    corpus: Corpus, firsts: NDArray[np.int64], lasts: NDArray[np.int64], sort: Order
) -> NDArray[np.int64]:
    if sort == "corpus" or not len(firsts):
        return np.arange(len(firsts))
    if sort == "random":
        return np.random.default_rng(0).permutation(len(firsts))
    steps = np.arange(_SORT_WORDS)[:, None]
    places = {"left": firsts - 1 - steps, "right": lasts + 1 + steps, "keyword": firsts + steps}[
        sort
    ]
    after = np.searchsorted(corpus.sentence_offsets, firsts, "right")
    inside = (places >= corpus.sentence_offsets[after - 1]) & (
        places < corpus.sentence_offsets[after]
    )
    ids, words = corpus.ids.take(places, mode="clip"), corpus.vocabulary.words
    present = np.flatnonzero(np.bincount(ids[inside])).tolist()
    rank = np.zeros(len(words), np.int64)
    rank[sorted(present, key=lambda word: words[word].casefold())] = np.arange(len(present))
    return np.lexsort(np.where(inside, rank[ids], len(words))[::-1])  # No neighbour sorts last.
