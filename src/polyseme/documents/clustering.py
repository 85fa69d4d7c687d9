"""Group documents by topic, and describe each group."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.documents.agreement import Agreement, find_classes
from polyseme.documents.counting import distinct_documents, document_counts
from polyseme.documents.embedder import Embedder, given_model
from polyseme.documents.embedding import inverse_frequencies, tf_idf
from polyseme.documents.keywords import cluster_keywords
from polyseme.documents.kmeans import closeness, largest_first
from polyseme.documents.search import Matches, best_matches, report_empty
from polyseme.documents.topics import are_short, document_points, find_topics
from polyseme.encoders.encoder import Encoder
from polyseme.errors import InputError
from polyseme.progress import task
from polyseme.storage.files import PathLike
from polyseme.text.stop_words import ENGLISH
from polyseme.training.settings import checked
from polyseme.vectors.nearest import Floats, Rows
from polyseme.vectors.vectors import Vectors

if TYPE_CHECKING:
    import polars as pl

EMPTY = -1
TYPICAL = 3
MOST_CLUSTERS = 1000
FEWEST_TOKENS_TO_TRAIN = 5_000


@dataclass(frozen=True)
class Cluster:
    number: int
    size: int
    keywords: list[str]
    typical: Matches


@dataclass(frozen=True, eq=False)
class Clustering:
    """``labels`` has a cluster for each document, in input order: 0 is the largest, -1 is empty."""

    labels: Rows
    clusters: list[Cluster]
    agreement: Agreement | None
    k_scores: dict[int, float]  # How each candidate scored, if k was chosen.
    points: Floats = field(repr=False)  # The vectors that were clustered, a row a document.
    corpus: Corpus = field(repr=False)

    @property
    def empty(self) -> list[str]:
        """The names of the documents that have no usable word."""
        return [self.corpus.document_names[row] for row in np.flatnonzero(self.labels == EMPTY)]

    def table(self) -> pl.DataFrame:
        """A row for each document, in input order: document, cluster."""
        import polars as pl

        return pl.DataFrame({"document": self.corpus.document_names, "cluster": self.labels})

    def __repr__(self) -> str:
        lines = (f"{c.number:3}  {c.size:7,}  {', '.join(c.keywords)}" for c in self.clusters)
        return "\n".join(
            [f"{len(self.labels):,} documents in {len(self.clusters)} clusters", *lines]
        )


def cluster(
    source: Any,
    vectors: Vectors | PathLike | None = None,
    k: int | None = None,
    *,
    encoder: Encoder | PathLike | None = None,
    labels: str | Iterable[Any] | None = None,
    seed: int = 1,
    **options: Any,
) -> Clustering:
    """Group the documents of ``source``, which is anything that `prepare` reads.

    With neither word ``vectors`` nor an ``encoder`` (or its name), vectors are learnt from
    the documents. Without ``k``, it is chosen from 2 to 30. ``labels`` (a column's name, or a
    value for each document) are used only to score the result. The documents' order does not
    matter, and copies of a document count once.

    >>> texts = ["otters swim in rivers", "rivers have otters", "banks lend money", "money, banks"]
    >>> found = cluster(texts, k=2, labels=["wild", "wild", "city", "city"])
    >>> found.agreement.nmi, sorted(group.keywords[0] for group in found.clusters)
    (1.0, ['banks', 'otters'])
    """
    check_settings(k, seed)
    model = given_model(vectors, encoder)
    corpus = prepare(source, **options)
    classes = find_classes(corpus, labels)
    distinct, places = distinct_documents(corpus)
    counts = document_counts(corpus)[distinct]
    _check_enough(int(np.count_nonzero(np.diff(counts.indptr))), k)
    if model is None and are_short(counts):
        model = topic_model(corpus, seed)
    # The matrices are thin, so threads inside BLAS gain nothing, and they would change its sums.
    with task("Clustering"), threadpool_limits(1):
        meanings = Embedder(model).fit(corpus, distinct) if model else None
        weights = _weights(corpus, counts)
        points = document_points(weights, meanings, seed)
        usable = points.any(axis=1)
        _check_enough(int(usable.sum()), k)
        found, k_scores = find_topics(points[usable], weights[usable], k, seed)
    numbers = np.full(len(distinct), EMPTY)
    numbers[usable] = largest_first(found, np.bincount(places)[usable])
    report_empty(corpus, np.flatnonzero(numbers[places] == EMPTY), f"cluster {EMPTY}")
    sizes = np.bincount(numbers[places] + 1)[1:]
    clusters = _described(
        corpus, distinct[usable], numbers[usable], points[usable], weights[usable], sizes
    )
    agreement = classes.agreement(numbers[places]) if classes else None
    return Clustering(numbers[places], clusters, agreement, k_scores, points[places], corpus)


def topic_model(corpus: Corpus, seed: int) -> Vectors | None:
    """Vectors trained on the spot, or None if there is too little text to learn them."""
    from polyseme.documents.topic_vectors import topic_vectors

    return topic_vectors(corpus, seed) if len(corpus.ids) >= FEWEST_TOKENS_TO_TRAIN else None


def check_settings(k: int | None, seed: int) -> None:
    if k is not None:
        checked("k", k, 1, MOST_CLUSTERS)
    checked("seed", seed, 0, 2**32 - 1)


def _weights(corpus: Corpus, counts: csr_array) -> csr_array:
    rarity = inverse_frequencies(counts)
    if counts.sum() < FEWEST_TOKENS_TO_TRAIN:  # In so little text, even "and" is rare.
        rarity[[word in ENGLISH for word in corpus.vocabulary]] *= 0.1
    return tf_idf(counts, rarity)


def _check_enough(documents: int, k: int | None) -> None:
    if documents < (k or 2):
        raise InputError(
            f"{k or 2} clusters need as many different documents with words, and there are "
            f"{documents}. If one file holds many, --documents line or block splits it."
        )


def _described(
    corpus: Corpus, rows: Rows, labels: Rows, points: Floats, weights: csr_array, sizes: Rows
) -> list[Cluster]:
    scores = closeness(points, labels)
    keywords = list(cluster_keywords(corpus.vocabulary.words, weights, labels))
    return [
        Cluster(
            number,
            size,
            keywords[number],
            best_matches(corpus, rows[labels == number], scores[labels == number], TYPICAL),
        )
        for number, size in enumerate(sizes.tolist())
    ]
