"""One use of a word: the input of every sense method."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np

from polyseme.errors import InputError
from polyseme.senses.spelling import find_target, fold
from polyseme.vectors.nearest import Rows


@dataclass(frozen=True, slots=True)
class Context:
    """A use of `word`, at `text[start:end]`.

    With no offsets, the word is looked for. If the text never spells it, they stay None and the
    whole text is its context. `tags` and `lemmas` hold one item for each item of `text.split()`.
    `position` is the use's place in the corpus that it came from.

    >>> Context("Reeds line both banks.", "bank").target
    'banks'
    """

    text: str
    word: str
    start: int | None = None
    end: int | None = None
    document: str | None = None
    tags: tuple[str, ...] | None = None
    lemmas: tuple[str, ...] | None = None
    position: int | None = None

    def __post_init__(self) -> None:
        if not self.word.strip():
            raise InputError("The word is empty.")
        if self.start is None and self.end is None:
            if span := find_target(self.text, self.word.strip()):
                object.__setattr__(self, "start", span[0])
                object.__setattr__(self, "end", span[1])
        elif self.start is None or self.end is None:
            raise InputError("Give both start and end, or neither.")
        elif not 0 <= self.start < self.end <= len(self.text):
            raise InputError(
                f"The offsets {self.start} to {self.end} mark nothing in a text of "
                f"{len(self.text)} characters."
            )
        if self.tags is not None or self.lemmas is not None:
            self._check_notes()

    def _check_notes(self) -> None:
        for name, items in (("tags", self.tags), ("lemmas", self.lemmas)):
            if items is not None and len(items) != len(self.text.split()):
                words = len(self.text.split())
                raise InputError(f"There are {len(items)} {name} for {words} words.")

    @property
    def span(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)

    @property
    def target(self) -> str:
        """The word as this text spells it."""
        return "" if self.start is None else self.text[self.start : self.end]

    def line(self, width: int = 50) -> str:
        """The use on one line, in brackets, with about `width` characters on each side."""
        if self.start is None:
            return " ".join(self.text.split())[: 2 * width]
        left, right = self.text[: self.start], self.text[self.end :]
        if len(left) > width:
            left = "…" + left[-width:].split(" ", 1)[-1]
        if len(right) > width:
            right = right[:width].rsplit(" ", 1)[0] + "…"
        return " ".join(f"{left}[{self.target}]{right}".split())


def as_contexts(contexts: Iterable[Any]) -> list[Context]:
    listed: list[Any] = [contexts] if isinstance(contexts, Context | str) else list(contexts)
    if strays := [kind for kind in set(map(type, listed)) if not issubclass(kind, Context)]:
        raise InputError(f"Expected Context(text, word) objects, not {strays[0].__name__}.")
    return listed


def rows_by_word(contexts: Sequence[Context]) -> dict[str, Rows]:
    """The places of each folded word's contexts, in order of first appearance."""
    words, keys = [context.word for context in contexts], dict[str, int]()
    numbers = {word: keys.setdefault(fold(word), len(keys)) for word in dict.fromkeys(words)}
    owners = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))
    order, sizes = owners.argsort(kind="stable"), np.bincount(owners).tolist()
    return {key: order[part] for key, part in zip(keys, slices(sizes), strict=True)}


def slices(sizes: Iterable[int]) -> Iterator[slice]:
    """Consecutive runs of the given sizes."""
    return starmap(slice, pairwise(accumulate(sizes, initial=0)))
