"""Score sense labels against a baseline: for a fitted model, or by cross-validation."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyseme.documents.agreement import adjusted_rand
from polyseme.errors import InputError, SettingError
from polyseme.progress import task
from polyseme.senses.context import Context, as_contexts, rows_by_word
from polyseme.senses.model import SenseModel
from polyseme.senses.names import checked_senses
from polyseme.senses.spelling import fold
from polyseme.vectors.nearest import Rows

Z = 1.96  # Intervals are 95%.
RESAMPLES = 200


@dataclass(frozen=True)
class WordScore:
    """Accuracy, or ARI for induced senses, beside the baseline's. No answer counts as a miss."""

    word: str
    uses: int
    score: float
    low: float
    high: float
    baseline: float
    coverage: float


@dataclass(frozen=True)
class SenseRecall:
    word: str
    sense: str
    uses: int
    recall: float


@dataclass(frozen=True)
class Confusion:
    word: str
    sense: str
    predicted: str | None
    uses: int


@dataclass(frozen=True)
class SenseScores:
    """`overall` pools the uses for accuracy, and is the mean over the words for ARI.

    The baseline gives every use its word's most frequent sense in this table, which is also one
    cluster. For recall and confusions, an induced sense stands for the label it has most often.
    """

    measure: str
    overall: WordScore
    accuracy_when_answered: float
    mean_per_word: float
    mean_sense_recall: float
    words: list[WordScore]
    senses: list[SenseRecall]
    confusions: list[Confusion]


def evaluate_senses(
    model: SenseModel, contexts: Iterable[Context], senses: Iterable[Any]
) -> SenseScores:
    """Score a fitted model on the labelled uses.

    >>> from polyseme.senses import DecisionList
    >>> uses = [Context(text, "bank") for text in ["river bank", "river bank", "bank loan"]]
    >>> labels = ["shore", "shore", "money"]
    >>> scores = evaluate_senses(DecisionList().fit(uses, labels), uses, labels)
    >>> scores.overall.score, round(scores.overall.baseline, 2)
    (1.0, 0.67)
    """
    uses = as_contexts(contexts)
    gold = checked_senses(uses, senses)
    labelled = [use for use, sense in zip(uses, gold, strict=True) if sense]
    predicted = model.predict(labelled).tolist()
    return score_labels(labelled, list(filter(None, gold)), predicted, induced=model.induces)


def cross_validate(
    model: SenseModel, contexts: Iterable[Context], senses: Iterable[Any], folds: int = 5
) -> SenseScores:
    """Score a method on uses that it did not learn from. A document is never split between folds.

    A method that induces senses sees no label, so it is fitted once, on all the uses.
    """
    uses = as_contexts(contexts)
    gold = checked_senses(uses, senses)
    rows = [row for row, sense in enumerate(gold) if sense]
    if folds < 2:
        raise SettingError(f"folds must be at least 2, not {folds}.")
    if model.induces or not rows:
        return evaluate_senses(replace(model).fit(uses) if rows else model, uses, gold)
    groups = _groups(uses)
    # Dealing the documents out in order of sense gives each fold its share of the rare ones.
    in_order = sorted(rows, key=lambda row: (fold(uses[row].word), gold[row], uses[row].text))
    dealt = list(dict.fromkeys(groups[in_order]))
    if len(dealt) < 2:
        raise InputError("Cross-validation needs labelled uses from at least two documents.")
    fold_of = np.full(groups.max() + 1, -1)
    fold_of[dealt] = np.arange(len(dealt)) % folds
    predicted = np.full(len(uses), None)
    with task("Cross-validating", min(folds, len(dealt))) as bar, warnings.catch_warnings():
        # That a fold lacks a rare word or sense is no fault of the table.
        warnings.filterwarnings("ignore", "Only one sense is labelled|No use of .* is labelled")
        for number in range(min(folds, len(dealt))):
            held = fold_of[groups] == number
            train, test = np.flatnonzero(~held), np.flatnonzero(held)
            fitted = replace(model).fit([uses[row] for row in train], [gold[row] for row in train])
            predicted[test] = fitted.predict([uses[row] for row in test])
            bar.advance()
    labelled = [uses[row] for row in rows]
    return score_labels(labelled, list(filter(None, gold)), predicted[rows].tolist())


def score_labels(
    contexts: Sequence[Context],
    senses: Sequence[str],
    predicted: Sequence[str | None],
    *,
    induced: bool = False,
) -> SenseScores:
    """Compare labels from any source with the true ones."""
    if not len(contexts):
        raise InputError("No use has a sense to compare with.")
    groups, right = _groups(contexts), np.zeros(len(contexts), bool)
    words, recalls, confusions, draws, word_recalls = [], [], [], [], []
    for rows in rows_by_word(contexts).values():
        word = contexts[rows[0]].word
        true, given = [senses[row] for row in rows], [predicted[row] for row in rows]
        answers = _aligned(true, given, induced)
        right[rows] = [sense == answer for sense, answer in zip(true, answers, strict=True)]
        sizes, pairs = Counter(true).most_common(), Counter(zip(true, answers, strict=True))
        recalls += [SenseRecall(word, s, size, pairs[s, s] / size) for s, size in sizes]
        word_recalls.append(np.mean([pairs[s, s] / size for s, size in sizes]))
        confusions += [Confusion(word, *pair, n) for pair, n in pairs.items() if pair[0] != pair[1]]
        if induced:
            draws.append(_rand_indices(true, given, groups[rows]))
            score, baseline = _with_percentiles(draws[-1]), float(len(sizes) == 1)
        else:
            score, baseline = _accuracy(right[rows], groups[rows]), sizes[0][1] / len(rows)
        coverage = 1 - given.count(None) / len(rows)
        words.append(WordScore(word, len(rows), *score, baseline, coverage))
    weights = [1 if induced else score.uses for score in words]
    baseline = float(np.average([score.baseline for score in words], weights=weights))
    score = _with_percentiles(np.mean(draws, axis=0)) if induced else _accuracy(right, groups)
    answered = sum(answer is not None for answer in predicted)
    return SenseScores(
        measure="ARI" if induced else "accuracy",
        overall=WordScore("all words", len(right), *score, baseline, answered / len(right)),
        accuracy_when_answered=float(right.sum() / max(answered, 1)),
        mean_per_word=float(np.mean([score.score for score in words])),
        mean_sense_recall=float(np.mean(word_recalls)),
        words=words,
        senses=recalls,
        confusions=sorted(confusions, key=lambda confusion: -confusion.uses),
    )


def _groups(contexts: Sequence[Context]) -> Rows:
    """A number for each document. With none named, copies of a text count as one."""
    return _numbers([context.document or context.text for context in contexts])


def _numbers(names: Sequence[object]) -> Rows:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)


def _aligned(true: list[str], given: list[str | None], induced: bool) -> list[str | None]:
    """The answers, spelt as the true labels are."""
    if induced:
        pairs = Counter(zip(given, true, strict=True)).most_common()
        meanings = {fold(answer): sense for (answer, sense), _ in reversed(pairs) if answer}
    else:
        meanings = {fold(sense): sense for sense in set(true)}
    return [meanings.get(fold(answer), answer) if answer else None for answer in given]


def _accuracy(right: Any, groups: Rows) -> tuple[float, float, float]:
    """The share, and Wilson's interval for the number of independent uses that it is worth."""
    share = float(right.mean())
    variance = np.sum(np.bincount(groups, right - share) ** 2) / len(right) ** 2
    size = min(len(right), share * (1 - share) / variance) if variance else len(set(groups))
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return share, max(0.0, float(centre - reach)), min(1.0, float(centre + reach))


def _rand_indices(true: list[str], given: list[str | None], groups: Rows) -> list[float]:
    """The adjusted Rand index, then that of each resample of the documents."""
    first, second, random = _numbers(true), _numbers(given), np.random.default_rng(0)
    groups = np.unique(groups, return_inverse=True)[1]
    count, samples = groups.max() + 1, [np.arange(len(true))]
    for _ in range(RESAMPLES):
        copies = np.bincount(random.integers(count, size=count), minlength=count)
        samples.append(np.repeat(samples[0], copies[groups]))
    return [adjusted_rand(first[at], second[at]) if len(at) > 1 else 1.0 for at in samples]


def _with_percentiles(indices: Any) -> tuple[float, float, float]:
    low, high = np.percentile(indices[1:], [2.5, 97.5])
    return float(indices[0]), float(low), float(high)
