"""The words and punctuation around many targets, as flat arrays."""

import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polyseme.senses.context import Context
from polyseme.text.tokens import Tokenizer
from polyseme.vectors.nearest import Floats, Rows

# Punctuation says much about syntax. The two marks that patterns are written with are left out.
MARKS = sorted(set(string.punctuation + "‘’“”«»–—…¿¡£€¥°।") - set("_*"))
START, END = "<start>", "<end>"
LONGEST_STEP = 25  # Characters allowed for each token of the window, so that long texts stay cheap.
DECAY = 0.6

_MARK_CODES = np.array([ord(mark) for mark in MARKS])
_IS_MARK = np.isin(np.arange(_MARK_CODES.max() + 2), _MARK_CODES)


@dataclass(frozen=True)
class Surroundings:
    """Context `c` has the tokens `offsets[c]:offsets[c + 1]`, which leave out its target.

    Token `i` is `tokens[ids[i]]`, at `places[i]` from the target: -1 is just before it. Every
    place is 0 in a text that never spells its target. The first `words` tokens are words.

    >>> around = Surroundings.of([Context("Down the bank, fast", "bank")], window=2)
    >>> [(around.tokens[i], int(place)) for i, place in zip(around.ids, around.places)]
    [('down', -2), ('the', -1), (',', 1), ('fast', 2)]
    """

    tokens: list[str]
    words: int
    ids: NDArray[np.int32]
    places: NDArray[np.int32]
    rows: Rows
    offsets: Rows

    @classmethod
    def of(cls, contexts: Sequence[Context], window: int) -> "Surroundings":
        reach = window * LONGEST_STEP
        sides: list[str] = []
        for context in contexts:
            text, start, end = context.text, context.start, context.end
            if start is None or end is None:
                sides += ("", text)
            else:
                sides += (text[max(0, start - reach) : start], text[end : end + reach])
        words, ids, bounds = _scan(sides)
        rows = np.repeat(np.arange(len(contexts)), np.diff(bounds[::2]))
        places = np.arange(len(ids)) - bounds[1::2][rows]
        places += places >= 0
        places *= np.array([context.start is not None for context in contexts], bool)[rows]
        near = np.abs(places) <= window
        rows = rows[near]
        offsets = np.searchsorted(rows, np.arange(len(contexts) + 1))
        tokens = [*words, *MARKS, START, END]
        return cls(tokens, len(words), ids[near], places[near].astype(np.int32), rows, offsets)

    def at(self, place: int) -> NDArray[np.int32]:
        """Each context's token at a place, or the mark of the edge that it lies beyond."""
        ids = np.full(len(self.offsets) - 1, len(self.tokens) - 1 - (place < 0), np.int32)
        there = np.flatnonzero(self.places == place)
        ids[self.rows[there]] = self.ids[there]
        return ids

    def closeness(self) -> Floats:
        """A weight for each token that falls with its distance from the target."""
        return (np.abs(self.places) + 1).astype(np.float32) ** np.float32(-DECAY)


def pattern_tokens(text: str) -> list[str]:
    """The tokens that a person means by a few typed words."""
    words, ids, _ = _scan([text])
    return [[*words, *MARKS][token] for token in ids]


def _scan(texts: list[str]) -> tuple[list[str], NDArray[np.int32], Rows]:
    """The distinct words; the ids of words and of marks, in order; each text's first token."""
    joined = "\n".join(texts)
    found = Tokenizer().words(joined)
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    marks = np.flatnonzero(_IS_MARK.take(codes, mode="clip"))
    following = np.searchsorted(found.ends, marks, "right")
    outside = marks < np.append(found.starts, len(codes))[following]
    marks, following = marks[outside], following[outside]
    mark_ids = len(found.words) + np.searchsorted(_MARK_CODES, codes[marks])
    origins = np.cumsum([0, *(len(text) + 1 for text in texts)])
    bounds = np.searchsorted(found.starts, origins) + np.searchsorted(marks, origins)
    return found.words, np.insert(found.ids, following, mark_ids), bounds
