"""Word vectors trained on the spot to tell topics apart."""

from dataclasses import replace
from typing import Any

import numpy as np

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.writing import TokenWriter
from polyseme.documents.counting import distinct_documents, token_offsets
from polyseme.progress import Listener, reporting_to, task
from polyseme.storage.stores import Draft
from polyseme.training.api import train
from polyseme.training.settings import SkipGram
from polyseme.vectors.vectors import Vectors

MOST_TOKENS = 10_000_000  # Topics are learnt from a sample of the documents about this large.
TOKENS_TO_SEE = 15_000_000


def topic_vectors(corpus: Corpus, seed: int = 1, **changes: Any) -> Vectors:
    """Skip-gram with a wide window that crosses sentences, and few of the commonest words.

    The same documents and seed give the same vectors, in whatever order the documents come.
    `changes` replace some of the settings.
    """
    sample = _sample(corpus)
    tokens = len(sample.ids)
    settings = SkipGram(
        dim=64,
        window=15,
        negative=5,
        epochs=int(np.clip(TOKENS_TO_SEE // tokens, 3, 100)),
        min_count=int(np.clip(np.log10(tokens) - 2, 1, 5)),
        sample=max(1e-4, 5 / tokens),
        rate=0.05,
        add_context=True,
        svd_start=False,
    )
    # These vectors are only a means, so their settings and losses are not announced.
    with task("Learning the topics of words"), reporting_to(Listener()):
        return train(sample, replace(settings, **changes), seed=seed, threads=1)


def _sample(corpus: Corpus) -> Corpus:
    """Distinct documents in an order of their own, each as one sentence, without their text."""
    rows, offsets = distinct_documents(corpus)[0], token_offsets(corpus)
    lengths = np.diff(offsets)
    rows = rows[lengths[rows] > 0]
    firsts = np.cumsum(lengths[rows]) - lengths[rows]
    rows, firsts = rows[firsts < MOST_TOKENS], firsts[firsts < MOST_TOKENS]
    ids = np.concatenate([corpus.ids[offsets[row] : offsets[row + 1]] for row in rows])

    def write(draft: Draft) -> None:
        nowhere = np.zeros(len(ids), np.int64)
        with TokenWriter(draft) as writer:
            writer.add_ids(ids)
            writer.add_places(nowhere, nowhere, firsts)
            writer.finish(corpus.vocabulary.words)
        draft.array("document_offsets", np.arange(len(rows) + 1, dtype=np.int64))
        draft.details |= corpus.store.details

    return Corpus.written(write)
