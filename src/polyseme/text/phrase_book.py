"""Find known phrases among tokens. The corpus and new text both go through this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.text import labels
from polyseme.text.interning import listed
from polyseme.text.scanner import Tokens

_SIEVE_BITS = 20
_BETWEEN_WORDS = np.isin(np.arange(256), list(b" \t\n-."))


class PhraseBook:
    """A trie of phrases, each given as its words parted by spaces, walked a level at a time.

    >>> book = PhraseBook(["new york", "new york times"])
    >>> words = ["the", "new", "york", "times"]
    >>> ids, linked = np.array([1, 2, 0, 1, 2, 3]), np.ones(6, bool)
    >>> ids, sources = book.join(ids, book.look_up(words), linked)
    >>> [(words + book.tokens)[word] for word in ids], sources.tolist()
    (['new_york', 'the', 'new_york_times'], [0, 2, 3])
    """

    def __init__(self, phrases: Sequence[str]) -> None:
        self.tokens = list(map(phrase_token, phrases))
        self._words: dict[str, int] = {}  # From 1; 0 stands for any other word.
        paths = [
            [self._words.setdefault(word, len(self._words) + 1) for word in phrase.split(" ")]
            for phrase in phrases
        ]
        # Nodes up to len(words) are single words. An edge's key is its node, then its word.
        edges: dict[int, int] = {}
        ends = []
        for node, *rest in paths:
            for word in rest:
                node = edges.setdefault(node << 32 | word, len(self._words) + 1 + len(edges))
            ends.append(node)
        self._phrase_at = np.full(len(self._words) + 1 + len(edges), -1, np.int32)
        self._phrase_at[ends] = np.arange(len(ends))
        self._keys = np.array(sorted(edges), np.int64)
        self._children = np.array([edges[key] for key in self._keys.tolist()], np.int64)
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[_hashed(self._keys)] = True

    def look_up(self, words: Sequence[str]) -> NDArray[np.int64]:
        return np.fromiter((self._words.get(word, 0) for word in words), np.int64, len(words))

    def join(
        self, ids: NDArray[np.int32], looked_up: NDArray[np.int64], linked: NDArray[np.bool_]
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Replace the leftmost, longest phrases. Token `i` may join the next if `linked[i]`.

        Returns the new ids, in which phrase `p` is `len(looked_up) + p`, and the first old token
        that each stands for.
        """
        words = looked_up.take(ids)
        following = np.append(words[1:] * linked[:-1], 0)
        phrase, size = np.full(len(ids), -1, np.int32), np.ones(len(ids), np.int8)
        starts = np.flatnonzero((words > 0) & (following > 0))
        nodes, depth = words[starts], 1
        while len(starts):
            keys = nodes << 32 | following[starts + depth - 1]
            likely = np.flatnonzero(self._sieve.take(_hashed(keys)))  # Spares most of the searches.
            edges = np.searchsorted(self._keys[:-1], keys[likely])
            found = self._keys[edges] == keys[likely]
            starts, nodes, depth = starts[likely[found]], self._children[edges[found]], depth + 1
            whole = self._phrase_at[nodes] >= 0
            phrase[starts[whole]], size[starts[whole]] = self._phrase_at[nodes[whole]], depth
        starts = _without_overlaps(np.flatnonzero(phrase >= 0), size)
        ids, kept = ids.copy(), np.ones(len(ids), bool)
        ids[starts] = phrase[starts] + len(looked_up)
        for step in range(1, depth):
            kept[starts[size[starts] > step] + step] = False
        sources = np.flatnonzero(kept)
        return ids[sources], sources

    def joined(self, tokens: Tokens, linked: NDArray[np.bool_]) -> Tokens:
        if not len(tokens):
            return tokens
        ids, sources = self.join(tokens.ids, self.look_up(tokens.words), linked)
        used, places = np.unique(ids, return_inverse=True)
        words = tokens.words + self.tokens
        spans = merged_spans(tokens.starts, tokens.ends, sources)
        return Tokens(listed(words[w] for w in used.tolist()), places.astype(np.int32), *spans)


def phrase_token(phrase: str) -> str:
    """Words are joined by underscores. Tagged words keep the tag of the last."""
    *first, last = phrase.split(" ")
    return labels.PHRASE_MARK.join([*(labels.split_tag(word)[0] for word in first), last])


def links(
    text: NDArray[np.uint8], starts: NDArray[Any], ends: NDArray[Any], offsets: NDArray[Any]
) -> NDArray[np.bool_]:
    """Whether each token may join the next: not across a comma, a bracket or a sentence's end."""
    linked = np.zeros(len(starts), bool)
    after, before = text.take(ends[:-1], mode="clip"), text.take(starts[1:] - 1, mode="clip")
    linked[:-1] = _BETWEEN_WORDS.take(after) & _BETWEEN_WORDS.take(before)
    linked[offsets[offsets > 0] - 1] = False
    return linked


def merged_spans(
    starts: NDArray[np.int64], ends: NDArray[np.int64], sources: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return starts[sources], ends[np.append(sources[1:], len(ends)) - 1]


def _without_overlaps(starts: NDArray[np.int64], size: NDArray[np.int8]) -> NDArray[np.int64]:
    chosen, free = [], 0
    for start, end in zip(starts.tolist(), (starts + size[starts]).tolist(), strict=True):
        if start >= free:
            chosen.append(start)
            free = end
    return np.array(chosen, np.int64)


def _hashed(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    mixed = keys.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
