"""The cells of a spreadsheet."""

import io
import re
import zipfile
from contextlib import suppress
from functools import reduce
from typing import IO

from polyseme.errors import InputError, require, warn
from polyseme.text.delimited import Grid

MOST_CELLS = 100_000_000
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z0-9]+:([A-Z]+)([0-9]{1,9})"')


def workbook_grid(stream: IO[bytes], name: str) -> Grid:
    """The rows of the largest visible sheet."""
    fastexcel = require("fastexcel", "excel")
    content = stream.read()
    _check_size(content, name)
    try:
        book = fastexcel.read_excel(content)
        sheets = [
            book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in book.sheet_names
        ]
        filled = [sheet for sheet in sheets if sheet.height and sheet.visible == "visible"]
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Cannot read {name} as a workbook: {cause}") from error
    if filled:
        sheet = max(filled, key=lambda sheet: sheet.height * sheet.width)
        if len(filled) > 1:
            warn(f"{name} has {len(filled)} sheets. Only the largest, '{sheet.name}', is read.")
        for number, row in enumerate(sheet.to_polars().iter_rows(), 1):
            yield number, [cell or "" for cell in row]


def _check_size(content: bytes, name: str) -> None:
    """The reader makes room for every cell up to the last, and aborts the process if it cannot."""
    for column, row in _LAST_CELL.findall(_sheet_heads(content)):
        width = reduce(lambda number, letter: 26 * number + letter - ord("@"), column, 0)
        if width * int(row) > MOST_CELLS:
            raise InputError(
                f"{name} has a sheet that reaches cell {(column + row).decode()}, and the limit "
                f"is {MOST_CELLS:,} cells. Delete the stray rows and columns."
            )


def _sheet_heads(content: bytes) -> bytes:
    """Nothing, if this is another format or is damaged: the reader will say which."""
    unreadable = suppress(zipfile.BadZipFile, RuntimeError, ValueError)
    with unreadable, zipfile.ZipFile(io.BytesIO(content)) as parts:
        sheets = [part for part in parts.namelist() if part.startswith("xl/worksheets/sheet")]
        return b"".join(parts.open(sheet).read(4096) for sheet in sheets)
    return b""
