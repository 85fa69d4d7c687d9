"""Maps of word vectors."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from polyseme.documents.components import leading_components
from polyseme.documents.kmeans import kmeans
from polyseme.errors import InputError, SettingError, listing, warn
from polyseme.plots.drawing import MOST_LABELS
from polyseme.plots.figure import Plot
from polyseme.plots.projection import STRETCH, Method, describe, project
from polyseme.plots.scene import Scene
from polyseme.storage.files import PathLike
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import unit_rows
from polyseme.vectors.vectors import Vectors

Source: TypeAlias = Vectors | PathLike
DEFAULT_WORDS = 300
SKIPPED_WORDS = 100  # The very commonest words say little, so the default map begins after them.
MOST_WORDS = 200_000
MOST_COLOURS = 12


def word_map(
    vectors: Source,
    words: Iterable[str] | Mapping[str, Iterable[str]] | None = None,
    *,
    ranks: tuple[int, int] | None = None,
    method: Method = "tsne",
    seed: int = 1,
) -> Plot:
    """Map chosen words, named groups of words, or those whose frequency ranks lie in a range.

    By default it maps 300 common words, coloured by groups that k-means finds among them.

    >>> pets = Vectors(["cat", "kitten", "trout"], [[1, 0], [0.8, 0.6], [0, 1]])
    >>> word_map(pets, {"fur": ["cat", "kitten"], "fins": ["trout"]}).scene.groups
    [0, 0, 1]
    """
    model = load_vectors(vectors)
    if words is None:
        return Plot(ranked_words(model, ranks, method, seed))
    if ranks is not None:
        raise SettingError("Give words or ranks, not both.")
    named = words if isinstance(words, Mapping) else {"": words}
    group_of = {w: group for group, some in enumerate(named.values()) for w in _listed(some)}
    labels = _known(model, list(group_of))
    grouped = isinstance(words, Mapping)
    return Plot(
        Scene(
            f"Map of {len(labels):,} words",
            project(model[labels], method, seed=seed, roomy=True),
            subtitle=describe(method, len(labels)),
            labels=labels,
            groups=[group_of[word] for word in labels] if grouped else (),
            legend=list(named) if grouped else (),
        )
    )


def ranked_words(
    vectors: Vectors, ranks: tuple[int, int] | None, method: Method = "tsne", seed: int = 1
) -> Scene:
    """The words from one frequency rank to another, both included and counted from 1."""
    skipped = min(SKIPPED_WORDS, max(len(vectors) - DEFAULT_WORDS, 0))
    first, last = ranks or (skipped + 1, skipped + DEFAULT_WORDS)
    if not 1 <= first <= min(last, len(vectors)):
        raise SettingError(f"ranks must rise, from between 1 and {len(vectors):,}, not {ranks}.")
    last = min(last, len(vectors))
    # Earlier labels win the room, and the function words deserve it least.
    rows = np.roll(np.arange(first - 1, last), min(first - 1 - skipped, 0))
    labels, counts = [vectors.words[row] for row in rows], vectors.vocabulary.counts[rows].tolist()
    if len(labels) > MOST_WORDS:
        raise SettingError(f"A map holds at most {MOST_WORDS:,} words, not {len(labels):,}.")
    colours = int(np.clip(len(labels) // 25, 1, MOST_COLOURS))
    return Scene(
        f"Words ranked {first:,} to {last:,} by frequency",
        project(vectors.matrix[rows], method, seed=seed, roomy=len(labels) <= MOST_LABELS),
        subtitle=f"{describe(method, len(labels))} Colours mark groups of similar words.",
        labels=labels,
        notes=[f"{count:,} uses" if count else "" for count in counts],
        groups=kmeans(unit_rows(vectors.matrix[rows]), colours, seed=seed, restarts=2).tolist(),
        stretch=STRETCH[method],
    )


def neighbourhood_map(
    vectors: Source,
    words: str | Iterable[str],
    k: int = 20,
    *,
    method: Method = "tsne",
    seed: int = 1,
) -> Plot:
    """Map each word with its ``k`` nearest neighbours, in a colour for each word.

    >>> pets = Vectors(["cat", "kitten", "trout"], [[1, 0], [0.8, 0.6], [0, 1]])
    >>> neighbourhood_map(pets, "cat", k=1).scene.labels
    ['cat', 'kitten']
    """
    model, centres = load_vectors(vectors), _listed(words)
    if not centres:
        raise InputError("Name at least one word.")
    found = [
        (score, word, group)
        for group, neighbours in enumerate(model.similar_batch(centres, k))
        for word, score in neighbours
    ]
    owners = {word: (group, "") for group, word in enumerate(centres)}
    for score, word, group in sorted(found, reverse=True):
        owners.setdefault(word, (group, f"cosine {score:.2f} with {centres[group]}"))
    labels = list(owners)
    return Plot(
        Scene(
            f"Neighbours of {', '.join(centres)}",
            project(model[labels], method, seed=seed, roomy=True),
            subtitle=describe(method, len(labels)),
            labels=labels,
            notes=[note for _, note in owners.values()],
            groups=[group for group, _ in owners.values()],
            strong=list(range(len(centres))),
        )
    )


def analogy_map(vectors: Source, pairs: Iterable[Sequence[str]]) -> Plot:
    """Draw an arrow for each pair of words.

    >>> people = Vectors(["man", "woman", "king", "queen"], np.eye(4))
    >>> analogy_map(people, [("man", "woman"), ("king", "queen")]).scene.links
    [(0, 1), (2, 3)]
    """
    pairs = list(pairs)
    if not pairs or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError("Give pairs of words, such as [('man', 'woman'), ('king', 'queen')].")
    labels = list(dict.fromkeys(word for pair in pairs for word in pair))
    heads = {head for _, head in pairs}
    links = [(labels.index(tail), labels.index(head)) for tail, head in pairs]
    unit = unit_rows(load_vectors(vectors)[labels])
    arrows = unit_rows(np.array([unit[head] - unit[tail] for tail, head in links]))
    direction = unit_rows(arrows.mean(axis=0))
    # This view flatters any pairs, so it also states how parallel they are in all dimensions.
    cosines = (arrows @ arrows.T)[np.triu_indices(len(arrows), 1)]
    evidence = f" Mean cosine between arrows: {cosines.mean():.2f}." if cosines.size else ""
    along = unit @ direction
    rest = unit - np.outer(along, direction)
    across = leading_components(rest - rest.mean(axis=0), 1)
    return Plot(
        Scene(
            f"{pairs[0][0]} → {pairs[0][1]}" + ", and pairs like it" * (len(pairs) > 1),
            np.column_stack([along, across]),
            mark="arrows",
            subtitle=f"Projected so that the mean arrow points right.{evidence}",
            labels=labels,
            groups=[int(word in heads) for word in labels],
            links=links,
        )
    )


def _listed(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(dict.fromkeys(words))


def _known(vectors: Vectors, words: list[str]) -> list[str]:
    """A long list is still worth drawing when a few of its words have no vector."""
    missing = [word for word in words if word not in vectors and vectors.subwords is None]
    if not words:
        raise InputError("The list of words is empty.")
    if len(missing) == len(words):
        raise vectors.lookup.unknown(words[0])
    if missing:
        shown = listing(missing)
        warn(f"{len(missing):,} of {len(words):,} words have no vector and are left out: {shown}.")
    absent = set(missing)
    return [word for word in words if word not in absent]
