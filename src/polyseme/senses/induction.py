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
MOST_ALIKE = 0.9  # Clusters whose centres all have a higher cosine are parts of one sense.
MOST_LEAK = 0.4  # So are clusters that share more of their neighbours.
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
        labels = find_senses(examples.vectors, self.k, self.seed)
        found = examples.relabelled([""] * (labels.max() + 1), labels)
        return _names(found), learn_weights(found, np.full(uses, TRUST))


def find_senses(points: Floats, k: int | None, seed: int) -> Rows:
    """Cluster unit rows. Cluster 0 is the largest."""
    graph = neighbour_graph(points, NEIGHBOURS)
    smooth = unit_rows(diffuse(graph, points, 0.8))
    if k is not None:
        return kmeans(smooth, min(k, len(points)), seed=seed)
    one = np.zeros(len(points), np.intp)
    sizes = range(2, min(MOST_SENSES, len(points) // FEWEST_USES) + 1)
    candidates = [kmeans(smooth, size, seed=seed, restarts=4) for size in sizes]
    best = max(candidates, key=lambda labels: separation(points, labels), default=one)
    centres = centroids(points, best, best.max() + 1)
    is_apart = best.any() and (centres @ centres.T).min() < MOST_ALIKE
    labels = best if is_apart and leak(graph, best) < MOST_LEAK else one
    return _with_islands(points, labels, candidates[-1]) if candidates else labels


def _with_islands(points: Floats, labels: Rows, finest: Rows) -> Rows:
    """Give a sense to each small cluster that is far from all the rest, as a rare sense is."""
    sizes, centres = np.bincount(finest), centroids(points, finest, finest.max() + 1)
    closest = (centres @ centres.T - 2 * np.eye(len(centres))).max(axis=1)
    is_small = (sizes >= FEWEST_USES) & (sizes < ISLAND_SHARE * len(points))
    is_island = is_small & (closest < ISLAND_COSINE)
    marked = np.where(is_island[finest], labels.max() + 1 + finest, labels)
    return largest_first(np.unique(marked, return_inverse=True)[1])


def leak(graph: csr_array, labels: Rows) -> float:
    """The share of the edges that join different clusters, over the share that chance gives."""
    edges = graph.tocoo()
    shares = np.bincount(labels) / len(labels)
    crossing = edges.data[labels[edges.row] != labels[edges.col]].sum() / edges.data.sum()
    return float(crossing / (1 - shares @ shares))


def separation(points: Floats, labels: Rows) -> float:
    """The mean silhouette by cosine, times a small power of the clusters' entropy."""
    shares = np.bincount(labels) / len(labels)
    if len(shares) == 1:
        return 0.0
    entropy = -shares @ np.log(shares)
    return float(_silhouettes(points, labels).mean() * entropy**BALANCE)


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
