"""Pairs of words that belong together or apart, from WordNet or from a user's lists."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from polyseme.errors import InputError, warn
from polyseme.lexicon.wordnet import WordNet, part_of_speech
from polyseme.progress import task
from polyseme.storage.files import PathLike
from polyseme.text.labels import split_sense, split_tag
from polyseme.vectors.vectors import Vectors
from polyseme.vectors.wordlists import read_rows

WordPairs: TypeAlias = PathLike | Iterable[tuple[str, str]]

HEADINGS = {"word", "term", "w", "left", "first", "synonym", "antonym"}
FAINTEST = 0.05  # A link between two rare senses is dropped: it would barely move either word.


@dataclass(frozen=True)
class Relation:
    """The cosine that a pair should reach. Where a pair has several, the lowest `order` wins."""

    name: str
    goal: float
    order: int


OWN_ANTONYM, OWN_SYNONYM = Relation("antonyms", 0.0, 0), Relation("synonyms", 0.8, 1)
ANTONYM, SYNONYM = Relation("antonyms", 0.0, 2), Relation("synonyms", 0.8, 3)
HYPERNYM = Relation("hypernyms", 0.6, 4)

Link: TypeAlias = tuple[int, int, Relation, float]  # Two rows, how they relate, and how strongly.


def read_pairs(
    source: WordPairs, encoding: str | None = None, scored: bool = False
) -> list[tuple[str, str]]:
    """Pairs from Python, or from a file with two words a row and perhaps a header.

    More columns are refused, as a label there may reverse a pair's meaning, unless `scored`.
    """
    if not isinstance(source, str | os.PathLike):
        listed = list(source)
        if any(isinstance(pair, str) or len(pair) != 2 for pair in listed):
            raise InputError("Give pairs of words, such as [('hot', 'cold')].")
        return listed
    rows = read_rows(source, encoding)
    if all(cell.lower().rstrip("s12 _") in HEADINGS for cell in rows[0][1]):
        rows = rows[1:]
    for line, cells in rows:
        if len(cells) < 2 or (len(cells) > 2 and not scored) or not cells[0]:
            raise InputError(
                f"{source}, line {line}: expected two words and nothing else, not {cells[:5]}. "
                "Part phrases from each other with a tab or a comma."
            )
    return [(cells[0], cells[1]) for _, cells in rows]


def forms_of(vectors: Vectors, word: str) -> list[int]:
    """The rows of a word: its own, and those of its tagged forms and senses."""
    row, index = vectors.lookup.find(word), vectors.vocabulary.index
    return ([] if row is None else [row]) + [index[form] for form, _ in vectors.senses(word)]


def listed_links(vectors: Vectors, pairs: list[tuple[str, str]], relation: Relation) -> list[Link]:
    found = [list(product(forms_of(vectors, a), forms_of(vectors, b))) for a, b in pairs]
    if missing := [pair for pair, rows in zip(pairs, found, strict=True) if not rows]:
        warn(
            f"{len(missing):,} of {len(pairs):,} pairs of {relation.name} have a word with no "
            f"vector and are left out, such as {missing[0][0]} and {missing[0][1]}."
        )
    return [(first, second, relation, 8.0) for rows in found for first, second in rows]


def wordnet_links(vectors: Vectors, wordnet: WordNet) -> Iterator[Link]:
    """A word has one vector for all its senses, so a link weakens with the rank of each sense."""
    members = _synset_members(vectors, wordnet)

    def links(one: Any, others: list[Any], relation: Relation, strength: float) -> Iterator[Link]:
        for other in others:
            for (a, _, rank_a), (b, _, rank_b) in product(members[one], members.get(other, ())):
                if strength / (rank_a * rank_b) > FAINTEST:
                    yield a, b, relation, strength / (rank_a * rank_b)

    with task("Collecting WordNet's pairs", len(members)) as bar:
        for synset in members:
            near = synset.similar_tos() + synset.also_sees() + synset.verb_groups()
            yield from links(synset, [synset], SYNONYM, 4)
            yield from links(synset, near, SYNONYM, 2)
            yield from links(synset, synset.hypernyms(), HYPERNYM, 1)
            for lemma in synset.lemmas():
                for antonym in lemma.antonyms():
                    # WordNet opposes "large" to "small" alone; "big" and "tiny" inherit that.
                    opposite = antonym.synset()
                    yield from links(synset, [opposite], ANTONYM, 2)
                    yield from links(synset, opposite.similar_tos(), ANTONYM, 1)
                    names = lemma.name().lower(), antonym.name().lower()
                    for a, b in product(members[synset], members.get(opposite, ())):
                        if (a[1], b[1]) == names:
                            yield a[0], b[0], ANTONYM, 4 / (a[2] * b[2]) ** 0.25
            bar.advance()


def _synset_members(vectors: Vectors, wordnet: WordNet) -> dict[Any, list[tuple[int, str, int]]]:
    """For each synset, its words that have a vector: row, lemma and the rank of that sense."""
    members: dict[Any, list[tuple[int, str, int]]] = {}
    for row, (word, plain) in enumerate(zip(vectors, vectors.lookup.bare_words, strict=True)):
        token, label = split_sense(word)
        if label:  # Nothing says which of WordNet's senses `bank#river` is.
            continue
        lemma, tag = plain.lower(), split_tag(token)[1]
        for pos in (part_of_speech(tag) or "") if tag else "nvar":
            for rank, offset in enumerate(wordnet.offsets(lemma, pos), 1):
                synset = wordnet.reader.synset_from_pos_and_offset(pos, offset)
                members.setdefault(synset, []).append((row, lemma, rank))
    return members
