"""word2vec's binary format: after the header, each word, a space and its float32 values."""

from collections.abc import Sequence
from typing import IO

import numpy as np

from polyseme.errors import InputError
from polyseme.progress import task
from polyseme.vectors.imported import (
    CHUNK_BYTES,
    LONGEST_WORD_BYTES,
    assemble,
    check_count,
    decode_words,
)
from polyseme.vectors.nearest import Floats
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary


def read_binary_vectors(
    stream: IO[bytes], name: str, header: tuple[int, int], encoding: str | None
) -> Vectors:
    declared, dim = header
    size = 4 * dim
    words: list[bytes] = []
    try:
        matrix = np.empty(header, "<f4")  # Pages are claimed only as rows arrive.
    except MemoryError:
        raise InputError(
            f"{name} declares {declared:,} words of {dim:,} dimensions, which memory cannot hold."
        ) from None
    values, filled, rest = matrix.data.cast("B"), 0, b""
    with task(f"Reading {name}", declared) as bar:
        while chunk := stream.read(CHUNK_BYTES // 16):
            data, at, before = rest + chunk, 0, len(words)
            view, last = memoryview(data), max(0, len(data) - size)
            while (space := data.find(b" ", at, last)) >= 0:
                # The C tool ends each vector with a newline, and gensim does not.
                words.append(data[at:space].lstrip(b"\n"))
                at = space + 1 + size
                if filled < len(values):
                    values[filled : filled + size] = view[space + 1 : at]
                    filled += size
            rest = data[at:]
            if len(rest) > LONGEST_WORD_BYTES + size:
                raise InputError(
                    f"{name}: word {len(words) + 1:,} has more than {LONGEST_WORD_BYTES:,} bytes."
                )
            bar.advance(len(words) - before)
    check_count(name, declared, len(words))
    if rest.strip():
        raise InputError(f"{name} is damaged: {len(rest):,} bytes follow its last vector.")
    return assemble(
        name,
        Vocabulary(decode_words(name, words, encoding)),
        matrix,
        {"format": "word2vec-binary"},
    )


def write_binary_vectors(stream: IO[bytes], words: Sequence[str], matrix: Floats) -> None:
    """Write rows as the C tool does, newline and all: every reader accepts that."""
    data, size = matrix.astype("<f4", copy=False).data.cast("B"), matrix[0].nbytes
    step = max(1, CHUNK_BYTES // 16 // size)
    for start in range(0, len(words), step):
        parts: list[bytes | memoryview] = []
        for row, word in enumerate(words[start : start + step], start):
            parts += (word.encode(), b" ", data[row * size : (row + 1) * size], b"\n")
        stream.write(b"".join(parts))
