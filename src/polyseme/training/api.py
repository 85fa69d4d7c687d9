"""Train vectors on text, by any method."""

from concurrent.futures import ThreadPoolExecutor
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
from polyseme.storage.arrays import blocks
from polyseme.storage.files import PathLike
from polyseme.storage.stores import check_store_output
from polyseme.text.sources import as_paths
from polyseme.training.checkpoints import Checkpoint, checkpoint_beside
from polyseme.training.continuation import continuing, prepared_alike
from polyseme.training.defaults import completed
from polyseme.training.fitting import fit
from polyseme.training.job import Job
from polyseme.training.settings import MEMORY_MB, METHODS, Settings, SkipGram, checked
from polyseme.training.workshop import Workshop, scratch_folder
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
    checkpoint_path = check_output(output, resume, [*_paths(source), *_paths(start)])
    old, settings = (None, settings) if start is None else starting_vectors(start, settings)
    corpus = prepare(source, threads=threads, client=client)
    corpus, tokenizer = (corpus, corpus.tokenizer) if old is None else prepared_alike(corpus, old)
    picked = completed(settings, len(corpus.ids))
    vocabulary = _vocabulary(corpus, picked.min_count)
    progress.note(_announcement(picked, corpus, vocabulary))
    threads = thread_count(threads)
    with (
        scratch_folder(output) as scratch,
        ThreadPoolExecutor(threads) as pool,
        threadpool_limits(1, "blas"),  # The last bits of a threaded product depend on the threads.
    ):
        workshop = Workshop(scratch, threads, client, memory << 20, pool)
        job = Job(corpus, tokenizer, vocabulary, picked, int(seed), workshop)
        checkpoint = Checkpoint(checkpoint_path, job.identity(old)) if checkpoint_path else None
        return fit(job, old, checkpoint, resume, output)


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


def _paths(given: Any) -> list[PathLike]:
    return [] if isinstance(given, Corpus | Vectors | None) else [*(as_paths(given) or ())]


def _vocabulary(corpus: Corpus, min_count: int) -> Vocabulary:
    vocabulary = corpus.vocabulary.frequent(min_count)
    if not len(vocabulary):
        raise InputError(
            f"No word reaches the minimum count of {min_count}: the commonest is seen "
            f"{corpus.vocabulary.counts[0]:,} time(s). Give more text, or lower --min-count."
        )
    offsets = corpus.sentence_offsets
    sentences = np.zeros(0, np.intp)
    for block in blocks(len(corpus.ids), 100_000):  # Nearly always, the first block settles it.
        known = np.flatnonzero(corpus.ids[block] < len(vocabulary)) + block.start
        sentences = np.append(sentences[-1:], offsets.searchsorted(known, "right"))
        if (np.diff(sentences) == 0).any():
            return vocabulary
    raise InputError(
        f"No sentence holds two words that reach the minimum count of {min_count}, so there is "
        "nothing to learn from. Give running text, or lower --min-count."
    )


def _announcement(settings: Any, corpus: Corpus, vocabulary: Vocabulary) -> str:
    usual = ["dim", "window", "negative", "epochs", "min_count", "sample", "rate", "x_max"]
    quiet = asdict(type(settings)()) | {"blend": 0.0, "center": True}
    flags = [
        _flag(name, value)
        for name, value in asdict(settings).items()
        if name in usual or value != quiet[name]
    ]
    return (
        f"Training {len(vocabulary):,} words on {len(corpus.ids):,} tokens: "
        f"--method {settings.method} {' '.join(flags)}"
    )


def _flag(name: str, value: float) -> str:
    name = name.replace("_", "-")
    return (
        f"--{'' if value else 'no-'}{name}" if isinstance(value, bool) else f"--{name} {value:.8g}"
    )
