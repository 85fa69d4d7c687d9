"""A corpus written to disk as it arrives. Only the vocabulary is held in memory."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from polyseme.corpus.encoding import Batch
from polyseme.storage.arrays import GrowingArray
from polyseme.storage.stores import Draft
from polyseme.text.interning import intern_listing, unlisted
from polyseme.text.pieces import Piece
from polyseme.vocabulary import Vocabulary

LONGEST_SPAN = np.iinfo(np.uint16).max
WAITING_TOKENS = 1 << 20


class _Writer(ExitStack):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft

    def _array(self, name: str, dtype: DTypeLike, *row: int) -> GrowingArray:
        array = GrowingArray(self.draft.file(f"{name}.npy"), dtype, row)
        self.callback(array.close)
        return array


class TokenWriter(_Writer):
    """The tokens, their spans, their sentences and the vocabulary."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._counts = np.zeros(0, np.int64)
        self._ids = self._array("ids", np.int32)
        self._starts = self._array("token_starts", np.int64)
        self._sizes = self._array("token_sizes", np.uint16)
        self._sentence_offsets = self._array("sentence_offsets", np.int64)

    def add_ids(self, ids: NDArray[np.int32]) -> None:
        """Append tokens, as places in the words that `finish` will be given."""
        if (needed := ids.max(initial=0) + 1) > len(self._counts):
            self._counts = np.pad(self._counts, (0, needed))
        np.add.at(self._counts, ids, 1)
        self._ids.append(ids)

    def add_places(
        self, starts: NDArray[np.int64], ends: NDArray[np.int64], sentence_firsts: NDArray[np.int64]
    ) -> None:
        """Append tokens' spans. A sentence begins at each of `sentence_firsts` among them."""
        self._sentence_offsets.append(sentence_firsts + len(self._starts))
        self._starts.append(starts)
        self._sizes.append(np.minimum(ends - starts, LONGEST_SPAN))

    def finish(self, words: Sequence[str]) -> Vocabulary:
        """Renumber by falling count. Ties go alphabetically, whatever the documents' order."""
        used = np.flatnonzero(self._counts).tolist()
        order = np.array(sorted(used, key=words.__getitem__), np.int64)
        order = order[np.argsort(-self._counts[order], kind="stable")]
        rank = np.zeros(len(words), np.int32)
        rank[order] = np.arange(len(order))
        self._ids.rewrite(rank.take)
        self._sentence_offsets.append([len(self._ids)])
        vocabulary = Vocabulary(np.array(words, object)[order].tolist(), self._counts[order])
        vocabulary.write(self.draft)
        return vocabulary


class CorpusWriter(_Writer):
    """Batches of documents, in order."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._tokens = self.enter_context(TokenWriter(draft))
        self._text = self._array("text", np.uint8)
        self._sentence_spans = self._array("sentence_spans", np.int64, 2)
        self._document_offsets = self._array("document_offsets", np.int64)
        self._document_starts = self._array("document_starts", np.int64)
        self._names = self.enter_context(
            draft.file("names.jsonl").open("w", encoding="utf-8", errors="replace")
        )
        self._metadata = self.enter_context(
            draft.file("metadata.jsonl").open("w", encoding="ascii")
        )
        self._columns: dict[str, Any] = {}
        self._open_span = np.zeros((0, 2), np.int64)  # The last sentence, which may yet go on.
        self._document_start = 0
        self._listing = b""  # The words so far.
        self._waiting: list[tuple[bytes, NDArray[np.int32]]] = []

    def add(self, pieces: Sequence[Piece], batch: Batch) -> None:
        """Only the first piece of a batch may continue a sentence."""
        base, tokens = len(self._text), batch.tokens
        firsts = np.cumsum(batch.sentence_sizes) - batch.sentence_sizes
        spans = batch.sentence_spans + base
        if self._continues(pieces, batch):
            self._open_span[0, 1] = spans[0, 1]
            firsts, spans = firsts[1:], spans[1:]
        self._tokens.add_places(tokens.starts + base, tokens.ends + base, firsts)
        self._waiting.append((tokens.listing.encode(), tokens.ids))
        if sum(len(ids) for _, ids in self._waiting) > WAITING_TOKENS + len(self._listing):
            self._number_waiting()

        starts = batch.document_starts + base
        sentences = len(self._sentence_spans) + len(self._open_span)
        self._document_offsets.append(sentences + np.searchsorted(spans[:, 0], starts))
        self._document_starts.append(starts)
        self._document_start = starts[-1] if len(starts) else self._document_start
        self._describe([piece for piece in pieces if piece.name is not None])

        spans = np.concatenate([self._open_span, spans])
        self._sentence_spans.append(spans[:-1])
        self._open_span = spans[-1:]
        self._text.append(np.frombuffer(batch.text, np.uint8))

    def finish(self) -> Vocabulary:
        self._sentence_spans.append(self._open_span)
        self._document_offsets.append([len(self._sentence_spans)])
        self._document_starts.append([len(self._text)])
        self.draft.details["columns"] = list(self._columns)
        self._number_waiting()
        return self._tokens.finish(unlisted(self._listing.decode()))

    def _number_waiting(self) -> None:
        """Give the batches' words common ids. That rereads every word, so it is done seldom."""
        listings = [self._listing, *(listing for listing, _ in self._waiting)]
        self._listing, common = intern_listing(b"".join(listings))
        firsts = np.cumsum([listing.count(b"\n") for listing in listings])
        for first, (_, ids) in zip(firsts, self._waiting, strict=False):
            self._tokens.add_ids(common[first:].take(ids))
        self._waiting.clear()

    def _continues(self, pieces: Sequence[Piece], batch: Batch) -> bool:
        if not (pieces[0].mid_sentence and len(self._open_span) and len(batch.sentence_spans)):
            return False
        start = batch.sentence_spans[0, 0]
        in_first_piece = start < len(pieces[0].stored())
        on_same_line = pieces[0].wrapped or b"\n" not in batch.text[:start]
        return bool(
            in_first_piece and on_same_line and self._open_span[0, 0] >= self._document_start
        )

    def _describe(self, pieces: list[Piece]) -> None:
        """Lines of JSON arrays: the documents' names in one file, their metadata in another."""
        for are_lines, run in groupby(pieces, lambda piece: piece.lines is not None):
            group = list(run)
            if are_lines:
                names = ", ".join(map(_line_names, group))
                metadata = ", ".join(["null"] * sum(len(piece.lines or ()) for piece in group))
            else:
                names = json.dumps([piece.name for piece in group], ensure_ascii=False)[1:-1]
                metadata = json.dumps([piece.metadata for piece in group])[1:-1]
            self._names.write(f"[{names}]\n")
            self._metadata.write(f"[{metadata}]\n")
        for piece in pieces:
            if piece.metadata:
                self._columns |= piece.metadata


def _line_names(piece: Piece) -> str:
    """The names as JSON strings. What they share is escaped only once."""
    opening = json.dumps(piece.name, ensure_ascii=False)[:-1]
    return opening + f'", {opening}'.join(map(str, piece.lines or ())) + '"'
