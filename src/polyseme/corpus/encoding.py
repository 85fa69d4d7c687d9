"""One batch of documents as arrays. This is the work that threads and Dask workers share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.text import labels, layout
from polyseme.text.pieces import Piece, TaggedSentences
from polyseme.text.scanner import LONGEST_WORD, Tokens, intern
from polyseme.text.tokens import Tokenizer

Tagger: TypeAlias = Callable[[list[str]], list[TaggedSentences]]


@dataclass(frozen=True)
class Batch:
    """Every span counts the bytes of `text`, which is the pieces' texts end to end."""

    text: bytes
    tokens: Tokens
    sentence_sizes: NDArray[np.int64]
    sentence_spans: NDArray[np.int64]
    piece_starts: NDArray[np.int64]


def encode(pieces: Sequence[Piece], tokenizer: Tokenizer, tagger: Tagger | None = None) -> Batch:
    # A line break after each piece keeps words and sentences apart; it is not stored.
    origins = np.cumsum([0, *(len(piece.text) + 1 for piece in pieces)])
    texts = [
        piece.text
        if tokenizer.tokenized or piece.tagged
        else layout.readable(piece.text, piece.wrapped, piece.markdown)
        for piece in pieces
    ]
    if tokenizer.tagger:
        tagged = tagger(texts) if tagger else [piece.tagged or [] for piece in pieces]
        tokens, spans = _tagged_tokens(texts, tagged, origins, tokenizer)
    else:
        text = "\n".join(texts)
        tokens, spans = tokenizer.words(text), tokenizer.sentence_spans(text)
    sentences, sizes = _filled_sentences(spans, tokens)

    original = "".join(piece.text for piece in pieces).encode(errors="replace")
    in_bytes = _byte_offsets(original)
    breaks_before = np.searchsorted(origins, sentences[:, 0], "right") - 1
    token_shift = np.repeat(breaks_before, sizes)
    starts, ends = in_bytes(tokens.starts - token_shift), in_bytes(tokens.ends - token_shift)
    return Batch(
        original,
        replace(tokens, starts=starts, ends=ends),
        sizes,
        in_bytes(sentences - breaks_before[:, None]),
        in_bytes(origins[:-1] - np.arange(len(pieces))),
    )


def _filled_sentences(
    spans: NDArray[np.int64], tokens: Tokens
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The sentences that hold a token, widened to cover their tokens, and their sizes."""
    if not len(tokens):
        return spans[:0], np.zeros(0, np.int64)
    if not len(spans):
        spans = np.array([[tokens.starts[0], tokens.ends[-1]]])
    # A token belongs to the sentence in which it ends, so a boundary inside it is harmless.
    firsts = np.searchsorted(tokens.ends, spans[:, 0], "right")
    firsts[0] = 0
    sizes = np.diff(firsts, append=len(tokens))
    spans, firsts, sizes = spans[sizes > 0], firsts[sizes > 0], sizes[sizes > 0]
    spans[:, 0] = np.minimum(spans[:, 0], tokens.starts[firsts])
    spans[:, 1] = np.maximum(spans[:, 1], tokens.ends[firsts + sizes - 1])
    return spans, sizes


def _byte_offsets(text: bytes) -> Callable[[NDArray[np.int64]], NDArray[np.int64]]:
    if text.isascii():
        return lambda offsets: offsets
    continuing = np.flatnonzero(np.frombuffer(text, np.uint8) & 0xC0 == 0x80)
    characters_so_far = continuing - np.arange(len(continuing))
    return lambda offsets: offsets + np.searchsorted(characters_so_far, offsets, "right")


def _tagged_tokens(
    texts: list[str],
    tagged: list[TaggedSentences],
    origins: NDArray[np.int64],
    tokenizer: Tokenizer,
) -> tuple[Tokens, NDArray[np.int64]]:
    spans, places, forms = [], [], []
    for text, sentences, origin in zip(texts, tagged, origins.tolist(), strict=False):
        for sentence in filter(None, sentences):
            spans.append((origin + sentence[0][0], origin + sentence[-1][1]))
            places += [(origin + start, origin + end) for start, end, _ in sentence]
            forms += [f"{text[start:end]}\n{tag}" for start, end, tag in sentence]

    def spell(form: str) -> list[str]:
        word, _, tag = form.rpartition("\n")
        if len(word) > LONGEST_WORD:
            raise InputError(f"The word '{word[:20]}...' is over {LONGEST_WORD:,} characters long.")
        if not any(map(str.isalnum, word)):
            return []  # Punctuation helped the tagger, but gets no vector.
        [word] = tokenizer.fold([labels.PHRASE_MARK.join(word.split())])
        tag = labels.PHRASE_MARK.join(tag.upper().replace(labels.TAG_MARK, " ").split()) or "X"
        return [labels.join_tag(part, tag) for part in tokenizer.rewrite(word)]

    starts, ends = np.array(places, np.int64).reshape(-1, 2).T
    return Tokens(*intern(forms), starts, ends).expanded(spell), np.array(spans, np.int64).reshape(
        -1, 2
    )
