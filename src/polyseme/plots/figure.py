"""A scene as a Matplotlib figure: its page, its heading and legend, and its files."""

import io
import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from polyseme.errors import SettingError, warn
from polyseme.plots.drawing import (
    FAINT_INK,
    INK,
    MOST_LABELS,
    draw_chart,
    draw_labels,
    draw_map,
    shown,
)
from polyseme.plots.pages import figure_page
from polyseme.plots.scene import Scene, group_colour
from polyseme.storage.files import PathLike, check_file_output, writing_file

FORMATS = (".png", ".svg", ".pdf", ".html")
LEGEND_ROW = 0.2  # Inches, like every other length of the page.
# Dollar signs and backslashes in a user's words are text, not formulas.
_PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False}
_EDITABLE_TEXT: Any = {"svg.fonttype": "none", "pdf.fonttype": 42}


class Plot(Figure):
    """A Matplotlib figure that can also save itself as an interactive page.

    >>> import numpy as np
    >>> plot = Plot(Scene("Two words", np.array([[0.0, 0], [1, 1]]), labels=["otter", "weir"]))
    >>> [text.get_text() for text in plot.axes[0].texts]
    ['otter', 'weir']
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        characters = sum(min(len(label), 40) + 2 for label in scene.labels[:MOST_LABELS])
        width = 6.4 if scene.axes else max(7.5, 0.3 * math.sqrt(characters))
        legend_columns = 1 if len(scene.legend) < 4 else 2
        legend = LEGEND_ROW * math.ceil(len(scene.legend) / legend_columns)
        height = width * (0.62 if scene.axes else 0.8) + legend
        super().__init__(figsize=(width, height), facecolor="white")
        self.set_layout_engine("none")
        # The frame is fixed before the labels are placed, as they are measured against it.
        left, bottom = (0.85, 0.6 + legend) if scene.axes else (0.2, 0.2 + legend)
        frame = width - left - 0.2, height - bottom - (0.7 if scene.subtitle else 0.5)
        with rc_context(_PLAIN_TEXT), _missing_glyphs():
            axes = self.add_axes(
                (left / width, bottom / height, frame[0] / width, frame[1] / height)
            )
            self._heading(0.2 / width, height)
            if scene.axes:
                draw_chart(axes, scene, scene.axes)
            else:
                draw_map(axes, scene, frame)
            self._unlabelled = draw_labels(axes, scene, frame)
            if scene.legend:
                self._legend(legend_columns)

    def save(self, path: PathLike) -> None:
        """Write PNG, SVG, PDF or a self-contained interactive page, by the file's extension."""
        check_plot_output(path)
        with writing_file(path) as draft:
            if draft.suffix.lower() == ".html":
                draft.write_text(figure_page(self.scene), "utf-8")
                return
            if self._unlabelled:
                warn(
                    f"{self._unlabelled:,} labels had no room and were left out. "
                    "An .html plot shows them as you zoom in."
                )
            with rc_context(_EDITABLE_TEXT), _missing_glyphs() as missing:
                self.savefig(draft, dpi=200)
            if missing and draft.suffix.lower() != ".svg":
                warn(
                    "Matplotlib's font lacks some of these letters, which are drawn as boxes. "
                    "Write .svg or .html, or set font.family in Matplotlib's settings."
                )

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()

    def _heading(self, left: float, height: float) -> None:
        title, subtitle = shown(self.scene.title, 70), shown(self.scene.subtitle, 110)
        self.text(left, 1 - 0.32 / height, title, size=12, weight="bold", color=INK)
        self.text(left, 1 - 0.53 / height, subtitle, size=8.5, color=FAINT_INK)

    def _legend(self, columns: int) -> None:
        names = [shown(name, 104 // columns) for name in self.scene.legend]
        keys = [Line2D([], [], ls="", marker="o", color=group_colour(g)) for g in range(len(names))]
        legend = self.legend(
            keys, ["-"] * len(keys), loc="lower left", ncols=columns, fontsize=8.5, frameon=False
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)  # Given earlier, a name that starts with "_" would be dropped.


def check_plot_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise SettingError(f"Cannot write {path}: name a .png, .svg, .pdf or .html file.")
    check_file_output(path, inputs)


@contextmanager
def _missing_glyphs() -> Iterator[list[warnings.WarningMessage]]:
    """Collect Matplotlib's warnings, which come one for each letter that its font lacks."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", "Glyph .* missing")
        yield caught
