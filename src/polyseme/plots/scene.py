"""What a figure shows, apart from how it is drawn. Matplotlib and the browser both draw this."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Neighbours in this list differ in lightness too, and each is dark enough for text on white.
PALETTE = (
    *("#2166ac", "#d95f02", "#1b8a6b", "#b2307f", "#6a4fb3", "#8a6d00", "#c62828", "#0090a8"),
    *("#5c8a16", "#7b4a2d", "#e0569b", "#24306e", "#c98a00", "#0b5d3b", "#9c6ade", "#7d1535"),
    *("#4f94d4", "#e5604d", "#4a5a66", "#8f9400"),
)
UNGROUPED = "#8a919b"


@dataclass(frozen=True)
class Axis:
    label: str
    log: bool = False


class Caption(NamedTuple):
    """Text that names a whole region."""

    x: float
    y: float
    text: str
    group: int


@dataclass(frozen=True)
class Scene:
    """Points, and what to write beside them. Where labels compete, the earlier point wins.

    With ``axes`` it is a chart and without them a map. The points of "bars" are each bar's left
    edge and height, and then the last right edge. "arrows" are dots whose links have heads, and the
    labels of a "tree" stand in place of its dots.
    """

    title: str
    points: NDArray[np.floating[Any]]
    mark: Literal["dots", "arrows", "tree", "line", "bars"] = "dots"
    subtitle: str = ""
    labels: Sequence[str] = ()
    notes: Sequence[str] = ()  # Shown when the pointer is on a point.
    groups: Sequence[int] = ()  # Each point's colour; -1 is grey.
    legend: Sequence[str] = ()  # Each group's name.
    links: Sequence[tuple[int, int]] = ()
    strong: Sequence[int] = ()  # Points drawn larger, with bold labels.
    captions: Sequence[Caption] = ()
    axes: tuple[Axis, Axis] | None = None
    stretch: float = 1  # How far one axis of a map may be stretched to fill the frame.

    def colour(self, point: int) -> str:
        return group_colour(self.groups[point] if self.groups else 0)

    def to_json(self) -> dict[str, Any]:
        x, y = np.asarray(self.points, np.float64).round(4).T.tolist()
        fields = {name: value for name, value in vars(self).items() if name != "points"}
        axes = self.axes and [asdict(axis) for axis in self.axes]
        return fields | {"x": x, "y": y, "axes": axes, "palette": PALETTE, "grey": UNGROUPED}


def group_colour(group: int) -> str:
    return UNGROUPED if group < 0 else PALETTE[group % len(PALETTE)]


def shorten(text: str, limit: int) -> str:
    """One line of at most ``limit`` characters.

    >>> shorten("the  otter\\nswam away", 12)
    'the otter s…'
    """
    line = " ".join(text[: 20 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
