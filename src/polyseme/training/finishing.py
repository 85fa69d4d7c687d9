"""From trained tables to the vectors that users get."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.storage.arrays import blocks
from polyseme.training.job import Job
from polyseme.training.pieces import Pieces
from polyseme.training.settings import POWER
from polyseme.training.workshop import Floats
from polyseme.vectors.nearest import unit_rows
from polyseme.vectors.subwords import Subwords

LEAST_TO_CENTER = 10  # With fewer words, centring alone would make them look like opposites.


def finished(job: Job, tables: list[Floats], pieces: Pieces) -> tuple[Floats, Subwords | None]:
    settings, dim = job.settings, job.settings.dim
    words, contexts = pieces.compose(tables[0])[:, :dim], tables[1][:, :dim]
    ngrams = tables[0][pieces.words :, :dim]
    center = settings.center and len(words) >= LEAST_TO_CENTER
    if center and len(ngrams):  # An unseen word has no context vector, so it has its own centre.
        ngrams -= _centre(words, job.vocabulary.counts)
    matrix = _summed(job, [words, contexts] if settings.add_context else [words], center)
    if getattr(settings, "blend", 0):
        _blend(job, matrix, _summed(job, job.svd, center))
    if not len(ngrams):
        return matrix, None
    shape = settings.shortest, settings.longest, settings.buckets
    # The n-grams are most of the run's memory, so they lose their padding within their own table.
    packed = tables[0].reshape(-1)[: ngrams.size].reshape(ngrams.shape)
    for rows in blocks(len(ngrams), 4096):
        packed[rows] = ngrams[rows]
    return matrix, Subwords(*shape, pieces.used, packed)


def _summed(job: Job, matrices: list[Floats], center: bool) -> Floats:
    start = -sum(_centre(matrix, job.vocabulary.counts) for matrix in matrices if center)
    total = np.empty(matrices[0].shape, np.float32)
    return job.workshop.fill(total, lambda rows: sum((part[rows] for part in matrices), start))


def _centre(matrix: Floats, counts: NDArray[np.int64]) -> Floats:
    """Weighted as the noise is. The plain mean would be that of the many rare words."""
    weights = counts**POWER
    centre: Floats = (weights / weights.sum()).astype(np.float32) @ matrix
    return centre


def _blend(job: Job, learnt: Floats, counted: Floats) -> None:
    """Rotate the SVD vectors onto the learnt ones, and average: their errors differ."""
    workshop, share = job.workshop, job.settings.blend

    def agreement(rows: slice) -> Floats:
        return unit_rows(counted[rows]).T @ unit_rows(learnt[rows])

    def blended(rows: slice) -> Any:
        lengths = np.linalg.norm(learnt[rows], axis=1, keepdims=True)
        return share * lengths * (unit_rows(counted[rows]) @ rotation) + (1 - share) * learnt[rows]

    left, _, right = np.linalg.svd(sum(workshop.by_rows(agreement, len(learnt))))
    rotation = left @ right
    workshop.fill(learnt, blended)
