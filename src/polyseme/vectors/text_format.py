"""A word and its numbers on each line: word2vec and fastText with a header, GloVe without.

Polars parses the numbers, a chunk of lines at a time. Words are split off first, because they
may hold spaces or broken characters.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import IO

import numpy as np

from polyseme.errors import InputError, warn
from polyseme.progress import task
from polyseme.vectors.imported import (
    CHUNK_BYTES,
    MOST_DIMENSIONS,
    assemble,
    check_count,
    check_declared,
    decode_words,
)
from polyseme.vectors.nearest import Floats
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary

NUMBER = re.compile(rb"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I)
LONGEST_LINE_BYTES = 64 * MOST_DIMENSIONS
ROWS_SAMPLED = 20


def trailing_numbers(line: bytes) -> int:
    """How many numbers follow the word."""
    return sum(1 for _ in takewhile(NUMBER.fullmatch, reversed(line.split()[1:])))


def read_text_vectors(
    stream: IO[bytes], name: str, header: tuple[int, int] | None, line: int, encoding: str | None
) -> Vectors:
    """Read the rows that follow the header, if there is one. The first is on line `line`."""
    chunks = _chunks(stream, name)
    first = next(chunks, [])
    dim = _dimensions(name, [row for row in first if row][:ROWS_SAMPLED], header)
    words: list[bytes] = []
    values = bytearray()
    with task(f"Reading {name}", header and header[0]) as bar:
        for lines in chain([first], chunks):
            if any(lines):
                found, matrix = _read_tidy(lines, dim) or _read_loose(lines, dim, name, line)
                words += found
                values += matrix.data
                bar.advance(len(found))
            line += len(lines)
    if header:
        check_count(name, header[0], len(words))
    return assemble(
        name,
        Vocabulary(decode_words(name, words, encoding)),
        np.frombuffer(values, np.float32).reshape(-1, dim),
        {"format": "word2vec" if header else "glove"},
    )


def write_text_vectors(stream: IO[bytes], words: Sequence[str] | None, matrix: Floats) -> None:
    """Write the shortest digits that read back exactly. With no words, tabs part the numbers."""
    import polars as pl

    step = max(1, CHUNK_BYTES // matrix[0].nbytes)
    with task("Writing", len(matrix)) as bar:
        for start in range(0, len(matrix), step):
            frame, text = pl.from_numpy(matrix[start : start + step], orient="row"), io.BytesIO()
            if words is not None:
                frame.insert_column(0, pl.Series("word", words[start : start + step], pl.String))
            separator = "\t" if words is None else " "
            frame.write_csv(text, include_header=False, separator=separator, quote_style="never")
            stream.write(text.getbuffer())
            bar.advance(len(frame))


def _chunks(stream: IO[bytes], name: str) -> Iterator[list[bytes]]:
    lines: list[bytes] = []
    size = 0
    while line := stream.readline(LONGEST_LINE_BYTES):
        if len(line) == LONGEST_LINE_BYTES:
            raise InputError(f"{name} has a line of more than {LONGEST_LINE_BYTES:,} bytes.")
        lines.append(line.rstrip())
        size += len(line)
        if size >= CHUNK_BYTES:
            yield lines
            lines, size = [], 0
    yield lines


def _dimensions(name: str, sample: list[bytes], header: tuple[int, int] | None) -> int:
    widths = Counter(map(trailing_numbers, sample))
    if header:
        if widths and header[1] not in widths and min(widths) > header[1]:
            raise InputError(
                f"{name} declares {header[1]} dimensions, and its rows have {min(widths)} numbers."
            )
        return header[1]
    dim = widths.most_common(1)[0][0] if widths else 0
    starts = [row.split(None, 1)[0] for row in sample]
    if not dim or all(b"." in start and NUMBER.fullmatch(start) for start in starts):
        raise InputError(
            f"{name} is not a vector file: its lines are not a word and then numbers, with spaces "
            "between them and points in decimals. Polyseme reads word2vec, GloVe and fastText."
        )
    check_declared(name, 1, dim)
    return dim


def _read_tidy(lines: list[bytes], dim: int) -> tuple[list[bytes], Floats] | None:
    """The usual case: no word holds a space, and single spaces part the numbers."""
    rows = [line.partition(b" ") for line in lines if line]
    matrix = _parse([row[2] for row in rows], dim)
    return None if matrix is None else ([row[0] for row in rows], matrix)


def _read_loose(lines: list[bytes], dim: int, name: str, first: int) -> tuple[list[bytes], Floats]:
    """Any spacing, and words with spaces in them: the last `dim` fields are the numbers."""
    words, numbers, places = [], [], []
    for line, text in enumerate(lines, first):
        if not text:
            continue
        word, *rest = text.rsplit(None, dim)
        word, place = word.strip(), f"{name}, line {line:,}"
        if len(rest) < dim:
            raise InputError(f"{place}: expected {dim} numbers after the word, not {len(rest)}.")
        if trailing_numbers(word):
            shown = word[:80].decode(errors="replace")
            if b"." in word.split()[-1]:
                raise InputError(f"{place}: there are more than {dim} numbers after '{shown}'.")
            warn(f"{place}: '{shown}' is read as one word, though it ends in a number.")
        words.append(word)
        numbers.append(b" ".join(rest))
        places.append(place)
    matrix = _parse(numbers, dim)
    if matrix is None:
        matrix = np.array(list(map(_parse_row, numbers, words, places)))
    return words, matrix


def _parse(rows: list[bytes], dim: int) -> Floats | None:
    import polars as pl

    try:
        frame = pl.read_csv(
            b"\n".join(rows),
            has_header=False,
            separator=" ",
            quote_char=None,
            schema=dict.fromkeys(map(str, range(dim)), pl.Float32),
        )
    except pl.exceptions.PolarsError:
        return None
    matrix: Floats = np.ascontiguousarray(frame.to_numpy(order="c"), np.float32)
    return matrix if matrix.shape == (len(rows), dim) and np.isfinite(matrix).all() else None


def _parse_row(numbers: bytes, word: bytes, place: str) -> Floats:
    """The slow way, which can say what is wrong."""
    fields = numbers.split()
    for field in fields:
        if not NUMBER.fullmatch(field) or not abs(float(field)) <= np.finfo(np.float32).max.item():
            raise InputError(
                f"{place}: the vector of '{word[:80].decode(errors='replace')}' holds "
                f"'{field[:40].decode(errors='replace')}', which is not a finite number."
            )
    return np.array(list(map(float, fields)), np.float32)
