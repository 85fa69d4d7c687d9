"""The tables that gradient descent starts from."""

import numpy as np

from polyseme.kernels.simd import aligned_copy, aligned_zeros
from polyseme.training.glove import new_table
from polyseme.training.job import Job
from polyseme.training.pieces import Pieces
from polyseme.training.svd import noise_rows
from polyseme.training.workshop import Floats

SVD_LENGTH = 2.0  # About the length of a trained vector.
LONGEST = 5.0  # Rare words that meet only each other get far longer SVD vectors than they earn.


def word2vec_start(job: Job, pieces: Pieces) -> list[Floats]:
    words, dim = len(job.vocabulary), job.settings.dim
    guesses = _svd_guesses(job) if job.settings.svd_start else None
    inputs = _random_table(job, words + len(pieces.used), job.seed)
    if guesses is None:
        return [inputs, aligned_zeros(words, dim)]
    inputs[:words, :dim] += guesses.pop(0) * np.diff(pieces.offsets)[:, None].astype(np.float32)
    return [inputs, aligned_copy(guesses.pop())]


def glove_start(job: Job) -> list[Floats]:
    """Biases start where they alone would predict the counts of independent words."""
    words, dim, totals = len(job.vocabulary), job.settings.dim, job.counts.totals + 1
    noise = [_random_table(job, words, job.seed + side)[:, :dim] for side in (0, 1)]
    biases = np.log(totals / np.sqrt(totals.sum()))
    if not job.settings.svd_start:
        return [new_table(vectors, biases) for vectors in noise]
    return [new_table(a + b, biases) for a, b in zip(noise, _svd_guesses(job), strict=True)]


def _svd_guesses(job: Job) -> list[Floats]:
    guesses = [vectors - vectors.mean(axis=0) for vectors in job.svd]
    for vectors in guesses:
        vectors *= SVD_LENGTH * len(vectors) ** 0.5 / max(float(np.linalg.norm(vectors)), 1e-6)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        vectors *= LONGEST / np.maximum(lengths, LONGEST)
    return guesses


def _random_table(job: Job, size: int, seed: int) -> Floats:
    """Uniform in (-1 / dim, 1 / dim)."""
    dim = job.settings.dim
    table = aligned_zeros(size, dim)
    job.workshop.fill(table[:, :dim], lambda rows: noise_rows(seed, dim, rows) * (2 / dim))
    return table
