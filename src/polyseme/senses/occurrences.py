"""The uses of a word in a corpus."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.keywords import find
from polyseme.corpus.preparation import prepare
from polyseme.errors import InputError, SettingError
from polyseme.senses import spelling
from polyseme.senses.context import Context
from polyseme.text import labels

REACH = 1500  # Characters kept on each side, should a sentence be endless.
_BREAKS = re.compile(r"\s{2,}|[^\S ]")


def contexts(
    source: Any,
    word: str,
    *,
    aliases: Iterable[str] = (),
    inflections: bool = False,
    limit: int | None = None,
) -> list[Context]:
    """Each use of `word`, or of one of its `aliases`, with its sentence and its document.

    `inflections` adds the regular English forms (banks, banked, banking). A word in capitals is
    an abbreviation: ALL does not match "all". `limit` keeps that many, spread over the corpus.

    >>> found = contexts(["Reeds line the bank. Both banks flood."], "bank", inflections=True)
    >>> [use.line() for use in found]
    ['Reeds line the [bank].', 'Both [banks] flood.']
    """
    corpus = prepare(source)
    if not word.strip():
        raise InputError("The word is empty.")
    forms = [*([aliases] if isinstance(aliases, str) else aliases)]
    forms += spelling.inflections(word) if inflections else []
    if found := uses_of(corpus, word, forms, limit):
        return found
    raise InputError(corpus.absence(word))


def uses_of(
    corpus: Corpus, word: str, forms: Iterable[str], limit: int | None = None
) -> list[Context]:
    """As `contexts`, but a word that never occurs has no uses."""
    if limit is not None and limit < 1:
        raise SettingError(f"limit must be at least 1, not {limit}.")
    runs = np.hstack([_runs(corpus, form) for form in dict.fromkeys([word, *forms])])
    runs = runs[:, np.lexsort((-runs[1], runs[0]))]
    # Where one form lies inside another, only the longer is a use.
    firsts, lasts = runs[:, runs[0] > np.append(-1, np.maximum.accumulate(runs[1]))[:-1]]
    if limit is not None and limit < len(firsts):
        kept = np.linspace(0, len(firsts) - 1, limit).astype(np.intp)
        firsts, lasts = firsts[kept], lasts[kept]
    return _contexts_at(corpus, word, firsts, lasts) if len(firsts) else []


def _runs(corpus: Corpus, form: str) -> NDArray[np.int64]:
    """The first and last position of each use of one spelling."""
    if corpus.word_ids(form) and len(form.split()) == 1:
        runs = np.tile(corpus.positions(form), (2, 1))  # Not those inside a joined phrase.
    else:
        runs = np.array(find(corpus, form), np.int64)
    if sum(map(str.isupper, labels.bare(form))) > 1 and len(form.split()) == 1:
        starts, ends = corpus.token_spans(runs[0])[0], corpus.token_spans(runs[1])[1]
        written = map(corpus.text_between, starts.tolist(), ends.tolist())
        capitals = np.array([sum(map(str.isupper, text)) > 1 for text in written], bool)
        return runs[:, capitals] if capitals.any() else runs
    return runs


def _contexts_at(
    corpus: Corpus, word: str, firsts: NDArray[np.int64], lasts: NDArray[np.int64]
) -> list[Context]:
    sentences = np.searchsorted(corpus.sentence_offsets, firsts, "right") - 1
    documents = np.searchsorted(corpus.document_offsets, sentences, "right") - 1
    starts, ends = corpus.token_spans(firsts)[0], corpus.token_spans(lasts)[1]
    lows = np.maximum(corpus.sentence_spans[sentences, 0], starts - REACH)
    highs = np.minimum(corpus.sentence_spans[sentences, 1], ends + REACH)
    names, tagged = corpus.document_names, corpus.tokenizer.tagger is not None
    columns = np.stack([firsts, lasts, sentences, documents, lows, starts, ends, highs], axis=1)
    found = []
    for first, last, sentence, document, low, start, end, high in columns.tolist():
        parts = ((low, start), (start, end), (end, high))
        left, target, right = (_BREAKS.sub(" ", corpus.text_between(*part)) for part in parts)
        tags = _tags(corpus, sentence, low, high) if tagged else None
        text, position = left + target + right, first if first == last else None
        span = len(left), len(left) + len(target)
        found.append(Context(text, word, *span, names[document], tags, None, position))
    return found


def _tags(corpus: Corpus, sentence: int, low: int, high: int) -> tuple[str, ...]:
    """For each space-parted piece of the text, the tag of the token that ends it."""
    tokens = slice(*corpus.sentence_offsets[sentence : sentence + 2])
    starts, words = corpus.token_spans(tokens)[0].tolist(), corpus.vocabulary.words
    ids, text = corpus.ids[tokens], corpus.text_between(low, high)
    tags, at, byte = [], 0, low
    for piece in re.finditer(r"\S+", text):
        byte += len(text[at : piece.end()].encode())
        at = piece.end()
        token = words[ids[max(bisect_right(starts, byte - 1) - 1, 0)]]
        tags.append(labels.split_tag(labels.split_sense(token)[0])[1] or "X")
    return tuple(tags)
