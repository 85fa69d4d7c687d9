"""Files with a few words a line, as word pairs, analogies and constraints are kept."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from polyseme.errors import InputError
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name, format_suffix, read_text
from polyseme.text.tables import read_table

Row: TypeAlias = tuple[int, list[str]]  # A line's number and its cells.

# A separator, a quote mark or a cell that is empty or padded, anywhere but in a comment.
_TABLE_SYNTAX = (*',;"|', "\t\t", "\t ", " \t", "\n\t")
_COMMENT = re.compile(r"^#[ \t].*", re.MULTILINE)


def read_rows(path: PathLike, encoding: str | None = None) -> list[Row]:
    """The rows of a table, or of a file whose columns are parted by spaces. Any header is kept."""
    rows = [row for row in _rows(path, encoding) if row[1] and row[1][0] != "#"]
    if not rows:
        raise InputError(f"{display_name(path)} is empty: it has no rows.")
    return rows


def _rows(path: PathLike, encoding: str | None) -> Iterator[Row]:
    if format_suffix(path) in (".txt", ".tsv"):
        text = read_text(path, encoding)
        text = _COMMENT.sub("", text) if "#" in text else text
        if not any(mark in text for mark in _TABLE_SYNTAX):  # As the published sets are.
            separator = "\t" if "\t" in text else None
            for number, line in enumerate(map(str.strip, text.split("\n")), 1):
                yield number, line.split(separator) if line else []
            return
    table = read_table(path, encoding, header=False)
    table = table.drop(column.name for column in table[:, :-1] if not any(column))
    for *cells, number in table.iter_rows():
        cells = cells[0].split() if len(cells) == 1 else [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells
