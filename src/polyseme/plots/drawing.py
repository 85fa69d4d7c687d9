"""Draw a scene's marks and labels on Matplotlib axes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, NullFormatter

from polyseme.plots.labels import place_labels
from polyseme.plots.scene import PALETTE, Axis, Scene, group_colour, shorten

MOST_LABELS = 1000
LABEL_SIZE = 9
INK, FAINT_INK, RULE = "#1d2330", "#5d6675", "#e3e6eb"
_CONTROLS = dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], "\ufffd")  # XML, so SVG, forbids them.


def shown(text: str, limit: int) -> str:
    return shorten(text, limit).translate(_CONTROLS)


def draw_chart(axes: Axes, scene: Scene, scales: tuple[Axis, Axis]) -> None:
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


def draw_map(axes: Axes, scene: Scene, frame: tuple[float, float]) -> None:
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


def draw_labels(axes: Axes, scene: Scene, frame: tuple[float, float]) -> int:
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
    texts = [shown(text, 40) for text, *_ in entries]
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
