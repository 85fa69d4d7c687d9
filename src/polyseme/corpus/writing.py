"""A corpus written to disk as it arrives. Only the vocabulary is held in memory."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from polyseme.corpus.encoding import Batch
from polyseme.storage.arrays import GrowingArray
from polyseme.storage.stores import Draft
from polyseme.text.pieces import Piece
from polyseme.text.scanner import is_worth_compiling
from polyseme.vocabulary import Vocabulary

if TYPE_CHECKING:
    from polyseme.text.interning import WordTable

LONGEST_SPAN = np.iinfo(np.uint16).max


class _Writer(ExitStack):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft

    def _array(self, name: str, dtype: DTypeLike, *row: int) -> GrowingArray:
        array = GrowingArray(self.draft.file(f"{name}.npy"), dtype, row)
        self.callback(array.close)
        return array


class _WordDict(defaultdict[str, int]):
    """Stands in for a `WordTable` where loading its kernel would take longer than the work."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def words(self) -> list[str]:
        return list(self)

    def number(self, words: Sequence[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, words), np.int32, len(words))


class TokenWriter(_Writer):
    """The tokens, their spans, their sentences and the vocabulary."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.index: _WordDict | WordTable = _WordDict()  # Provisional ids, in order of arrival.
        self._counts = np.zeros(0, np.int64)
        self._ids = self._array("ids", np.int32)
        self._starts = self._array("token_starts", np.int64)
        self._sizes = self._array("token_sizes", np.uint16)
        self._sentence_offsets = self._array("sentence_offsets", np.int64)

    def add(
        self,
        ids: NDArray[np.int32],
        starts: NDArray[np.int64],
        ends: NDArray[np.int64],
        sentence_firsts: NDArray[np.int64],
    ) -> None:
        """Append tokens. A sentence begins at each of the places `sentence_firsts` among them."""
        if len(self._counts) < len(self.index):
            self._counts = np.pad(self._counts, (0, len(self.index)))
        np.add.at(self._counts, ids, 1)
        self._sentence_offsets.append(sentence_firsts + len(self._ids))
        self._ids.append(ids)
        self._starts.append(starts)
        self._sizes.append(np.minimum(ends - starts, LONGEST_SPAN))

    def finish(self) -> Vocabulary:
        """Renumber by falling count. Ties go alphabetically, whatever the documents' order."""
        words, self.index = self.index.words(), _WordDict()
        used = np.flatnonzero(self._counts).tolist()
        order = np.array(sorted(used, key=words.__getitem__), np.int64)
        order = order[np.argsort(-self._counts[order], kind="stable")]
        rank = np.zeros(len(words), np.int32)
        rank[order] = np.arange(len(order))
        self._ids.rewrite(rank.take)
        self._sentence_offsets.append([len(self._ids)])
        vocabulary = Vocabulary([words[word] for word in order.tolist()], self._counts[order])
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

    def add(self, pieces: Sequence[Piece], batch: Batch) -> None:
        """Only the first piece of a batch may continue a sentence."""
        base, tokens = len(self._text), batch.tokens
        firsts = np.cumsum(batch.sentence_sizes) - batch.sentence_sizes
        spans = batch.sentence_spans + base
        if self._continues(pieces, batch):
            self._open_span[0, 1] = spans[0, 1]
            firsts, spans = firsts[1:], spans[1:]
        if not len(self._tokens.index) and is_worth_compiling(len(batch.text)):
            from polyseme.text import interning

            self._tokens.index = interning.WordTable()
        ids = self._tokens.index.number(tokens.words).take(tokens.ids)
        self._tokens.add(ids, tokens.starts + base, tokens.ends + base, firsts)

        documents = [piece for piece in pieces if piece.name is not None]
        starts = batch.piece_starts[[piece.name is not None for piece in pieces]] + base
        sentences = len(self._sentence_spans) + len(self._open_span)
        self._document_offsets.append(sentences + np.searchsorted(spans[:, 0], starts))
        self._document_starts.append(starts)
        self._document_start = starts[-1] if len(starts) else self._document_start
        self._describe(documents)

        spans = np.concatenate([self._open_span, spans])
        self._sentence_spans.append(spans[:-1])
        self._open_span = spans[-1:]
        self._text.append(np.frombuffer(batch.text, np.uint8))

    def finish(self) -> Vocabulary:
        self._sentence_spans.append(self._open_span)
        self._document_offsets.append([len(self._sentence_spans)])
        self._document_starts.append([len(self._text)])
        self.draft.details["columns"] = list(self._columns)
        return self._tokens.finish()

    def _continues(self, pieces: Sequence[Piece], batch: Batch) -> bool:
        if not (pieces[0].mid_sentence and len(self._open_span) and len(batch.sentence_spans)):
            return False
        start = batch.sentence_spans[0, 0]
        in_first_piece = len(pieces) == 1 or start < batch.piece_starts[1]
        on_same_line = pieces[0].wrapped or b"\n" not in batch.text[:start]
        return bool(
            in_first_piece and on_same_line and self._open_span[0, 0] >= self._document_start
        )

    def _describe(self, documents: list[Piece]) -> None:
        """A line of JSON a batch: its documents' names in one file, their metadata in another."""
        print(json.dumps([piece.name for piece in documents], ensure_ascii=False), file=self._names)
        print(json.dumps([piece.metadata for piece in documents]), file=self._metadata)
        for piece in documents:
            if piece.metadata:
                self._columns |= piece.metadata
