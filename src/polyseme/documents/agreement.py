"""How well clusters agree with classes that the documents already have."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyseme.corpus.corpus import Corpus
from polyseme.errors import InputError
from polyseme.vectors.nearest import Rows

LABEL_COLUMNS = ("label", "class", "category", "topic", "genre")


@dataclass(frozen=True)
class Agreement:
    """Normalised mutual information and adjusted Rand index. Both are 1 for a perfect match."""

    source: str
    classes: int
    documents: int
    nmi: float
    ari: float


@dataclass(frozen=True)
class Classes:
    """A class for each document, or "" where it has none. They play no part in clustering."""

    source: str
    names: list[str]

    def agreement(self, labels: Rows) -> Agreement | None:
        from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

        names = np.array(self.names, object)
        scored = (names != "") & (labels >= 0)
        if not scored.any():
            return None
        distinct, classes = np.unique(names[scored], return_inverse=True)
        nmi = normalized_mutual_info_score(classes, labels[scored])
        ari = adjusted_rand_score(classes, labels[scored])
        return Agreement(self.source, len(distinct), len(classes), float(nmi), float(ari))


def find_classes(corpus: Corpus, labels: str | Iterable[Any] | None) -> Classes | None:
    """The given labels or column, or else a column with a usual name, or else the folders."""
    if labels is not None and not isinstance(labels, str):
        names = _names(labels)
        if len(names) != len(corpus.document_names):
            raise InputError(f"{len(names):,} labels for {len(corpus.document_names):,} documents.")
        return Classes("the given labels", names)
    columns = {name.strip().lower(): name for name in corpus.store.details["columns"]}
    for wanted in LABEL_COLUMNS if labels is None else [labels.strip().lower()]:
        if column := columns.get(wanted):
            return Classes(f"the column '{column}'", _names(corpus.metadata[column]))
    if labels is not None:
        others = ", ".join(columns.values()) or "none"
        raise InputError(f"There is no column '{labels}'. Columns besides the text: {others}.")
    folders = [name.rpartition("/")[0] for name in corpus.document_names]
    has_classes = 1 < len(set(folders) - {""}) <= len(folders) / 2
    return Classes("the folder names", folders) if has_classes else None


def _names(labels: Iterable[Any]) -> list[str]:
    return ["" if label is None or label != label else str(label).strip() for label in labels]
