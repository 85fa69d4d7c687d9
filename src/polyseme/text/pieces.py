"""Documents as a stream of bounded pieces, so that no file has to fit in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, TypeAlias

from polyseme.errors import warn
from polyseme.progress import note
from polyseme.text import layout
from polyseme.text.scanner import LONGEST_WORD

Unit: TypeAlias = Literal["auto", "file", "block", "line"]
TaggedSentences: TypeAlias = list[list[tuple[int, int, str]]]  # A start, an end and a tag a word.

PIECE_CHARACTERS = 1 << 19
_UNIT_NAMES = {"line": "line", "block": "block of lines between blank lines"}


@dataclass(slots=True)
class Piece:
    """A document, or a part of one."""

    text: str
    name: str | None  # None when the piece continues the document before it.
    metadata: dict[str, str | None] | None = None
    wrapped: bool | None = None  # None leaves the choice to the piece's own look.
    markdown: bool = False
    mid_sentence: bool = False  # It continues the sentence before it too.
    tagged: TaggedSentences | None = None


def warn_skipped(kind: str, names: list[str]) -> None:
    if names:
        listing = ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
        warn(f"Skipped {len(names):,} {kind} file{'s' * (len(names) > 1)}: {listing}")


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
        unit = "file" if wrapped or markdown else layout.document_unit(head)
        if unit != "file" and "\n" in head.strip():
            note(f"{name}: each {_UNIT_NAMES[unit]} is a document; --documents changes that.")
    parts = _parts(chain([head, following], blocks), wrapped)
    if unit == "file":
        for number, (text, mid_sentence) in enumerate(parts):
            yield Piece(text, None if number else name, None, wrapped, markdown, mid_sentence)
    else:
        yield from _line_documents(parts, name, unit == "block", wrapped, markdown)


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


def _parts(blocks: Iterable[str], wrapped: bool) -> Iterator[tuple[str, bool]]:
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


def _line_documents(
    parts: Iterable[tuple[str, bool]], name: str, by_block: bool, wrapped: bool, markdown: bool
) -> Iterator[Piece]:
    """Blank lines part blocks. Between lines they are empty documents, so rows stay in step."""
    number, last_filled = 1, 0  # The current line, and the last one that held text.
    for text, mid_sentence in parts:
        lines = text.split("\n")
        piece: Piece | None = None
        held: list[str] = []
        for place, line in enumerate(lines):
            number += place > 0
            if not line.strip():
                continue
            begins = not last_filled or number - last_filled > by_block
            if piece and begins:
                yield _filled(piece, held)
            if not by_block:
                yield from (Piece("", f"{name}:{n}") for n in range(last_filled + 1, number))
            if begins or not piece:
                title = f"{name}:{number}" if begins else None
                same_line = number == last_filled
                piece = Piece("", title, None, wrapped, markdown, mid_sentence and not begins)
                held = [] if begins or same_line else [""]
            held.append(line)
            last_filled = number
        if piece:
            yield _filled(piece, held)


def _filled(piece: Piece, lines: list[str]) -> Piece:
    piece.text = "\n".join(lines)
    return piece
