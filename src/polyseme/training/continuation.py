"""Go on training existing vectors on new text, with a grown vocabulary.

Saved vectors hold no output table, so the run first fits one to them while they stay fixed.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.phrases import joined_phrases
from polyseme.errors import SettingError
from polyseme.text.tokens import Tokenizer
from polyseme.training.pieces import Pieces
from polyseme.training.settings import Settings, Word2Vec
from polyseme.training.workshop import Floats
from polyseme.vectors.subwords import Subwords
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary

EPOCHS, RATE = 10, 0.01  # Harder training would forget the old text.
FROZEN = 0.2
TYPICAL_LENGTH = 3.0  # Of a word2vec vector. Others are scaled to it while they train.


def continuing(settings: Settings, old: Vectors) -> Settings:
    """The settings that keep new vectors in the space of the old."""
    if not isinstance(settings, Word2Vec):
        raise SettingError("Only skipgram and cbow can continue from existing vectors.")
    if settings.dim not in (None, old.dim):
        raise SettingError(f"The starting vectors have {old.dim} dimensions, not {settings.dim}.")
    if settings.svd_start or settings.blend:
        raise SettingError("svd_start and blend cannot be used with starting vectors.")
    fixed: dict[str, Any] = {"dim": old.dim, "svd_start": False, "blend": 0.0}
    fixed |= {"add_context": False, "center": False}
    fixed |= {"epochs": settings.epochs or EPOCHS, "rate": settings.rate or RATE}
    if old.subwords:
        fixed |= {name: getattr(old.subwords, name) for name in ("shortest", "longest", "buckets")}
    return replace(settings, **fixed, subwords=settings.subwords or bool(old.subwords))


def prepared_alike(corpus: Corpus, old: Vectors) -> tuple[Corpus, Tokenizer]:
    """The new text with the old phrases joined, and a tokeniser that serves both texts."""
    ours, theirs = corpus.tokenizer, old.tokenizer
    if theirs is None:
        return corpus, ours
    if ours.tokenized:
        return corpus, theirs
    names = "lowercase", "language", "stem", "contractions", "tagger"
    if changed := [name for name in names if getattr(ours, name) != getattr(theirs, name)]:
        raise SettingError(
            "The starting vectors come from text that was prepared with another setting of "
            f"{' and '.join(changed)}. Prepare the new text with the same options."
        )
    if theirs.phrases and not ours.phrases:
        corpus = joined_phrases(corpus, theirs.phrases)
    return corpus, replace(ours, phrases=tuple(dict.fromkeys(theirs.phrases + ours.phrases)))


class Continuation:
    def __init__(self, old: Vectors, vocabulary: Vocabulary, pieces: Pieces) -> None:
        self.old, self.vocabulary, self.pieces = old, vocabulary, pieces
        rows = np.array([old.vocabulary.index.get(word, -1) for word in vocabulary])
        self.shared = np.flatnonzero(rows >= 0)
        self.old_rows = rows[self.shared]
        if not len(self.shared):
            raise SettingError("The new text shares no frequent word with the starting vectors.")
        length = np.linalg.norm(old.matrix[self.old_rows], axis=1).mean()
        self.scale = np.float32(TYPICAL_LENGTH / max(length, 1e-9))

    def fill(self, inputs: Floats) -> None:
        if ngrams := self.old.subwords:
            _, ours, theirs = np.intersect1d(self.pieces.used, ngrams.used, return_indices=True)
            inputs[self.pieces.words + ours, : self.old.dim] = ngrams.matrix[theirs] * self.scale
        self.pieces.assign(inputs, self.shared, self.old.matrix[self.old_rows] * self.scale)
        # Most pairs are noise, which vectors can express only through a part that they all share.
        # Centring removed it, so one is added where the old vectors vary least.
        known = self.old.matrix[self.old_rows]
        _, directions = np.linalg.eigh(known.T @ known)
        inputs[:, : self.old.dim] += TYPICAL_LENGTH * directions[:, 0]

    def merged(
        self, matrix: Floats, ngrams: Subwords | None
    ) -> tuple[Vocabulary, Floats, Subwords | None]:
        """Old and new words together. Training shifts every word alike, which is undone."""
        old = self.old
        drift = (matrix[self.shared] / self.scale - old.matrix[self.old_rows]).mean(axis=0)
        words = np.array([*self.vocabulary, *old.words], object)
        counts = np.concatenate([self.vocabulary.counts, old.vocabulary.counts])
        counts[self.shared] += old.vocabulary.counts[self.old_rows]
        kept: NDArray[np.intp] = np.delete(np.arange(len(words)), len(matrix) + self.old_rows)
        kept = kept[np.argsort(-counts[kept], kind="stable")]
        matrix = np.concatenate([matrix / self.scale - drift, old.matrix])[kept]
        if ngrams:
            ngrams = replace(ngrams, matrix=ngrams.matrix / self.scale - drift)
        if ngrams and old.subwords:
            used, first = np.unique(
                np.concatenate([ngrams.used, old.subwords.used]), return_index=True
            )
            table = np.concatenate([ngrams.matrix, old.subwords.matrix])[first]
            ngrams = replace(ngrams, used=used, matrix=table)
        return Vocabulary(words[kept].tolist(), counts[kept]), matrix, ngrams
