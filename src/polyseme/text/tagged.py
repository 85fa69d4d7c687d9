"""Text that comes with its tags: CoNLL-U, and `word/tag` with a sentence a line."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from polyseme.errors import InputError
from polyseme.text.pieces import PIECE_CHARACTERS, Piece, TaggedSentences, warn_skipped

Sentence: TypeAlias = list[tuple[str, str, str]]  # Each word, its tag, and the space after it.

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*))?")
_CONLLU_START = re.compile(rb"(?:#.*\n)*1(?:-[0-9])?(?:\t[^\t\n]+){9}\n")
_TAGGED_WORD = re.compile(rb".+[/|][^/|0-9][^/|]{0,15}")


def conllu_pieces(lines: Iterable[str], name: str) -> Iterator[Piece]:
    """Tags are UPOS, or else XPOS. `# newdoc` begins a document."""
    return _pieces(_conllu_sentences(lines, name), name)


def slash_pieces(lines: Iterable[str], name: str) -> Iterator[Piece]:
    """Words are written `word/tag` or `word|tag`. The file is one document."""
    return _pieces(_slash_sentences(lines, name), name)


def looks_like_conllu(head: bytes) -> bool:
    return _CONLLU_START.match(head) is not None


def looks_tagged(head: bytes) -> bool:
    """Whether a file that begins so is `word/tag` text, and not, say, a list of paths."""
    if head.count(b"/") + head.count(b"|") < 0.02 * len(head):
        return False
    lines = [line.split() for line in head.splitlines() if line.strip()]
    words = [word for line in lines for word in line][:200]
    tagged = sum(bool(_TAGGED_WORD.fullmatch(word)) for word in words)
    return bool(words) and tagged >= 0.9 * len(words) and sum(map(len, lines)) >= 2 * len(lines)


def only_tagged(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Leave out the files without tags, such as a tagged corpus's read-me."""
    skipped = []
    for piece in pieces:
        if piece.tagged is not None:
            yield piece
        elif piece.name is not None:
            skipped.append(piece.name)
    warn_skipped("untagged", skipped)


def _conllu_sentences(lines: Iterable[str], name: str) -> Iterator[Sentence | str]:
    sentence: Sentence = []
    joined_until = 0  # The words of a range such as "3-4 don't" were written as one.
    range_space = " "
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if not line.strip() or line.startswith("#"):
            yield sentence
            sentence, joined_until = [], 0
        if found := _NEW_DOCUMENT.fullmatch(line.strip()):
            yield found[1] or f"{name}:{number}"
        if not line.strip() or line.startswith("#"):
            continue
        if len(cells) < 10 or not (
            place := re.fullmatch(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?", cells[0])
        ):
            raise InputError(
                f"{name}, line {number}: CoNLL-U has an ID and 9 more tab-separated cells."
            )
        space = "" if "SpaceAfter=No" in cells[9] else " "
        if place[2] == "-":
            joined_until, range_space = int(place[3]), space
        elif place[2] is None:
            if joined_until:
                is_last = int(place[1]) >= joined_until
                space, joined_until = (range_space, 0) if is_last else ("", joined_until)
            sentence.append((cells[1], next((t for t in cells[3:5] if t != "_"), "X"), space))
    yield sentence


def _slash_sentences(lines: Iterable[str], name: str) -> Iterator[Sentence | str]:
    for number, line in enumerate(lines, 1):
        sentence = []
        for token in line.split():
            cut = max(token.rfind("/"), token.rfind("|"))
            if not 0 < cut < len(token) - 1:
                raise InputError(
                    f"{name}, line {number}: '{token[:40]}' is not written word/tag. If the file "
                    "is plain text, pass --format txt."
                )
            sentence.append((token[:cut], token[cut + 1 :], " "))
        yield sentence


def _pieces(items: Iterable[Sentence | str], name: str) -> Iterator[Piece]:
    """Rebuild the text, a sentence a line. A string among the sentences names a new document."""
    title: str | None = name
    parts: list[str] = []
    tagged: TaggedSentences = []
    size = 0
    for item in items:
        if tagged and (isinstance(item, str) or size > PIECE_CHARACTERS):
            yield Piece("".join(parts), title, wrapped=False, tagged=tagged)
            title, parts, tagged, size = None, [], [], 0
        if isinstance(item, str):
            title = item
        elif item:
            tagged.append([])
            for word, tag, space in [*item[:-1], (*item[-1][:2], "\n")]:
                tagged[-1].append((size, size + len(word), tag))
                parts.append(word + space)
                size += len(word) + len(space)
    if tagged:
        yield Piece("".join(parts), title, wrapped=False, tagged=tagged)
