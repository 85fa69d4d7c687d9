"""Recognise a target word in a text: as written, inflected, or under another name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_VOWELS = "aeiou"


@lru_cache(maxsize=1 << 16)
def fold(name: str) -> str:
    """One key for the spellings of a word or a label that differ only as typing does.

    >>> fold(" River  Bank. ")
    'river bank'
    """
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return folded.rstrip(".") or folded


def inflections(word: str, comparatives: bool = False) -> list[str]:
    """The regular English inflections of a word. Some will not exist, which does no harm.

    >>> inflections("study"), inflections("ACS")
    (['studies', 'studied', 'studying'], ['ACSs'])
    """
    if word.isupper() or not word[-1].isalpha():
        return [f"{word}s"]
    stem, plural = word, f"{word}es" if re.search("(s|x|z|ch|sh)$", word) else f"{word}s"
    if re.search(f"[^{_VOWELS}]y$", word):
        stem, plural = f"{word[:-1]}i", f"{word[:-1]}ies"
    elif word.endswith("e"):
        stem = word[:-1]
    elif re.fullmatch(f"[^{_VOWELS}]+[{_VOWELS}][^{_VOWELS}wxy]", word):
        stem = word + word[-1]
    participle = f"{word if word.endswith(('y', 'ee')) else stem}ing"
    return [plural, f"{stem}ed", participle, *([f"{stem}er", f"{stem}est"] * comparatives)]


@lru_cache(maxsize=1 << 16)
def is_form(spelling: str, word: str, aliases: tuple[str, ...] = ()) -> bool:
    """Whether some marked text is the word, perhaps within a compound.

    >>> is_form("Harder", "hard"), is_form("bank's", "bank"), is_form("banker", "ban")
    (True, True, False)
    """
    is_short = spelling == spelling.strip() and len(spelling.split()) <= len(word.split()) + 1
    span = find_target(spelling, word, aliases)
    return span is not None and (is_short or span == (0, len(spelling)))


def other_spellings(word: str, spellings: Iterable[str]) -> list[str]:
    """One of each spelling that is not `word` itself, in lower case if it was ever written so.

    >>> other_spellings("bank", ["Bank", "Banks", "banks", ""])
    ['banks']
    """
    distinct = {fold(spelling): " ".join(spelling.split()) for spelling in sorted(spellings)}
    return [spelling for key, spelling in distinct.items() if key not in ("", fold(word))]


def find_target(
    text: str, word: str, aliases: tuple[str, ...] = (), near: int = 0
) -> tuple[int, int] | None:
    """The span of the use closest to `near`, preferring the word's own spelling and case.

    >>> find_target("All patients had ALL.", "ALL"), find_target("Both banks.", "bank")
    ((17, 20), (5, 10))
    """
    for pattern in _patterns(word, aliases):
        if spans := [found.span() for found in pattern.finditer(text)]:
            return min(spans, key=lambda span: abs(span[0] - near))
    return None


@lru_cache(maxsize=4096)
def _patterns(word: str, aliases: tuple[str, ...]) -> list[re.Pattern[str]]:
    others = [*aliases, fold(word), *inflections(word, comparatives=True)]
    exact = [_any_of([word], re.NOFLAG)] if not word.islower() else []
    return [*exact, _any_of([word], re.IGNORECASE), _any_of(others, re.IGNORECASE)]


def _any_of(names: Iterable[str], flags: re.RegexFlag) -> re.Pattern[str]:
    spellings = {unicodedata.normalize(form, name) for name in names for form in ("NFC", "NFD")}
    longest_first = sorted(spellings, key=lambda name: (-len(name), name))
    choices = (r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", n))) for n in longest_first)
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", flags)
