"""One batch of documents as arrays. This is the work that threads and Dask workers share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.text import labels, layout
from polyseme.text.interning import byte_offsets, intern, line_breaks, listed
from polyseme.text.pieces import Piece, TaggedSentences
from polyseme.text.scanner import LONGEST_WORD, Tokens
from polyseme.text.tokens import Tokenizer

Tagger: TypeAlias = Callable[[list[str]], list[TaggedSentences]]


@dataclass(frozen=True)
class Batch:
    """Every span counts the bytes of `text`, which is the documents end to end."""

    text: bytes
    tokens: Tokens
    sentence_sizes: NDArray[np.int64]
    sentence_spans: NDArray[np.int64]
    document_starts: NDArray[np.int64]


def encode(pieces: Sequence[Piece], tokenizer: Tokenizer, tagger: Tagger | None = None) -> Batch:
    texts = [p.text if tokenizer.tokenized or p.tagged else p.readable() for p in pieces]
    if tokenizer.tagger:
        tagged = tagger(texts) if tagger else [piece.tagged or [] for piece in pieces]
        tokens, spans = _tagged_tokens(texts, tagged, tokenizer)
    else:
        tokens, spans = tokenizer.words("\n".join(texts)), tokenizer.sentence_spans(texts)
    sentences, sizes = _filled_sentences(spans, tokens)

    origins, named = _document_origins(pieces)
    original = b"".join(piece.stored() for piece in pieces)
    in_bytes = byte_offsets(original)
    breaks_before = np.searchsorted(origins, sentences[:, 0], "right") - 1
    token_shift = np.repeat(breaks_before, sizes)
    starts, ends = in_bytes(tokens.starts - token_shift), in_bytes(tokens.ends - token_shift)
    return Batch(
        original,
        replace(tokens, starts=starts, ends=ends),
        sizes,
        in_bytes(sentences - breaks_before[:, None]),
        in_bytes(origins - np.arange(len(origins)))[named],
    )


def _document_origins(pieces: Sequence[Piece]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Where each document, or later part of one, is in the joined pieces, and which are not parts.

    The line break before each keeps words and sentences apart, and is not stored.
    """
    origins = layout.origins(piece.text for piece in pieces)[:-1]
    later_lines = [
        line_breaks(piece.text.encode("ascii", "replace")) + origin + 1
        for piece, origin in zip(pieces, origins.tolist(), strict=True)
        if piece.lines
    ]
    parts = origins[[piece.name is None for piece in pieces]]
    origins = np.sort(np.concatenate([origins, *later_lines]))
    named = np.ones(len(origins), bool)
    named[np.searchsorted(origins, parts)] = False
    return origins, named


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


def _tagged_tokens(
    texts: list[str], tagged: list[TaggedSentences], tokenizer: Tokenizer
) -> tuple[Tokens, NDArray[np.int64]]:
    spans, places, forms = [], [], []
    for text, sentences, origin in zip(texts, tagged, layout.origins(texts).tolist(), strict=False):
        for sentence in filter(None, sentences):
            spans.append((origin + sentence[0][0], origin + sentence[-1][1]))
            places += [(origin + start, origin + end) for start, end, _ in sentence]
            forms += [f"{text[start:end]}\t{tag}" for start, end, tag in sentence]

    def spell(form: str) -> list[str]:
        word, _, tag = form.rpartition("\t")
        if len(word) > LONGEST_WORD:
            raise InputError(f"The word '{word[:20]}...' is over {LONGEST_WORD:,} characters long.")
        if not any(map(str.isalnum, word)):
            return []  # Punctuation helped the tagger, but gets no vector.
        [word] = tokenizer.fold([labels.PHRASE_MARK.join(word.split())])
        tag = labels.PHRASE_MARK.join(tag.upper().replace(labels.TAG_MARK, " ").split()) or "X"
        return [labels.join_tag(part, tag) for part in tokenizer.rewrite(word)]

    starts, ends = np.array(places, np.int64).reshape(-1, 2).T
    distinct, ids = intern(forms)
    tokens = Tokens(listed(distinct), ids, starts, ends).expanded(spell)
    return tokens, np.array(spans, np.int64).reshape(-1, 2)
