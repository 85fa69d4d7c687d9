"""Whatever a user calls a corpus, as one stream of documents."""

import io
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

from polyseme.errors import InputError
from polyseme.progress import Task
from polyseme.storage.drafts import DRAFT_PREFIX
from polyseme.storage.files import PathLike
from polyseme.storage.stores import kind_of
from polyseme.text import documents, files, records, tagged
from polyseme.text.pieces import Piece, Unit, string_pieces, text_pieces, warn_skipped

DEEPEST_ARCHIVE = 3
_TAR_SUFFIXES = (".tar", ".tgz", ".tbz2", ".txz")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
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
    if isinstance(source, Iterator) and not isinstance(source, io.IOBase):
        return None
    if not isinstance(source, list | tuple) or not source or not all(map(_names_file, source)):
        return None
    if missing := [path for path in source if path != files.STANDARD_INPUT and not _exists(path)]:
        if all(isinstance(path, str) and "." not in path and "/" not in path for path in missing):
            return None  # Single words, of which some happen to name a file.
        raise InputError(f"{missing[0]} does not exist.")
    return list(source)


def _names_file(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    known = (
        ".txt",
        ".zip",
        ".conllu",
        *records.TABLE_SUFFIXES,
        *_TAR_SUFFIXES,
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
                for file in self._walk(Path(path), set()):
                    yield from self._file(file, prefix + file.relative_to(path).as_posix(), 0)
            elif len(paths) > 1:
                yield from self._file(path, Path(path).as_posix(), 0, named=True)
            else:
                yield from self._file(path, Path(path).name, 0, named=True, alone=True)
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
        for number, item in enumerate(source):
            if isinstance(item, os.PathLike):
                yield from self._file(item, Path(item).as_posix(), 0, named=True)
            else:
                yield from string_pieces(_as_text(item, number), str(number), None, self.wrapped)

    @property
    def _known_columns(self) -> list[str]:
        asked = [column for column in self.text_columns if not column.isdigit()]
        return [*documents.TEXT_COLUMNS, *documents.NAME_COLUMNS, *asked]

    def _walk(self, folder: Path, above: set[Path]) -> Iterator[Path]:
        with files.reading(str(folder)):
            children = sorted(folder.iterdir())
        for child in children:
            if child.name.startswith(DRAFT_PREFIX):
                continue
            if _is_hidden(child.name):
                self._skip("hidden", child.name)
            elif child.is_file():
                yield child
            elif not child.is_dir():
                self._skip("special", child.name)
            elif kind_of(child):
                self._skip("Polyseme result", child.name)
            elif child.resolve() not in above | {folder.resolve()}:  # Links can form a loop.
                yield from self._walk(child, above | {folder.resolve()})

    def _file(
        self, path: PathLike, name: str, depth: int, named: bool = False, alone: bool = False
    ) -> Iterator[Piece]:
        shown = files.display_name(path)
        with files.reading(shown), files.open_raw(path) as raw:
            done = 0
            for piece in self._stream(raw, name, shown, depth, named, alone):
                yield piece
                if raw.seekable() and not raw.closed:
                    self.progress.advance(raw.tell() - done)
                    done = raw.tell()

    def _stream(
        self, raw: IO[bytes], name: str, shown: str, depth: int, named: bool, alone: bool
    ) -> Iterator[Piece]:
        suffix = f".{self.format}" if self.format else files.format_suffix(name)
        with files.reading(shown), files.decompressed(raw) as stream:
            head = stream.peek(4096)[:4096]
            is_zip = files.format_suffix(name) == ".zip"
            if is_zip or files.format_suffix(name) in _TAR_SUFFIXES or head[257:262] == b"ustar":
                members = _zip_members(stream, shown) if is_zip else _tar_members(stream)
                yield from self._archive(members, "" if alone else f"{name}/", shown, depth)
            elif suffix not in _BINARY_TABLES and self._is_binary(head):
                if named:
                    raise InputError(
                        f"{shown} is a binary file, not text. If it is UTF-16 with no byte-order "
                        "mark, pass --encoding utf-16-le."
                    )
                self._skip("binary", name)
            else:
                yield from self._content(stream, name, shown, suffix, head, alone)

    def _content(
        self, stream: IO[bytes], name: str, shown: str, suffix: str, head: bytes, alone: bool
    ) -> Iterator[Piece]:
        may_guess = not (self.format or self.tokenized or suffix in records.TABLE_SUFFIXES)
        if suffix == ".conllu":
            yield from tagged.conllu_pieces(files.decoded_lines(stream, shown, self.encoding), name)
        elif suffix == ".tagged" or (may_guess and tagged.looks_tagged(head)):
            yield from tagged.slash_pieces(files.decoded_lines(stream, shown, self.encoding), name)
        elif suffix in records.TABLE_SUFFIXES or (
            not self.format and alone and (self.text_columns or head.startswith(b'{"'))
        ):
            known = self._known_columns
            rows = records.read_records(stream, shown, self.encoding, known, suffix=suffix)
            yield from documents.table_pieces(rows, name, self.text_columns, self.wrapped)
        else:
            unit = "file" if self.unit == "auto" and not alone else self.unit
            blocks = files.decoded_blocks(stream, shown, self.encoding)
            yield from text_pieces(blocks, name, unit, self.wrapped, suffix in _MARKDOWN_SUFFIXES)

    def _archive(
        self, members: Iterable[tuple[str, IO[bytes]]], prefix: str, shown: str, depth: int
    ) -> Iterator[Piece]:
        if depth == DEEPEST_ARCHIVE:
            raise InputError(f"{shown}: archives nest more than {DEEPEST_ARCHIVE} deep.")
        for member, raw in members:
            path = PurePosixPath(member)
            if any(map(_is_hidden, path.parts)):
                self._skip("hidden", member)
            else:
                yield from self._stream(
                    raw, f"{prefix}{path}", f"{shown}/{path}", depth + 1, False, False
                )

    def _is_binary(self, head: bytes) -> bool:
        is_wide = files.text_encoding(self.encoding).name.startswith(("utf-16", "utf-32"))
        if is_wide or head.startswith(_BYTE_ORDER_MARKS):
            return False
        controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
        return b"\0" in head or head.startswith(b"%PDF-") or controls > 2 + len(head) // 25

    def _skip(self, kind: str, name: str) -> None:
        self.skipped.setdefault(kind, []).append(name)


def _is_hidden(name: str) -> bool:
    is_litter = name.lower() in ("__macosx", "thumbs.db", "desktop.ini") or name.startswith("~$")
    return is_litter or (name.startswith(".") and name != "..")


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while member := archive.next():
            if member.isfile() and (raw := archive.extractfile(member)):
                yield member.name, raw
            archive.members.clear()  # type: ignore[attr-defined]


def _zip_members(stream: IO[bytes], shown: str) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(stream.read())) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
            if member.is_dir() or stat.S_ISLNK(member.external_attr >> 16):
                continue
            try:
                raw = archive.open(member)
            except (RuntimeError, NotImplementedError) as error:  # Encrypted, or an exotic method.
                raise InputError(f"Cannot read {shown}: {error}.") from error
            with raw:
                yield member.filename, raw


def _as_text(item: Any, number: int) -> str:
    if isinstance(item, str):
        return item
    if (
        item is None
        or type(item).__name__ == "NAType"
        or (isinstance(item, float) and item != item)
    ):
        return ""
    tokens = list(item) if is_token_list(item) else [item]
    if not all(isinstance(token, str) for token in tokens):
        found = type(item).__name__
        raise InputError(
            f"Item {number} is of type {found}: expected a string or a list of strings."
        )
    text = " ".join(tokens)
    if text.count(" ") < len(tokens) and text.isprintable():
        return text
    return " ".join(re.sub(r"[ \t-\r]+", "_", token) for token in tokens)


def is_token_list(item: Any) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes | dict)


def peek(source: Any) -> tuple[Any, Iterator[Any]]:
    """The first item that is not None, and all the items. A one-shot iterator is read once."""
    if isinstance(source, bytes | dict) or not isinstance(source, Iterable):
        raise InputError(
            f"Cannot read text from {type(source).__name__}. Pass a path, a data frame, or an "
            "iterable of strings or of token lists."
        )
    items, seen = iter(source), []
    for item in items:
        seen.append(item)
        if item is not None:
            break
    return seen[-1] if seen else None, chain(seen, items)
