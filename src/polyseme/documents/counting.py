"""Which words each document holds."""

from itertools import pairwise

import numpy as np
import xxhash
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from polyseme.corpus.corpus import Corpus
from polyseme.documents.embedding import word_counts
from polyseme.parallel import ordered_map
from polyseme.vectors.nearest import Rows

TOKENS_AT_ONCE = 1 << 19


def token_offsets(corpus: Corpus) -> NDArray[np.int64]:
    """Where each document begins in ``corpus.ids``, and where the last one ends."""
    return corpus.sentence_offsets[corpus.document_offsets]


def document_counts(
    corpus: Corpus, columns: NDArray[np.int32] | None = None, width: int = 0
) -> csr_array:
    """A row of word counts for each document.

    ``columns`` sends each word of the corpus to one of ``width`` other columns, or to -1.
    """
    offsets = token_offsets(corpus)
    cuts = np.searchsorted(offsets, range(0, offsets[-1], TOKENS_AT_ONCE))
    ids, width = corpus.ids, width or len(corpus.vocabulary)

    def count(documents: tuple[int, int]) -> csr_array:
        part = offsets[documents[0] : documents[1] + 1]
        words = ids[part[0] : part[-1]]
        return word_counts(words if columns is None else columns[words], part - part[0], width)

    parts = ordered_map(count, pairwise(np.unique([*cuts, len(offsets) - 1])))
    return vstack(list(parts), format="csr")


def distinct_documents(corpus: Corpus) -> tuple[Rows, Rows]:
    """One document for each distinct run of words, and every document's place among those.

    They come in the order of a hash of their ids. Word ids do not depend on the order of the
    documents, so neither does this.
    """
    spans = pairwise(token_offsets(corpus).tolist())
    digests = [xxhash.xxh3_128_digest(corpus.ids[start:end].data) for start, end in spans]
    _, firsts, places = np.unique(np.array(digests, "S16"), return_index=True, return_inverse=True)
    return firsts, places


def document_texts(corpus: Corpus) -> list[str]:
    return [corpus.document_text(row) for row in range(len(corpus.document_offsets) - 1)]
