"""Bytes and text from files, pipes and archive members, compressed or not."""

import codecs
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO, Any, cast

import webencodings

from polyseme.errors import InputError, SettingError
from polyseme.storage.files import PathLike

STANDARD_INPUT = "-"
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
BLOCK_BYTES = 1 << 19
LONGEST_LINE = 100_000_000  # Where a line is held whole, as in a table. Plain text has no limit.
_COMPRESSION_MARKS = (b"\x1f\x8b", b"\xfd7zXZ\x00", b"\x28\xb5\x2f\xfd")
_BZIP2 = re.compile(rb"BZh[1-9](1AY|\x17rE)")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


def format_suffix(path: PathLike) -> str:
    """The extension that tells a file's format, under any compression.

    >>> format_suffix("Notes.CSV.gz")
    '.csv'
    """
    stem, suffix = os.path.splitext(os.fspath(path).lower())
    return os.path.splitext(stem)[1] if suffix in COMPRESSION_SUFFIXES else suffix


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


@contextmanager
def open_binary(path: PathLike) -> Iterator[io.BufferedReader]:
    """Open a file, or `-` for standard input, and undo gzip, bzip2, xz or zstd compression."""
    name = display_name(path)
    with reading(name), open_raw(path) as raw, decompressed(raw) as stream:
        yield stream


def open_raw(path: PathLike) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb")


@contextmanager
def decompressed(raw: IO[bytes]) -> Iterator[io.BufferedReader]:
    """A stream that can be peeked at. Its first bytes tell its compression."""
    stream: Any = raw if isinstance(raw, io.BufferedReader) else io.BufferedReader(cast(Any, raw))
    head = stream.peek(8)
    if not (head.startswith(_COMPRESSION_MARKS) or _BZIP2.match(head)):
        yield stream
        return
    from xopen import xopen

    is_slow = head.startswith((b"\xfd", b"BZh"))
    # No helper process: the error of one that meets a truncated file can be missed.
    with (
        xopen(_LargeReads(stream) if is_slow else stream, "rb", threads=0) as inner,
        _ReadAhead(inner) if is_slow else inner as content,
    ):
        yield io.BufferedReader(cast(Any, content), BLOCK_BYTES)


def seekable(stream: IO[bytes]) -> IO[bytes]:
    """For formats with an index at their end. What is not a plain file is read into memory."""
    raw = getattr(stream, "raw", None)
    return stream if isinstance(raw, io.FileIO) and raw.seekable() else io.BytesIO(stream.read())


class _LargeReads(io.BufferedReader):
    """The xz and bzip2 readers ask for 8 kB at a time, and wait for the GIL after each."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(BLOCK_BYTES)


class _ReadAhead(io.RawIOBase):
    """Decompresses the next blocks on another thread, while the caller works on this one."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._block = io.BytesIO()
        self._stream, self._pool = stream, ThreadPoolExecutor(1)
        self._coming = deque(self._fetch() for _ in range(3))

    def _fetch(self) -> Future[bytes]:
        return self._pool.submit(self._stream.read, 2 * BLOCK_BYTES)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        if size := self._block.readinto(buffer):
            return size
        self._coming.append(self._fetch())
        self._block = io.BytesIO(self._coming.popleft().result())
        return self._block.readinto(buffer)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        super().close()


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the errors of the system and of decompressors into one that names the file."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{name} does not exist.") from error
    except Exception as error:
        # zstd and the faster gzip libraries each bring an error class of their own.
        if isinstance(error, _DAMAGE) or type(error).__name__ in ("ZstdError", "IsalError"):
            cause = getattr(error, "strerror", None) or f"it is damaged ({error})"
            raise InputError(f"Cannot read {name}: {cause}.") from error
        raise


def text_encoding(encoding: str | None) -> codecs.CodecInfo:
    try:
        "a".encode(encoding or "utf-8")  # Unlike a look-up, this refuses codecs such as base64.
    except (LookupError, ValueError):
        raise SettingError(f"'{encoding}' is not a known text encoding.") from None
    return codecs.lookup(encoding or "utf-8")


def decoded_blocks(stream: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """The text of a stream with Unix line ends. A byte-order mark overrules `encoding`."""
    codec = text_encoding(encoding)
    decoder = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), "strict")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    line, final = 1, False
    while not final:
        data = stream.read(BLOCK_BYTES)
        final = not data
        try:
            block = line_ends.decode(decoder.decode(data, final), final)
        except UnicodeError as error:
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            raise _undecodable(name, line + before.count(b"\n"), decoder.encoding.name) from None
        if "\0" in block:  # One is padding; many are the sign of UTF-16 or of a binary file.
            if block.count("\0") > 0.2 * len(block):
                raise _undecodable(name, line, decoder.encoding.name)
            block = block.replace("\0", " ")
        line += block.count("\n")
        if block:
            yield block


def scrubbed(text: str) -> str:
    """Half a surrogate pair, from a JSON escape or a file's name, is not text: it becomes "?"."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _undecodable(name: str, line: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {line}: this is not {encoding} text. Save the file as UTF-8, or name its "
        "encoding with --encoding (encoding= in Python), such as --encoding cp1252."
    )


def decoded_lines(stream: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """The lines of a stream, without their line ends."""
    unfinished: list[str] = []
    for block in decoded_blocks(stream, name, encoding):
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from lines
        unfinished.append(rest)
        if sum(map(len, unfinished)) > LONGEST_LINE:
            raise InputError(f"{name} has a line of more than {LONGEST_LINE:,} characters.")
    if last := "".join(unfinished):
        yield last


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their line ends. The first is line 1 in error messages."""
    with open_binary(path) as stream:
        yield from decoded_lines(stream, display_name(path), encoding)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    with open_binary(path) as stream:
        return "".join(decoded_blocks(stream, display_name(path), encoding))
