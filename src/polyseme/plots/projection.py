"""From many dimensions to two."""

from typing import Literal, get_args

import numpy as np

from polyseme.documents.components import leading_components
from polyseme.errors import SettingError
from polyseme.training.settings import checked
from polyseme.vectors.nearest import Floats, unit_rows

Method = Literal["tsne", "pca"]
FEWEST_FOR_TSNE = 10
STRETCH = {"tsne": 1.6, "pca": 1.0}  # t-SNE keeps no distances that stretching could spoil.
ROOMY_ATTRACTION = 0.55
LARGE_MAP, LARGE_ATTRACTION = 10_000, 1.3  # Without more pull, a large map is one even disc.


def project(
    vectors: Floats, method: Method = "tsne", *, seed: int = 1, roomy: bool = False
) -> Floats:
    """A point in the plane for each row. Only the rows' directions count.

    t-SNE keeps neighbours together, and PCA keeps long distances and straight lines. Fewer than
    ten rows have no neighbourhoods to keep, so they always get PCA. A ``roomy`` t-SNE map
    has looser clumps, which leaves space for labels.

    >>> project(np.eye(3, dtype=np.float32), "pca").shape
    (3, 2)
    """
    if method not in get_args(Method):
        raise SettingError(f"method must be 'tsne' or 'pca', not {method!r}.")
    checked("seed", seed, 0, 2**32 - 1)
    points = unit_rows(np.asarray(vectors, np.float32))
    flat = leading_components(points - points.mean(axis=0), 2)
    flat = np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))
    if method == "pca" or len(points) < FEWEST_FOR_TSNE:
        return flat
    from polyseme.plots.tsne import tsne

    attraction = ROOMY_ATTRACTION if roomy else LARGE_ATTRACTION if len(points) > LARGE_MAP else 1
    return tsne(points, flat, seed, attraction)


def describe(method: Method, points: int) -> str:
    """How to read a map."""
    if method == "pca" or points < FEWEST_FOR_TSNE:
        return "PCA: the two directions of greatest spread."
    return "t-SNE: close points are alike, and long distances mean little."
