"""From documents to vectors, by word vectors or by an encoder."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from polyseme.corpus.corpus import Corpus
from polyseme.documents import embedding
from polyseme.documents.counting import document_counts, document_texts
from polyseme.encoders.encoder import Encoder
from polyseme.errors import InputError, SettingError, warn
from polyseme.storage.arrays import blocks
from polyseme.storage.files import PathLike
from polyseme.text.labels import bare
from polyseme.text.tokens import Tokenizer
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import Floats, Rows
from polyseme.vectors.vectors import Vectors

Weighting = Literal["tfidf", "mean"]
Documents: TypeAlias = Corpus | Sequence[str]

WORDS_FOR_CENTRE = 50_000
TEXTS_AT_ONCE = 2_000


class Embedder:
    """Learns a collection's word weights and centre, so that later texts land in its space."""

    def __init__(self, model: Vectors | Encoder, weighting: Weighting = "tfidf") -> None:
        self.model = model
        self.weighting = weighting

    def fit(self, documents: Documents, only: Rows | None = None) -> Floats:
        """Learn from the documents, or ``only`` from some in that order, and give their vectors."""
        if isinstance(self.model, Encoder):
            texts = _texts(documents)
            rows = self.model.encode(texts if only is None else [texts[row] for row in only])
        else:
            self._words = _WordMeans(self.model, documents)
            rows = self._words.means(self._words.fit(documents, only), self.weighting)
        # One document, or copies of it, would be left with no direction at all.
        centre = embedding.centre_of(rows)
        self._centre = centre if centre @ centre < 0.99999 else 0 * centre
        return self._finished(rows)

    def embed(self, documents: Documents) -> Floats:
        """Vectors for more documents. One with no known word gets zeros."""
        if isinstance(self.model, Encoder):
            return self._finished(self.model.encode(_texts(documents)))
        return self._finished(self._words.means(self._words.count(documents), self.weighting))

    def _finished(self, rows: Floats) -> Floats:
        return rows if self.weighting == "mean" else embedding.centred(rows, self._centre)


def given_model(
    vectors: Vectors | PathLike | None, encoder: Encoder | PathLike | None
) -> Vectors | Encoder | None:
    """Open whichever of the two was given."""
    if encoder is None:
        return None if vectors is None else load_vectors(vectors)
    if vectors is not None:
        raise SettingError("Give vectors or an encoder, not both.")
    return encoder if isinstance(encoder, Encoder) else Encoder(encoder)


def check_weighting(weighting: str) -> None:
    if weighting not in get_args(Weighting):
        raise SettingError(f"weighting must be 'tfidf' or 'mean', not {weighting!r}.")


class _WordMeans:
    def __init__(self, vectors: Vectors, documents: Documents) -> None:
        self.vectors = vectors
        own = documents.tokenizer if isinstance(documents, Corpus) else None
        theirs = vectors.tokenizer
        # Vectors that know stems or phrases need the text read their way, if that can be done.
        if theirs and not any(t.tokenized or t.tagger for t in (theirs, own) if t):
            self.tokenizer = theirs
        else:
            self.tokenizer = own or Tokenizer()

    def fit(self, documents: Documents, only: Rows | None) -> csr_array:
        counts, tokens = self._counted(documents)
        if not counts.nnz:
            raise InputError("None of the documents' words has a vector.")
        if (share := counts.sum() / tokens) < 0.5:
            warn(f"Only {share:.0%} of the documents' tokens have a vector.")
        counts = counts if only is None else counts[only]
        self.rarity = embedding.inverse_frequencies(counts)
        return counts

    def count(self, documents: Documents) -> csr_array:
        return self._counted(documents)[0]

    def means(self, counts: csr_array, weighting: Weighting) -> Floats:
        if weighting == "mean":
            return embedding.bag_means(counts, self.vectors.matrix)
        used = np.flatnonzero(np.bincount(counts.indices, minlength=len(self.vectors)))
        weights = embedding.tf_idf(counts, self.rarity)[:, used]
        return embedding.bag_means(
            weights, embedding.centred(self.vectors.matrix[used], self._centre)
        )

    def _counted(self, documents: Documents) -> tuple[csr_array, int]:
        """Counts with a column for each vector, and the number of tokens, known or not."""
        width = len(self.vectors)
        if isinstance(documents, Corpus) and documents.tokenizer == self.tokenizer:
            rows = self._rows(documents.vocabulary.words)
            return document_counts(documents, rows, width), len(documents.ids)
        texts, parts, tokens = _texts(documents), [csr_array((0, width), dtype=np.float32)], 0
        for block in blocks(len(texts), TEXTS_AT_ONCE):
            scan = self.tokenizer.scan(texts[block])
            parts.append(
                embedding.word_counts(self._rows(scan.words)[scan.ids], scan.offsets, width)
            )
            tokens += len(scan.ids)
        return vstack(parts, format="csr"), tokens

    def _rows(self, words: Sequence[str]) -> NDArray[np.int32]:
        """Each word's row, or -1. Another tool's "Paris" or a tagged "run|VERB" may stand in."""
        index = self.vectors.vocabulary.index
        if self.vectors.tokenizer == self.tokenizer and not self.tokenizer.tagger:
            return np.array([index.get(word, -1) for word in words], np.int32)
        loose = self._loose_index
        rows = [index[w] if w in index else loose.get(bare(w).lower(), -1) for w in words]
        return np.array(rows, np.int32)

    @cached_property
    def _loose_index(self) -> dict[str, int]:
        commonest_last = reversed(self.vectors.vocabulary.index.items())
        return {bare(word).lower(): row for word, row in commonest_last}

    @cached_property
    def _centre(self) -> Floats:
        return embedding.centre_of(self.vectors.matrix[:WORDS_FOR_CENTRE])


def _texts(documents: Documents) -> Sequence[str]:
    return document_texts(documents) if isinstance(documents, Corpus) else documents
