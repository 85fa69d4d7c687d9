"""The hidden folder, beside its target, in which a result is written before it is swapped in."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash

DRAFT_PREFIX = ".polyseme-draft-"


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """Yield an empty folder, and remove it afterwards with any that a killed save left behind."""
    prefix = f"{DRAFT_PREFIX}{xxhash.xxh32_hexdigest(os.fsencode(target.name))}-"
    for other in target.parent.glob(f"{prefix}*"):
        with locked(other, wait=False) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(other, ignore_errors=True)
    folder = target.with_name(prefix + secrets.token_hex(4))
    folder.mkdir(mode=0o700)  # What replaces a private file is never open to others on its way.
    try:
        with locked(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[bool]:
    """Hold a lock that ends with the process, however it ends. Yields whether there is one."""
    descriptor, is_held = None, False
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # Another process holds it, or the file system has no locks.
            descriptor = os.open(folder, os.O_RDONLY)
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            is_held = True
    try:
        yield is_held
    finally:
        if descriptor is not None:
            os.close(descriptor)


def flush(path: Path) -> None:
    """Force a file, or a folder's list of names, to the disk."""
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
