"""One word's uses with their senses, as induced and as a person then edits them."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
import polars as pl

from polyseme.corpus.corpus import Corpus
from polyseme.documents.kmeans import closeness
from polyseme.errors import InputError
from polyseme.senses.context import Context
from polyseme.senses.induction import InducedSenses
from polyseme.senses.model import SenseModel
from polyseme.senses.occurrences import contexts
from polyseme.senses.spelling import fold
from polyseme.senses.tables import SenseTable
from polyseme.vectors.nearest import Floats
from polyseme.vectors.vectors import Vectors

# A sense's name and its new name, or a use's row and its right sense.
Edit: TypeAlias = tuple[str | int, str]

MOST_USES = 20_000
LONGEST_NAME = 100
CORRECTED = "corrected by a person"


@dataclass(frozen=True)
class Labelling:
    """``labels`` has a row for each use: `sense`, `confidence`, `evidence` and `corrected`."""

    uses: list[Context]
    model: SenseModel
    labels: pl.DataFrame
    moved: int = 0  # Uses that changed sense after the corrections.

    @classmethod
    def induce(cls, corpus: Corpus, word: str, vectors: Vectors, seed: int) -> Self:
        uses = contexts(corpus, word, limit=MOST_USES)
        model = InducedSenses(vectors=vectors, seed=seed).fit(uses)
        return cls(uses, model, _labels(model, uses, {}))

    def edited(self, edits: list[Edit]) -> Self:
        """Apply the edits in turn. Giving a sense another's name merges the two."""
        if not edits:
            return self
        model = self.model
        corrections: dict[int, str] = {}
        for target, typed in edits:
            known = {*model.word().senses, *corrections.values()}
            name = next((other for other in known - {target} if fold(other) == fold(typed)), typed)
            if isinstance(target, int):
                corrections[target] = name
                continue
            if target not in known:
                raise InputError(f"This link's edits do not fit here: no sense is named {target}.")
            if target in model.word().senses:
                model = model.renamed({target: name})
            corrections = {row: name if s == target else s for row, s in corrections.items()}
        labels = before = _labels(model, self.uses, {})
        if corrections:
            model = model.corrected(self.uses, corrections)
            labels = _labels(model, self.uses, corrections)
        moved = (labels["sense"] != before["sense"]) & ~labels["corrected"]
        return type(self)(self.uses, model, labels, int(moved.sum()))

    @cached_property
    def points(self) -> Floats:
        """Each use's context vector."""
        return self.model.embed(self.uses)

    def typicality(self) -> Floats:
        """Each use's cosine with the mean of its sense."""
        senses = self.labels["sense"].rank("dense").to_numpy().astype(np.intp) - 1
        return closeness(self.points, senses)

    def table(self) -> pl.DataFrame:
        """A sense table, which says for each label whether a person or the model gave it."""
        giver = pl.when("corrected").then(pl.lit("person")).otherwise(pl.lit("model"))
        table = SenseTable.of(self.uses, self.labels["sense"].to_list()).frame
        return table.hstack(self.labels.select("confidence", labelled_by=giver))


def _labels(model: SenseModel, uses: list[Context], corrections: dict[int, str]) -> pl.DataFrame:
    """The model's labels, except that a person's always stand."""
    given = pl.Series([corrections.get(row) for row in range(len(uses))], dtype=pl.String)
    corrected = given.is_not_null()
    return model.label(uses).select(
        sense=pl.coalesce(given, "predicted"),
        confidence=pl.when(corrected).then(1.0).otherwise("confidence"),
        evidence=pl.when(corrected).then(pl.lit(CORRECTED)).otherwise("evidence"),
        corrected=corrected,
    )


def parse_edits(text: str) -> list[Edit]:
    """Read the JSON list in a link.

    >>> parse_edits('[["river", " shore "], [7, "money"]]')
    [('river', 'shore'), (7, 'money')]
    """
    try:
        edits = [(target, " ".join(name.split())) for target, name in json.loads(text)]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("This link's edits cannot be read. It may have been cut short.") from error
    for target, name in edits:
        if type(target) not in (int, str) or not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A sense's name must have from 1 to {LONGEST_NAME} characters.")
    return edits
