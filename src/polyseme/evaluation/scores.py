"""Score one set of vectors, or several side by side, on files of human judgements."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError, SettingError, warn
from polyseme.evaluation.analogies import answer_analogies
from polyseme.evaluation.judgements import Analogies, Pairs, read_judgements
from polyseme.evaluation.pairs import Z_95, spearman, spearman_interval
from polyseme.storage.files import PathLike
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import Rows, unit_rows
from polyseme.vectors.vectors import AnalogyMethod, Vectors, check_analogy_method

ANALOGY_WORDS = 300_000  # The usual cap, which keeps scores comparable with published ones.

Source: TypeAlias = Vectors | PathLike
Test: TypeAlias = Pairs | Analogies | PathLike


@dataclass(frozen=True)
class Score:
    """A score with its 95% interval. It rests on `used` of `total` items: the rest lack vectors."""

    test: str
    section: str | None
    model: str
    measure: str
    score: float | None
    low: float | None
    high: float | None
    used: int
    total: int
    coverage: float


@dataclass(frozen=True)
class Evaluation:
    """Every score. `evaluation["men"]` is the first model's whole score on the file `men.txt`."""

    scores: list[Score]

    def __iter__(self) -> Iterator[Score]:
        return iter(self.scores)

    def __getitem__(self, test: str | tuple[str, str]) -> Score:
        name, model = (test, None) if isinstance(test, str) else test
        for score in self.scores:
            if score.test == name and score.section is None and model in (None, score.model):
                return score
        raise KeyError(test)

    def __repr__(self) -> str:
        return "\n".join(
            f"{s.test} ({s.model}): {s.measure} "
            + ("undefined" if s.score is None else f"{s.score:.3f} [{s.low:.3f}, {s.high:.3f}]")
            + f" on {s.used:,} of {s.total:,}"
            for s in self.scores
            if s.section is None
        )


def evaluate(
    vectors: Source | Iterable[Source] | Mapping[str, Source],
    files: Test | Iterable[Test],
    *,
    method: AnalogyMethod = "add",
    limit: int = ANALOGY_WORDS,
    encoding: str | None = None,
    threads: int | None = None,
) -> Evaluation:
    """Spearman's correlation on word pairs, and accuracy by section on analogies.

    Several models are scored on the words that they all know. Letter case, tags and sense labels
    are ignored. Analogies use only the `limit` commonest words.

    >>> pets = Vectors(["cat", "kitten", "trout"], [[1, 0], [0.9, 0.4], [0, 1]])
    >>> pairs = [("cat", "kitten"), ("kitten", "trout"), ("cat", "trout"), ("cat", "yak")]
    >>> evaluate(pets, Pairs("pets", pairs, [9, 3, 2, 4]))
    pets (vectors): spearman 1.000 [-1.000, 1.000] on 3 of 4
    """
    check_analogy_method(method)
    if limit < 1:
        raise SettingError(f"limit must be at least 1, not {limit}.")
    listed = [files] if isinstance(files, str | os.PathLike | Pairs | Analogies) else list(files)
    tests = [
        t if isinstance(t, Pairs | Analogies) else read_judgements(t, encoding) for t in listed
    ]
    models = [_Model(name, load_vectors(source)) for name, source in _named(vectors).items()]
    if not tests or not models:
        raise InputError("Give vectors, and at least one file of word pairs or analogies.")
    scores: list[Score] = []
    for test in tests:
        if isinstance(test, Pairs):
            scores += _score_pairs(models, test)
        else:
            scores += _score_analogies(models, test, method, limit, threads)
        if scores[-1].score is None:
            warn(f"{test.name} has no score: too few of its words have vectors, or none differ.")
    return Evaluation(scores)


class _Model:
    """Vectors as a test sees them: the commonest form of a word stands for all its forms."""

    def __init__(self, name: str, vectors: Vectors) -> None:
        self.name, self.vectors = name, vectors
        self.keys = list(map(str.lower, vectors.lookup.bare_words))
        self.first, self.spelling = vectors.vocabulary.index, np.arange(len(vectors))
        if self.keys != vectors.words:
            self.first = {key: row for row, key in reversed(list(enumerate(self.keys)))}
            self.spelling = np.array([self.first[key] for key in self.keys])

    def rows(self, items: Sequence[tuple[str, ...]]) -> Rows:
        """The row of each word of each item, and -1 for an unknown word."""
        known = {word: self._row(word) for word in {word for item in items for word in item}}
        return np.array([known[word] for item in items for word in item]).reshape(len(items), -1)

    def _row(self, word: str) -> int:
        if (row := self.first.get(word.lower())) is not None:
            return row
        row = self.vectors.lookup.find(word)
        return -1 if row is None else int(self.spelling[row])


def _named(vectors: Source | Iterable[Source] | Mapping[str, Source]) -> Mapping[str, Source]:
    if isinstance(vectors, Mapping):
        return vectors
    sources = [vectors] if isinstance(vectors, Vectors | str | os.PathLike) else list(vectors)
    names = ["vectors" if isinstance(s, Vectors) else os.fspath(s) for s in sources]
    uses = Counter(names)
    return {
        name if uses[name] == 1 else f"{name} {number}": source
        for number, (name, source) in enumerate(zip(names, sources, strict=True), 1)
    }


def _score_pairs(models: list[_Model], test: Pairs) -> Iterator[Score]:
    rows = np.array([model.rows(test.words) for model in models])
    known = np.asarray((rows >= 0).all(axis=(0, 2)))
    used, total = int(known.sum()), len(known)
    for model, pairs in zip(models, rows[:, known], strict=True):
        cosines = unit_rows(model.vectors.matrix[pairs]).prod(axis=1).sum(axis=1)
        rho = spearman(cosines, np.array(test.scores)[known])
        low, high = (None, None) if rho is None else spearman_interval(rho, used)
        yield Score(
            test.name, None, model.name, "spearman", rho, low, high, used, total, used / total
        )


def _score_analogies(
    models: list[_Model], test: Analogies, method: AnalogyMethod, limit: int, threads: int | None
) -> Iterator[Score]:
    rows = np.array([model.rows(test.words) for model in models])
    known = np.asarray(((rows >= 0) & (rows < limit)).all(axis=(0, 2)))
    shared = set.intersection(*(set(model.keys[:limit]) for model in models))
    right = np.zeros((len(models), len(known)), np.bool_)
    for model, questions, marks in zip(models, rows[:, known], right, strict=True):
        if not len(questions):
            break
        common = np.flatnonzero([key in shared for key in model.keys[:limit]])
        candidates = np.union1d(common, questions)
        answers = answer_analogies(
            model.vectors.matrix, questions[:, :3], candidates, model.spelling, method, threads
        )
        marks[known] = (answers >= 0) & (model.spelling[answers] == questions[:, 3])
    sections = np.array(test.sections)
    for section in [*filter(None, dict.fromkeys(test.sections)), None]:
        asked = np.ones(len(known), np.bool_) if section is None else sections == section
        used, total = int((asked & known).sum()), int(asked.sum())
        for model, marks in zip(models, right, strict=True):
            share, low, high = _accuracy(marks[asked & known])
            yield Score(
                test.name,
                section,
                model.name,
                "accuracy",
                share,
                low,
                high,
                used,
                total,
                used / total,
            )


def _accuracy(right: NDArray[np.bool_]) -> tuple[float, float, float] | tuple[None, None, None]:
    """The share that is right, with Wilson's interval."""
    if not len(right):
        return None, None, None
    share, pull = float(right.mean()), Z_95**2 / len(right)
    margin = (pull * share * (1 - share) + pull**2 / 4) ** 0.5
    centre = share + pull / 2
    return share, max(0, centre - margin) / (1 + pull), (centre + margin) / (1 + pull)
