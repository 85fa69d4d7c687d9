"""Whatever a user calls a corpus, as one stream of documents."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias

from polyseme.errors import InputError
from polyseme.progress import Task
from polyseme.storage.drafts import DRAFT_PREFIX
from polyseme.storage.files import PathLike
from polyseme.storage.stores import kind_of
from polyseme.text import archives, documents, files, records, tagged
from polyseme.text.items import text_runs
from polyseme.text.pieces import Piece, Unit, numbered_pieces, text_pieces, warn_skipped

# A file is the whole input, one of several that the user named, or found in a folder or archive.
Role: TypeAlias = Literal["alone", "named", "found"]

DEEPEST_ARCHIVE = 3
_HEAD_BYTES = 2048
_MARKDOWN_SUFFIXES = (".md", ".markdown")
# Read as text, their markup would pass for words.
_FORMATTED = (".html", ".htm", ".xhtml", ".xml", ".rtf", ".doc", ".docx", ".odt", ".pdf", ".epub")
_BINARY_TABLES = (".parquet", *records.WORKBOOK_SUFFIXES)
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])


def as_paths(source: Any) -> list[PathLike] | None:
    """The files that `source` names, or None if it is itself text."""
    if isinstance(source, str) and source != files.STANDARD_INPUT and not _exists(source):
        if re.search(r"\s", source) and not re.search(r"[/\\]|\.\w{1,8}$", source[-80:]):
            raise InputError(
                f"'{source[:40]}' is not a file. A string is read as a path: to pass text itself "
                "in Python, put it in a list."
            )
        raise InputError(f"{source[:200]} does not exist.")
    if isinstance(source, str | os.PathLike):
        source = [source if source == files.STANDARD_INPUT else Path(source)]
    if not isinstance(source, list | tuple) or not source or not all(map(_names_file, source)):
        return None
    if missing := [path for path in source if path != files.STANDARD_INPUT and not _exists(path)]:
        if all(isinstance(path, str) and "." not in path and "/" not in path for path in missing):
            return None  # Single words, of which some happen to name a file.
        raise InputError(f"{missing[0]} does not exist.")
    return list(source)


def size_of(paths: Sequence[PathLike] | None) -> int | None:
    """The bytes to read, for a progress bar, if they can be known."""
    if not paths or files.STANDARD_INPUT in paths:
        return None
    total = 0
    for path in paths:
        found = (f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names)
        for file in found if os.path.isdir(path) else [path]:
            with suppress(OSError):  # A broken link.
                total += os.path.getsize(file)
    return total or None


def _names_file(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    known = (
        ".txt",
        ".zip",
        ".conllu",
        *records.TABLE_SUFFIXES,
        *archives.TAR_SUFFIXES,
        *_MARKDOWN_SUFFIXES,
    )
    is_typed = " " not in item and files.format_suffix(item) in known
    return item == files.STANDARD_INPUT or is_typed or _exists(item)


def _exists(path: PathLike) -> bool:
    return os.path.exists(path)  # Unlike Path.exists, this takes a name that is too long.


@dataclass
class Reader:
    """Reads documents, and remembers what it had to skip."""

    encoding: str | None = None
    text_columns: Sequence[str] = ()
    unit: Unit = "auto"
    wrapped: bool | None = None
    format: str | None = None
    tokenized: bool = False
    progress: Task = field(default_factory=Task)
    skipped: dict[str, list[str]] = field(default_factory=dict)

    def from_paths(self, paths: Sequence[PathLike]) -> Iterator[Piece]:
        for path in paths:
            if os.path.isdir(path):
                prefix = f"{Path(path).resolve().name}/" if len(paths) > 1 else ""
                for file, name in self._walk(os.fspath(path), prefix, set()):
                    yield from self._file(file, name, "found")
            elif len(paths) > 1:
                yield from self._file(path, Path(path).as_posix(), "named")
            else:
                name = "stdin" if path == files.STANDARD_INPUT else Path(path).name
                yield from self._file(path, name, "alone")
        for kind, names in self.skipped.items():
            warn_skipped(kind, names)

    def from_objects(self, source: Any) -> Iterator[Piece]:
        """A data frame, or any iterable of strings or of token lists."""
        if records.is_frame(source):
            rows = records.frame_records(source, self._known_columns)
            yield from documents.table_pieces(
                rows, "The table", self.text_columns, self.wrapped, False
            )
            return
        number = 0
        for kind, items in groupby(source, type):
            if issubclass(kind, os.PathLike):
                for path in items:
                    yield from self._file(path, Path(path).as_posix(), "named")
                    number += 1
                continue
            for texts in text_runs(items, number):
                yield from numbered_pieces(texts, number, self.wrapped)
                number += len(texts)

    @property
    def _known_columns(self) -> list[str]:
        asked = [column for column in self.text_columns if not column.isdigit()]
        return [*documents.TEXT_COLUMNS, *documents.NAME_COLUMNS, *asked]

    def _walk(self, folder: str, prefix: str, above: set[str]) -> Iterator[tuple[str, str]]:
        """Each file's path and name, in order of name."""
        above = above | {os.path.realpath(folder)}
        with files.reading(folder), os.scandir(folder) as entries:
            children = sorted(entries, key=lambda entry: entry.name)
        for child in children:
            name = prefix + child.name
            if child.name.startswith(DRAFT_PREFIX):
                continue
            if archives.is_hidden(child.name):
                self._skip("hidden", name)
            elif child.is_file(follow_symlinks=False) or os.path.isfile(child):
                yield child.path, name
            elif not os.path.isdir(child):
                self._skip("special", name)
            elif kind_of(child):
                self._skip("Polyseme result", name)
            elif os.path.realpath(child) not in above:  # Links can form a loop.
                yield from self._walk(child.path, f"{name}/", above)

    def _file(self, path: PathLike, name: str, role: Role) -> Iterator[Piece]:
        shown = files.display_name(path)
        with files.reading(shown), files.open_raw(path) as raw:
            size = os.fstat(raw.fileno()).st_size if path != files.STANDARD_INPUT else 0
            done = unreported = 0
            for piece in self._stream(raw, name, shown, role, depth=0):
                yield piece
                unreported += len(piece.text)
                if unreported > files.BLOCK_BYTES and size and not raw.closed:
                    self.progress.advance(raw.tell() - done)
                    done, unreported = raw.tell(), 0
            self.progress.advance(size - done)

    def _stream(
        self, raw: IO[bytes], name: str, shown: str, role: Role, depth: int
    ) -> Iterator[Piece]:
        extension = files.format_suffix(name)
        suffix = f".{self.format}" if self.format else extension
        with files.reading(shown), files.decompressed(raw) as stream:
            head = stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]
            if archives.is_archive(extension, head):
                if depth == DEEPEST_ARCHIVE:
                    raise InputError(f"{shown}: archives nest more than {DEEPEST_ARCHIVE} deep.")
                prefix = "" if role == "alone" else f"{name}/"
                for member, content, is_only in archives.members(stream, extension, shown):
                    if archives.is_hidden(member):
                        self._skip("hidden", member)
                        continue
                    part: Role = "alone" if is_only and role == "alone" else "found"
                    yield from self._stream(
                        content, prefix + member, f"{shown}/{member}", part, depth + 1
                    )
            elif suffix in _FORMATTED and role == "found":
                self._skip(suffix, name)
            elif suffix in _FORMATTED:
                raise InputError(
                    f"{shown} is not plain text, and {suffix} files are not read. Save its text "
                    "as .txt or, to read it with its markup, pass --format txt."
                )
            elif suffix in _BINARY_TABLES or not self._is_binary(head):
                yield from self._content(stream, name, shown, suffix, head, role)
            elif role == "found":
                self._skip("binary", name)
            else:
                raise InputError(
                    f"{shown} is a binary file, not text. If it is UTF-16 with no byte-order "
                    "mark, pass --encoding utf-16-le."
                )

    def _content(
        self, stream: IO[bytes], name: str, shown: str, suffix: str, head: bytes, role: Role
    ) -> Iterator[Piece]:
        may_guess = not (self.format or self.tokenized or suffix in records.TABLE_SUFFIXES)
        is_json = head.removeprefix(codecs.BOM_UTF8).startswith(b'{"')
        if suffix == ".conllu" or (may_guess and tagged.looks_like_conllu(head)):
            lines = files.decoded_lines(stream, shown, self.encoding)
            yield from tagged.conllu_pieces(lines, name)
        elif suffix == ".tagged" or (may_guess and tagged.looks_tagged(head)):
            yield from tagged.slash_pieces(files.decoded_lines(stream, shown, self.encoding), name)
        elif suffix in records.TABLE_SUFFIXES or (
            not self.format and role != "found" and (self.text_columns or is_json)
        ):
            known = self._known_columns
            rows = records.read_records(stream, shown, self.encoding, known, suffix=suffix)
            yield from documents.table_pieces(rows, name, self.text_columns, self.wrapped)
        else:
            unit = "file" if self.unit == "auto" and role != "alone" else self.unit
            blocks = files.decoded_blocks(stream, shown, self.encoding)
            yield from text_pieces(blocks, name, unit, self.wrapped, suffix in _MARKDOWN_SUFFIXES)

    def _is_binary(self, head: bytes) -> bool:
        is_wide = files.text_encoding(self.encoding).name.startswith(("utf-16", "utf-32"))
        if is_wide or head.startswith(_BYTE_ORDER_MARKS):
            return False
        controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
        allowed = len(head) // 25 + (0 if b"\0" in head else 2)
        return controls > allowed or head.startswith(b"%PDF-")

    def _skip(self, kind: str, name: str) -> None:
        self.skipped.setdefault(kind, []).append(name)
