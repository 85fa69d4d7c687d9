"""The means of one training run: workers, a memory budget, and a shelf for what exceeds it."""

import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from polyseme.parallel import Client, ordered_map, worker_count
from polyseme.storage.arrays import blocks
from polyseme.storage.drafts import drafting
from polyseme.storage.files import PathLike
from polyseme.training.settings import MEMORY_MB

Item = TypeVar("Item")
Result = TypeVar("Result")
Floats: TypeAlias = NDArray[np.float32]
Shelved: TypeAlias = NDArray[Any] | Path  # An array in memory, or the file that holds it.


@dataclass(frozen=True)
class Workshop:
    """Threads or a cluster, a scratch folder that all of them see, and a budget in bytes."""

    scratch: Path
    threads: int | None = None
    client: Client | None = None
    memory: int = MEMORY_MB << 20
    pool: Executor | None = None

    @property
    def workers(self) -> int:
        return worker_count(self.threads, self.client)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        return ordered_map(
            function, items, threads=self.threads, client=self.client, pool=self.pool
        )

    def by_rows(self, function: Callable[[slice], Result], rows: int) -> Iterator[Result]:
        """Work on a table here, in blocks that do not depend on the number of threads."""
        return ordered_map(function, blocks(rows, 4096), threads=self.threads, pool=self.pool)

    def fill(self, table: Floats, make: Callable[[slice], Any]) -> Floats:
        """Set each block of rows to what `make` gives for it."""

        def fill_block(rows: slice) -> None:
            table[rows] = make(rows)

        list(self.by_rows(fill_block, len(table)))
        return table

    def shelf(self, size: float = 0) -> Path | None:
        """Where `size` bytes belong: on disk if they are over budget or a cluster needs them."""
        return self.scratch if self.client is not None or size > self.memory else None


def scratch_folder(output: PathLike | None) -> AbstractContextManager[Path]:
    """Beside the output, where a cluster can see it. A later run clears any leftovers."""
    return drafting(
        Path(f"{Path(output or Path(tempfile.gettempdir(), 'polyseme'))}.scratch").resolve()
    )


def shelve(array: NDArray[Any], shelf: Path | None) -> Shelved:
    """Each file has a new name, so a task that runs twice cannot spoil its first result."""
    if shelf is None:
        return array
    path = shelf / f"{secrets.token_hex(8)}.npy"
    np.save(path, array, allow_pickle=False)
    return path


def fetch(shelved: Shelved) -> NDArray[Any]:
    """A read-only view, wherever the array is: Numba compiles again for a writable one."""
    view = np.asarray(np.load(shelved, "r") if isinstance(shelved, Path) else shelved).view()
    view.flags.writeable = False
    return view


def discard(shelved: Shelved) -> None:
    if isinstance(shelved, Path):
        shelved.unlink(missing_ok=True)
