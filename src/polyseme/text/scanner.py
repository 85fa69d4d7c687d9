"""Find the words of a text, as character spans.

A word is a run of letters, digits and combining marks. A few characters hold two runs together:
an apostrophe (don't), an underscore, a point or comma in a number (3.14), the points of an
initialism (u.s) and a hyphen from a letter to a digit (covid-19).
"""

import re
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.text.interning import intern, intern_spans, line_breaks, listed, unlisted

LONGEST_WORD = 10_000

UNSEEN, OTHER, APOSTROPHE, UNDERSCORE, POINT, COMMA, HYPHEN, MARK, DIGIT, LETTER = range(10)
APOSTROPHES = "'\u2019\u02bc"
HYPHENS = "-\u2010\u2011"
INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f\u0640"  # The last only stretches an Arabic word.
_JOINERS = "\u200c\u200d"  # They shape Persian and Indic letters, inside a word.
_WITHIN_WORDS = "_\u00b7\u05f3\u05f4"  # With Catalan's middle dot, and Hebrew's two geresh marks.
_SPECIAL = {".": POINT, ",": COMMA} | dict.fromkeys(_WITHIN_WORDS, UNDERSCORE)
_SPECIAL |= dict.fromkeys(APOSTROPHES, APOSTROPHE) | dict.fromkeys(HYPHENS, HYPHEN)
_SPECIAL |= dict.fromkeys(INVISIBLE + _JOINERS, MARK)
_CATEGORIES = {"L": LETTER, "N": DIGIT, "M": MARK}
_kinds = np.zeros(sys.maxunicode + 1, np.uint8)  # Filled in as characters are met.
# Whether a character holds two runs together, by the kinds before it, of it and after it.
_HOLDS = np.zeros((LETTER + 1,) * 3, bool)
_HOLDS[MARK:, UNDERSCORE, DIGIT:] = True
_HOLDS[MARK:, APOSTROPHE, LETTER] = True
_HOLDS[DIGIT, [POINT, COMMA], DIGIT] = True
_HOLDS[[MARK, LETTER], HYPHEN, DIGIT] = True
_HOLDS[LETTER, POINT, LETTER] = True  # Only between single letters.
# The same rules for a short ASCII text, on which the arrays' fixed cost would outweigh the work.
ASCII_WORD = re.compile(
    r"""[a-z0-9]++ (?: (?= [_'.,-] ) (?:
        _  |  ' (?= [a-z] )  |  (?<= \d ) [.,] (?= \d )  |  (?<! \d ) - (?= \d )
        | (?<! [a-z0-9'] . ) (?<! \d ) \. (?= [a-z] (?! [a-z0-9] ) )
    ) [a-z0-9]++ )*+""".replace("a-z", "a-zA-Z"),
    re.VERBOSE,
)


@dataclass(frozen=True)
class Tokens:
    """Tokens in order: token `i` is `words[ids[i]]`, and was `text[starts[i]:ends[i]]`."""

    listing: str  # The words, which are split only for those who ask.
    ids: NDArray[np.int32]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @cached_property
    def words(self) -> list[str]:
        return unlisted(self.listing)

    def __len__(self) -> int:
        return len(self.ids)

    def tolist(self) -> list[str]:
        return list(map(self.words.__getitem__, self.ids.tolist()))

    def distinct(self) -> Self:
        """Let the words that are spelt alike, as "The" and "the" are once folded, share an id."""
        words, ids = intern(self.words)
        return replace(self, listing=listed(words), ids=ids[self.ids])

    def expanded(self, expand: Callable[[str], list[str]]) -> Self:
        """Replace each word by any number of words, which all take its span."""
        parts = list(map(expand, self.words))
        words, part_ids = intern([part for group in parts for part in group])
        sizes = np.fromiter(map(len, parts), np.int64, len(parts))
        repeats = sizes[self.ids]
        source = np.repeat(np.arange(len(self)), repeats)
        place = np.arange(len(source)) - (np.cumsum(repeats) - repeats)[source]
        ids = part_ids[(np.cumsum(sizes) - sizes)[self.ids[source]] + place]
        return type(self)(listed(words), ids, self.starts[source], self.ends[source])


def scan_words(text: str, split_on_spaces: bool = False) -> Tokens:
    """The words of `text`, spelt as they are there.

    >>> scan_words("Don't panic: the U.S. has 1,000 well-known F-16s.").tolist()
    ["Don't", 'panic', 'the', 'U.S', 'has', '1,000', 'well', 'known', 'F-16s']
    """
    if split_on_spaces:
        starts, ends = _spaced_spans(text.encode("ascii", "replace"))
    else:
        starts, ends = _word_spans(_kinds_of(f"{text}   "))
    listing, ids = intern_spans(text, starts, ends)
    if len(ids) and (ends - starts).max() > LONGEST_WORD:
        longest = max(unlisted(listing), key=len)
        raise InputError(
            f"The word that begins '{longest[:20]}' has {len(longest):,} characters, and the "
            f"limit is {LONGEST_WORD:,}. Is this text?"
        )
    return Tokens(listing, ids, starts, ends)


def _word_spans(kinds: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """`kinds` ends with three spaces, so that there is always a character to look ahead to."""
    starts, ends = _runs(kinds >= MARK)
    if len(marked := np.flatnonzero(kinds.take(starts) == MARK)):  # No word begins with a mark.
        solid = np.append(np.flatnonzero(kinds > MARK), len(kinds))
        starts[marked] = solid[np.searchsorted(solid, starts[marked])]
        starts, ends = starts[starts < ends], ends[starts < ends]
    runs = np.flatnonzero(kinds.take(ends) > OTHER)
    at = ends[runs]
    earlier, before, between, after, later = kinds.take(at + np.arange(-2, 3)[:, None])
    initials = (at - starts[runs] == 1) & (earlier != APOSTROPHE) & (later < MARK)
    held = _HOLDS[before, between, after] & ((between != POINT) | (before == DIGIT) | initials)
    is_cut = np.ones(len(starts) + 1, bool)
    is_cut[runs[held] + 1] = False
    return starts[is_cut[:-1]], ends[is_cut[1:]]


def line_spans(text: str) -> NDArray[np.int64]:
    """The sentences of ready-made tokens: each line from its first token to its last.

    >>> line_spans(" a b \\n\\nc").tolist()
    [[1, 4], [7, 8]]
    """
    plain = text.encode("ascii", "replace")
    starts, ends = _spaced_spans(plain)
    firsts = np.searchsorted(starts, np.concatenate([[0], line_breaks(plain), [len(plain)]]))
    filled = np.flatnonzero(np.diff(firsts))
    return np.column_stack([starts[firsts[filled]], ends[firsts[filled + 1] - 1]])


def _spaced_spans(plain: bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Only ASCII white space parts ready-made tokens, as in word2vec and fastText."""
    codes = np.frombuffer(plain, np.uint8)
    return _runs((codes != 32) & (codes - 9 > 4))  # Tab to carriage return; lower codes wrap.


def _runs(inside: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    padded = np.concatenate([[False], inside, [False]])
    starts, ends = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).T.copy()
    return starts, ends


def _kinds_of(text: str) -> NDArray[np.uint8]:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    kinds = _kinds.take(codes)
    if kinds.min() == UNSEEN:
        unseen = np.flatnonzero(kinds == UNSEEN)
        for code in np.flatnonzero(np.bincount(codes[unseen])).tolist():
            category = unicodedata.category(chr(code))[0]
            _kinds[code] = _SPECIAL.get(chr(code)) or _CATEGORIES.get(category, OTHER)
        kinds[unseen] = _kinds.take(codes[unseen])
    return kinds
