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
from functools import cache, lru_cache

import numpy as np
from scipy.sparse import csr_array

from polyseme.errors import InputError
from polyseme.kernels.jit import kernel
from polyseme.senses.context import Context
from polyseme.senses.features import ABSENT, Features, concat
from polyseme.senses.surroundings import END, START, Numbers, Surroundings, pattern_tokens
from polyseme.text.stop_words import ENGLISH
from polyseme.vectors.nearest import Floats, Rows

NEAR, NEAR_PLACES = "near:", 3
TARGET, ANY = "_", "*"
LONGEST_NGRAM = 5
SYNTAX_BLANDNESS = 0.01
_VERBATIM = re.compile(r"\[.+\]|(tag|lemma):.+")
_STOP_WORDS = Features.of(sorted(ENGLISH))


@dataclass(frozen=True)
class Collocations:
    """Context `c` has the `names` at `entries[offsets[c]:offsets[c + 1]]`. Names may repeat.

    A word's value is its closeness to the target. Any other feature's value is 1. The names begin
    with the tokens, and end with the n-grams, each of which joins the tokens in its recipe.

    >>> use = Context("The river bank", "bank")
    >>> found = Collocations.of([use], Surroundings.of([use], 5), ngram=1)
    >>> found.names.take(found.entries).tolist()
    ['river _', '_ <end>', 'the * _', '_ * <end>', '[bank]', 'the', 'near:the', 'river', ...]
    """

    names: Features
    entries: Rows
    values: Floats
    offsets: Rows
    around: Surroundings
    recipes: Rows

    @classmethod
    def of(cls, contexts: Sequence[Context], around: Surroundings, ngram: int) -> "Collocations":
        tokens = [*around.tokens, TARGET, ANY]
        spelt = np.flatnonzero(around.spelt & (ngram > 0))
        noted = [row for row, use in enumerate(contexts) if ngram and (use.tags or use.lemmas)]
        notes = [(row, name) for row in noted for name in _annotations(contexts[row])]
        recipes, words = _recipes(around, ngram), Features.of(tokens)
        targets = Features.of(around.targets if ngram else [], "[", "]")
        annotations = Features.of([name for _, name in notes])
        names = concat(
            words, Features.of(tokens, NEAR), targets, annotations, words.joined(recipes)
        )
        # These belong to one context each, and go first: a tie between rules is theirs to win.
        rows = np.array([row for row, _ in notes], np.intp)
        owners = np.concatenate((spelt.repeat(len(_spans(ngram))), spelt, rows))
        first_ngram = len(names) - len(recipes)
        own = np.concatenate(
            (np.arange(first_ngram, len(names)), np.arange(2 * len(tokens), first_ngram))
        )
        order = owners.argsort(kind="stable")
        window = around.ids, around.places, around.closeness(), around.offsets
        entries = _entries(own[order], owners[order], *window, around.words, len(tokens))
        return cls(names, *entries, around, recipes)

    def among(self, features: Features, rows: slice) -> csr_array:
        """Some contexts' rows, with a column for each of `features`."""
        entries = self.entries[self.offsets[rows.start] : self.offsets[rows.stop]]
        return self.matrix(rows, features.find(self.names.keys.take(entries)), len(features))

    def matrix(self, rows: slice, columns: Rows, width: int) -> csr_array:
        """Some contexts' rows, given a column or ABSENT for each of their entries."""
        offsets = self.offsets[rows.start : rows.stop + 1]
        arrays = _summed(
            self.values[offsets[0] : offsets[-1]], columns, offsets - offsets[0], width
        )
        return csr_array(arrays, (len(offsets) - 1, width))

    def blandness(self) -> Floats:
        """How surely each name says nothing, for holding only stop words, marks and edges.

        That is 1, except for whole runs beside the target: "_ of" does tell of its syntax.
        """
        words, tokens = self.around.words, np.ones(len(self.around.tokens) + 3, np.float32)
        tokens[:words] = _STOP_WORDS.find(self.names.keys[:words]) != ABSENT
        is_gap = np.zeros(len(tokens), bool)
        is_gap[[-5, -4, -2]] = True  # The tokens end with START, END, TARGET, ANY and ABSENT.
        bland = np.minimum.reduce([tokens.take(part) for part in self.recipes.T])
        gapped = np.maximum.reduce([is_gap.take(part) for part in self.recipes.T])
        notes = np.zeros(len(self.names) - 2 * len(tokens[:-1]) - len(bland), np.float32)
        ngrams = np.where(gapped, bland, SYNTAX_BLANDNESS * bland)
        return np.concatenate((tokens[:-1], tokens[:-1], notes, ngrams))


@lru_cache(maxsize=1 << 16)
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


@cache
def _spans(ngram: int) -> list[list[int]]:
    """The places that each positional feature looks at."""
    runs = [
        range(first, first + size + 1) for size in range(1, ngram + 1) for first in range(-size, 1)
    ]
    return [*([place for place in run if place] for run in runs), [-2], [2]] if ngram else []


def _shape(places: list[int]) -> tuple[str, ...]:
    reach = range(min(*places, 0), max(*places, 0) + 1)
    return tuple("" if place in places else ANY if place else TARGET for place in reach)


_SHAPES = set(map(_shape, _spans(LONGEST_NGRAM)))


def _recipes(around: Surroundings, ngram: int) -> Rows:
    """The tokens of each n-gram, context by context. TARGET and ANY follow the last token."""
    reach, count = max(ngram, 2), len(around.tokens)
    parts = np.empty((np.count_nonzero(around.spelt), 2 * reach + 3), np.intp)
    parts[:, :-3], parts[:, -3:] = around.beside(reach), (count, count + 1, ABSENT)
    return parts.take(_layout(ngram, reach), axis=1).reshape(-1, reach + 1)


@cache
def _layout(ngram: int, reach: int) -> Rows:
    """For each positional feature, its columns among the tokens beside the target."""
    layout = np.full((len(_spans(ngram)), reach + 1), -1)
    for row, span in zip(layout, _spans(ngram), strict=True):
        for at, slot in enumerate(_shape(span)):
            place = min(*span, 0) + at
            row[at] = {TARGET: -3, ANY: -2}.get(slot, reach + place - (place > 0))
    return layout


def _annotations(context: Context) -> Iterator[str]:
    if context.start is None:
        return
    at = len((context.text[: context.start] + "_").split()) - 1
    for kind, items in (("tag", context.tags), ("lemma", context.lemmas)):
        if items is not None:
            far_left, left, own, right, far_right = [START, START, *items, END, END][at : at + 5]
            yield from (f"{kind}:_={own}", f"{kind}:{left} _", f"{kind}:_ {right}")
            yield from (f"{kind}:{far_left} {left} _", f"{kind}:_ {right} {far_right}")
    yield from (f"lemma:{lemma}" for lemma in dict.fromkeys(context.lemmas or ()))


@kernel
def _entries(
    own: Rows,
    owners: Rows,
    ids: Numbers,
    places: Numbers,
    closeness: Floats,
    bounds: Rows,
    words: int,
    near: int,
) -> tuple[Rows, Floats, Rows]:
    """Each context's `own` names, its words, and its near tokens, whose names begin at `near`."""
    most = len(own) + len(ids) + 2 * NEAR_PLACES * len(bounds)
    entries, values = np.empty(most, np.intp), np.ones(most, np.float32)
    offsets, size, taken = np.zeros_like(bounds), 0, 0
    for row in range(len(bounds) - 1):
        while taken < len(own) and owners[taken] == row:
            entries[size] = own[taken]
            size, taken = size + 1, taken + 1
        for at in range(bounds[row], bounds[row + 1]):
            if ids[at] < words:
                entries[size], values[size] = ids[at], closeness[at]
                size += 1
            if 0 < abs(places[at]) <= NEAR_PLACES:
                entries[size] = near + ids[at]
                size += 1
        offsets[row + 1] = size
    return entries[:size], values[:size], offsets


@kernel
def _summed(
    values: Floats, columns: Rows, bounds: Rows, width: int
) -> tuple[Floats, Numbers, Numbers]:
    """The arrays of a sparse matrix, in which a row's entries for one column are added up."""
    sums, kept = np.empty(len(columns), np.float32), np.empty(len(columns), np.int32)
    offsets, latest, size = np.zeros(len(bounds), np.int32), np.full(width, -1, np.int32), 0
    for row in range(len(bounds) - 1):
        for at in range(bounds[row], bounds[row + 1]):
            column = columns[at]
            if column == ABSENT:
                continue
            if latest[column] >= offsets[row]:
                sums[latest[column]] += values[at]
            else:
                sums[size], kept[size], latest[column] = values[at], column, size
                size += 1
        offsets[row + 1] = size
    return sums[:size], kept[:size], offsets
