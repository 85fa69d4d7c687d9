"""CSV and TSV as people save them: which separator, and whether quote marks are quoting."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, repeat
from typing import TypeAlias

from polyseme.errors import InputError
from polyseme.text.files import LONGEST_LINE

Grid: TypeAlias = Iterator[tuple[int, list[str]]]  # Each row's first line, and its cells.

SEPARATORS = ",\t;|"
_ONE_COLUMN = "\0"  # Decoded text never holds it.
_SAMPLE_LINES = 200
_QUOTING_SAMPLE_LINES = 5000
_QUOTED_CELL = re.compile(r'(?:^|\t)"((?:[^"]|"")*)"(?=[\t\n])', re.MULTILINE)


def split_cells(
    lines: Iterator[str], name: str, usual: str, is_column: Callable[[str], bool]
) -> Grid:
    """Rows of cells. `usual` is the separator that the file's extension suggests."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?', sample[0])):  # Excel's own hint.
        separator, sample[0] = declared[1], ""
    else:
        separator = _separator(sample, usual, is_column)
    lines = chain(sample, lines)
    if separator == "\t" or (separator == _ONE_COLUMN and usual == "\t"):
        return _tab_rows(lines, name)
    return _quoted_rows(lines, name, separator)


def _separator(sample: list[str], usual: str, is_column: Callable[[str], bool]) -> str:
    lines = [line for line in sample if line.strip() and not line.startswith("#")]

    def fit(separator: str) -> tuple[bool, float, bool, int]:
        rows = [line.split("\t") for line in lines]
        if separator != "\t" or any(map(_opens_quote, lines)):
            parsed = list(_reader(lines, separator, strict=False))
            rows = max(parsed, rows, key=_regularity) if separator == "\t" else parsed
        named = any(len(row) > 1 and any(map(is_column, row)) for row in rows[:1])
        share, width = _regularity(rows)
        return named, round(share, 1), separator == usual, width

    if not lines or is_column(lines[0].strip('"')):
        return _ONE_COLUMN
    if (usual_fit := fit(usual))[:2] == (True, 1):  # No other could do better.
        return usual
    others = ((fit(mark), mark) for mark in SEPARATORS if mark != usual)
    (named, share, is_usual, _), best = max((usual_fit, usual), *others)
    return best if named or share >= (0.5 if is_usual else 0.7) else _ONE_COLUMN


def _regularity(rows: list[list[str]]) -> tuple[float, int]:
    """The commonest width above one, after the share of the rows that have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count / len(rows), width) for width, count in widths.items()), default=(0, 1))


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Iterator[list[str]]:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, strict=strict, skipinitialspace=separator != "\t")


def _quoted_rows(lines: Iterator[str], name: str, separator: str, first: int = 1) -> Grid:
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    source = remembered()
    while True:
        try:
            for cells in _reader(source, separator, strict=True):
                yield first, cells
                first += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Text that merely begins with a quotation is harmless while it stays on its line.
            if len(taken) > 1 or taken[0].count('"') % 2:
                raise InputError(
                    f"{name}, line {first}: a quoted cell is not closed. Write a quote mark "
                    'inside a quoted cell as "".'
                ) from None
            line = taken.pop()
            bare = separator in ("\t", _ONE_COLUMN)
            yield first, line.split(separator) if bare else next(_reader([line], separator, False))
            first += 1


def _tab_rows(lines: Iterator[str], name: str) -> Grid:
    """Most tab-separated files have no quoting, so a quote mark is text until shown otherwise."""
    number, width = 0, 1
    for number, line in enumerate(lines, 1):
        if _opens_quote(line):
            sample = [line, *islice(lines, _QUOTING_SAMPLE_LINES)]
            lines = chain(sample, lines)
            if _is_quoted(sample, width - 1):
                yield from _quoted_rows(lines, name, "\t", number)
                return
            break
        cells = line.split("\t")
        if len(cells) > width:
            width = len(cells)
        yield number, cells
    yield from enumerate(map(str.split, lines, repeat("\t")), number)


def _opens_quote(line: str) -> bool:
    # One character is found much sooner than two, and most lines have no quote mark.
    return '"' in line and (line[0] == '"' or '\t"' in line)


def _is_quoted(sample: list[str], tabs_above: int) -> bool:
    try:
        rows = list(_reader(sample, "\t", strict=True))
    except csv.Error as error:
        if len(sample) <= _QUOTING_SAMPLE_LINES or "end of data" not in str(error):
            return False
        rows = list(_reader(sample, "\t", strict=False))  # The sample ends inside a cell.
    if not tabs_above and len(rows[0]) > 1 and sample[0].endswith('"') and sample[0][0] == '"':
        return True  # The writer quotes even the header.
    whole_rows = tabs_above and all(line.count("\t") == tabs_above for line in sample if line)
    if whole_rows and len(rows) < len(sample):
        return False  # Two stray marks would swallow the rows between them.
    cells = _QUOTED_CELL.findall("\n".join(sample) + "\n")
    needed = any(mark in cell for cell in cells for mark in '"\t\n')
    return needed or all("," in cell for cell in cells)
