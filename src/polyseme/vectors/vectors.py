"""Words with their vectors, and the questions that they answer."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyseme.errors import InputError, SettingError
from polyseme.storage.files import PathLike
from polyseme.storage.stores import Store, writing_store
from polyseme.text.tokens import Tokenizer
from polyseme.vectors.lookup import Lookup, Sense
from polyseme.vectors.nearest import (
    Floats,
    Rows,
    best_products,
    inverse_lengths,
    nearest_rows,
    unit_rows,
)
from polyseme.vectors.neighbours import Neighbour, Neighbours
from polyseme.vectors.subwords import Subwords
from polyseme.vocabulary import Vocabulary

KIND = "vectors"

Term: TypeAlias = str | NDArray[Any]
AnalogyMethod: TypeAlias = Literal["add", "mul"]


class Vectors:
    """A vector for each word. Queries are normalised the way the training text was.

    >>> pets = Vectors(["cat", "kitten", "trout"], [[1, 0], [0.8, 0.6], [0, 1]])
    >>> pets.similar("Cat")
     0.800  kitten
     0.000  trout
    >>> pets["trout"]
    array([0., 1.], dtype=float32)
    """

    def __init__(
        self,
        vocabulary: Vocabulary | Sequence[str],
        matrix: ArrayLike,
        tokenizer: Tokenizer | None = None,
        subwords: Subwords | None = None,
        provenance: dict[str, Any] | None = None,
    ) -> None:
        self.vocabulary = (
            vocabulary if isinstance(vocabulary, Vocabulary) else Vocabulary(vocabulary)
        )
        self.matrix: Floats = np.ascontiguousarray(matrix, np.float32)
        self.tokenizer = tokenizer
        self.subwords = subwords
        self.provenance = provenance or {}
        self.lookup = Lookup(self.vocabulary, tokenizer)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self) or not self.matrix.size:
            raise InputError(
                f"Vectors need a row of numbers for each word, and at least one word; here are "
                f"{len(self):,} words and a matrix of shape {self.matrix.shape}."
            )
        self._scales = inverse_lengths(self.matrix)
        if np.isnan(self._scales).any():
            word = self.words[int(np.isnan(self._scales).argmax())]
            raise InputError(f"The vector of '{word}' is not finite, or too long to measure.")
        if len(self.vocabulary.index) < len(self):
            word = next(w for row, w in enumerate(self) if self.vocabulary.index[w] != row)
            raise InputError(f"The word '{word}' is listed twice.")

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def unit(self) -> Floats:
        """The matrix with every row scaled to length one. Zero rows stay zero."""
        return self.matrix * self._scales[:, None]

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        """Whether training met the word. Subwords may give other words a vector too."""
        return isinstance(word, str) and (
            self.lookup.find(word) is not None or bool(self.senses(word))
        )

    def __getitem__(self, word: str | Iterable[str]) -> Floats:
        """A word's vector, or a matrix with a row for each of several words."""
        if isinstance(word, str):
            return self._resolve(word)[0]
        if not isinstance(word, Iterable):
            raise InputError(f"Look vectors up by word. For a row, use vectors.matrix[{word!r}].")
        words, index = list(word), self.vocabulary.index
        rows = np.array([index.get(one, -1) if isinstance(one, str) else -1 for one in words], int)
        found: Floats = self.matrix[rows]
        for place in np.flatnonzero(rows < 0):  # These are spelt another way, or unseen.
            found[place] = self[words[place]]
        return found

    def __repr__(self) -> str:
        return f"Vectors({len(self):,} words, {self.dim} dimensions)"

    def senses(self, word: str) -> list[Sense]:
        """The word's tagged and labelled forms, such as `run|VERB`, commonest first."""
        return self.lookup.senses(word)

    def similarity(self, first: Term, second: Term) -> float:
        """The cosine between two words or vectors."""
        (one, scale, _), (other, other_scale, _) = self._resolve(first), self._resolve(second)
        return float(one.dot(other)) * scale * other_scale

    def similar(
        self,
        positive: Term | Iterable[Term] = (),
        k: int = 10,
        *,
        negative: Term | Iterable[Term] = (),
        tag: str | None = None,
        limit: int | None = None,
    ) -> Neighbours:
        """The `k` words nearest to a word or vector, or to a sum of terms less the `negative` ones.

        Words of the query are left out. `tag` admits only words with that tag, and `limit` only
        that many of the commonest words.
        """
        found = [self._resolve(term) for term in _listed(positive)]
        found += [(v, -scale, row) for v, scale, row in map(self._resolve, _listed(negative))]
        if not found:
            raise InputError("The query is empty: give a word or a vector.")
        vectors, scales, rows = zip(*found, strict=True)
        query = np.array([scales], np.float32).dot(vectors)
        query /= math.sqrt(query[0].dot(query[0])) or 1
        return self._search(query, [rows], k, self._among(tag, limit))[0]

    def similar_batch(
        self,
        queries: Iterable[Term],
        k: int = 10,
        *,
        tag: str | None = None,
        limit: int | None = None,
    ) -> list[Neighbours]:
        """The neighbours of each word or vector: much faster than asking one at a time."""
        matrix, rows = self._gather(queries)
        return self._search(matrix, [[row] for row in rows], k, self._among(tag, limit))

    def analogy(
        self,
        a: Term,
        b: Term,
        c: Term,
        k: int = 10,
        *,
        method: AnalogyMethod = "add",
        tag: str | None = None,
        limit: int | None = None,
    ) -> Neighbours:
        """`a` is to `b` as `c` is to what? By 3CosAdd, or with `method="mul"` by 3CosMul.

        >>> people = Vectors(["man", "woman", "king", "queen", "boy"],
        ...                  [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [1, 0, -1]])
        >>> people.analogy("man", "woman", "king", k=1).words
        ['queen']
        """
        check_analogy_method(method)
        if method == "add":
            return self.similar([b, c], k, negative=[a], tag=tag, limit=limit)
        terms, rows = self._gather([a, b, c])
        return self._search(terms, [rows], k, self._among(tag, limit), best_products)[0]

    def odd_one_out(self, words: Sequence[str]) -> str:
        """The word that is farthest from the mean of them all."""
        if isinstance(words, str) or len(words) < 3:
            raise InputError("Give a list of at least three words.")
        unit, _ = self._gather(words)
        return words[int(unit.dot(unit.T).sum(axis=0).argmin())]

    def nearest(self, queries: Floats, k: int, limit: int | None = None) -> tuple[Rows, Floats]:
        """Rows and cosines of the `k` words nearest to each row of `queries`, none left out."""
        among = range(len(self))[:limit]
        return nearest_rows(
            self.matrix, self._scales, unit_rows(queries), min(k, len(among)), among
        )

    def save(self, path: PathLike) -> None:
        """Write a folder that `polyseme.load` opens by memory map. The write is atomic."""
        with writing_store(path, KIND) as draft:
            self.vocabulary.write(draft)
            draft.array("matrix", self.matrix)
            draft.details["provenance"] = self.provenance
            if self.tokenizer is not None:
                draft.json("tokenizer", self.tokenizer.to_json())
            if self.subwords is not None:
                self.subwords.write(draft)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open what `save` wrote. `polyseme.load` also opens the files of other tools."""
        store = Store(path, KIND)
        vocabulary = Vocabulary.read(store)
        matrix = store.array("matrix", np.float32, (len(vocabulary), None))
        return cls(
            vocabulary,
            matrix,
            Tokenizer.from_json(store.json("tokenizer")) if "tokenizer.json" in store else None,
            Subwords.read(store, matrix.shape[1]) if "subwords" in store.details else None,
            store.details["provenance"],
        )

    def _resolve(self, term: Term) -> tuple[Floats, float, int | None]:
        """A term's vector, one over its length, and its row if it has one."""
        if isinstance(term, str) and (row := self.lookup.choose(term)) is not None:
            return self.matrix[row], self._scales.item(row), row
        given = self._unseen(term) if isinstance(term, str) else np.asarray(term)
        if given.dtype.kind not in "SU" and given.shape == (self.dim,):
            vector = np.asarray(given, np.float32)
            if not np.isnan(scale := inverse_lengths(vector)):
                return vector, float(scale), None
        raise InputError(f"A query is a word or a vector of {self.dim} finite numbers.")

    def _unseen(self, word: str) -> Floats:
        if self.subwords is not None:
            spelt = self.tokenizer.normalize(word) if self.tokenizer else word
            if (built := self.subwords.vector(spelt)) is not None:
                return built
        raise self.lookup.unknown(word)

    def _gather(self, terms: Term | Iterable[Term]) -> tuple[Floats, list[int | None]]:
        """The unit vector and the row of each term."""
        found = [self._resolve(term) for term in _listed(terms)]
        unit = np.array([vector * scale for vector, scale, _ in found], np.float32)
        return unit.reshape(-1, self.dim), [row for _, _, row in found]

    def _among(self, tag: str | None, limit: int | None) -> Rows | range:
        if limit is not None and limit < 1:
            raise SettingError(f"limit must be at least 1, not {limit}.")
        return (range(len(self)) if tag is None else np.array(self.lookup.tagged(tag)))[:limit]

    def _search(
        self,
        queries: Floats,
        skipped: Sequence[Sequence[int | None]],
        k: int,
        among: Rows | range,
        find: Callable[..., tuple[Rows, Floats]] = nearest_rows,
    ) -> list[Neighbours]:
        if not isinstance(k, int | np.integer) or k < 1:
            raise SettingError(f"k must be at least 1, and a whole number, not {k}.")
        if not skipped:
            return []
        wanted = min(k + len(skipped[0]), len(among))
        places, scores = find(self.matrix, self._scales, queries, wanted, among)
        rows = places if isinstance(among, range) else among[places]
        words, make = self.words, tuple.__new__  # Neighbour's own constructor is far slower.
        return [
            Neighbours(
                [
                    make(Neighbour, (words[r], s))
                    for r, s in zip(*found, strict=True)
                    if r not in skip
                ][:k]
            )
            for skip, *found in zip(skipped, rows.tolist(), scores.tolist(), strict=True)
        ]


def _listed(terms: Term | Iterable[Term]) -> list[Term]:
    listed: list[Term] = [terms] if isinstance(terms, str) else list(terms)
    is_one_vector = listed and isinstance(listed[0], (int, float, np.number))
    return [np.asarray(listed)] if is_one_vector else listed


def check_analogy_method(method: str) -> None:
    if method not in ("add", "mul"):
        raise SettingError(f"The analogy method is 'add' or 'mul', not '{method}'.")
