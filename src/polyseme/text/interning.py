"""Number distinct words with array operations, which make no string for each and free the GIL.

Words travel as a listing: one string, in which a line break follows each word.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from polyseme.text.files import scrubbed

FEW_SPANS = 500  # Up to here, a dict is quicker than a round of array operations.
_LINE_BREAK = 10
# Entry n covers all but the first n bytes of a window with 0xFF, which UTF-8 never uses.
_PADDING = np.array([2**64 - 256**size for size in range(9)], np.uint64)


def listed(words: Iterable[str]) -> str:
    return "\n".join([*words, ""])


def unlisted(listing: str) -> list[str]:
    return listing.split("\n")[:-1]


def intern(words: Iterable[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct words, in order of first use, and each given word's place among them."""
    index: dict[str, int] = {}
    ids = [index.setdefault(word, len(index)) for word in words]
    return list(index), np.array(ids, np.int32)


def intern_spans(
    text: str, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> tuple[str, NDArray[np.int32]]:
    """`intern` for the spans of a text, with the words as a listing.

    >>> intern_spans("to be or to", np.array([0, 3, 9]), np.array([2, 5, 11]))
    ('to\\nbe\\n', array([0, 1, 0], dtype=int32))
    """
    if len(starts) <= FEW_SPANS:
        text, spans = scrubbed(text), zip(starts.tolist(), ends.tolist(), strict=True)
        words, ids = intern([text[start:end] for start, end in spans])
        return listed(words), ids
    data = text.encode(errors="replace")
    in_bytes = byte_offsets(data)
    listing, ids = _intern_bytes(data, in_bytes(starts), in_bytes(ends))
    return listing.decode(), ids


def intern_listing(listing: bytes) -> tuple[bytes, NDArray[np.int32]]:
    """`intern` from one listing to another, in UTF-8."""
    ends = line_breaks(listing)
    return _intern_bytes(listing, np.append(0, ends + 1)[:-1], ends)


def line_breaks(text: bytes) -> NDArray[np.int64]:
    return np.flatnonzero(np.frombuffer(text, np.uint8) == _LINE_BREAK)


def byte_offsets(text: bytes) -> Callable[[NDArray[np.int64]], NDArray[np.int64]]:
    """The function from places among the characters of UTF-8 text to places among its bytes."""
    if text.isascii():
        return lambda places: places
    return np.flatnonzero(np.frombuffer(text + b" ", np.int8) >= -64).take  # Not 10xxxxxx.


def _intern_bytes(
    data: bytes, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> tuple[bytes, NDArray[np.int32]]:
    data += bytes(8)
    models = _first_spelt_alike(data, starts, ends)
    firsts = np.flatnonzero(models == np.arange(len(models)))
    ids = np.empty(len(models), np.int32)
    ids[firsts] = np.arange(len(firsts))
    starts, sizes = starts[firsts], ends[firsts] - starts[firsts] + 1
    line_ends = np.cumsum(sizes)
    sources = np.repeat(starts + sizes - line_ends, sizes) + np.arange(sizes.sum())
    listing = np.frombuffer(data, np.uint8).take(sources)
    listing[line_ends - 1] = _LINE_BREAK
    return listing.tobytes(), ids.take(models)


def _first_spelt_alike(
    data: bytes, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each span, the first one with the same bytes.

    Eight bytes are one integer, which settles most words. The longer ones go on to further rounds,
    whose integers are the match so far and four more bytes.
    """
    windows = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    sizes = ends - starts
    models = _first_equal(windows[starts] | _PADDING.take(sizes, mode="clip"))
    seen, unsettled = 8, np.flatnonzero(sizes >= 8)
    while len(unsettled) > FEW_SPANS:
        left = sizes[unsettled] - seen
        more = windows[starts[unsettled] + seen] | _PADDING.take(left, mode="clip")
        keys = more << np.uint64(32) | models[unsettled].view(np.uint64)
        models[unsettled] = unsettled[_first_equal(keys)]
        seen, unsettled = seen + 4, unsettled[left >= 4]
    firsts: dict[bytes, int] = {}
    spans = np.column_stack([unsettled, starts[unsettled], ends[unsettled]]).tolist()
    models[unsettled] = [firsts.setdefault(data[start:end], span) for span, start, end in spans]
    return models


def _first_equal(keys: NDArray[np.uint64], salt: int = 0) -> NDArray[np.int64]:
    """For each key, the first place of its value: a hash table, filled all at once.

    Each slot keeps the first key that hashes to it. The keys that lose their slot try again.
    """
    bits = (len(keys) // 2 + 1).bit_length()
    slots = keys * np.uint64(pow(0x9E3779B97F4A7C15, 1 + salt, 2**64))
    slots >>= np.uint64(64 - bits)
    table = np.empty(1 << bits, np.int64)
    table[slots.view(np.int64)[::-1]] = np.arange(len(keys) - 1, -1, -1)
    places = table.take(slots.view(np.int64))
    losers = np.flatnonzero(keys.take(places) != keys)
    if len(losers):
        places[losers] = losers[_first_equal(keys[losers], salt + 1)]
    return places
