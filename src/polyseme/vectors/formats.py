"""Open vectors in any supported format. The first bytes tell which; the file's name is not used."""

import codecs
import io
import os
import re
from pathlib import Path
from typing import Any

from polyseme.errors import InputError
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name, open_binary
from polyseme.vectors import fasttext_format
from polyseme.vectors.binary_format import read_binary_vectors
from polyseme.vectors.imported import check_declared
from polyseme.vectors.text_format import read_text_vectors, trailing_numbers
from polyseme.vectors.vectors import Vectors

HEAD_BYTES = 1 << 20
_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*(?:\n|\Z)")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def load_vectors(source: PathLike | Vectors, encoding: str | None = None) -> Vectors:
    """Open saved vectors, or a word2vec, GloVe or fastText file, compressed or not.

    `encoding` is that of the words in another tool's file, UTF-8 by default.
    """
    if isinstance(source, Vectors):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Expected vectors or their path, not {type(source).__name__}.")
    if Path(source).is_dir():
        return Vectors.load(source)
    name = display_name(source)
    with open_binary(source) as raw:
        head = raw.read(HEAD_BYTES)
        if head.startswith(fasttext_format.MAGIC):
            return fasttext_format.read_fasttext(_rejoined(head, raw), name, encoding)
        head = head.removeprefix(codecs.BOM_UTF8)
        _refuse_others(head, name)
        if not (found := _HEADER.match(head)):
            return read_text_vectors(_rejoined(head, raw), name, None, 1, encoding)
        header, body = (int(found[1]), int(found[2])), head[found.end() :]
        check_declared(name, *header)
        if _is_binary(body, header[1]):
            return read_binary_vectors(_rejoined(body, raw), name, header, encoding)
        line = found[0].count(b"\n") + 1
        return read_text_vectors(_rejoined(body, raw), name, header, line, encoding)


def _refuse_others(head: bytes, name: str) -> None:
    if not head.strip():
        raise InputError(f"{name} is empty.")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{name} is UTF-16 text, which vector files cannot be. Save it as UTF-8.")
    if re.match(rb"\x80[\x02-\x05]", head):
        raise InputError(
            f"{name} is a pickle, which can run code when it is opened. If you trust it, load it "
            "with gensim and pass it to polyseme.from_gensim, or call its save_word2vec_format."
        )
    if head.startswith(b"PK\x03\x04"):
        raise InputError(f"{name} is a zip archive. Unpack it and name the vector file inside.")
    if b"\r" in head.rstrip() and b"\n" not in head:
        raise InputError(f"{name} ends its lines with carriage returns alone. Use line feeds.")


def _is_binary(body: bytes, dim: int) -> bool:
    """Raw floats can look like a few digits by chance, but not like a whole row of them."""
    numbers = trailing_numbers(body.lstrip().partition(b"\n")[0])
    if numbers >= max(dim, 2):
        return False
    start = body[: max(8 * dim, 256)]
    if _CONTROL.search(start):
        return True
    # Nothing but printable bytes: damaged text, unless there is no number in sight.
    return bool(start.strip()) and not any(map(trailing_numbers, body[: 64 * dim].splitlines()))


class _Rejoined(io.RawIOBase):
    """Bytes that were already read, then the rest of their stream, which may not be seekable."""

    def __init__(self, head: bytes, rest: io.BufferedReader) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        return self.head.readinto(buffer) or self.rest.readinto(buffer)


def _rejoined(head: bytes, rest: io.BufferedReader) -> io.BufferedReader:
    return io.BufferedReader(_Rejoined(head, rest), HEAD_BYTES)
