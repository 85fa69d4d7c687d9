"""Documents as a stream of bounded pieces, so that no file has to fit in memory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, TypeAlias

from polyseme.errors import listing, warn
from polyseme.progress import note
from polyseme.text import layout
from polyseme.text.scanner import LONGEST_WORD

Unit: TypeAlias = Literal["auto", "file", "block", "line"]
TaggedSentences: TypeAlias = list[list[tuple[int, int, str]]]  # A start, an end and a tag a word.
Parts: TypeAlias = Iterator[tuple[str, bool]]  # Text, and whether it begins inside a sentence.

PIECE_CHARACTERS = 1 << 19
RUN_CHARACTERS = 1 << 14  # Of lines. Short enough for a tagger's small batches.
_BLOCK = re.compile(r"^[^\S\n]*+\S.*(?:\n[^\S\n]*+\S.*)*+", re.MULTILINE)
_SPACES_ALONE = re.compile(r"\n[^\S\n]++(?=\n)")
_UNIT_NAMES = {"line": "line", "block": "block of lines between blank lines"}


@dataclass(slots=True)
class Piece:
    """A document, a part of one, or a run of lines that are a document each."""

    text: str
    name: str | None  # None when the piece continues the document before it.
    metadata: dict[str, str | None] | None = None
    wrapped: bool | None = None  # None leaves the choice to the piece's own look.
    markdown: bool = False
    mid_sentence: bool = False  # It continues the sentence before it too.
    tagged: TaggedSentences | None = None
    lines: range | None = None  # If its lines are the documents: the numbers that follow `name`.

    def readable(self) -> str:
        if self.lines and self.markdown:  # A fence in one document must not hide the next.
            return "\n".join(layout.readable(line, False, True) for line in self.text.split("\n"))
        return layout.readable(self.text, self.wrapped, self.markdown)

    def stored(self) -> bytes:
        """The text as a corpus keeps it, with nothing between documents."""
        text = self.text.encode(errors="replace")
        return text.replace(b"\n", b"") if self.lines else text


def warn_skipped(kind: str, names: list[str]) -> None:
    if names:
        warn(f"Skipped {len(names):,} {kind} file{'s' * (len(names) > 1)}: {listing(names)}")


def text_pieces(
    blocks: Iterator[str], name: str, unit: Unit, wrapped: bool | None, markdown: bool = False
) -> Iterator[Piece]:
    """The documents of a plain text. Those that are lines or blocks are named `name:line`."""
    head = next(blocks, "")
    following = next(blocks, "")
    if not following and unit == "file" and len(head) <= PIECE_CHARACTERS:
        yield Piece(head, name, None, wrapped, markdown)
        return
    if wrapped is None:
        wrapped = markdown or layout.is_wrapped(head)
    if unit == "auto":
        unit = "file" if wrapped else layout.document_unit(head)
        if unit != "file" and "\n" in head.strip():
            note(f"{name}: each {_UNIT_NAMES[unit]} is a document; --documents changes that.")
    parts = _parts(chain([head, following], blocks), wrapped)
    if unit == "file":
        for number, (text, mid_sentence) in enumerate(parts):
            yield Piece(text, None if number else name, None, wrapped, markdown, mid_sentence)
    elif unit == "block":
        yield from _block_documents(parts, name, wrapped, markdown)
    else:
        yield from _line_documents(parts, name, markdown)


def string_pieces(
    text: str, name: str, metadata: dict[str, str | None] | None, wrapped: bool | None
) -> Iterator[Piece]:
    """One document that is already in memory."""
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if len(text) <= PIECE_CHARACTERS:
        yield Piece(text, name, metadata, wrapped)
        return
    cuts = range(0, len(text), PIECE_CHARACTERS)
    for piece in text_pieces(
        (text[at : at + PIECE_CHARACTERS] for at in cuts), name, "file", wrapped
    ):
        piece.metadata = metadata
        yield piece


def numbered_pieces(texts: list[str], first: int, wrapped: bool | None) -> Iterator[Piece]:
    """Documents that are named by their places. They share a piece if each is one short line."""
    text = "\n".join(texts)
    if len(text) <= PIECE_CHARACTERS and text.count("\n") < len(texts) and "\r" not in text:
        yield Piece(text, "", wrapped=False, lines=range(first, first + len(texts)))
    else:
        for number, text in enumerate(texts, first):
            yield from string_pieces(text, str(number), None, wrapped)


def _parts(blocks: Iterable[str], wrapped: bool) -> Parts:
    """Cut at paragraphs or lines. Within a longer one, say that the cut is inside a sentence."""
    rest, mid_sentence = "", False
    for block in blocks:
        rest += block
        if len(rest) < PIECE_CHARACTERS:
            continue
        boundary = "\n\n" if wrapped else "\n"
        cut = rest.rfind(boundary) + len(boundary)
        is_clean = cut >= len(boundary)
        if not is_clean:
            cut = max(map(rest.rfind, " \t\n")) + 1
            cut = cut if len(rest) - cut <= LONGEST_WORD else len(rest)
        yield rest[:cut], mid_sentence
        rest, mid_sentence = rest[cut:], not is_clean
    yield rest, mid_sentence


def _line_documents(parts: Parts, name: str, markdown: bool) -> Iterator[Piece]:
    """Blank lines are empty documents, so that rows stay in step, unless they end the file."""
    first, last_filled = 1, 0  # The line on which `text` begins, and the last that held text.
    for text in (run for part, _ in parts for run in _runs_of_lines(part)):
        start, first = first, first + text.count("\n")
        text = _SPACES_ALONE.sub("\n", f"\n{text}\n")[1:].rstrip("\n")
        if text and start == last_filled:  # That line began in the part before.
            rest, _, text = text.partition("\n")
            start += 1
            if rest:
                yield Piece(rest, None, None, False, markdown, mid_sentence=True)
        if text:
            lines = range(last_filled + 1, start + text.count("\n") + 1)
            text = "\n" * (start - lines[0]) + text
            yield Piece(text, f"{name}:", None, False, markdown, lines=lines)
            last_filled = lines[-1]


def _runs_of_lines(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + RUN_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _block_documents(parts: Parts, name: str, wrapped: bool, markdown: bool) -> Iterator[Piece]:
    number, last_filled = 1, -1
    for text, mid_sentence in parts:
        at = 0
        for block in _BLOCK.finditer(text):
            number += text.count("\n", at, block.start())
            if number > last_filled + 1:
                yield Piece(block[0], f"{name}:{number}", None, wrapped, markdown)
            else:  # The block began in the part before.
                rest = "\n" * (number - last_filled) + block[0]
                yield Piece(rest, None, None, wrapped, markdown, mid_sentence)
            at, last_filled = block.start(), number + block[0].count("\n")
        number += text.count("\n", at)
