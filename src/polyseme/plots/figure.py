"""Draw a scene with Matplotlib."""

import io
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, NullFormatter

from polyseme.errors import SettingError, warn
from polyseme.plots.labels import place_labels
from polyseme.plots.pages import figure_page
from polyseme.plots.scene import PALETTE, Axis, Scene, group_colour, shorten
from polyseme.storage.files import PathLike, check_file_output, writing_file

FORMATS = (".png", ".svg", ".pdf", ".html")
MOST_LABELS = 1000
LABEL_SIZE = 9
INK, FAINT_INK, RULE = "#1d2330", "#5d6675", "#e3e6eb"
LEGEND_ROW = 0.2  # Inches, like every other length of the page.
# Dollar signs and backslashes in a user's words are text, not formulas.
_PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False}
_CONTROLS = dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], "\ufffd")  # XML, so SVG, forbids them.


class Plot(Figure):
    """A Matplotlib figure that can also save itself as an interactive page.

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
        with rc_context(_PLAIN_TEXT):
            axes = self.add_axes(
                (left / width, bottom / height, frame[0] / width, frame[1] / height)
            )
            self._heading(0.2 / width, height)
            if scene.axes:
                _draw_chart(axes, scene, scene.axes)
            else:
                _draw_map(axes, scene, frame)
            self._unlabelled = _draw_labels(axes, scene, frame)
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
            with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):  # Text stays editable.
                self.savefig(draft, dpi=200)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()

    def _heading(self, left: float, height: float) -> None:
        title, subtitle = _shown(self.scene.title, 70), _shown(self.scene.subtitle, 110)
        self.text(left, 1 - 0.32 / height, title, size=12, weight="bold", color=INK)
        self.text(left, 1 - 0.53 / height, subtitle, size=8.5, color=FAINT_INK)

    def _legend(self, columns: int) -> None:
        names = [_shown(name, 104 // columns) for name in self.scene.legend]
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


def _shown(text: str, limit: int) -> str:
    return shorten(text, limit).translate(_CONTROLS)


def _draw_chart(axes: Axes, scene: Scene, scales: tuple[Axis, Axis]) -> None:
    x, y = scene.points.T
    if scene.mark == "bars":
        axes.bar(x[:-1], y[:-1], np.diff(x), align="edge", color=PALETTE[0], ec="white", lw=0.5)
    else:
        groups = np.asarray(scene.groups or [0] * len(x))
        for group in np.unique(groups):
            line = groups == group
            marker = "o" if line.sum() <= 50 else ""
            axes.plot(x[line], y[line], color=group_colour(group), marker=marker, ms=3.5, lw=1.6)
    named = [point for point, label in enumerate(scene.labels) if label]
    axes.plot(x[named], y[named], "o", color=PALETTE[0], ms=4)
    axes.set(
        xscale="log" if scales[0].log else "linear", yscale="log" if scales[1].log else "linear"
    )
    for drawn, scale, values in zip((axes.xaxis, axes.yaxis), scales, (x, y), strict=True):
        drawn.set_label_text(scale.label, size=9, color=FAINT_INK)
        drawn.set_major_formatter(lambda value, _: f"{value:,.10g}")
        drawn.set_minor_formatter(NullFormatter())
        if not scale.log and np.all(values == values.round()):
            drawn.set_major_locator(
                MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            )
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(FAINT_INK)
    axes.tick_params(which="both", labelsize=8.5, colors=FAINT_INK)
    axes.set_axisbelow(True)
    axes.grid(axis="y", color=RULE)
    axes.autoscale_view()


def _draw_map(axes: Axes, scene: Scene, frame: tuple[float, float]) -> None:
    points, count = scene.points, len(scene.points)
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.subtract(frame, (1.5 if scene.labels else 0.3, 0.4))
    scale = np.where(high > low, high - low, 1e-6) / room
    half = np.maximum(scale, scale.max() / scene.stretch) * np.divide(frame, 2)
    left, bottom = (low + high) / 2 - half
    axes.set(xlim=(left, left + 2 * half[0]), ylim=(bottom, bottom + 2 * half[1]))
    axes.set_axis_off()
    if scene.mark == "arrows":
        for tail, head in scene.links:
            style = {"arrowstyle": "-|>", "color": scene.colour(head), "alpha": 0.55, "shrinkB": 4}
            axes.annotate("", tuple(points[head]), tuple(points[tail]), arrowprops=style)
    elif scene.links:
        colours = [scene.colour(head) for _, head in scene.links]
        lines = list(points[np.asarray(scene.links)])
        axes.add_collection(LineCollection(lines, colors=colours, alpha=0.35, linewidths=0.9))
    if scene.mark == "tree":
        return
    areas = np.full(count, np.clip(22_000 / count, 1.5, 14 if scene.labels else 28))
    areas[list(scene.strong)] = 40
    colours = [scene.colour(point) for point in range(count)]
    x, y = points.T
    axes.scatter(x, y, areas, colours, lw=0, alpha=0.8, zorder=2, rasterized=count > 5000)


def _draw_labels(axes: Axes, scene: Scene, frame: tuple[float, float]) -> int:
    """Write the captions and the labels that fit. Returns how many did not."""
    strong = set(scene.strong)
    named = [point for point, label in enumerate(scene.labels) if label]
    chosen = sorted(named, key=lambda point: point not in strong)[:MOST_LABELS]
    entries = [(c.text, (c.x, c.y), group_colour(c.group), True) for c in scene.captions] + [
        (scene.labels[p], scene.points[p], scene.colour(p) if scene.groups else INK, p in strong)
        for p in chosen
    ]
    if not entries:
        return 0
    texts = [_shown(text, 40) for text, *_ in entries]
    fonts = [
        FontProperties(size=LABEL_SIZE + bold, weight="bold" if bold else "normal")
        for *_, bold in entries
    ]
    sizes = np.array([_size(text, font) for text, font in zip(texts, fonts, strict=True)])
    sizes[: len(scene.captions)] += 4
    extent = np.multiply(frame, 72)
    to_frame = axes.transData + axes.transAxes.inverted()
    anchors = to_frame.transform([anchor for _, anchor, *_ in entries]) * extent
    ends = scene.points[np.array(scene.links, int).reshape(-1, 2)]
    along_links = np.linspace(ends[:, 0], ends[:, 1], 30).reshape(-1, 2)
    dots = to_frame.transform(np.vstack([scene.points[:MOST_LABELS], along_links])) * extent
    centred = len(entries) if scene.mark == "tree" else len(scene.captions)
    places = place_labels(anchors, sizes, tuple(extent), dots, centred)
    for number, place in enumerate(places):
        if place is None:
            continue
        _, anchor, colour, _ = entries[number]
        leader = {"arrowstyle": "-", "color": colour, "alpha": 0.45, "lw": 0.5, "shrinkA": 0}
        backing = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": "none", "alpha": 0.92}
        axes.annotate(
            texts[number],
            (anchor[0], anchor[1]),
            (place.dx, place.dy),
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
            fontproperties=fonts[number],
            arrowprops=leader if place.far else None,
            bbox=backing if number < centred else {"pad": 0, "visible": False},
        )
    return len(named) - len(chosen) + places[len(scene.captions) :].count(None)


def _size(text: str, font: FontProperties) -> tuple[float, float]:
    """A label's box in points, with a margin for renderers that set it a little wider."""
    width, height, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return 1.04 * width + 2, max(height, 1.2 * font.get_size_in_points()) + 0.5
