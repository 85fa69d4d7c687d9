"""What the line breaks of a plain text mean, and where its sentences are."""

import re
from collections.abc import Iterable, Sized
from itertools import chain, groupby, pairwise
from typing import Literal

import numpy as np
import sentencex
from numpy.typing import NDArray

from polyseme.text.files import scrubbed

_WIDEST_WRAP = 160
_NARROWEST_UNBROKEN_WRAP = 30
_SAMPLED_BREAKS = 40
_STOPS = frozenset(".!?…。।؟:")
_CLOSERS = "'\"”’)]*_ "
_SENTENCE_INSIDE = re.compile(r"[.!?।؟]\S? +\S")
# A break stays where a blank line is next to it, and before a list item or a heading.
_SOFT_BREAK = re.compile(r"\n(?![ \t]*+(?:\n|[-*•] |\d\d?[.)] |#+ |\|))")
_MARKDOWN = re.compile(
    r"\A---\n(?s:.*?)\n---$"  # front matter
    r"|^ {0,3}(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)"  # fenced code
    r"|(?<=\])\([^()\s]*(?: \"[^\"\n]*\")?\)"  # a link's target
    r"|^\[[^\]\n]+\]: \S+|<!--(?s:.{0,2000}?)-->|</?[a-zA-Z][^<>\n]*>|^ *\d+[.)](?= )",
    re.MULTILINE,
)
# What scraped or logged text keeps of its source: common HTML tags and entities, colour codes.
_STRAY = re.compile(
    r"</?(?:a|b|i|u|p|br|hr|em|strong|span|div|ul|ol|li|h[1-6]|img|su[bp]|t[dhr]|table|font)"
    r"(?: [^<>=\n]*=[^<>\n]*)? ?/?>|&(?:nbsp|amp|quot|lt|gt|[mn]dash);|\x1b\[[0-9;]*m"
)
_HEADING_END = re.compile(r"^(#+ .*)\n(?!\n)", re.MULTILINE)


def is_wrapped(text: str) -> bool:
    """Whether lines were broken to fit a width, rather than between sentences or documents.

    >>> is_wrapped("otters swim past the old\\nmill every morning\\n\\n" * 3)
    True
    >>> is_wrapped("otters swim past the mill\\n" * 3)
    False
    """
    lines = text.strip().split("\n")
    step = max(1, len(lines) // _SAMPLED_BREAKS) | 1
    pairs = zip(map(str.rstrip, lines[::step]), map(str.lstrip, lines[1::step]), strict=False)
    breaks = list(filter(all, pairs))
    if not breaks:
        return False
    upper = [line for line, _ in breaks]
    width = sorted(map(len, upper))[len(breaks) * 9 // 10]
    # The first letter after each break that does not follow the end of a sentence.
    initials = [below[0] for line, below in breaks if line[-1].isalnum() or not _stops(line)]
    if width > _WIDEST_WRAP or len(initials) < 0.5 * len(breaks):
        return False
    runs_on = sum(map(str.islower, initials)) / len(breaks)
    has_capitals = any(line != line.lower() for line in upper)
    has_stops = _stops(lines[-1]) or any(map(_SENTENCE_INSIDE.search, upper))
    if has_capitals and has_stops and runs_on >= 0.5:
        return True
    full = sum(len(a) + 1 + len(b.partition(" ")[0]) >= 0.9 * width for a, b in breaks)
    if full < 0.6 * len(breaks) or (has_capitals and runs_on < 0.1):
        return False  # Lines of any length, or with a capital each: headlines, or verse.
    if has_stops and width >= _NARROWEST_UNBROKEN_WRAP:
        return True
    # With no punctuation to go by, wrapping shows in the short last line of each paragraph.
    last_lines = [len(a) for a, b in pairwise(lines[:2000]) if a.strip() and not b.strip()]
    return bool(last_lines) and bool(np.mean(last_lines) < 0.85 * np.mean(_lengths(upper)))


def _stops(line: str) -> bool:
    return line.rstrip(_CLOSERS)[-1:] in _STOPS


def document_unit(text: str) -> Literal["block", "line"]:
    """What a document is, in a corpus that is one unwrapped file and begins with `text`."""
    lines = text.strip().split("\n")
    blocks = [
        list(run) for filled, run in groupby(lines, lambda line: bool(line.strip())) if filled
    ]
    if len(blocks) < 2:
        return "line"
    titled = sum(3 * len(block[0]) < len(block[1]) for block in blocks if len(block) > 1)
    single = sum(len(block) == 1 for block in blocks)
    regular = len(blocks) > 5 and len(blocks) >= 0.02 * len(lines)
    # A few blank lines among many are empty documents, not separators.
    return "block" if regular or max(titled, single) > 0.7 * len(blocks) else "line"


def readable(text: str, wrapped: bool | None = None, markdown: bool = False) -> str:
    """A copy of the same length, without markup, in which every line break ends a sentence."""
    text = scrubbed(text)
    if wrapped is None:
        wrapped = markdown or ("\n" in text and is_wrapped(text))
    if markdown:
        text = _MARKDOWN.sub(_blanked, text)
    if "<" in text or "&" in text or "\x1b" in text:
        text = _STRAY.sub(_blanked, text)
    if not wrapped:
        return text
    if markdown:
        cuts = [0, *(found.end() - 1 for found in _HEADING_END.finditer(text)), len(text)]
        parts = (text[start:end] for start, end in pairwise(cuts))
        return "".join(part[:1] + _SOFT_BREAK.sub(" ", part[1:]) for part in parts)
    return _SOFT_BREAK.sub(" ", text)


def _blanked(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def sentence_spans(texts: Iterable[str], language: str) -> NDArray[np.int64]:
    """Spans, without outer spaces, in the texts joined by line breaks.

    >>> sentence_spans(["Dr. Otter swims. So do I.", "Herons"], "en").tolist()
    [[0, 16], [17, 25], [26, 32]]
    """
    parts: list[str] = []
    for line in chain.from_iterable(text.split("\n") for text in texts):
        line += " "  # It stands for the line break.
        sentences = [] if line.isspace() else sentencex.segment(language, line)
        # Offsets come from lengths, so the sentences must make up the line.
        parts += sentences if "".join(sentences) == line else [line]
    trimmed = list(map(str.lstrip, parts))
    starts = np.cumsum(_lengths(parts)) - _lengths(trimmed)
    sizes = _lengths(map(str.rstrip, trimmed))
    return np.column_stack([starts, starts + sizes])[sizes > 0]


def origins(texts: Iterable[Sized]) -> NDArray[np.int64]:
    """Where each text begins if a line break follows each, and where one more would.

    >>> origins(["otter", "", "weir"]).tolist()
    [0, 6, 7, 12]
    """
    return np.concatenate([[0], np.cumsum(_lengths(texts) + 1)])


def _lengths(items: Iterable[Sized]) -> NDArray[np.int64]:
    return np.fromiter(map(len, items), np.int64)
