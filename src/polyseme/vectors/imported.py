"""What the readers of other tools' files share: limits, word decoding and duplicates."""

import codecs
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from polyseme.errors import InputError, warn
from polyseme.text.files import text_encoding
from polyseme.vectors.nearest import Floats
from polyseme.vectors.subwords import Subwords
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary

MOST_WORDS = 2**31 - 1
MOST_DIMENSIONS = 65_536
LONGEST_WORD_BYTES = 10_000
CHUNK_BYTES = 1 << 24
_NAME_ENCODING = "`polyseme convert` reads other encodings, with --encoding cp1252 for example."


def check_declared(name: str, words: int, dim: int) -> None:
    """Refuse an absurd header. Memory follows the rows that are read, never the declared count."""
    if not 1 <= words <= MOST_WORDS:
        raise InputError(f"{name} declares {words:,} words; from 1 to {MOST_WORDS:,} can be read.")
    if not 1 <= dim <= MOST_DIMENSIONS:
        raise InputError(
            f"{name} has {dim:,} dimensions; from 1 to {MOST_DIMENSIONS:,} can be read."
        )


def check_count(name: str, declared: int, found: int) -> None:
    if declared != found:
        raise InputError(
            f"{name} is incomplete or was edited: its header declares {declared:,} words, "
            f"and {found:,} were found."
        )


def decode_words(name: str, raw: Sequence[bytes], encoding: str | None) -> list[str]:
    """Decode the words. The C tool cuts long words, even inside a character; those are mended."""
    if max(map(len, raw)) > LONGEST_WORD_BYTES:
        raise InputError(f"{name} has a word of more than {LONGEST_WORD_BYTES:,} bytes.")
    codec = text_encoding(encoding).name
    with suppress(UnicodeError):
        return [word.decode(codec) for word in raw]
    words, cut = [], []
    for number, word in enumerate(raw, 1):
        try:
            words.append(word.decode(codec))
        except UnicodeError:
            try:
                words.append(codecs.getincrementaldecoder(codec)().decode(word) + "\ufffd")
            except UnicodeError:
                raise InputError(
                    f"{name}, word {number:,} ({word.decode(codec, 'replace')}): this is not "
                    f"{codec} text. {_NAME_ENCODING}"
                ) from None
            cut.append(number)
    if cut:
        warn(
            f"{name}: word {cut[0]:,}{_others(cut)} ends inside a character and is read as "
            f"'{words[cut[0] - 1]}'. Perhaps the file is not {codec}. {_NAME_ENCODING}"
        )
    return words


def assemble(
    name: str,
    vocabulary: Vocabulary,
    matrix: Floats,
    provenance: dict[str, Any],
    subwords: Subwords | None = None,
) -> Vectors:
    """Make vectors that keep the first row of each repeated word."""
    words = vocabulary.words
    if len(vocabulary.index) < len(words):
        first: dict[str, int] = {}
        repeats = [word for row, word in enumerate(words) if first.setdefault(word, row) != row]
        warn(f"{name} repeats '{repeats[0]}'{_others(repeats)}; the first vector is kept.")
        kept = np.array(list(first.values()))
        vocabulary, matrix = Vocabulary(list(first), vocabulary.counts[kept]), matrix[kept]
    try:
        return Vectors(vocabulary, matrix, subwords=subwords, provenance=provenance)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _others(items: Sequence[object]) -> str:
    return f" (and {len(items) - 1:,} more)" if len(items) > 1 else ""
