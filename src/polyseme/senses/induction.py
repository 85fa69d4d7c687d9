"""The induction default: clusters of context vectors, as many as the uses bear out."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from polyseme.documents.kmeans import centroids, kmeans, largest_first, memberships
from polyseme.errors import warn
from polyseme.senses.deciders import Decider
from polyseme.senses.distinctive import best_words, distinctiveness
from polyseme.senses.examples import Examples, Reals
from polyseme.senses.linear import learn_weights
from polyseme.senses.model import VectorModel
from polyseme.senses.neighbourhood import diffuse, neighbour_graph
from polyseme.vectors.nearest import Floats, Rows, unit_rows

MOST_SENSES = 8
FEWEST_USES = 8  # For each sense, when their number is chosen.
NEIGHBOURS = 8
BALANCE = 0.15  # Silhouettes alone would rather split off a few near copies than part two senses.
MOST_ALIKE = 0.55  # Two clusters of a greater `_likeness` are parts of one sense.
LINK_POWER = 0.25
FEWEST_LINKS = 0.1  # Near copies link only to one another, however like the rest they are.
ISLAND_SHARE, ISLAND_COSINE = 0.1, 0.4
TRUST = 0.2


@dataclass(eq=False)
class InducedSenses(VectorModel):
    """Find each word's senses with no labels. The answer may be one, unless `k` fixes it.

    Context vectors are averaged with their neighbours and clustered, and a linear model learns
    the clusters, so that any new use gets a sense with evidence. A sense is named after its most
    distinctive word. `vectors` and `encoder` are as for `LinearSenses`.

    >>> from polyseme.senses import Context
    >>> texts = ["the lake is full of bass", "she plays bass guitar"] * 10
    >>> sorted(InducedSenses().fit(Context(text, "bass") for text in texts).senses_["bass"])
    ['guitar', 'lake']
    """

    method = "clusters"
    induces = True
    most_unlabelled = 3000

    k: int | None = None

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        uses = len(examples.contexts)
        if self.k is None and uses < 2 * FEWEST_USES:
            warn(f"{examples.word} has too few uses ({uses}) to tell senses apart: it gets one.")
        labels = find_senses(examples.vectors, examples.topics, self.k, self.seed)
        found = examples.relabelled([""] * (labels.max() + 1), labels)
        return _names(found), learn_weights(found, np.full(uses, TRUST))


def find_senses(points: Floats, topics: Floats, k: int | None, seed: int) -> Rows:
    """Cluster unit rows, whose `topics` tell which clusters are one. Cluster 0 is the largest."""
    graph = neighbour_graph(points, NEIGHBOURS)
    smooth = unit_rows(diffuse(graph, points, 0.8))
    if k is not None:
        return kmeans(smooth, min(k, len(points)), seed=seed)
    sizes = range(2, min(MOST_SENSES, len(points) // FEWEST_USES) + 1)
    if not (candidates := [kmeans(smooth, size, seed=seed, restarts=4) for size in sizes]):
        return np.zeros(len(points), np.intp)
    best = max(candidates, key=lambda labels: _separation(points, labels))
    labels = _with_islands(points, best, candidates[-1])
    while labels.any() and (likeness := _likeness(topics, graph, labels)).max() > MOST_ALIKE:
        kept, merged = np.unravel_index(likeness.argmax(), likeness.shape)
        labels = _renumbered(np.where(labels == merged, kept, labels))
    return labels


def _with_islands(points: Floats, labels: Rows, finest: Rows) -> Rows:
    """Give a sense to each small cluster that is far from all the rest, as a rare sense is."""
    sizes, centres = np.bincount(finest), centroids(points, finest, finest.max() + 1)
    closest = (centres @ centres.T - 2 * np.eye(len(centres))).max(axis=1)
    is_small = (sizes >= FEWEST_USES) & (sizes < ISLAND_SHARE * len(points))
    is_island = is_small & (closest < ISLAND_COSINE)
    return _renumbered(np.where(is_island[finest], labels.max() + 1 + finest, labels))


def _renumbered(labels: Rows) -> Rows:
    return largest_first(np.unique(labels, return_inverse=True)[1])


def _likeness(topics: Floats, graph: csr_array, labels: Rows) -> Reals:
    """How far each two clusters are one sense, by their topics and by the neighbours they share.

    The mean cosine across the two is compared with that within the looser, so a tight topic that
    lies inside a broad sense counts as part of it. Edges are compared with what chance would give.
    """
    sizes = np.bincount(labels)
    members, pairs = memberships(labels, len(sizes)), np.outer(sizes, sizes)
    sums = members @ topics
    products = sums @ sums.T
    within = np.maximum((products.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1), 1e-3)
    cosines = np.maximum(products, 0) / pairs / np.minimum.outer(within, within)
    edges = (members @ graph @ members.T).toarray()
    links = (edges + edges.T) / 2 / pairs * len(labels)
    return np.asarray(np.triu(cosines * np.maximum(links, FEWEST_LINKS) ** LINK_POWER, 1))


def _separation(points: Floats, labels: Rows) -> float:
    """The mean silhouette by cosine, times a small power of the clusters' entropy.

    Each cluster costs one use's worth, as a few uses always hold some small, tight group.
    """
    shares = np.bincount(labels) / len(labels)
    if len(shares) == 1:
        return -np.inf
    gain = _silhouettes(points, labels).mean() - len(shares) / len(labels)
    return float(gain * (-shares @ np.log(shares)) ** BALANCE)


def _silhouettes(points: Floats, labels: Rows) -> Reals:
    """A mean cosine is a product with a mean, so no table of all pairs is needed."""
    sizes, each = np.bincount(labels), np.arange(len(labels))
    distances = 1 - points @ (memberships(labels, len(sizes)) @ points).T / sizes
    own = distances[each, labels] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    distances[each, labels] = np.inf
    other = distances.min(axis=1)
    return np.asarray((other - own) / np.maximum(np.maximum(own, other), 1e-6))


def _names(found: Examples) -> list[str]:
    names: list[str] = []
    for number, scores in enumerate(distinctiveness(found).T, 1):
        words = best_words(found, scores, len(found.senses))
        names.append(next((word for word in words if word not in names), str(number)))
    return names
