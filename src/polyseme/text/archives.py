"""The files inside zip and tar archives, read in place: nothing is unpacked to disk."""

import re
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, TypeAlias

from polyseme.errors import InputError
from polyseme.text.files import seekable

# Each file's name, its content, and whether it is known to be the archive's only file.
Members: TypeAlias = Iterator[tuple[str, IO[bytes], bool]]

TAR_SUFFIXES = (".tar", ".tgz", ".tbz2", ".txz")
_HIDDEN = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX(?:/|$)|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE
)


def is_hidden(path: str) -> bool:
    """Dot files, and what Windows, macOS and Office leave in a folder."""
    return _HIDDEN.search(path) is not None


def is_archive(suffix: str, head: bytes) -> bool:
    has_tar_header = head[256:262] == b"\0ustar"
    return has_tar_header or suffix == ".zip" or suffix in TAR_SUFFIXES


def members(stream: IO[bytes], suffix: str, name: str) -> Members:
    return _zip_members(stream, name) if suffix == ".zip" else _tar_members(stream, name)


def _tar_members(stream: IO[bytes], name: str) -> Members:
    """A tar file is read in one pass, so its files come in the order in which they were packed."""
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while member := archive.next():
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name.removeprefix("./"), content, False
            archive.members.clear()  # type: ignore[attr-defined]
        # The reader stops in silence at a header that is cut short or damaged.
        ended = archive.fileobj.tell() - archive.offset == tarfile.BLOCKSIZE
        if not ended or archive.fileobj.read(tarfile.BLOCKSIZE).strip(b"\0"):
            raise InputError(f"Cannot read {name}: it is damaged (it ends too soon).")
    while stream.read(1 << 16):  # Compression is checked at its very end.
        pass


def _zip_members(stream: IO[bytes], name: str) -> Members:
    try:
        with zipfile.ZipFile(seekable(stream)) as archive:
            files = [
                member
                for member in sorted(archive.infolist(), key=lambda m: m.filename.split("/"))
                if not (member.filename.endswith("/") or stat.S_ISLNK(member.external_attr >> 16))
            ]
            is_only = sum(not is_hidden(member.filename) for member in files) == 1
            for member in files:
                with archive.open(member) as content:
                    yield member.filename, content, is_only
    except (RuntimeError, ValueError) as error:  # Encrypted, exotic, or with a damaged index.
        raise InputError(f"Cannot read {name}: {error}.") from error
