"""Counter-fitting (after Mrkšić et al., 2016): antonyms apart, synonyms together, the rest kept."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, product

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError, SettingError, warn
from polyseme.lexicon.constraints import (
    OWN_ANTONYM,
    OWN_SYNONYM,
    Link,
    WordPairs,
    forms_of,
    listed_links,
    read_pairs,
    wordnet_links,
)
from polyseme.lexicon.counter_fitting import relax
from polyseme.lexicon.wordnet import WordNet
from polyseme.progress import task
from polyseme.storage.files import PathLike
from polyseme.vectors.axes import principal_axes
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import Floats, Rows, unit_rows
from polyseme.vectors.vectors import Vectors

PASSES = 20
ANCHOR = 2.0
NEIGHBOURS = 10
NEIGHBOUR_WEIGHT = 0.5
NEIGHBOUR_POOL = 100_000  # Neighbours are sought among this many of the commonest words.
DIMENSIONS_PER_FIXED_AXIS = 25


def refine(
    vectors: Vectors | PathLike,
    *,
    antonyms: WordPairs = (),
    synonyms: WordPairs = (),
    wordnet: WordNet | None = None,
    exclude: WordPairs = (),
    strength: float = 1.0,
    encoding: str | None = None,
) -> Vectors:
    """New vectors in which antonyms are apart and synonyms together. Each keeps its length.

    Pairs are lists or files. Yours overrule WordNet's, and those in `exclude` are never used.

    >>> sizes = Vectors(["large", "small", "big"], [[1, 0, 0], [0.9, 0.4, 0], [0.7, 0, 0.7]])
    >>> refine(sizes, antonyms=[("large", "small")]).similar("large").words
    ['big', 'small']
    """
    check_strength(strength)
    apart, together = read_pairs(antonyms, encoding), read_pairs(synonyms, encoding)
    unused = read_pairs(exclude, encoding, scored=True)
    if not (apart or together or wordnet):
        raise SettingError("Give pairs to refine with: --antonyms, --synonyms or --wordnet.")
    vectors = load_vectors(vectors)
    opposed = listed_links(vectors, apart, OWN_ANTONYM)
    joined = listed_links(vectors, together, OWN_SYNONYM)
    if both := _strongest(opposed).keys() & _strongest(joined).keys():
        first, second = (vectors.words[row] for row in min(both))
        warn(f"Pairs in both lists, such as {first} and {second}, are taken as antonyms.")
    links = _strongest(chain(opposed, joined, wordnet_links(vectors, wordnet) if wordnet else ()))
    for one, other in unused:
        for a, b in product(forms_of(vectors, one), forms_of(vectors, other)):
            links.pop((min(a, b), max(a, b)), None)
    if not links:
        raise InputError("No pair has a vector for both its words, so there is nothing to refine.")
    lengths = np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    springs = _springs(vectors, list(links.values()), strength, lengths[:, 0] > 0)
    unit, fixed = vectors.unit.copy(), _main_axes(vectors.unit[:NEIGHBOUR_POOL])
    own = [row for link in opposed + joined for row in link[:2]]
    with task("Refining", PASSES) as bar:
        for _ in range(PASSES):
            relax(unit, vectors.unit, *springs, np.float32(ANCHOR))
            drift = (unit - vectors.unit) @ fixed
            drift[own] = 0  # A user's pair must reach its goal, even from one topic to another.
            unit -= drift @ fixed.T
            unit = unit_rows(unit)
            bar.advance()
    moved = np.diff(springs[0]) > 0
    facts = Counter(relation.name for _, _, relation, _ in links.values())
    record = {**facts, "words_moved": int(moved.sum()), "strength": strength}
    return Vectors(
        vectors.vocabulary,
        np.where(moved[:, None], unit * lengths, vectors.matrix),
        vectors.tokenizer,
        vectors.subwords,
        vectors.provenance | {"refined": record},
    )


def check_strength(strength: float) -> None:
    if not 0 < strength <= 100:
        raise SettingError(f"strength must be above 0 and at most 100, not {strength}.")


def _main_axes(unit: Floats) -> Floats:
    """The directions that words share most. A move along one shifts every cosine of a word."""
    count = min(unit.shape) // DIMENSIONS_PER_FIXED_AXIS
    return principal_axes(unit)[1][:, :count].astype(np.float32)


def _strongest(links: Iterable[Link]) -> dict[tuple[int, int], Link]:
    """One link for each pair of rows."""
    best: dict[tuple[int, int], Link] = {}
    for link in links:
        a, b, relation, weight = link
        old = best.get(pair := (a, b) if a < b else (b, a))
        if a != b and (old is None or (relation.order, -weight) < (old[2].order, -old[3])):
            best[pair] = link
    return best


def _springs(
    vectors: Vectors, links: list[Link], strength: float, movable: NDArray[np.bool_]
) -> tuple[Rows, Rows, Floats, Floats]:
    """The links, and springs that keep each linked word as near as it was to its neighbours."""
    pairs = np.array([link[:2] for link in links])
    goals = np.array([relation.goal for _, _, relation, _ in links])
    weights = strength * np.array([link[3] for link in links]) * np.where(goals > 0, 1, -1)

    linked = np.unique(pairs)
    with task("Finding neighbours"):
        rows, cosines = vectors.nearest(vectors.matrix[linked], NEIGHBOURS + 1, NEIGHBOUR_POOL)
    near = np.stack([np.repeat(linked, rows.shape[1]), rows.ravel()], axis=1)
    codes = np.array([len(vectors), 1])
    opposed = np.isin(np.sort(near) @ codes, np.sort(pairs[weights < 0]) @ codes)
    kept = ~opposed & (near[:, 0] != near[:, 1])
    pairs = np.concatenate([pairs, near[kept]])
    goals = np.concatenate([goals, cosines.ravel()[kept]])
    weights = np.concatenate([weights, np.full(kept.sum(), NEIGHBOUR_WEIGHT)])

    # Each spring acts on both its ends. A zero vector has no direction, and stays as it is.
    usable = np.flatnonzero(movable[pairs].all(axis=1))
    words, others = pairs[usable].T.ravel(), pairs[usable, ::-1].T.ravel()
    order = np.argsort(words, kind="stable")
    springs = np.tile(usable, 2)[order]
    return (
        np.searchsorted(words[order], np.arange(len(vectors) + 1)),
        others[order],
        weights[springs].astype(np.float32),
        goals[springs].astype(np.float32),
    )
