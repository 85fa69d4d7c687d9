"""Context vectors: from word vectors, and from an encoder when there is one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.documents.embedding import weighted_means
from polyseme.encoders.encoder import Encoder
from polyseme.senses.context import Context
from polyseme.senses.surroundings import Surroundings
from polyseme.text.tokens import Tokenizer
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import Floats, unit_rows
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary

COMMON_WORDS = 100_000  # A model keeps vectors for these, and for the words that it was fitted on.
FEWEST_WORDS = 32
SMALL_TEXT = (10_000, 700_000)  # Tokens. Rare words matter here, and many passes only memorise.
CONTEXT_WORDS = 30
RARITY_POWER = 1.5
WORDS_BESIDE_ENCODER = 0.7


@dataclass(frozen=True)
class ContextSpace:
    """Maps a use to a unit vector, which joins up to three views of it.

    The first is the sum of the surrounding words' vectors, weighted by closeness. The others are
    the encoder's vector for the target, and its mean over the window's rarer pieces.
    """

    words: list[str]
    matrix: Floats
    tokenizer: Tokenizer
    encoder: Encoder | None = None
    piece_rarity: Floats | None = None

    @classmethod
    def learn(
        cls, contexts: Sequence[Context], vectors: Any, encoder: Any, seed: int
    ) -> "ContextSpace":
        """`vectors` may be a corpus to train on. By default the contexts are that corpus."""
        if isinstance(vectors, ContextSpace):
            return vectors
        if encoder is not None and not isinstance(encoder, Encoder):
            encoder = Encoder(encoder)
        if vectors is None:
            # The target is left out, as it would draw the words of all its senses together.
            texts = [c.text[: c.start or 0] + " " + c.text[c.end or 0 :] for c in contexts]
            vectors = prepare([*texts, "word"])  # The last keeps the corpus from being empty.
        vectors = _trained(vectors, seed) if isinstance(vectors, Corpus) else load_vectors(vectors)
        seen = set(Surroundings.of(contexts, CONTEXT_WORDS).tokens)
        rows: dict[str, int] = {}
        for row, word in enumerate(Tokenizer().fold(vectors.lookup.bare_words)):
            if row < COMMON_WORDS or word in seen:
                rows.setdefault(word, row)
        kept = list(rows.values())
        matrix = np.asarray(vectors.matrix[kept], np.float32)
        matrix = context_vectors(matrix, vectors.vocabulary, kept)
        pieces = encoder.piece_rarity([context.text for context in contexts]) if encoder else None
        return cls(list(rows), matrix, vectors.lookup.tokenizer, encoder, pieces)

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1]) + (2 * self.encoder.dim if self.encoder else 0)

    def embed(self, contexts: Sequence[Context], around: Surroundings) -> Floats:
        tokens = around.tokens
        if self.tokenizer.stem or self.tokenizer.language != "en":
            tokens = [["", *self.tokenizer.rewrite(token)][-1] for token in tokens]
        rows = np.array([self._rows.get(token, -1) for token in tokens], np.int32)[around.ids]
        view = unit_rows(weighted_means(self.matrix, rows, around.offsets, around.closeness()))
        if self.encoder is None:
            return view
        texts, spans = [c.text for c in contexts], [c.span for c in contexts]
        encoded = self.encoder.encode_targets(texts, spans, self.piece_rarity)
        return unit_rows(np.hstack([WORDS_BESIDE_ENCODER * view, *encoded]))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def embedded(space: ContextSpace | None, uses: Sequence[Context], around: Surroundings) -> Floats:
    return space.embed(uses, around) if space else np.zeros((len(uses), 0), np.float32)


def _trained(corpus: Corpus, seed: int) -> Vectors:
    """Too few words teach nothing, so each then has a direction of its own."""
    from polyseme.documents.topic_vectors import topic_vectors  # Labelling needs no trainer.

    if len(corpus.vocabulary) > FEWEST_WORDS:
        is_small = SMALL_TEXT[0] < len(corpus.ids) < SMALL_TEXT[1]
        return topic_vectors(corpus, seed, **({"min_count": 2, "epochs": 25} if is_small else {}))
    return Vectors(corpus.vocabulary, np.eye(len(corpus.vocabulary), dtype="f"), corpus.tokenizer)


def context_vectors(matrix: Floats, vocabulary: Vocabulary, rows: Any) -> Floats:
    """What the words at some `rows` add to a context, given their vectors.

    A word weighs about its inverse document frequency. What all text has in common is taken off,
    so that unrelated contexts have a cosine near 0 whatever the vectors.
    """
    counts = vocabulary.counts.astype(np.float64)
    if not counts.all():  # An imported file has no counts, so Zipf's law stands in for them.
        counts = 1 / np.arange(3, len(counts) + 3)
    rarity = np.log1p(counts.sum() / CONTEXT_WORDS / counts[rows]) ** RARITY_POWER
    shares = (rarity * counts[rows] / (rarity @ counts[rows])).astype(np.float32)
    matrix = unit_rows(matrix - matrix.mean(axis=0))
    for _ in range(2):  # Scaling the rows moves their mean again.
        matrix = unit_rows(matrix - shares @ matrix)
    return np.asarray(matrix * rarity[:, None], np.float32)
