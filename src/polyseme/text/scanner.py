"""Find the words of a text, as character spans.

A word is a run of letters, digits and combining marks. A few characters hold two runs together:
an apostrophe (don't), an underscore, a point or comma in a number (3.14), the points of an
initialism (u.s) and a hyphen from a letter to a digit (covid-19).
"""

import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.text.files import scrubbed

LONGEST_WORD = 10_000
COMPILE_ABOVE = 200_000  # Characters. Below this, loading Numba takes longer than the work.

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


@dataclass(frozen=True)
class Tokens:
    """Tokens in order: token `i` is `words[ids[i]]`, and was `text[starts[i]:ends[i]]`."""

    words: list[str]
    ids: NDArray[np.int32]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)

    def tolist(self) -> list[str]:
        return list(map(self.words.__getitem__, self.ids.tolist()))

    def distinct(self) -> Self:
        """Let the words that are spelt alike, as "The" and "the" are once folded, share an id."""
        words, ids = intern(self.words)
        return replace(self, words=words, ids=ids[self.ids])

    def expanded(self, expand: Callable[[str], list[str]]) -> Self:
        """Replace each word by any number of words, which all take its span."""
        parts = list(map(expand, self.words))
        words, part_ids = intern([part for group in parts for part in group])
        sizes = np.fromiter(map(len, parts), np.int64, len(parts))
        repeats = sizes[self.ids]
        source = np.repeat(np.arange(len(self)), repeats)
        place = np.arange(len(source)) - (np.cumsum(repeats) - repeats)[source]
        ids = part_ids[(np.cumsum(sizes) - sizes)[self.ids[source]] + place]
        return replace(
            self, words=words, ids=ids, starts=self.starts[source], ends=self.ends[source]
        )


def intern(words: list[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct words, and each given word's place among them."""
    index: dict[str, int] = {}
    ids = [index.setdefault(word, len(index)) for word in words]
    return list(index), np.array(ids, np.int32)


def scan_words(text: str, split_on_spaces: bool = False) -> Tokens:
    """The words of `text`, spelt as they are there.

    >>> scan_words("Don't panic: the U.S. has 1,000 well-known F-16s.").tolist()
    ["Don't", 'panic', 'the', 'U.S', 'has', '1,000', 'well', 'known', 'F-16s']
    """
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    kinds = np.full(len(codes) + 3, OTHER, np.uint8)  # Padded, so the scanner can look ahead.
    kinds[: len(codes)] = _spaced_kinds(codes) if split_on_spaces else _word_kinds(codes)
    spans = np.empty((2, len(codes) // 2 + 1), np.int64)
    if is_worth_compiling(len(text)):
        from polyseme.text.interning import WordTable

        starts, ends = spans[:, : _compiled_find_spans()(kinds, spans[0], spans[1])]
        table = WordTable()
        ids, words = table.number_spans(codes, starts, ends), table.words()
    else:
        starts, ends = spans[:, : find_spans(kinds.tobytes(), spans[0], spans[1])]
        text, places = scrubbed(text), zip(starts.tolist(), ends.tolist(), strict=True)
        words, ids = intern([text[start:end] for start, end in places])
    if len(ids) and (ends - starts).max() > LONGEST_WORD:
        longest = max(words, key=len)
        raise InputError(
            f"The word that begins '{longest[:20]}' has {len(longest):,} characters, and the "
            f"limit is {LONGEST_WORD:,}. Is this text?"
        )
    return Tokens(words, ids, starts, ends)


def find_spans(kinds: Any, starts: Any, ends: Any) -> int:
    """Fill `starts` and `ends`, and return how many words there are. Runs compiled or not."""
    count, at, size = 0, 0, len(kinds) - 3
    while at < size:
        if kinds[at] < DIGIT:
            at += 1
            continue
        starts[count] = run = at
        while True:
            while kinds[at] >= MARK:
                at += 1
            before, between, after = kinds[at - 1], kinds[at], kinds[at + 1]
            if between == OTHER or after < DIGIT:
                break
            in_number = before == DIGIT and after == DIGIT
            initials = before == LETTER and after == LETTER and at - run == 1
            if not (
                between == UNDERSCORE
                or (between == APOSTROPHE and after == LETTER)
                or (between == COMMA and in_number)
                or (between == POINT and in_number)
                or (
                    between == POINT
                    and initials
                    and kinds[at + 2] < MARK
                    and kinds[run - 1] != APOSTROPHE
                )
                or (between == HYPHEN and before != DIGIT and after == DIGIT)
            ):
                break
            at = run = at + 1
        ends[count] = at
        count += 1
    return count


def is_worth_compiling(characters: int) -> bool:
    return characters > COMPILE_ABOVE or _compiled_find_spans.cache_info().currsize > 0


@cache
def _compiled_find_spans() -> Any:
    from polyseme.kernels.jit import kernel

    return kernel(find_spans)


def _word_kinds(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _kinds.take(codes)
    if kinds.all():
        return kinds
    for code in np.flatnonzero(np.bincount(codes[kinds == UNSEEN])).tolist():
        category = unicodedata.category(chr(code))[0]
        _kinds[code] = _SPECIAL.get(chr(code)) or _CATEGORIES.get(category, OTHER)
    return _kinds.take(codes)


def _spaced_kinds(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Only ASCII white space parts ready-made tokens, as in word2vec and fastText."""
    is_space = (codes == 32) | ((codes >= 9) & (codes <= 13))
    return np.where(is_space, np.uint8(OTHER), np.uint8(LETTER))
