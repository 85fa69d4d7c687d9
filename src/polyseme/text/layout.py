"""What the line breaks of a plain text mean, and where its sentences are."""

import re
from itertools import groupby, pairwise
from typing import Literal

import sentencex

_WIDEST_WRAP = 160
_NARROWEST_UNBROKEN_WRAP = 30
_SAMPLED_BREAKS = 40
_CLOSED = re.compile(r"""[.!?…。।؟:]['"”’)\]*_\s]*$""")
_SENTENCE_INSIDE = re.compile(r"[.!?।؟]\S?\s+\S")
# A break stays where a blank line is next to it, and before a list item or a heading.
_SOFT_BREAK = re.compile(r"\n(?![ \t]*(?:\n|[-*•] |\d\d?[.)] |#+ |\|))")
_MARKUP = re.compile(
    r"\A---\n(?s:.*?)\n---$"  # front matter
    r"|^ {0,3}(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)"  # fenced code
    r"|(?<=\])\([^()\s]*(?: \"[^\"\n]*\")?\)"  # a link's target
    r"|^\[[^\]\n]+\]: \S+|<!--(?s:.{0,2000}?)-->|</?[a-zA-Z][^<>\n]*>|^ *\d+[.)](?= )",
    re.MULTILINE,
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
    pairs = list(zip(lines[::step], lines[1::step], strict=False))
    breaks = [(line.rstrip(), below.lstrip()) for line, below in pairs]
    breaks = [(line, below) for line, below in breaks if line and below]
    if not breaks:
        return False
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    open_breaks = [(line, below) for line, below in breaks if not _CLOSED.search(line[-8:])]
    if width > _WIDEST_WRAP or len(open_breaks) < 0.5 * len(breaks):
        return False
    full = sum(
        len(line) + 1 + len(below.partition(" ")[0]) >= 0.9 * width for line, below in breaks
    )
    runs_on = sum(below[0].islower() for _, below in open_breaks)
    has_capitals = any(line != line.lower() for line, _ in breaks)
    has_stops = bool(_CLOSED.search(lines[-1][-8:])) or any(
        _SENTENCE_INSIDE.search(line) for line, _ in breaks
    )
    if has_capitals and has_stops and runs_on >= 0.5 * len(breaks):
        return True
    if has_capitals and len(breaks) > 10 and runs_on < 0.1 * len(breaks):
        return False  # Headlines, or verse.
    blanks = sum(not line.strip() for line in lines[:2000])
    has_paragraphs = blanks >= 0.05 * len(lines[:2000])
    is_prose = has_stops and width >= _NARROWEST_UNBROKEN_WRAP
    return full >= 0.6 * len(breaks) and (has_paragraphs or is_prose)


def document_unit(text: str) -> Literal["file", "block", "line"]:
    """What a document is, in a corpus that is one text file and begins with `text`."""
    if is_wrapped(text):
        return "file"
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
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # Half a surrogate pair is not text.
    if wrapped is None:
        wrapped = "\n" in text and is_wrapped(text)
    if markdown:
        text = _MARKUP.sub(lambda found: re.sub(".", " ", found[0]), text)
    if not wrapped:
        return text
    if markdown:
        cuts = [0, *(found.end() - 1 for found in _HEADING_END.finditer(text)), len(text)]
        parts = (text[start:end] for start, end in pairwise(cuts))
        return "".join(part[:1] + _SOFT_BREAK.sub(" ", part[1:]) for part in parts)
    return _SOFT_BREAK.sub(" ", text)


def sentence_spans(text: str, language: str | None) -> list[tuple[int, int]]:
    """Spans without their outer spaces. With no language, each line is one sentence.

    >>> sentence_spans("Dr. Otter swims. So do I.\\nHerons", "en")
    [(0, 16), (17, 25), (26, 32)]
    """
    spans, origin = [], 0
    for line in text.split("\n"):
        at = 0
        for sentence in sentencex.segment(language, line) if language and line else (line,):
            if sentence := sentence.strip():
                start = max(line.find(sentence, at), at)
                at = start + len(sentence)
                spans.append((origin + start, origin + at))
        origin += len(line) + 1
    return spans
