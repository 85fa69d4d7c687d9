"""Whole tables and word lists, read as text and written so that they stay text."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polyseme.errors import InputError, SettingError
from polyseme.storage.files import PathLike, check_file_output, writing_file
from polyseme.text import records
from polyseme.text.files import (
    COMPRESSION_SUFFIXES,
    display_name,
    format_suffix,
    open_binary,
    read_lines,
)

if TYPE_CHECKING:
    import polars as pl

LINE = "_line"
ROWS_AT_ONCE = 20_000
WORD_COLUMNS = ("word", "words", "term", "terms", "token", "lemma", "stopword", "stopwords")


def read_table(
    source: Any,
    encoding: str | None = None,
    *,
    columns: Collection[str] = (),
    header: bool | None = None,
    keep_headers: bool = False,
) -> pl.DataFrame:
    """Read CSV, TSV, JSON Lines, Parquet, a workbook or a data frame. Every cell is a string.

    An empty or null cell is `""`. The last column, `LINE`, holds each row's line in the source.
    `columns` are the names that the caller knows: they match in any letter case and mark the
    header, and none is required. They replace the table's own spelling, unless `keep_headers` is
    set. With no header, the columns are named "1", "2" and so on.

    >>> import polars as pl
    >>> read_table(pl.DataFrame({"Word ": ["NA", None]}), columns=["word"]).rows(named=True)
    [{'word': 'NA', '_line': 1}, {'word': '', '_line': 2}]
    """
    if records.is_frame(source):
        rows = records.frame_records(source, () if keep_headers else columns)
        return _gathered(rows, "The table")
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Expected a table's path or a data frame, not {type(source).__name__}.")
    name = display_name(source)
    with open_binary(source) as stream:
        rows = records.read_records(stream, name, encoding, columns, header, None, keep_headers)
        return _gathered(rows, name)


def _gathered(numbered: records.Records, name: str) -> pl.DataFrame:
    import polars as pl

    lines, rows = [], []
    for line, row in numbered:  # Kept as pairs, they would keep the garbage collector busy.
        lines.append(line)
        rows.append(row)
    if not rows:
        raise InputError(f"{name} is empty: it has no rows.")
    names = [key for key in dict.fromkeys(chain.from_iterable(rows)) if key != LINE]
    cells = [pl.Series(key, [row.get(key) or "" for row in rows], pl.String) for key in names]
    return pl.DataFrame([*cells, pl.Series(LINE, lines, pl.Int64)])


def read_words(path: PathLike, encoding: str | None = None) -> list[str]:
    """A list of words or phrases: one a line, or a table's word column, or else its first."""
    if format_suffix(path) in records.TABLE_SUFFIXES:
        table = read_table(path, encoding, columns=WORD_COLUMNS)
        column = next((name for name in WORD_COLUMNS if name in table.columns), table.columns[0])
        entries = table[column].to_list()
    else:
        entries = [line for line in read_lines(path, encoding) if not line.startswith("# ")]
    words = list(dict.fromkeys(filter(None, map(str.strip, entries))))
    if not words:
        raise InputError(f"{display_name(path)} is empty: it lists no words.")
    return words


def check_table_output(path: PathLike, inputs: Collection[PathLike] = ()) -> None:
    """Refuse, before any long work, a table that `write_table` could not write."""
    if format_suffix(path) in records.WORKBOOK_SUFFIXES:
        raise SettingError(f"Cannot write {path}: name a .tsv, .csv, .jsonl or .parquet file.")
    check_file_output(path, inputs)


def write_table(frame: pl.DataFrame, path: PathLike) -> None:
    """Write TSV or, by extension, CSV, JSON Lines or Parquet, whole or not at all.

    In TSV and CSV, text that a spreadsheet would run as a formula gets a leading apostrophe,
    which `read_table` takes off again. The `LINE` column is left out.
    """
    from xopen import xopen

    check_table_output(path)
    frame, suffix = frame.drop(LINE, strict=False), format_suffix(path)
    with writing_file(path) as draft:
        compressed = Path(path).suffix in COMPRESSION_SUFFIXES
        with xopen(draft, "wb", threads=0) if compressed else draft.open("wb") as stream:
            if suffix == ".parquet":
                frame.write_parquet(stream)
            elif suffix in records.JSON_SUFFIXES:
                stream.write(frame.write_ndjson().encode())
            elif suffix == ".csv":
                text = delimited_text(frame, ",")
                # Excel reads a CSV file as UTF-8 only if it has a byte-order mark.
                stream.write(text.encode("utf-8" if text.isascii() else "utf-8-sig"))
            else:
                stream.writelines(map(str.encode, _delimited_blocks(frame, "\t")))


def delimited_text(frame: pl.DataFrame, separator: str = "\t") -> str:
    """A table as formula-safe text.

    TSV quotes only the cells that need it, so readers with and without quoting mostly agree.

    >>> import polars as pl
    >>> delimited_text(pl.DataFrame({"text": ["=1+1", "a, b"], "score": [-0.5, 1]}), ",")
    'text,score\\n\\'=1+1,-0.5\\n"a, b",1.0\\n'
    """
    return "".join(_delimited_blocks(frame, separator))


def _delimited_blocks(frame: pl.DataFrame, separator: str) -> Iterator[str]:
    import polars as pl

    def guarded(cell: pl.Expr) -> pl.Expr:
        is_number = cell.str.contains(f"^(?:{records.NUMBER.pattern})$")
        is_formula = cell.str.contains(f"^{records.FORMULA.pattern}") & ~is_number
        return pl.when(is_formula).then("'" + cell).otherwise(cell)

    def quoted(cell: pl.Expr, needs_quotes: str) -> pl.Expr:
        in_quotes = '"' + cell.str.replace_all('"', '""', literal=True) + '"'
        return pl.when(cell.str.contains(needs_quotes)).then(in_quotes).otherwise(cell)

    def lines(cells: pl.DataFrame, needs_quotes: str) -> str:
        row = pl.concat_str(quoted(guarded(pl.all()), needs_quotes), separator=separator)
        return "\n".join([*cells.select(row).to_series().to_list(), ""])

    body = frame.drop(LINE, strict=False).cast(pl.String).fill_null("")
    needs_quotes = r'^"|[\t\n\r]' if separator == "\t" else r'^ |[",\n\r]'
    # Quoted tabs can pass for separators, unless a quoted header shows that the file has quoting.
    has_tabs = any(column.str.contains("\t", literal=True).any() for column in body)
    header = pl.DataFrame([pl.Series(str(i), [name]) for i, name in enumerate(body.columns)])
    yield lines(header, "" if has_tabs else needs_quotes)
    yield from (lines(rows, needs_quotes) for rows in body.iter_slices(ROWS_AT_ONCE))
