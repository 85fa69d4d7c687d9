"""Train vectors on text, by any method."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme import progress
from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.errors import InputError, SettingError
from polyseme.parallel import Client, thread_count
from polyseme.storage.files import PathLike
from polyseme.storage.stores import check_store_output
from polyseme.text.sources import as_paths
from polyseme.training.checkpoints import Checkpoint, Position, checkpoint_beside
from polyseme.training.continuation import FROZEN, Continuation, continuing
from polyseme.training.defaults import completed
from polyseme.training.descent import Trainer, descend
from polyseme.training.finishing import finished
from polyseme.training.glove import GloVeTrainer
from polyseme.training.job import Job
from polyseme.training.pieces import Pieces
from polyseme.training.settings import MEMORY_MB, METHODS, Settings, SkipGram, checked
from polyseme.training.starts import glove_start, word2vec_start
from polyseme.training.word2vec import word2vec_trainer
from polyseme.training.workshop import Floats, Workshop, scratch_folder
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.vectors import KIND, Vectors
from polyseme.vocabulary import Vocabulary


def train(
    source: Any,
    settings: Settings | None = None,
    *,
    output: PathLike | None = None,
    resume: bool = False,
    start: Vectors | PathLike | None = None,
    seed: int = 1,
    threads: int | None = None,
    client: Client | None = None,
    memory: int = MEMORY_MB,
) -> Vectors:
    """Learn word vectors from a corpus, or from anything that `prepare` reads.

    `settings` is a `SkipGram` (the default), `CBOW`, `GloVe` or `SVD`. With `output`, the vectors
    are saved there, and work in progress is kept beside them for `resume`. `start` gives vectors
    to go on training. Co-occurrence counts beyond `memory` megabytes wait on disk. The workers of
    a Dask `client` must share the folder of `output` or, without one, the temporary folder.

    >>> text = ["cats purr softly", "kittens purr softly", "trout swim fast", "pike swim fast"]
    >>> vectors = train(text * 500, SkipGram(dim=10, add_context=False), threads=1)
    >>> vectors.similar("cats", k=1)[0].word
    'kittens'
    """
    settings = SkipGram() if settings is None else settings
    check_run(settings, seed, threads, memory)
    inputs = () if isinstance(source, Corpus) else as_paths(source) or ()
    checkpoint_path = check_output(output, resume, inputs)
    old, settings = (None, settings) if start is None else starting_vectors(start, settings)
    corpus = _corpus(source, old, threads, client)
    picked = completed(settings, len(corpus.ids))
    vocabulary = _vocabulary(corpus, picked.min_count)
    progress.note(_announcement(picked, corpus, vocabulary))
    with (
        scratch_folder(output) as scratch,
        threadpool_limits(1, "blas"),  # The last bits of a threaded product depend on the threads.
    ):
        workshop = Workshop(scratch, threads, client, memory << 20)
        job = Job(corpus, vocabulary, picked, int(seed), workshop)
        checkpoint = Checkpoint(checkpoint_path, job.identity()) if checkpoint_path else None
        vectors = _fit(job, old, checkpoint, resume)
    if output is not None and checkpoint is not None:
        checkpoint.replace_by(vectors, output)
    return vectors


def check_run(settings: Settings, seed: int, threads: int | None, memory: int) -> None:
    if not isinstance(settings, tuple(METHODS.values())):
        raise SettingError(
            f"settings must be SkipGram(), CBOW(), GloVe() or SVD(), not {settings!r}."
        )
    checked("seed", seed, 0, 2**62)
    checked("memory", memory, 0, 2**30)
    thread_count(threads)


def check_output(output: PathLike | None, resume: bool, inputs: Any) -> Path | None:
    """Refuse a bad output before any long work, and return where its checkpoint goes."""
    if output is None:
        if resume:
            raise SettingError("resume needs the output path of the run to resume.")
        return None
    check_store_output(output, KIND, inputs)
    return checkpoint_beside(output, resume)


def starting_vectors(start: Vectors | PathLike, settings: Settings) -> tuple[Vectors, Settings]:
    old = load_vectors(start)
    return old, continuing(settings, old)


def _corpus(source: Any, old: Vectors | None, threads: int | None, client: Client | None) -> Corpus:
    corpus = prepare(source, threads=threads, client=client)
    if old is not None and old.tokenizer is not None:
        ours, theirs = asdict(corpus.tokenizer), asdict(old.tokenizer)
        if changed := [n for n in ("lowercase", "stem", "tagger") if ours[n] != theirs[n]]:
            raise SettingError(
                "The starting vectors come from text that was prepared with another setting of "
                f"{' and '.join(changed)}. Prepare the new text with the same options."
            )
    return corpus


def _vocabulary(corpus: Corpus, min_count: int) -> Vocabulary:
    vocabulary = corpus.vocabulary.frequent(min_count)
    if not len(vocabulary):
        raise InputError(
            f"No word reaches the minimum count of {min_count}: the commonest is seen "
            f"{corpus.vocabulary.counts[0]:,} time(s). Give more text, or lower --min-count."
        )
    offsets = corpus.sentence_offsets
    for first in range(0, len(offsets), 10_000):  # Nearly always, the first block settles it.
        block = offsets[first : first + 10_001]
        known = np.flatnonzero(corpus.ids[block[0] : block[-1]] < len(vocabulary)) + block[0]
        if (np.diff(block.searchsorted(known[:1_000_000], "right")) == 0).any():
            return vocabulary
    raise InputError(
        f"No sentence holds two words that reach the minimum count of {min_count}, so there is "
        "nothing to learn from. Give running text, or lower --min-count."
    )


def _announcement(settings: Any, corpus: Corpus, vocabulary: Vocabulary) -> str:
    shown = ["dim", "window", "negative", "epochs", "min_count", "sample", "rate", "x_max"]
    shown += [name for name in ("subwords", "svd_start", "blend") if getattr(settings, name, 0)]
    values = {name: getattr(settings, name) for name in shown if hasattr(settings, name)}
    flags = (
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value:g}")
        for name, value in values.items()
    )
    return (
        f"Training {len(vocabulary):,} words on {len(corpus.ids):,} tokens: "
        f"--method {settings.method} {' '.join(flags)}"
    )


def _fit(job: Job, old: Vectors | None, checkpoint: Checkpoint | None, resume: bool) -> Vectors:
    pieces = Pieces.of(job.vocabulary.words, job.settings)
    continuation = None if old is None else Continuation(old, job.vocabulary, pieces)
    if job.settings.method == "svd":
        tables, losses = job.svd, list[float]()
    else:
        tables, losses = _descend(job, pieces, continuation, checkpoint, resume)
    vocabulary, (matrix, subwords) = job.vocabulary, finished(job, tables, pieces)
    if continuation:
        vocabulary, matrix, subwords = continuation.merged(matrix, subwords)
    provenance = {"method": job.settings.method, "settings": asdict(job.settings)}
    provenance |= {"seed": job.seed, "tokens": len(job.corpus.ids), "losses": losses}
    return Vectors(vocabulary, matrix, job.corpus.tokenizer, subwords, provenance)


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
        job.counts.discard()
    else:
        trainer = word2vec_trainer(job, tables, pieces, FROZEN if continuation else 0)
    losses = descend(trainer, job.settings, position, checkpoint)
    return trainer.tables(), losses
