"""Single files written whole or not at all, and the checks made before any output is written.

A table, a picture or a vector file has no room for a mark of its maker. So the checksum of each
one written is kept in the user's state folder, and a file is replaced only if its checksum is
there: never someone else's file, nor one of ours that a person has since edited.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import xxhash

from polyseme.errors import StoreError
from polyseme.storage.drafts import drafting, flush

PathLike: TypeAlias = str | os.PathLike[str]


def check_writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or that is an input."""
    with explained(path):
        target = Path(os.path.realpath(path))
        for source in inputs:
            if Path(os.path.realpath(source)).is_relative_to(target):
                raise StoreError(f"The output {path} would replace the input {source}.")
        for folder in [target.parent, target] if target.is_dir() else [target.parent]:
            tempfile.TemporaryFile(dir=folder).close()


def check_file_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Only nothing, an empty file or a file just as Polyseme wrote it may be replaced."""
    check_writable(path, inputs)
    target = Path(path)
    with explained(path):
        if not target.exists():
            return
        if not target.is_file():
            raise StoreError(f"Cannot write {path}: it exists and is not an ordinary file.")
        if target.stat().st_size and not os.path.exists(_receipt(target)):
            raise StoreError(
                f"{path} exists, and was edited or was not written by Polyseme here, so it is "
                "left alone. Delete it, or choose another output path."
            )


@contextmanager
def writing_file(path: PathLike) -> Iterator[Path]:
    """Yield a draft path, with the same name, that replaces `path` if the block succeeds."""
    check_file_output(path)
    target = Path(path).resolve()
    with explained(path), drafting(target) as folder:
        draft = folder / Path(path).name
        yield draft
        flush(draft)
        with suppress(OSError):  # With no receipt, a later run asks for the file to be deleted.
            receipt = _receipt(draft)
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
        flush(target.parent)


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_64).hexdigest()


def _receipt(file: Path) -> Path:
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "polyseme", "written", checksum(file))


@contextmanager
def explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror or error}.") from error
