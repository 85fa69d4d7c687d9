"""The rows of a Parquet file, a slice at a time."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, TYPE_CHECKING

from polyseme.errors import InputError
from polyseme.text.files import seekable

if TYPE_CHECKING:
    import polars as pl

FIRST_ROWS = 10_000
_SLICE_BYTES = 1 << 26  # Each slice decodes its row group afresh, so slices should be few.
_STANDARD_ERROR = 2
_one_at_a_time = threading.Lock()  # Or one thread might restore what another had silenced.


def parquet_frames(stream: IO[bytes], name: str) -> Iterator[pl.DataFrame]:
    """Polars' own `collect_batches` ends without an error at some damage, which would lose rows."""
    import polars as pl

    try:
        table = pl.scan_parquet(seekable(stream))
        first, rows = 0, FIRST_ROWS
        while True:
            with _silenced():
                frame = table.slice(first, rows).collect()
            yield frame
            if frame.height < rows:
                return
            first += rows
            rows = 1 + int(_SLICE_BYTES / (16 + frame.estimated_size() / rows))
    except pl.exceptions.PanicException as error:
        raise InputError(f"Cannot read {name} as Parquet: it is damaged.") from error
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0].removeprefix("parquet: ")
        raise InputError(f"Cannot read {name} as Parquet: {cause}") from error


@contextmanager
def _silenced() -> Iterator[None]:
    """Rust prints a panic, with its backtrace, before Python hears of it."""
    with _one_at_a_time, ExitStack() as stack:
        with suppress(OSError):  # A windowed program has no standard error.
            saved = os.dup(_STANDARD_ERROR)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, _STANDARD_ERROR)
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
