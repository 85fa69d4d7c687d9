"""Very many short names, spelt and looked up without a Python string for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import kernel
from polyseme.vectors.nearest import Rows

Keys = NDArray[np.int64]
ABSENT = -1
_SPACE, _LINE_BREAK = b" \n"


@dataclass(frozen=True)
class Features:
    """Names in UTF-8, a line each: name `i` is `text[starts[i]:starts[i + 1] - 1]`.

    >>> words = Features.of(["_", "river", "the"])
    >>> patterns = words.joined(np.array([[2, 1, 0], [0, ABSENT, ABSENT]]))
    >>> patterns.tolist(), words.find(patterns.keys).tolist()
    (['the river _', '_'], [-1, 0])
    """

    text: NDArray[np.uint8]
    starts: Rows

    @classmethod
    def of(cls, names: Sequence[str], before: str = "", after: str = "") -> "Features":
        lines = before + f"{after}\n{before}".join(names) + f"{after}\n" if names else ""
        text = np.frombuffer(bytearray(lines, "utf-8", "replace"), np.uint8)
        starts = np.concatenate(([0], (text == _LINE_BREAK).nonzero()[0] + 1))
        if len(starts) > len(names) + 1:  # A target of two words may span a line break.
            return cls.of([name.replace("\n", " ") for name in names], before, after)
        return cls(text, starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def tolist(self) -> list[str]:
        return str(self.text.data, "utf-8").split("\n")[:-1]

    def take(self, places: Rows) -> "Features":
        return self.joined(places.reshape(-1, 1))

    def joined(self, recipes: Rows) -> "Features":
        """A name for each row: the names that it lists, less any ABSENT, parted by spaces."""
        return Features(*_spell(self.text, self.starts, np.ascontiguousarray(recipes, np.intp)))

    @cached_property
    def keys(self) -> Keys:
        """A 64-bit hash of each name. Among a million names, two agree once in 30 million runs."""
        return _hash(self.text, self.starts)

    def find(self, keys: Keys) -> Rows:
        """The place of the first name with each key, or ABSENT."""
        return _probe(self._slots, self.keys, keys, False)

    @cached_property
    def _slots(self) -> NDArray[np.int32]:
        slots = _empty_slots(len(self))
        _probe(slots, self.keys, self.keys, True)
        return slots


def concat(*parts: Features) -> Features:
    shifts = accumulate(len(part.text) for part in parts)
    ends = [part.starts[1:] + shift for part, shift in zip(parts[1:], shifts, strict=False)]
    return Features(
        np.concatenate([part.text for part in parts]), np.concatenate([parts[0].starts, *ends])
    )


def distinct(keys: Keys) -> tuple[Rows, Rows]:
    """Where each distinct key first is, and each key's number among those. Nothing is sorted.

    >>> distinct(np.array([7, 3, 7]))
    (array([0, 1]), array([0, 1, 0]))
    """
    earliest = _probe(_empty_slots(len(keys)), keys, keys, True)
    firsts = np.flatnonzero(earliest == np.arange(len(keys)))
    numbers = np.empty(len(keys), np.intp)
    numbers[firsts] = np.arange(len(firsts))
    return firsts, numbers.take(earliest)


def _empty_slots(keys: int) -> NDArray[np.int32]:
    return np.full(1 << (2 * keys).bit_length(), ABSENT, np.int32)


@kernel
def _probe(slots: NDArray[np.int32], known: Keys, keys: Keys, adds: bool) -> Rows:
    """Open addressing: a slot holds a place in `known`. To add keys, pass `known` as `keys`."""
    places, mask = np.empty(len(keys), np.intp), len(slots) - 1
    for at in range(len(keys)):
        slot = (keys[at] * 0x1E3779B97F4A7C15 >> 32) & mask
        while slots[slot] != ABSENT and known[slots[slot]] != keys[at]:
            slot = (slot + 1) & mask
        if adds and slots[slot] == ABSENT:
            slots[slot] = at
        places[at] = slots[slot]
    return places


@kernel
def _hash(text: NDArray[np.uint8], starts: Rows) -> Keys:
    """FNV-1a."""
    keys = np.empty(len(starts) - 1, np.int64)
    for name in range(len(keys)):
        key: Any = np.int64(-0x340D631B7BDDDCDB)
        for byte in text[starts[name] : starts[name + 1]]:
            key = (key ^ byte) * 0x100000001B3
        keys[name] = key
    return keys


@kernel
def _spell(text: NDArray[np.uint8], starts: Rows, recipes: Rows) -> tuple[NDArray[np.uint8], Rows]:
    size = 0
    for part in recipes.ravel():
        if part != ABSENT:
            size += starts[part + 1] - starts[part]
    spelt, bounds, at = np.empty(size, np.uint8), np.zeros(len(recipes) + 1, np.intp), 0
    for name in range(len(recipes)):
        for place in range(recipes.shape[1]):
            part = recipes[name, place]
            if part != ABSENT:
                for source in range(starts[part], starts[part + 1]):
                    spelt[np.uintp(at)] = text[np.uintp(source)]
                    at += 1
                spelt[at - 1] = _SPACE
        spelt[at - 1] = _LINE_BREAK
        bounds[name + 1] = at
    return spelt, bounds
