"""Train vectors on text, by any method."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from polyseme import progress
from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.errors import InputError
from polyseme.kernels.simd import aligned_zeros
from polyseme.parallel import Client
from polyseme.training.checkpoints import Position
from polyseme.training.defaults import completed
from polyseme.training.descent import descend
from polyseme.training.noise import Noise
from polyseme.training.pieces import Pieces
from polyseme.training.settings import Settings, SkipGram
from polyseme.training.spans import Text
from polyseme.training.starts import random_table
from polyseme.training.word2vec import Course, SharedTrainer
from polyseme.training.workshop import Workshop
from polyseme.vectors.vectors import Vectors


def train(source: Any, settings: Any = None, *, seed: int = 1, threads: int | None = None) -> Vectors:
    corpus = prepare(source, threads=threads)
    s = completed(settings or SkipGram(), len(corpus.ids))
    vocabulary = corpus.vocabulary.frequent(s.min_count)
    V = len(vocabulary)
    pieces = Pieces.of(vocabulary.words, s)
    course = Course(Text.of(corpus, V, s.sample), s, seed, [Noise(vocabulary.counts)])
    tables = [random_table(V + len(pieces.used), s.dim, seed), aligned_zeros(V, s.dim)]
    losses = descend(SharedTrainer(course, tables, pieces, Workshop(Path("."), threads)), s, Position(), None)
    matrix = (pieces.compose(tables[0]) + tables[1] * s.add_context)[:, : s.dim]
    provenance = {"method": s.method, "settings": asdict(s), "seed": seed, "losses": losses, "tokens": len(corpus.ids)}
    return Vectors(vocabulary, matrix - matrix.mean(0) * s.center, corpus.tokenizer, None, provenance)
