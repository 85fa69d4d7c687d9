"""Embeddings of synsets kept between runs, in a SQLite file that can be deleted at any time."""

import os
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import warn
from polyseme.storage.files import PathLike


class SenseCache:
    """Half-precision arrays by name. If the file cannot be used, work goes on without it."""

    def __init__(self, fingerprint: str, folder: PathLike | None = None) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self.path = Path(folder or Path(home, "polyseme"), f"senses-{fingerprint}.sqlite")

    def read(self, names: Iterable[str]) -> dict[str, NDArray[np.float16]]:
        try:
            with closing(self._open()) as database:
                return {
                    name: np.frombuffer(data, "<f2")
                    for name in names
                    for (data,) in database.execute("SELECT data FROM kept WHERE name = ?", [name])
                }
        except (OSError, sqlite3.Error):
            return {}  # The write that follows reports the cause.

    def write(self, arrays: Mapping[str, NDArray[np.float16]]) -> None:
        rows = ((name, array.astype("<f2").tobytes()) for name, array in arrays.items())
        try:
            with closing(self._open()) as database, database:
                database.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", rows)
        except (OSError, sqlite3.Error) as error:
            warn(f"Sense embeddings cannot be kept in {self.path} for the next run: {error}.")

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=60)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, data BLOB)")
        except sqlite3.Error:
            database.close()
            raise
        return database
