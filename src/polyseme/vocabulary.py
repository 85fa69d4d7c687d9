"""Words, their ids and their counts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from polyseme.errors import InputError
from polyseme.storage.stores import Draft, Store


class Vocabulary:
    """Distinct words, commonest first. A word's id is its position.

    Counts are zero where they are unknown, as in an imported vector file.

    >>> Vocabulary(["the", "otter", "weir"], [9, 5, 1]).frequent(5).words
    ['the', 'otter']
    """

    def __init__(self, words: Sequence[str], counts: ArrayLike | None = None) -> None:
        self.words = list(words)
        self.counts = np.asarray(np.zeros(len(words)) if counts is None else counts, np.int64)
        if self.counts.shape != (len(self.words),):
            raise InputError(f"There are {len(self.words)} words but {self.counts.size} counts.")

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __repr__(self) -> str:
        return f"Vocabulary({len(self):,} words)"

    def frequent(self, min_count: int) -> Self:
        """The words seen at least `min_count` times. They keep their ids."""
        size = int(np.count_nonzero(self.counts >= min_count))
        return type(self)(self.words[:size], self.counts[:size])

    def suggestions(self, word: str, limit: int = 3) -> list[str]:
        """Known words spelt like `word`: the closest first, then the commonest."""
        from rapidfuzz import distance, process

        edits = 1 if len(word) < 5 else 2
        found = process.extract(
            word, self.words, scorer=distance.OSA.distance, score_cutoff=edits, limit=limit
        )
        return [match for match, _, _ in found]

    def write(self, draft: Draft) -> None:
        draft.json("words", self.words)
        draft.array("counts", self.counts)

    @classmethod
    def read(cls, store: Store) -> Self:
        words = store.json("words")
        return cls(words, store.array("counts", np.int64, (len(words),)))
