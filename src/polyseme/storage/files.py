"""Single files written whole or not at all, and the checks made before any output is written."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from polyseme.errors import StoreError

PathLike: TypeAlias = str | os.PathLike[str]


def check_writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or that is an input."""
    target = Path(path).resolve()
    for source in inputs:
        if Path(source).resolve().is_relative_to(target):
            raise StoreError(f"The output {path} would replace the input {source}.")
    with explained(path):
        tempfile.TemporaryFile(dir=target.parent).close()


def check_file_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    check_writable(path, inputs)
    if Path(path).exists() and not Path(path).is_file():
        raise StoreError(f"Cannot write {path}: it exists and is not an ordinary file.")


@contextmanager
def writing_file(path: PathLike) -> Iterator[Path]:
    """Yield a draft path, with the same extension, that replaces `path` if the block succeeds."""
    check_file_output(path)
    target = Path(path).resolve()
    draft = draft_beside(target)
    try:
        with explained(path):
            yield draft
            flush(draft)
            draft.replace(target)
            flush(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def draft_beside(target: Path) -> Path:
    return target.with_name(f".draft-{secrets.token_hex(4)}-{target.name}")


def flush(path: Path) -> None:
    """Force a file, or a folder's list of names, to the disk."""
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror or error}.") from error
