"""Collocation features. Each is named by a pattern that a person can read and write.

water          the word, anywhere in the window
near:water     the word, within three tokens
river _        just before the target; also `_ of the`, `the _ of` and `river * _`
[Banks]        the target as it is written
tag:DT _       the tag before the target; `tag:_=NN` is its own. `lemma:` works alike.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from polyseme.errors import InputError
from polyseme.senses.context import Context
from polyseme.senses.surroundings import END, START, Surroundings, pattern_tokens
from polyseme.vectors.nearest import Rows

NEAR, NEAR_PLACES = "near:", 3
TARGET, ANY = "_", "*"
LONGEST_NGRAM = 5
_VERBATIM = re.compile(r"\[.+\]|(tag|lemma):.+")


@dataclass(frozen=True)
class Collocations:
    """A row for each context, and a column for each of `names`, some of which may be equal.

    A word's value is its closeness to the target. Any other feature's value is 1.

    >>> use = Context("The river bank", "bank")
    >>> found = Collocations.of([use], Surroundings.of([use], 5), ngram=1)
    >>> sorted(found.names[found.matrix.indices])
    ['[bank]', '_ * <end>', '_ <end>', 'near:river', 'near:the', 'river', 'river _', 'the', ...]
    """

    names: pl.Series
    matrix: csr_array

    @classmethod
    def of(cls, contexts: Sequence[Context], around: Surroundings, ngram: int) -> "Collocations":
        tokens = pl.Series(around.tokens, dtype=pl.String)
        spelt = np.flatnonzero([context.start is not None for context in contexts])
        near = np.flatnonzero((around.places != 0) & (np.abs(around.places) <= NEAR_PLACES))
        owners, local = [around.rows[near]], []
        if ngram:
            local = _ngrams(tokens, around, spelt, ngram)
            uses = [(row, contexts[row]) for row in spelt.tolist()]
            local.append(pl.Series([f"[{use.target}]" for _, use in uses], dtype=pl.String))
            owners += [spelt] * len(local)
            notes = [(row, name) for row, use in uses for name in _annotations(use)]
            local.append(pl.Series([name for _, name in notes], dtype=pl.String))
            owners.append(np.array([row for row, _ in notes], np.intp))
        names = pl.concat([tokens, NEAR + tokens, *local], rechunk=True)
        columns = np.r_[len(tokens) + around.ids[near], 2 * len(tokens) : len(names)]
        shape = (len(contexts), len(names))
        ones = np.ones(len(columns), np.float32)
        positional = csr_array((ones, (np.concatenate(owners), columns)), shape)
        topical = csr_array((around.closeness(), around.ids, around.offsets), shape, copy=True)
        topical.data[around.ids >= around.words] = 0
        return cls(names, topical + positional)

    def among(self, features: pl.Series, rows: Rows) -> csr_array:
        """Some contexts' rows, with a column for each of the distinct `features`."""
        part = self.matrix[rows]
        used = np.flatnonzero(np.bincount(part.indices, minlength=len(self.names)))
        places = np.zeros(len(self.names), np.int32)
        numbers = pl.int_range(len(features), dtype=pl.Int32, eager=True)
        places[used] = self.names.gather(used).replace_strict(features, numbers, default=-1)
        columns = places[part.indices]
        known = columns >= 0
        offsets = np.append(0, np.cumsum(known, dtype=np.int32))[part.indptr]
        return csr_array((part.data[known], columns[known], offsets), (len(rows), len(features)))

    def distinct(self) -> "Collocations":
        """The same features, with one column for each name, in alphabetical order."""
        names = self.names.unique().sort()
        return Collocations(names, self.among(names, np.arange(self.matrix.shape[0])))


def is_word(names: pl.Series) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Which features are plain words, found anywhere in the window."""
    return (~names.str.contains(r"[ :\[]")).to_numpy()


def read_pattern(typed: str) -> str:
    """The feature that a typed pattern names.

    >>> read_pattern("River  _"), read_pattern("_, Inc")
    ('river _', '_ , inc')
    """
    typed = typed.strip()
    if _VERBATIM.fullmatch(typed):
        return typed
    prefix = NEAR if typed.lower().startswith(NEAR) else ""
    parts = [token for piece in typed[len(prefix) :].split() for token in _pattern_parts(piece)]
    shape = tuple(part if part in (TARGET, ANY) else "" for part in parts)
    if shape != ("",) and (prefix or shape not in _SHAPES):
        raise InputError(
            f"'{typed}' is not a pattern. Write one word (water), or words around the target "
            "(river _, _ of the, river * _)."
        )
    return prefix + " ".join(parts)


def ngram_of(pattern: str) -> int:
    """The length of n-gram that a feature needs."""
    parts = pattern.split(" ")
    return len(parts) - 1 - parts.count(ANY) if TARGET in parts else 0


@lru_cache(maxsize=1 << 16)
def _pattern_parts(piece: str) -> list[str]:
    if piece.isascii() and piece.isalnum():
        return [piece.lower()]
    pieces = enumerate(re.split(rf"((?<!\w)_(?!\w)|\*|{START}|{END})", piece))
    return [token for at, part in pieces for token in ([part] if at % 2 else pattern_tokens(part))]


def _spans(ngram: int) -> list[list[int]]:
    """The places that each positional feature looks at."""
    spans = [[-2], [2]]
    for size in range(1, ngram + 1):
        spans += [[p for p in range(first, first + size + 1) if p] for first in range(-size, 1)]
    return spans


def _shape(places: list[int]) -> tuple[str, ...]:
    reach = range(min(*places, 0), max(*places, 0) + 1)
    return tuple("" if place in places else ANY if place else TARGET for place in reach)


_SHAPES = set(map(_shape, _spans(LONGEST_NGRAM)))


def _ngrams(tokens: pl.Series, around: Surroundings, rows: Rows, ngram: int) -> list[pl.Series]:
    spans = _spans(ngram)
    needed = {place for span in spans for place in span}
    frame = pl.DataFrame({str(place): tokens.gather(around.at(place)[rows]) for place in needed})
    patterns = []
    for span in spans:
        slots = enumerate(_shape(span), min(*span, 0))
        parts = [pl.lit(slot) if slot else pl.col(str(place)) for place, slot in slots]
        patterns.append(pl.concat_str(parts, separator=" ").alias(str(span)))
    return frame.select(patterns).get_columns()


def _annotations(context: Context) -> Iterator[str]:
    if context.tags is None and context.lemmas is None:
        return
    at = len((context.text[: context.start] + "_").split()) - 1
    for kind, items in (("tag", context.tags), ("lemma", context.lemmas)):
        if items is not None:
            far_left, left, own, right, far_right = [START, START, *items, END, END][at : at + 5]
            yield from (f"{kind}:_={own}", f"{kind}:{left} _", f"{kind}:_ {right}")
            yield from (f"{kind}:{far_left} {left} _", f"{kind}:_ {right} {far_right}")
    yield from (f"lemma:{lemma}" for lemma in dict.fromkeys(context.lemmas or ()))
