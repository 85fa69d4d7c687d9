"""The principal axes of rows, through the origin."""

import numpy as np
from numpy.typing import NDArray


def principal_axes(points: NDArray[np.floating]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The sum of squares along each principal axis, and the axes as columns, longest first."""
    squares, axes = np.linalg.eigh((points.T @ points).astype(np.float64))
    # An axis has no sign of its own; fixing one makes maps repeatable between machines.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
    return squares[::-1], axes[:, ::-1]
