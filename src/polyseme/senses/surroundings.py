"""The words and punctuation around many targets, as flat arrays."""

import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polyseme.kernels.jit import kernel
from polyseme.senses.context import Context
from polyseme.text.tokens import Tokenizer
from polyseme.vectors.nearest import Floats, Rows

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]

# Punctuation says much about syntax. The two marks that patterns are written with are left out.
MARKS = sorted(set(string.punctuation + "‘’“”«»–—…¿¡£€¥°।") - set("_*"))
START, END = "<start>", "<end>"
LONGEST_STEP = 25  # Characters allowed for each token of the window, so that long texts stay cheap.
DECAY = 0.6

_TOKENIZER = Tokenizer()
_MARK_NUMBERS = np.full(ord(MARKS[-1]) + 1, -1, np.int32)
_MARK_NUMBERS[list(map(ord, MARKS))] = np.arange(len(MARKS))


@dataclass(frozen=True)
class Surroundings:
    """Context `c` has the tokens `offsets[c]:offsets[c + 1]`, which leave out its target.

    Token `i` is `tokens[ids[i]]`, at `places[i]` from the target: -1 is just before it. Every
    place is 0 in a text whose target is not `spelt`. The first `words` tokens are words.

    >>> around = Surroundings.of([Context("Down the bank, fast", "bank")], window=2)
    >>> [(around.tokens[i], int(place)) for i, place in zip(around.ids, around.places)]
    [('down', -2), ('the', -1), (',', 1), ('fast', 2)]
    """

    tokens: list[str]
    words: int
    ids: Numbers
    places: Numbers
    offsets: Rows
    middles: Rows  # Each context's first token after its target.
    spelt: Mask
    targets: list[str]  # Those that are spelt, as they are written.

    @classmethod
    def of(cls, contexts: Sequence[Context], window: int) -> "Surroundings":
        reach = window * LONGEST_STEP
        sides: list[str] = []
        targets = []
        for context in contexts:
            text, start, end = context.text, context.start, context.end
            if start is None or end is None:
                sides += ("", text)
            else:
                left = text[start - reach : start] if start > reach else text[:start]
                sides += (left, text[end : end + reach])
                targets.append(text[start:end])
        spelt = np.array([context.start is not None for context in contexts], bool)
        words, ids, bounds = _scan(sides)
        tokens = [*words, *MARKS, START, END]
        return cls(tokens, len(words), *_windows(ids, bounds, spelt, window), spelt, targets)

    def beside(self, reach: int) -> Numbers:
        """For each spelt target, `reach` tokens of each side. START and END lie past its edges."""
        at = self.middles[self.spelt, None] + np.arange(-reach, reach)
        ids = self.ids.take(at, mode="clip") if len(self.ids) else np.empty_like(at, np.int32)
        ids[at < self.offsets[:-1][self.spelt, None]] = len(self.tokens) - 2
        ids[at >= self.offsets[1:][self.spelt, None]] = len(self.tokens) - 1
        return ids

    def closeness(self) -> Floats:
        """A weight for each token that falls with its distance from the target."""
        distances = np.abs(self.places)
        weights = np.arange(1, distances.max(initial=0) + 2, dtype=np.float32) ** np.float32(-DECAY)
        return weights.take(distances)


def pattern_tokens(text: str) -> list[str]:
    """The tokens that a person means by a few typed words."""
    words, ids, _ = _scan([text])
    return [[*words, *MARKS][token] for token in ids]


def _scan(texts: list[str]) -> tuple[list[str], Numbers, Rows]:
    """The words; the ids of words and of marks, in order; each text's first token."""
    joined = "\n".join(texts)
    found = _TOKENIZER.words(joined)
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    spans = np.ascontiguousarray(found.starts), np.ascontiguousarray(found.ends)
    return found.words, *_with_marks(codes, lengths, *spans, found.ids, len(found.words))


@kernel
def _with_marks(
    codes: NDArray[np.uint32], lengths: Rows, starts: Rows, ends: Rows, ids: Numbers, words: int
) -> tuple[Numbers, Rows]:
    """Put the marks that lie between words among them."""
    merged, bounds = np.empty(len(codes), np.int32), np.zeros(len(lengths) + 1, np.intp)
    size = word = at = 0
    for text in range(len(lengths)):
        end = at + lengths[text]
        while at < end:
            if word < len(ids) and starts[word] == at:
                merged[size], at = ids[word], ends[word]
                size, word = size + 1, word + 1
                continue
            if codes[at] < len(_MARK_NUMBERS) and _MARK_NUMBERS[codes[at]] >= 0:
                merged[size] = words + _MARK_NUMBERS[codes[at]]
                size += 1
            at += 1
        bounds[text + 1], at = size, end + 1
    return merged[:size], bounds


@kernel
def _windows(
    ids: Numbers, bounds: Rows, spelt: Mask, window: int
) -> tuple[Numbers, Numbers, Rows, Rows]:
    """Keep the tokens within `window` of each target, given the bounds of its two sides."""
    kept, places = np.empty_like(ids), np.empty_like(ids)
    offsets, middles, size = np.zeros(len(spelt) + 1, np.intp), np.empty(len(spelt), np.intp), 0
    for row in range(len(spelt)):
        first, middle, last = bounds[2 * row], bounds[2 * row + 1], bounds[2 * row + 2]
        if spelt[row]:
            first, last = max(first, middle - window), min(last, middle + window)
        middles[row] = size + middle - first
        for at in range(first, last):
            kept[size] = ids[at]
            places[size] = at - middle + (at >= middle) if spelt[row] else 0
            size += 1
        offsets[row + 1] = size
    return kept[:size], places[:size], offsets, middles
