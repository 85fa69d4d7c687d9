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
        names = np.array(self.names, object)
        scored = (names != "") & (labels >= 0)
        if not scored.any():
            return None
        distinct, classes = np.unique(names[scored], return_inverse=True)
        pair = classes, labels[scored]
        return Agreement(
            self.source,
            len(distinct),
            len(classes),
            shared_information(*pair),
            adjusted_rand(*pair),
        )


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


# scikit-learn has these measures, but importing it takes longer than most clusterings.
def adjusted_rand(first: Rows, second: Rows) -> float:
    """Hubert and Arabie's index: 1 for equal partitions, about 0 for unrelated ones."""
    both, left, right = map(_pairs, _sizes(first, second))
    chance = left * right / max(_pairs(np.array([len(first)])), 1)
    most = (left + right) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)


def shared_information(first: Rows, second: Rows) -> float:
    """NMI: two partitions' mutual information, over the mean of their entropies."""
    both, left, right = map(_entropy, _sizes(first, second))
    return min(max(2 - 2 * both / (left + right), 0.0), 1.0) if both else 1.0


def _sizes(first: Rows, second: Rows) -> list[Rows]:
    """The sizes of the groups that two partitions make together, and that each makes alone."""
    cells = first * (second.max() + 1) + second
    return [np.unique_counts(labels).counts for labels in (cells, first, second)]


def _entropy(sizes: Rows) -> float:
    shares = sizes / sizes.sum()
    return float(-shares @ np.log(shares))


def _pairs(sizes: Rows) -> float:
    return float(sizes @ (sizes - 1.0) / 2)


def _names(labels: Iterable[Any]) -> list[str]:
    return ["" if label is None or label != label else str(label).strip() for label in labels]
