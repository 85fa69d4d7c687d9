"""A corpus and its models, with each costly result worked out once."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.documents.clustering import Clustering, cluster, topic_model
from polyseme.documents.embedder import Embedder
from polyseme.documents.search import DocumentVectors
from polyseme.errors import InputError
from polyseme.explorer.labelling import Labelling
from polyseme.senses.ambiguity import AmbiguousWord, ambiguous_words
from polyseme.storage.stores import kind_of
from polyseme.text.files import format_suffix, open_binary
from polyseme.training.api import train
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import unit_rows
from polyseme.vectors.vectors import Vectors

Result = TypeVar("Result")
EXAMPLES = 12
WORDS_KEPT = 32
# word2vec's header, or a first row such as GloVe's: a word and then decimals.
_VECTOR_FILE = re.compile(rb"\d+ \d+ *\r?\n|\S+( -?\d+\.\d[\d.e+-]*){2,}(\s*\n|( \S*)?\Z| [-\d])")


class Study:
    """What the report and the explorer show. Threads may share it."""

    def __init__(
        self,
        corpus: Corpus | None,
        models: Mapping[str, Vectors],
        *,
        k: int | None = None,
        seed: int = 1,
    ) -> None:
        self._corpus = corpus
        self.has_corpus = corpus is not None
        self.models = dict(models) or {"trained on the corpus": train(self.corpus, seed=seed)}
        self.vectors = next(iter(self.models.values()))
        self.k, self.seed = k, seed
        self.labelling = lru_cache(WORDS_KEPT)(self._induce)
        self._results: dict[object, Any] = {}
        self._locks: dict[object, Lock] = defaultdict(Lock)

    @property
    def corpus(self) -> Corpus:
        if self._corpus is None:
            raise InputError("This needs text, and only vectors were given.")
        return self._corpus

    def once(self, key: object, make: Callable[[], Result]) -> Result:
        """The result of ``make``, which runs only for the first caller with this key."""
        with self._locks[key]:
            if key not in self._results:
                self._results[key] = make()
        result: Result = self._results[key]
        return result

    @property
    def clustering(self) -> Clustering:
        def make() -> Clustering:
            return cluster(self.corpus, k=self.k, seed=self.seed)

        return self.once("clustering", make)

    @property
    def documents(self) -> DocumentVectors:
        def make() -> DocumentVectors:
            return DocumentVectors(self.corpus, Embedder(self._topical))

        return self.once("documents", make)

    @property
    def ambiguous_words(self) -> list[AmbiguousWord]:
        def make() -> list[AmbiguousWord]:
            fewest = 50 if len(self.corpus.ids) > 200_000 else 20
            found = ambiguous_words(self.corpus, self._topical, min_count=fewest, seed=self.seed)
            if not found:
                raise InputError("No word stands out as ambiguous.")
            return found

        return self.once("ambiguous words", make)

    def _induce(self, word: str) -> Labelling:
        return Labelling.induce(self.corpus, word, self._topical, self.seed)

    @property
    def _topical(self) -> Vectors:
        """Documents and senses are told apart by topic, which the models may not be made for."""
        return self._topic_model or self.vectors

    @property
    def _topic_model(self) -> Vectors | None:
        return self.once("topic model", lambda: topic_model(self.corpus, self.seed))


def open_sources(
    sources: Sequence[Any], **options: Any
) -> tuple[Corpus | None, dict[str, Vectors]]:
    """Sort vectors from text. All the text becomes one corpus."""
    models: dict[str, Vectors] = {}
    texts = []
    for source in sources:
        if not _holds_vectors(source):
            texts.append(source)
            continue
        name = Path(source).name if not isinstance(source, Vectors) else describe(source)
        models[f"{name} ({len(models) + 1})" if name in models else name] = load_vectors(source)
    if not texts:
        return None, models
    return prepare(texts[0] if len(texts) == 1 else texts, **options), models


def describe(vectors: Vectors) -> str:
    method = vectors.provenance.get("method", "imported")
    return f"{method}, {len(vectors):,} words, {vectors.dim} dimensions"


def example_words(vectors: Vectors, count: int = EXAMPLES) -> list[str]:
    """Common words with close neighbours, each unlike those before it."""
    common = vectors.words[min(150, len(vectors) // 10) : 1500]
    words = [word for word in common if len(word) > 3 and word[0].isalpha()] or common
    unit = unit_rows(vectors[words])
    closeness = vectors.nearest(unit, 8)[1].mean(axis=1)
    likeness, chosen = np.zeros(len(words)), []
    for _ in range(min(count, len(words))):
        chosen.append(best := int(np.argmax(closeness - likeness)))
        likeness = np.maximum(likeness, unit @ unit[best])
        likeness[best] = np.inf
    return [words[place] for place in chosen]


def _holds_vectors(source: Any) -> bool:
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Vectors)
    if not os.path.isfile(source):
        return kind_of(source) == "vectors"
    with open_binary(source) as stream:
        return format_suffix(source) in (".bin", ".vec") or bool(
            _VECTOR_FILE.match(stream.read(999))
        )
