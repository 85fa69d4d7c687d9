"""Arrays too long for memory, written and read a block at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

BLOCK = 1 << 20


class GrowingArray:
    """A `.npy` file whose length is known only when it is closed."""

    def __init__(self, path: Path, dtype: DTypeLike, row: tuple[int, ...] = ()) -> None:
        self._file = path.open("w+b")
        self._dtype, self._row, self._length = np.dtype(dtype), row, 0
        self._write_header()
        self._data_start = self._file.tell()

    def __len__(self) -> int:
        return self._length

    def append(self, values: ArrayLike) -> None:
        block = np.ascontiguousarray(values, self._dtype)
        self._file.write(block.reshape(-1).data)
        self._length += len(block)

    def rewrite(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        """Replace the values, in place, by what `change` makes of each block of them."""
        self._file.seek(self._data_start)
        while data := self._file.read(BLOCK * self._dtype.itemsize):
            self._file.seek(-len(data), 1)
            self._file.write(change(np.frombuffer(data, self._dtype)).astype(self._dtype).data)

    def close(self) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()  # NumPy pads a header so that the length can grow.

    def _write_header(self) -> None:
        shape = (self._length, *self._row)
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(self._file, header)


def blocks(length: int, size: int = BLOCK) -> Iterator[slice]:
    """Slices that cover `length` items, so that no temporary array is as long as a corpus."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))
