"""Carry out a job by its method: start, descend, finish and save."""

from contextlib import nullcontext
from dataclasses import asdict

from polyseme.storage.files import PathLike
from polyseme.training.checkpoints import (
    Checkpoint,
    Position,
    deferred_interrupt,
)
from polyseme.training.continuation import FROZEN, Continuation
from polyseme.training.descent import Trainer, descend
from polyseme.training.finishing import finished
from polyseme.training.glove import GloVeTrainer
from polyseme.training.job import Job
from polyseme.training.pieces import Pieces
from polyseme.training.starts import glove_start, word2vec_start
from polyseme.training.word2vec import word2vec_trainer
from polyseme.training.workshop import Floats
from polyseme.vectors.subwords import Subwords
from polyseme.vectors.vectors import Vectors


def fit(
    job: Job,
    old: Vectors | None,
    checkpoint: Checkpoint | None,
    resume: bool,
    output: PathLike | None,
) -> Vectors:
    pieces = Pieces.of(job.vocabulary.words, job.settings)
    continuation = None if old is None else Continuation(old, job.vocabulary, pieces)
    if job.settings.method == "svd":
        if resume and checkpoint:
            checkpoint.restore([])  # An SVD has no steps to resume, but another run's are refused.
        tables, losses = job.svd, list[float]()
    else:
        tables, losses = _descend(job, pieces, continuation, checkpoint, resume)
    # With so little left to do, a Ctrl-C now would only lose the work.
    with deferred_interrupt() if checkpoint else nullcontext():
        vectors = _vectors(job, finished(job, tables, pieces), continuation, losses)
        if output is not None and checkpoint:
            vectors.save(output)
            checkpoint.remove()
    return vectors


def _vectors(
    job: Job,
    result: tuple[Floats, Subwords | None],
    continuation: Continuation | None,
    losses: list[float],
) -> Vectors:
    vocabulary, (matrix, subwords) = job.vocabulary, result
    if continuation:
        vocabulary, matrix, subwords = continuation.merged(matrix, subwords)
    provenance = {"method": job.settings.method, "settings": asdict(job.settings)}
    provenance |= {"seed": job.seed, "tokens": len(job.corpus.ids), "losses": losses}
    return Vectors(vocabulary, matrix, job.tokenizer, subwords, provenance)


def _descend(
    job: Job,
    pieces: Pieces,
    continuation: Continuation | None,
    checkpoint: Checkpoint | None,
    resume: bool,
) -> tuple[list[Floats], list[float]]:
    is_glove = job.settings.method == "glove"
    tables, position = glove_start(job) if is_glove else word2vec_start(job, pieces), Position()
    if continuation:
        continuation.fill(tables[0])
    if resume and checkpoint:
        position = checkpoint.restore(tables)
    trainer: Trainer
    if is_glove:
        trainer = GloVeTrainer(job.counts, tables, job.settings, job.seed, job.workshop)
        if job.settings.blend:
            _ = job.svd  # Made while the counts are still there.
        job.counts.discard()
    else:
        trainer = word2vec_trainer(job, tables, pieces, FROZEN if continuation else 0)
    losses = descend(trainer, job.settings, position, checkpoint)
    return trainer.tables(), losses
