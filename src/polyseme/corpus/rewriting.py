"""New corpora with the text of an old one and other tokens."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.writing import TokenWriter
from polyseme.errors import InputError, SettingError
from polyseme.parallel import ordered_map
from polyseme.storage.files import PathLike
from polyseme.storage.stores import Draft
from polyseme.text import labels
from polyseme.text.interning import intern
from polyseme.text.phrase_book import merged_spans
from polyseme.text.tokens import Tokenizer

_BLOCK_TOKENS = 1 << 17  # Small enough for its temporary arrays to stay in the cache.

# Given a block's positions, its ids and its sentence offsets: the new ids, and the first old
# token that each stands for, or None if tokens are replaced one for one.
Change = Callable[
    [slice, NDArray[np.int32], NDArray[np.int64]],
    tuple[NDArray[np.int32], NDArray[np.int64] | None],
]


def relabel(corpus: Corpus, positions: ArrayLike, new_words: Sequence[str]) -> Corpus:
    places = np.asarray(positions, np.int64)
    if places.shape != (len(new_words),):
        raise InputError(f"There are {places.size} positions but {len(new_words)} new words.")
    if len(places) and not 0 <= places.min() <= places.max() < len(corpus.ids):
        raise InputError(f"Positions must be from 0 to {len(corpus.ids) - 1}.")
    added, added_ids = intern(list(map(str, new_words)))
    order = np.argsort(places, kind="stable")
    places, added_ids = places[order], added_ids[order] + len(corpus.vocabulary)

    def change(block: slice, ids: NDArray[np.int32], _: object) -> tuple[NDArray[np.int32], None]:
        inside = slice(*np.searchsorted(places, [block.start, block.stop]))
        ids = ids.copy()
        ids[places[inside] - block.start] = added_ids[inside]
        return ids, None

    return rewritten(corpus, corpus.vocabulary.words + added, change)


def with_unknown(corpus: Corpus, min_count: int, output: PathLike | None = None) -> Corpus:
    if min_count < 1:
        raise SettingError(f"The minimum count must be at least 1, not {min_count}.")
    kept = corpus.vocabulary.frequent(min_count).words
    words = [*kept, labels.UNKNOWN]
    return rewritten(corpus, words, lambda _, ids, __: (np.minimum(ids, len(kept)), None), output)


def rewritten(
    corpus: Corpus,
    words: Sequence[str],
    change: Change,
    output: PathLike | None = None,
    tokenizer: Tokenizer | None = None,
    threads: int | None = 1,
) -> Corpus:
    """Apply `change`, whose ids are places in `words`, to each block of sentences."""

    def changed(sentences: tuple[slice, NDArray[np.int64]]) -> tuple[NDArray[Any], ...]:
        block, offsets = sentences
        ids, sources = change(block, corpus.ids[block], offsets)
        if sources is None:
            return ids, *corpus.token_spans(block), offsets[:-1]
        spans = merged_spans(*corpus.token_spans(block), sources)
        return ids, *spans, np.searchsorted(sources, offsets[:-1])

    def write(draft: Draft) -> None:
        distinct, numbers = intern(words)
        with TokenWriter(draft) as writer:
            for ids, *places in ordered_map(changed, sentence_blocks(corpus), threads=threads):
                writer.add_ids(numbers.take(ids))
                writer.add_places(*places)
            writer.finish(distinct)
        corpus.store.copy_into(draft)
        draft.details["tokenizer"] = (tokenizer or corpus.tokenizer).to_json()

    return Corpus.written(write, output)


def sentence_blocks(corpus: Corpus) -> Iterator[tuple[slice, NDArray[np.int64]]]:
    """Runs of whole sentences: their tokens, and their offsets counted from the run's start."""
    offsets, first = corpus.sentence_offsets, 0
    while first < len(offsets) - 1:
        last = min(int(np.searchsorted(offsets, offsets[first] + _BLOCK_TOKENS)), len(offsets) - 1)
        yield slice(offsets[first], offsets[last]), offsets[first : last + 1] - offsets[first]
        first = last
