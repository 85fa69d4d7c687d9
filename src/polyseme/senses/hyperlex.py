"""Véronis's HyperLex: the senses of a word are the hubs of its co-occurrence graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_array, csr_array

from polyseme.errors import InputError, warn
from polyseme.senses.deciders import Decider, HubTree, RuleList
from polyseme.senses.distinctive import content_features
from polyseme.senses.examples import Examples
from polyseme.senses.model import SenseModel
from polyseme.vectors.nearest import Floats, Rows

MOST_WORDS = 4000
HEAVIEST_EDGE = 0.9
HUB_NEIGHBOURS = 3
HUB_WEIGHT = 0.8
HUB_SHARE = 0.02
OWN_NEIGHBOURS = 2 / 3  # Not all, since words such as "large" are neighbours of every sense.
# The published least counts are 10 for a word and 5 for an edge: here, at 2,500 and 10,000 uses.
WORD_COUNT, EDGE_COUNT = 0.2, 0.05  # Times the square root of the number of contexts.
LEAST_LIFT = 3.5  # A word must be this much commoner here than around the other targets.


@dataclass(frozen=True)
class Branch:
    """A word of the tree. A hub's parent is the target, and its distance is 0."""

    word: str
    parent: str
    sense: str
    distance: float


@dataclass(eq=False)
class HyperLex(SenseModel):
    """Induce senses from the graph of the content words around a target.

    An edge weighs 1 - max(P(a|b), P(b|a)). Frequent words with close neighbours become hubs, and
    a minimum spanning tree hangs every other word under one. A context's words each score
    1 / (1 + distance) for their hub. The confidence is the reliability 1 - 1 / (1 + lead), and a
    context with no word of the tree gets no answer. Each sense is named after its hub.

    >>> from polyseme.senses import Context
    >>> texts = ["lake boat rod bait net bass", "bass drums band song tune amp"] * 10
    >>> HyperLex().fit(Context(text, "bass") for text in texts).senses_
    {'bass': ['amp', 'bait']}
    """

    method = "hyperlex"
    induces = True
    ngram = 0

    def tree(self, word: str | None = None) -> list[Branch]:
        """A word's spanning tree: the hubs first, and every parent before its children."""
        known = self.word(word)
        tree = known.decider
        if not isinstance(tree, HubTree):
            raise InputError(f"HyperLex found no hub for {known.word}, so it has no tree.")
        words = [*tree.features.tolist(), known.word]
        parts = zip(words, tree.parent, tree.sense[tree.hub], tree.distance, strict=False)
        return [Branch(w, words[up], known.senses[s], float(far)) for w, up, s, far in parts]

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        uses = len(examples.contexts)
        frequency = examples.present.sum(axis=0)
        least_word, least_edge = (
            max(3, WORD_COUNT * np.sqrt(uses)),
            max(2, EDGE_COUNT * np.sqrt(uses)),
        )
        wanted = content_features(examples) & (frequency >= least_word)
        wanted &= frequency / uses >= LEAST_LIFT * examples.elsewhere
        words = np.flatnonzero(wanted)
        names = np.array(examples.features.take(words).tolist(), object)
        words = words[np.lexsort((names, -frequency[words]))][:MOST_WORDS]
        graph = _graph(examples.present[:, words], least_edge)
        hubs = _hubs(graph, int(np.sum(frequency[words] >= HUB_SHARE * uses)))
        if not hubs:
            warn(f"HyperLex found no hub in the {uses:,} uses of {examples.word}: one sense.")
            return ["all"], RuleList.always(uses)
        order, hub, parent, distance = _span(graph, hubs)
        features = examples.features.take(words[order])
        tree = HubTree(features, np.arange(len(hubs)), hub, parent, distance)
        return features.tolist()[: len(hubs)], tree


def _graph(present: csr_array, least_edge: float) -> csr_array:
    """Edge weights plus one, because SciPy takes a weight of zero for no edge."""
    counts = present.sum(axis=0)
    pairs = (present.T @ present).tocoo()
    weights = 1 - pairs.data / np.minimum(counts[pairs.row], counts[pairs.col])
    kept = (pairs.row != pairs.col) & (pairs.data >= least_edge) & (weights <= HEAVIEST_EDGE)
    graph = csr_array((1 + weights[kept], (pairs.row[kept], pairs.col[kept])), pairs.shape)
    graph.sort_indices()
    return graph


def _hubs(graph: csr_array, candidates: int) -> list[int]:
    """Take the commonest word whose neighbours are close; remove it and them; go on.

    A word that shares many neighbours with earlier hubs is taken for a topic within their senses.
    """
    free = np.ones(graph.shape[0], bool)
    hubs = []
    for word in range(candidates):
        edges = slice(graph.indptr[word], graph.indptr[word + 1])
        neighbours = graph.indices[edges]
        closest = np.sort(graph.data[edges])[:HUB_NEIGHBOURS] - 1
        is_dense = len(closest) == HUB_NEIGHBOURS and closest.mean() <= HUB_WEIGHT
        if is_dense and free[word] and free[neighbours].mean() > OWN_NEIGHBOURS:
            hubs.append(word)
            free[neighbours] = free[word] = False
    return hubs


def _span(graph: csr_array, hubs: list[int]) -> tuple[Rows, Rows, Rows, Floats]:
    """The words that the tree reaches, in order, and the hub, parent and distance of each."""
    from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

    target = graph.shape[0]
    # Lighter than any edge, so that every hub hangs straight from the target.
    spokes = csr_array((np.full(len(hubs), 0.5), ([0] * len(hubs), hubs)), (1, target))
    tree = minimum_spanning_tree(block_array([[graph, spokes.T], [spokes, None]], format="csr"))
    reached, above = breadth_first_order(tree, target, directed=False)
    order = np.array([*hubs, *reached[1 + len(hubs) :]])
    places = np.full(target + 1, -1)
    places[order] = np.arange(len(order))
    parent, hub, distance = places[above[order]], np.arange(len(order)), np.zeros(len(order), "f")
    steps = csr_array(tree + tree.T)[order, above[order]] - 1
    for word in range(len(hubs), len(order)):
        hub[word], distance[word] = hub[parent[word]], distance[parent[word]] + steps[word]
    return order, hub, parent, distance
