"""Files with a few words a line, as word pairs, analogies and constraints are kept."""

from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name
from polyseme.text.tables import read_table


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: PathLike, encoding: str | None = None) -> list[Row]:
    """The rows of a table, or of a file whose columns are parted by spaces. Any header is kept."""
    table = read_table(path, encoding, header=False)
    rows = []
    for *cells, line in table.iter_rows():
        cells = cells[0].split() if len(cells) == 1 else [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and cells[0] != "#":
            rows.append(Row(line, cells))
    if not rows:
        raise InputError(f"{display_name(path)} is empty: it has no rows.")
    # Spreadsheets and data frames often save a blank or numbered column before the words.
    while all(len(cells) > 2 and (cells[0].isdigit() or not cells[0]) for _, cells in rows[1:]):
        if len(rows) < 3 or all(cells[1].isdigit() for _, cells in rows[1:]):
            break
        rows = [Row(line, cells[1:] or cells) for line, cells in rows]
    return rows
