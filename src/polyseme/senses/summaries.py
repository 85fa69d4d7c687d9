"""Describe senses so that a reader can recognise them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyseme.senses.collocations import Collocations
from polyseme.senses.context import Context, as_contexts, rows_by_word
from polyseme.senses.distinctive import best_words, distinctiveness
from polyseme.senses.examples import split_by_word
from polyseme.senses.names import checked_senses
from polyseme.senses.surroundings import Surroundings

WINDOW = 25


@dataclass(frozen=True)
class SenseSummary:
    """A sense with its share of the word's uses, its distinctive words and its typical lines."""

    word: str
    sense: str
    uses: int
    share: float
    words: list[str]
    lines: list[str]


def summarize(
    contexts: Iterable[Context], senses: Iterable[Any], *, words: int = 8, lines: int = 3
) -> list[SenseSummary]:
    """Describe each sense of each word, largest first. The senses may be given or predicted.

    >>> uses = [Context(text, "bank") for text in ("the river bank", "a bank loan")]
    >>> summarize(uses, ["shore", "money"])[1]
    SenseSummary(word='bank', sense='shore', uses=1, share=0.5, words=['river'], lines=['the r...'])
    """
    uses = as_contexts(contexts)
    labels = checked_senses(uses, senses)
    order = [row for rows in rows_by_word(uses).values() for row in rows.tolist()]
    uses, labels = [uses[row] for row in order], [labels[row] for row in order]
    found = Collocations.of(uses, Surroundings.of(uses, WINDOW), ngram=0)
    summaries = []
    for examples in split_by_word(uses, labels, found):
        scores = distinctiveness(examples)
        # A typical line has many of its sense's words close by, each counted once.
        np.minimum(examples.matrix.data, 0.5, out=examples.matrix.data)
        typical = examples.matrix @ np.sqrt(scores)
        for place, sense in enumerate(examples.senses):
            rows = np.flatnonzero(examples.labels == place)
            best = rows[np.argsort(-typical[rows, place], kind="stable")]
            summaries.append(
                SenseSummary(
                    word=examples.word,
                    sense=sense,
                    uses=len(rows),
                    share=len(rows) / len(examples.contexts),
                    words=best_words(examples, scores[:, place], words),
                    lines=_varied(
                        [examples.contexts[row] for row in best[: 30 * lines].tolist()], lines
                    ),
                )
            )
    return summaries


def _varied(uses: list[Context], count: int) -> list[str]:
    """The first distinct lines, from different documents as far as that is possible."""
    firsts: dict[object, Context] = {}
    for use in uses:
        firsts.setdefault(use.document or use.text, use)
    lines: dict[str, None] = {}
    for use in [*firsts.values(), *uses]:
        if len(lines) == count:
            break
        lines[use.line()] = None
    return list(lines)
