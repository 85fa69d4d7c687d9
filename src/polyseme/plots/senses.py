"""A word's uses, and its HyperLex tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from polyseme.errors import InputError
from polyseme.plots.documents import captions
from polyseme.plots.figure import Plot
from polyseme.plots.projection import Method, describe, project
from polyseme.plots.scene import Scene
from polyseme.senses.context import Context, as_contexts, rows_by_word
from polyseme.senses.hyperlex import Branch, HyperLex
from polyseme.senses.induction import InducedSenses
from polyseme.senses.names import checked_senses
from polyseme.senses.summaries import summarize
from polyseme.vectors.nearest import Floats

MOST_USES = 5_000
MOST_HUBS = 8
TREE_WORDS = 36
TREE_DEPTH = 3  # Below a hub.


def sense_map(
    uses: Iterable[Context],
    senses: Iterable[Any] | None = None,
    *,
    vectors: Any = None,
    method: Method = "tsne",
    seed: int = 1,
) -> Plot:
    """Map one word's uses by their contexts, in a colour for each sense.

    ``senses`` has a label for each use, or None where it is unknown; without it, senses are
    induced. ``vectors`` are word vectors or a corpus to train them on, by default the uses.

    >>> uses = [Context(text, "bass") for text in ("a lake with bass", "a bass guitar")]
    >>> sense_map(uses, ["fish", "music"]).scene.title
    '2 uses of bass'
    """
    uses = as_contexts(uses)
    if len(rows_by_word(uses)) != 1:
        raise InputError("Give the uses of exactly one word.")
    model = InducedSenses(None if senses is None else 1, vectors=vectors, seed=seed).fit(uses)
    labels = list(model.predict(uses) if senses is None else senses)
    return Plot(uses_scene(uses, labels, model.embed(uses), method=method, seed=seed))


def uses_scene(
    uses: list[Context],
    senses: list[Any],
    points: Floats,
    *,
    most: int = MOST_USES,
    method: Method = "tsne",
    seed: int = 1,
) -> Scene:
    senses = checked_senses(uses, senses)
    summaries = summarize(uses, senses, words=4, lines=0)
    numbers = {summary.sense: number for number, summary in enumerate(summaries)}
    rows = np.linspace(0, len(uses) - 1, min(most, len(uses))).round().astype(int)
    groups = np.array([numbers.get(senses[row] or "", -1) for row in rows])
    layout = project(points[rows], method, seed=seed)
    return Scene(
        f"{len(rows):,} of " * (len(rows) < len(uses)) + f"{len(uses):,} uses of {uses[0].word}",
        layout,
        subtitle=describe(method, len(rows)),
        notes=[uses[row].line() for row in rows],
        groups=groups.tolist(),
        legend=[f"{s.sense} ({s.share:.0%}): {', '.join(s.words)}" for s in summaries],
        captions=captions(layout, groups, list(numbers)),
    )


def hyperlex_tree(model: HyperLex, word: str | None = None) -> Plot:
    """Draw a fitted HyperLex's first hubs, each with the main branches of its spanning tree.

    >>> texts = ["lake boat rod bait net bass", "bass drums band song tune amp"] * 10
    >>> hyperlex_tree(HyperLex().fit(Context(text, "bass") for text in texts)).scene.title
    'HyperLex tree of bass'
    """
    if not isinstance(model, HyperLex):
        raise InputError(f"Only a HyperLex model has a tree, not {type(model).__name__}.")
    tree = model.tree(word)
    target = tree[0].parent
    hubs = [branch.word for branch in tree if branch.parent == target]
    shown = _main_branches(tree, hubs[:MOST_HUBS])
    labels = [target, *(branch.word for branch in shown)]
    links = [(labels.index(branch.parent), place) for place, branch in enumerate(shown, 1)]
    senses = list(dict.fromkeys(branch.sense for branch in shown))
    drawn = min(len(hubs), MOST_HUBS)
    return Plot(
        Scene(
            f"HyperLex tree of {target}",
            _tidy_layout(links),
            subtitle=f"{drawn} of {len(hubs)} hubs (bold); {len(shown)} of {len(tree):,} words.",
            mark="tree",
            labels=labels,
            notes=["", *(f"sense {b.sense}, distance {b.distance:.2f}" for b in shown)],
            groups=[-1, *(senses.index(branch.sense) for branch in shown)],
            links=links,
            strong=list(range(drawn + 1)),
            stretch=100,
        )
    )


def _main_branches(tree: list[Branch], hubs: list[str]) -> list[Branch]:
    """The hubs, and under each the words with most descendants. A parent outranks its children."""
    below: Counter[str] = Counter()
    for branch in reversed(tree):
        below[branch.parent] += below[branch.word] + 1
    hub_of = {hub: hub for hub in hubs}
    depth = dict.fromkeys(hubs, 0)
    taken: Counter[str] = Counter()
    for branch in sorted(tree, key=lambda branch: (-below[branch.word], branch.distance)):
        hub = hub_of.get(branch.parent)
        if hub and depth[branch.parent] < TREE_DEPTH and taken[hub] < TREE_WORDS // len(hubs):
            hub_of[branch.word], depth[branch.word] = hub, depth[branch.parent] + 1
            taken[hub] += 1
    return [branch for branch in tree if branch.word in hub_of]


def _tidy_layout(links: list[tuple[int, int]]) -> np.ndarray:
    """Depth runs to the right. Each leaf has a row, and a parent faces its children's middle."""
    children = defaultdict(list)
    for parent, child in links:
        children[parent].append(child)
    points, rows = np.zeros((len(links) + 1, 2)), iter(range(0, -len(links) - 1, -1))

    def place(node: int, depth: int) -> float:
        heights = [place(child, depth + 1) for child in children[node]] or [next(rows)]
        points[node] = depth, (heights[0] + heights[-1]) / 2
        return float(points[node, 1])

    place(0, 0)
    return points
