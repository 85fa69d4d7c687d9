"""Place labels near their points, so that none covers another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float64]

GAPS = (4, 9, 16, 26, 38, 52, 70)  # From a point to its label's edge, in typographic points.
_ANGLES = np.radians([0, 180, 90, 270, 35, 145, 325, 215, 65, 115, 295, 245])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
DOT_RADIUS = 2.5


class Place(NamedTuple):
    """Where a label's centre lies from its point, and whether it is far enough to need a line."""

    dx: float
    dy: float
    far: bool


def place_labels(
    anchors: Boxes, sizes: Boxes, frame: tuple[float, float], dots: Boxes, centred: int = 0
) -> list[Place | None]:
    """Give each label in turn the nearest free place inside ``frame``, or None if there is none.

    A place that covers one of ``dots`` is not free. The first ``centred`` labels name regions:
    they may cover dots, and sit on their anchors if they can.

    >>> anchors = np.array([[50.0, 50], [50, 50]])
    >>> [place.dx for place in place_labels(anchors, np.full((2, 2), 20.0), (100, 100), anchors)]
    [14.0, -14.0]
    """
    taken = np.hstack([dots - DOT_RADIUS, dots + DOT_RADIUS])
    gaps = np.repeat(GAPS, len(_DIRECTIONS))
    directions = np.tile(_DIRECTIONS, (len(GAPS), 1))
    places: list[Place | None] = []
    for number, (anchor, size) in enumerate(zip(anchors, sizes, strict=True)):
        offsets = directions * gaps[:, None] + (directions * 2).clip(-1, 1) * size / 2
        obstacles = taken
        if number < centred:
            offsets, obstacles = np.vstack([[0, 0], offsets[:-1]]), taken[len(dots) :]
        boxes = np.hstack([anchor + offsets - size / 2, anchor + offsets + size / 2])
        reach = np.hstack([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])[None]
        nearby = obstacles[_overlaps(reach, obstacles)[0]]
        inside = (boxes[:, :2] >= 0).all(axis=1) & (boxes[:, 2:] <= frame).all(axis=1)
        free = np.flatnonzero(inside & ~_overlaps(boxes, nearby).any(axis=1))
        if not free.size:
            places.append(None)
            continue
        taken = np.vstack([taken, boxes[free[0]]])
        dx, dy = offsets[free[0]].tolist()
        places.append(Place(dx, dy, number >= centred and bool(gaps[free[0]] > GAPS[0])))
    return places


def _overlaps(first: Boxes, second: Boxes) -> NDArray[np.bool_]:
    """For each pair of boxes (left, bottom, right, top), whether they meet."""
    meet = (first[:, None, :2] < second[:, 2:]) & (first[:, None, 2:] > second[:, :2])
    return np.asarray(meet[..., 0] & meet[..., 1])
