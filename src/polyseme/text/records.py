"""Any table as a stream of records: delimited text, JSON, Parquet, a workbook or a data frame."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from typing import IO, Any, TypeAlias

from polyseme.errors import InputError
from polyseme.progress import note
from polyseme.text.delimited import Grid, split_cells
from polyseme.text.files import decoded_lines, format_suffix, scrubbed
from polyseme.text.parquet import parquet_frames
from polyseme.text.workbooks import workbook_grid

Record: TypeAlias = dict[str, str | None]
Records: TypeAlias = Iterator[tuple[int, Record]]  # Each with its line, or row, in the source.

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".parquet", *JSON_SUFFIXES, *WORKBOOK_SUFFIXES)

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
FORMULA = re.compile(r"'*[=+\-@\t\r]")  # Apostrophes too, so that the guard can be taken off.
_HEADER_SEARCH_ROWS = 30


def read_records(
    stream: IO[bytes],
    name: str,
    encoding: str | None = None,
    columns: Collection[str] = (),
    header: bool | None = None,
    suffix: str | None = None,
    keep_headers: bool = False,
) -> Records:
    """The rows of a table. Names among `columns` mark its header, in any letter case.

    Those headers are then spelt as in `columns`, unless `keep_headers` is set.
    """
    suffix, respelt = suffix or format_suffix(name), () if keep_headers else columns
    known = set(map(str.casefold, columns))

    def is_column(cell: str) -> bool:
        return cell.strip().casefold() in known

    if suffix == ".parquet":
        return _parquet_records(stream, name, respelt)
    if suffix in WORKBOOK_SUFFIXES:
        return _under_header(workbook_grid(stream, name), name, is_column, respelt, header)
    lines = decoded_lines(stream, name, encoding)
    first = list(islice(lines, 1))
    lines = chain(first, lines)
    if suffix in JSON_SUFFIXES or (suffix not in TABLE_SUFFIXES and "".join(first)[:2] == '{"'):
        return _json_records(lines, name, _spelling(respelt))
    usual = "," if suffix == ".csv" else "\t"
    grid = split_cells(lines, name, usual, is_column)
    return _under_header(grid, name, is_column, respelt, header)


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and hasattr(source, "dtypes")


def frame_records(frame: Any, columns: Collection[str] = (), first: int = 1) -> Records:
    """The rows of a pandas or Polars data frame."""
    if hasattr(frame, "collect_schema"):
        frame = frame.lazy().collect()
        rows = frame.iter_rows()
    else:
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    names = _distinct(list(map(_spelling(columns), map(str, frame.columns))))
    for number, row in enumerate(rows, first):
        yield number, dict(zip(names, map(_as_text, row), strict=True))


def _spelling(columns: Collection[str]) -> Callable[[str], str]:
    known = {column.casefold(): column for column in columns}
    return lambda cell: known.get(cell.strip().casefold(), cell.strip())


def _as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value and scrubbed(value)
    if isinstance(value, float):  # A column of whole numbers turns to floats when one is missing.
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return scrubbed(" ".join(value))
    nested = isinstance(value, list | dict)
    return scrubbed(json.dumps(value, ensure_ascii=False, default=str) if nested else str(value))


def _json_records(lines: Iterator[str], name: str, spelling: Callable[[str], str]) -> Records:
    for number, value in _json_values(lines, name):
        record = {"text": value} if value is None or isinstance(value, str) else value
        if not isinstance(record, dict):
            raise InputError(f"{name}, line {number}: expected a JSON object or a string.")
        yield number, {spelling(scrubbed(key)): _as_text(cell) for key, cell in record.items()}


def _json_values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            if line.lstrip().startswith("["):  # One array of records, perhaps over many lines.
                yield from enumerate(json.loads("\n".join([line, *lines])), 1)
            elif line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            number += getattr(error, "lineno", 1) - 1
            raise InputError(
                f"{name}, line {number}: not valid JSON ({getattr(error, 'msg', 'too large')}). "
                "Give one object a line, or one array of objects."
            ) from None


def _parquet_records(stream: IO[bytes], name: str, columns: Collection[str]) -> Records:
    first = 1
    for frame in parquet_frames(stream, name):
        yield from frame_records(frame, columns, first)
        first += frame.height


def _under_header(
    grid: Grid,
    name: str,
    is_column: Callable[[str], bool],
    columns: Collection[str],
    header: bool | None,
) -> Records:
    rows = ((line, cells) for line, cells in grid if any(map(str.strip, cells)))
    top = list(islice(rows, _HEADER_SEARCH_ROWS))
    if not top:
        return
    sample, spelling = [cells for _, cells in top], _spelling(columns)
    start = _first_table_row(sample)
    named = [row for row, cells in enumerate(sample[: start + 1]) if any(map(is_column, cells))]
    if named and header is not False:
        start, header = named[-1], True
    elif header is None:
        header = _looks_like_header(sample[start], sample[start + 1 :])
    if start:
        note(f"{name}: the table starts at line {top[start][0]}.")
    first = sample[start]
    names = _distinct(list(map(spelling, first)) if header else [""] * len(first))
    for line, cells in chain(top[start + header :], rows):
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            if cells[0].startswith("#"):
                continue
            raise InputError(
                f"{name}, line {line}: {len(cells)} cells, but the table has {len(names)} "
                "columns. Put a cell that holds the separator in quote marks."
            )
        if len(cells) == 1 < len(names) and cells[0].startswith("# "):
            continue
        if cells != first or not header:  # Joined exports repeat their header.
            cells += [""] * (len(names) - len(cells))
            yield line, dict(zip(names, map(_unguarded, cells), strict=False))


def _first_table_row(sample: list[list[str]]) -> int:
    """Titles and comments above a table fill fewer cells than its rows do."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in sample]
    usual = max((count, width) for width, count in Counter(filled).items())[1]
    for index, cells in enumerate(sample):
        is_comment = cells[0].startswith("# ")
        # A frame's index column has no name, so a header may begin with an empty cell.
        if not is_comment and (filled[index] >= usual or _fills_to(cells, usual)):
            return index
    return 0


def _fills_to(cells: list[str], width: int) -> bool:
    return len(cells) >= width and any(map(str.strip, cells[max(1, width - 1) :]))


def _looks_like_header(first: list[str], below: list[list[str]]) -> bool:
    """Short names, above at least one column of numbers or of much longer text."""
    names = [cell.strip() for cell in first]
    if any(NUMBER.fullmatch(cell) or len(cell.split()) > 4 or len(cell) > 40 for cell in names):
        return False
    for index, cell in enumerate(names):
        column = [row[index].strip() for row in below if index < len(row) and row[index].strip()]
        longer = sum(len(value.split()) > len(cell.split()) + 2 for value in column)
        if column and (all(map(NUMBER.fullmatch, column)) or longer > 0.7 * len(column)):
            return True
    return False


def _distinct(names: list[str]) -> list[str]:
    """A column with no name goes by its number, and a repeated name gets that number added."""
    chosen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or str(number)
        while name in chosen:
            name = f"{name}_{number}"
        chosen[name] = None
    return list(chosen)


def _unguarded(cell: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running an exported cell."""
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell
