"""To and from gensim's KeyedVectors, in memory."""

from typing import Any

import numpy as np

from polyseme.errors import InputError, require
from polyseme.vectors.subwords import Subwords
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary


def from_gensim(model: Any) -> Vectors:
    """Copy gensim's KeyedVectors, or those of a Word2Vec or FastText model, subwords included."""
    keyed = getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        raise InputError(f"Expected gensim's KeyedVectors or a model, not {type(model).__name__}.")
    size = len(keyed)  # gensim may have reserved more rows than it has words.
    counts = keyed.expandos.get("count")
    subwords = None
    if getattr(keyed, "bucket", 0):
        rows = np.array(keyed.vectors_ngrams, np.float32)
        subwords = Subwords(keyed.min_n, keyed.max_n, keyed.bucket, np.arange(len(rows)), rows)
    return Vectors(
        Vocabulary(
            [str(key) for key in keyed.index_to_key[:size]],
            None if counts is None else np.array(counts[:size]),
        ),
        np.array(keyed.vectors[:size], np.float32),
        subwords=subwords,
        provenance={"format": "gensim"},
    )


def to_gensim(vectors: Vectors) -> Any:
    """Copy the words, counts and vectors into gensim's KeyedVectors. Subwords are left behind."""
    keyed = require("gensim.models", "gensim").KeyedVectors(vectors.dim)
    keyed.index_to_key = list(vectors.words)
    keyed.key_to_index = dict(vectors.vocabulary.index)
    keyed.vectors = vectors.matrix.copy()
    keyed.next_index = len(vectors)
    if vectors.vocabulary.counts.any():
        keyed.expandos["count"] = vectors.vocabulary.counts.copy()
    return keyed
