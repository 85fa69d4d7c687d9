"""Stores: folders of arrays, JSON and Parquet, described by a versioned manifest.

Each save gives its files new names and replaces `manifest.json` last. That one rename is the
moment of the swap, so a reader meets the old result whole or the new one whole.
"""

import json
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import DTypeLike, NDArray

from polyseme.errors import StoreError
from polyseme.storage.drafts import drafting, flush, locked
from polyseme.storage.files import PathLike, check_writable, checksum, explained

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_SEALED_NAME = re.compile(r".+\.v[0-9a-f]{8}(\.\w+)?")


class Draft:
    """A store being written. `details` goes into the manifest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.details: dict[str, Any] = {}

    def file(self, name: str) -> Path:
        return self.folder / name

    def array(self, name: str, values: NDArray[Any]) -> None:
        np.save(self.file(f"{name}.npy"), values, allow_pickle=False)

    def json(self, name: str, value: Any) -> None:
        self.file(f"{name}.json").write_text(json.dumps(value, ensure_ascii=False), "utf-8")


class Store:
    """A saved result. Each file is checked against the manifest when it is first asked for."""

    def __init__(self, path: PathLike, kind: str | None = None) -> None:
        self.path = Path(path)
        self._folder = self.path.absolute()  # Files are opened later, perhaps from elsewhere.
        manifest = _read_manifest(self.path)
        if manifest is None:
            cause = f"has no valid {MANIFEST}" if self.path.exists() else "does not exist"
            raise StoreError(f"Cannot open {path} as a Polyseme result: it {cause}.")
        if manifest.get("version") != FORMAT_VERSION:
            raise StoreError(
                f"{path} has format version {manifest.get('version')}, and this Polyseme reads "
                f"version {FORMAT_VERSION}. Open it with a newer release."
            )
        if manifest.pop("checksum", None) != _manifest_checksum(manifest):
            raise self.damaged(f"{MANIFEST} was edited")
        self.kind: str = manifest["kind"]
        if kind not in (None, self.kind):
            raise StoreError(f"{path} holds a result of the kind '{self.kind}', not '{kind}'.")
        self.details: dict[str, Any] = manifest["details"]
        self._files: dict[str, dict[str, Any]] = manifest["files"]
        for name, entry in self._files.items():
            file = self._locate(name)
            if not file.is_file() or file.stat().st_size != entry["bytes"]:
                raise self.damaged(f"{file.name} is missing, truncated or edited")

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def file(self, name: str) -> Path:
        file = self._locate(name)
        if not file.exists():
            raise StoreError(f"{self.path} was replaced or deleted while in use. Open it again.")
        if checksum(file) != self._files[name]["checksum"]:
            raise self.damaged(f"{file.name} has changed since it was saved")
        return file

    def check(self) -> None:
        """Check every file now."""
        for name in self._files:
            self.file(name)

    def array(self, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
        """Memory-map an array, read-only. `None` in `shape` admits any length."""
        try:
            values = np.load(self.file(f"{name}.npy"), mmap_mode="r", allow_pickle=False)
        except (ValueError, EOFError) as error:
            raise self.damaged(f"{name} is not a whole array") from error
        fits = values.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, values.shape, strict=True)
        )
        if values.dtype != dtype or not fits:
            raise self.damaged(f"{name} has the wrong type or shape")
        return np.asarray(values)

    def json(self, name: str) -> Any:
        return json.loads(self.file(f"{name}.json").read_bytes())

    def copy_into(self, draft: Draft) -> None:
        """Give `draft` this store's details, and each of its files that the draft lacks."""
        draft.details |= self.details
        for name in self._files:
            if not draft.file(name).exists():
                shutil.copyfile(self.file(name), draft.file(name))

    def damaged(self, cause: str) -> StoreError:
        return StoreError(f"{self.path} is damaged: {cause}.")

    def _locate(self, name: str) -> Path:
        if name not in self._files:
            raise self.damaged(f"it has no {name}")
        return self._folder / Path(self._files[name]["file"]).name


def kind_of(path: PathLike) -> str | None:
    """The kind of the store at `path`, or None if there is no store."""
    manifest = _read_manifest(Path(path))
    return manifest.get("kind") if manifest else None


def check_store_output(path: PathLike, kind: str, inputs: Iterable[PathLike] = ()) -> None:
    """Only nothing, an empty folder or a store of the same kind may be replaced."""
    check_writable(path, inputs)
    target = Path(path)
    vacant = not target.exists() or (target.is_dir() and not any(target.iterdir()))
    if not vacant and kind_of(target) != kind:
        raise StoreError(
            f"{path} exists and is not a Polyseme result of the kind '{kind}', so it is left "
            "alone. Choose another output path."
        )


@contextmanager
def writing_store(path: PathLike, kind: str, durable: bool = True) -> Iterator[Draft]:
    """Yield a draft that becomes the store at `path` if the block succeeds.

    A temporary store need not be `durable`: it does not wait for the disk.
    """
    check_store_output(path, kind)
    target = Path(path).resolve()
    with explained(path), drafting(target) as folder:
        draft = Draft(folder / "store")
        draft.folder.mkdir()
        yield draft
        settle = flush if durable else lambda _: None
        _seal(draft, kind, settle)
        check_store_output(path, kind)
        _swap_in(draft.folder, target, settle)


def _seal(draft: Draft, kind: str, settle: Callable[[Path], None]) -> None:
    save_id = f"v{secrets.token_hex(4)}"
    files = {}
    for file in sorted(draft.folder.iterdir()):
        sealed = file.rename(file.with_stem(f"{file.stem}.{save_id}"))
        settle(sealed)
        size = sealed.stat().st_size
        files[file.name] = {"file": sealed.name, "bytes": size, "checksum": checksum(sealed)}
    manifest = {"format": "polyseme", "version": FORMAT_VERSION, "kind": kind}
    manifest |= {"details": draft.details, "files": files}
    manifest["checksum"] = _manifest_checksum(manifest)
    draft.file(MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
    settle(draft.file(MANIFEST))


def _swap_in(folder: Path, target: Path, settle: Callable[[Path], None]) -> None:
    if _read_manifest(target) is None:
        with suppress(FileNotFoundError):
            shutil.copymode(target, folder)
            target.rmdir()
        settle(folder)
        folder.rename(target)
        settle(target.parent)
        return
    names = {file.name for file in folder.iterdir()}
    with locked(target):
        for name in names - {MANIFEST}:
            (folder / name).replace(target / name)
        settle(target)
        (folder / MANIFEST).replace(target / MANIFEST)
        settle(target)
        for file in target.iterdir():  # The old files, and any that a killed save moved in.
            if _SEALED_NAME.fullmatch(file.name) and file.name not in names:
                with suppress(OSError):  # Windows will not delete a file that is still mapped.
                    file.unlink()


def _read_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == "polyseme" else None


def _manifest_checksum(manifest: dict[str, Any]) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(manifest).encode())
