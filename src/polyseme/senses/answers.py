"""Label one chunk of uses: the work that threads and clusters share out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polyseme.senses.collocations import Collocations
from polyseme.senses.context import Context, rows_by_word, slices
from polyseme.senses.deciders import Decider
from polyseme.senses.space import ContextSpace, embedded
from polyseme.senses.surroundings import Surroundings

Answers = tuple[NDArray[np.object_], NDArray[np.float64], NDArray[np.object_]]
UNKNOWN_WORD = "the model does not know this word"


@dataclass(frozen=True)
class WordModel:
    """What is known about one word. `forms` are its other spellings in the `uses` learnt from."""

    word: str
    senses: list[str]
    forms: list[str]
    uses: int
    decider: Decider


def answer(
    words: dict[str, WordModel],
    space: ContextSpace | None,
    window: int,
    ngram: int,
    explains: bool,
    contexts: list[Context],
) -> Answers:
    """The sense, confidence and evidence of some contexts, among which a word's are together."""
    around = Surroundings.of(contexts, window)
    found = Collocations.of(contexts, around, ngram)
    vectors = embedded(space, contexts, around)
    senses, confidence = np.full(len(contexts), None), np.zeros(len(contexts))
    evidence = np.full(len(contexts), UNKNOWN_WORD, object)
    rows_of = rows_by_word(contexts)
    for word, rows in zip(rows_of, slices(map(len, rows_of.values())), strict=True):
        if known := words.get(word):
            matrix = found.among(known.decider.features, rows)
            sense, confidence[rows], explain = known.decider.decide(matrix, vectors[rows])
            evidence[rows] = explain() if explains else None
            senses[rows] = np.array([*known.senses, None], object)[sense]  # NO_ANSWER is the last.
    return senses, confidence.round(4), evidence
