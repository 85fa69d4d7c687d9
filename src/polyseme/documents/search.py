"""A vector for each document, and the documents closest to another or to a query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.documents.embedder import Embedder, Weighting, check_weighting, given_model
from polyseme.encoders.encoder import Encoder
from polyseme.errors import InputError, SettingError, listing, warn
from polyseme.storage.files import PathLike
from polyseme.vectors.nearest import Floats, Rows, best_places, unit_rows
from polyseme.vectors.vectors import Vectors

OPENING_CHARACTERS = 100


@dataclass(frozen=True)
class Match:
    """A document, its place in the input (from 0), its cosine, and its first words."""

    document: str
    row: int
    score: float
    opening: str

    def __repr__(self) -> str:
        return f"{self.score:6.3f}  {self.document}  {self.opening}"


class Matches(list[Match]):
    """Documents, best first."""

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "(no documents)"


class DocumentVectors:
    """Row ``i`` of ``matrix`` is document ``i``. Make one with `document_vectors`."""

    def __init__(self, corpus: Corpus, embedder: Embedder) -> None:
        self.corpus = corpus
        self.embedder = embedder
        self.matrix = embedder.fit(corpus)

    def __repr__(self) -> str:
        return "DocumentVectors({:,} documents, {} dimensions)".format(*self.matrix.shape)

    @property
    def names(self) -> list[str]:
        return self.corpus.document_names

    @cached_property
    def empty(self) -> Rows:
        """The rows of the documents with no known word. Their vectors are zeros."""
        return np.flatnonzero(~self.matrix.any(axis=1))

    def similar(self, document: str | int, k: int = 10) -> Matches:
        """The documents most like one, which is given by its name or its row."""
        row = self._row(document)
        if not self.matrix[row].any():
            raise InputError(f"The document {self.names[row]} has no word with a vector.")
        return self._closest(self.matrix[row], k, [row])

    def search(self, query: str, k: int = 10) -> Matches:
        """The documents closest in meaning to a text. They need not share a word with it."""
        vector = self.embedder.embed([query])[0]
        if not vector.any():
            raise InputError(f"No word of '{query}' has a vector.")
        return self._closest(vector, k, [])

    def _row(self, document: str | int) -> int:
        if not isinstance(document, str):
            if not 0 <= document < len(self.matrix):
                raise InputError(f"Documents are numbered from 0 to {len(self.matrix) - 1}.")
            return document
        rows = [row for row, name in enumerate(self.names) if name == document]
        if len(rows) != 1:
            raise InputError(
                f"{len(rows) or 'No'} documents are named '{document}'. "
                f"Names here are like '{self.names[0]}'."
            )
        return rows[0]

    def _closest(self, vector: Floats, k: int, skipped: list[int]) -> Matches:
        if k < 1:
            raise SettingError(f"k must be at least 1, not {k}.")
        scores = self._unit @ unit_rows(vector)
        rows = np.delete(np.arange(len(scores)), [*self.empty, *skipped])
        return best_matches(self.corpus, rows, scores[rows], k)

    @cached_property
    def _unit(self) -> Floats:
        return unit_rows(self.matrix)


def document_vectors(
    source: Any,
    vectors: Vectors | PathLike | None = None,
    *,
    encoder: Encoder | PathLike | None = None,
    weighting: Weighting = "tfidf",
    seed: int = 1,
    **options: Any,
) -> DocumentVectors:
    """A vector for each document of ``source``, which is anything that `prepare` reads.

    With neither word ``vectors`` nor an ``encoder`` (or its name), vectors are trained on
    the documents. "mean" is the plain mean of a document's word vectors. "tfidf" weighs rare
    words more, and removes the direction that all words share and that all documents share.

    >>> pets = Vectors(["cat", "kitten", "trout"], [[1, 0], [0.8, 0.6], [0, 1]])
    >>> documents = document_vectors(["A cat.", "Trout, trout!"], pets, weighting="mean")
    >>> documents.search("kitten", k=1)[0].opening
    'A cat.'
    """
    check_weighting(weighting)
    model = given_model(vectors, encoder)
    corpus = prepare(source, **options)
    if model is None:
        from polyseme.documents.topic_vectors import topic_vectors

        model = topic_vectors(corpus, seed)
    documents = DocumentVectors(corpus, Embedder(model, weighting))
    report_empty(corpus, documents.empty, "a vector of zeros")
    return documents


def best_matches(corpus: Corpus, rows: Rows, scores: Floats, k: int) -> Matches:
    best = best_places(scores, k)
    return Matches(
        Match(corpus.document_names[row], row, score, opening(corpus, row))
        for row, score in zip(rows[best].tolist(), scores[best].tolist(), strict=True)
    )


def opening(corpus: Corpus, row: int) -> str:
    """A document's first words, on one line."""
    start, end = corpus.document_starts[row : row + 2].tolist()
    text = " ".join(corpus.text_between(start, min(end, start + 2000)).split(None, 50)[:50])
    return text if len(text) <= OPENING_CHARACTERS else text[: OPENING_CHARACTERS - 1] + "…"


def report_empty(corpus: Corpus, rows: Sequence[int] | Rows, outcome: str) -> None:
    if len(rows):
        names = listing(corpus.document_names[row] for row in rows)
        warn(f"Empty documents, with no usable word, get {outcome}. Found {len(rows):,}: {names}")
