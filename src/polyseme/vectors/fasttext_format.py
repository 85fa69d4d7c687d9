"""fastText's .bin models: settings, a dictionary, then a row for each word and n-gram bucket."""

import io
import struct
from typing import Any

import numpy as np

from polyseme.errors import InputError
from polyseme.progress import task
from polyseme.vectors.imported import (
    CHUNK_BYTES,
    LONGEST_WORD_BYTES,
    assemble,
    check_declared,
    decode_words,
)
from polyseme.vectors.nearest import Floats
from polyseme.vectors.subwords import Subwords, ngram_buckets
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary

MAGIC = struct.pack("<i", 793712314)
SUPERVISED = 3
LONGEST_NGRAM = 64
WORDS_AT_ONCE = 4096


def read_fasttext(stream: io.BufferedReader, name: str, encoding: str | None) -> Vectors:
    reader = _Reader(stream, name)
    _, version, dim, window, epochs, min_count, negative = reader.unpack("<7i")
    _, _, model, buckets, shortest, longest, _, _ = reader.unpack("<7id")
    entries, size, _, tokens, pruned = reader.unpack("<3i2q")
    if version not in (11, 12):
        raise InputError(f"{name} is a fastText model of version {version}, not 11 or 12.")
    check_declared(name, size, dim)
    if entries < size or buckets < 0 or min(shortest, longest) < 0 or longest > LONGEST_NGRAM:
        raise InputError(f"{name} is damaged: its fastText settings are out of range.")
    # A classifier's labels follow the words, and have no vectors.
    raw, counts = zip(*[reader.entry() for _ in range(entries)][:size], strict=True)
    if pruned >= 0 or reader.unpack("?")[0]:
        raise InputError(f"{name} is a quantized fastText model. Use its .bin or .vec file.")
    if reader.unpack("<2q") != (size + buckets, dim):
        raise InputError(f"{name} is damaged: its matrix does not match its dictionary.")
    rows = np.frombuffer(reader.read(4 * dim * (size + buckets)), "<f4").reshape(-1, dim)
    words = decode_words(name, raw, encoding)
    subwords = None
    if buckets and longest and not (version == 11 and model == SUPERVISED):
        subwords = Subwords(shortest, longest, buckets, np.arange(buckets), rows[size:])
        _add_ngrams(words, rows[:size], subwords)
    settings = {"window": window, "epochs": epochs, "min_count": min_count, "negative": negative}
    provenance = {"format": "fasttext", "settings": settings, "tokens": tokens}
    return assemble(name, Vocabulary(words, counts), rows[:size], provenance, subwords)


def _add_ngrams(words: list[str], matrix: Floats, subwords: Subwords) -> None:
    """Turn each word's own row into its vector: the mean of that row and its n-grams' rows."""
    from scipy.sparse import csr_array

    with task("Adding up n-grams", len(words)) as bar, np.errstate(all="ignore"):
        for start in range(0, len(words), WORDS_AT_ONCE):
            part = slice(start, start + WORDS_AT_ONCE)
            offsets, ids = ngram_buckets(
                words[part], subwords.shortest, subwords.longest, subwords.buckets
            )
            shape = (len(offsets) - 1, subwords.buckets)
            ngrams = csr_array((np.ones(len(ids), np.float32), ids, offsets), shape)
            matrix[part] += ngrams @ subwords.matrix
            matrix[part] /= np.diff(offsets)[:, None] + 1
            bar.advance(shape[0])


class _Reader:
    def __init__(self, stream: io.BufferedReader, name: str) -> None:
        self.stream, self.name = stream, name

    def read(self, size: int) -> bytearray:
        """Read in chunks, so that a false size costs no memory."""
        data = bytearray()
        while len(data) < size:
            chunk = self.stream.read(min(size - len(data), CHUNK_BYTES))
            if not chunk:
                raise InputError(f"{self.name} is incomplete: it ends before its vectors do.")
            data += chunk
        return data

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(struct.calcsize(layout)))

    def entry(self) -> tuple[bytes, int]:
        """A word, which a zero byte ends, and its count."""
        word = bytearray()
        while (byte := self.stream.read(1) or self.read(1)) != b"\0":
            word += byte
            if len(word) > LONGEST_WORD_BYTES:
                raise InputError(f"{self.name} has a word of over {LONGEST_WORD_BYTES:,} bytes.")
        return bytes(word), self.unpack("<qb")[0]
