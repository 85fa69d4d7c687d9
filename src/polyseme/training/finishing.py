"""From trained tables to the vectors that users get."""

import numpy as np
from numpy.typing import NDArray

from polyseme.training.job import Job
from polyseme.training.pieces import Pieces
from polyseme.training.settings import POWER
from polyseme.training.workshop import Floats
from polyseme.vectors.nearest import unit_rows
from polyseme.vectors.subwords import Subwords

LEAST_TO_CENTER = 10  # With fewer words, centring alone would make them look like opposites.


def finished(job: Job, tables: list[Floats], pieces: Pieces) -> tuple[Floats, Subwords | None]:
    settings, dim = job.settings, job.settings.dim
    matrix = np.array(pieces.compose(tables[0])[:, :dim])
    ngrams = tables[0][pieces.words :, :dim]
    center = settings.center and len(matrix) >= LEAST_TO_CENTER
    if center and len(ngrams):  # An unseen word has no context vector, so it has its own centre.
        ngrams -= _centre(matrix, job.vocabulary.counts)
    if settings.add_context:
        matrix += tables[1][:, :dim]
    if center:
        matrix -= _centre(matrix, job.vocabulary.counts)
    if getattr(settings, "blend", 0):
        counted = job.svd[0] + job.svd[1]
        counted -= center * _centre(counted, job.vocabulary.counts)
        matrix = _blended(matrix, counted, settings.blend)
    if not len(ngrams):
        return matrix, None
    shape = settings.shortest, settings.longest, settings.buckets
    return matrix, Subwords(*shape, pieces.used, np.ascontiguousarray(ngrams))


def _centre(matrix: Floats, counts: NDArray[np.int64]) -> Floats:
    """Weighted as the noise is. The plain mean would be that of the many rare words."""
    weights = counts**POWER
    centre: Floats = (weights / weights.sum()).astype(np.float32) @ matrix
    return centre


def _blended(learnt: Floats, counted: Floats, share: float) -> Floats:
    """Rotate the SVD vectors onto the learnt ones, and average: their errors differ."""
    lengths = np.linalg.norm(learnt, axis=1, keepdims=True)
    counted = unit_rows(counted)
    left, _, right = np.linalg.svd(counted.T @ unit_rows(learnt))
    blend: Floats = counted @ (left @ right)
    blend *= share * lengths
    blend += (1 - share) * learnt
    return blend
