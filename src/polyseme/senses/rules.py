"""Rule tables: a decision list written out, for a person to read, edit and load again."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from polyseme.errors import InputError
from polyseme.senses.answers import WordModel
from polyseme.senses.collocations import ngram_of, read_pattern
from polyseme.senses.deciders import NO_ANSWER, OTHERWISE, HubTree, RuleList
from polyseme.senses.decision_list import DecisionList
from polyseme.senses.features import Features
from polyseme.senses.model import SenseModel
from polyseme.senses.spelling import fold, other_spellings
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name
from polyseme.text.tables import LINE, read_table
from polyseme.vectors.nearest import Floats, Rows

NEEDED, OPTIONAL = ("word", "pattern", "sense"), ("aliases", "score", "hits", "uses", "window")
_COUNT = re.compile(r"\d{0,12}|\d{1,3}([,.\s]\d{3}){1,3}")  # Spreadsheets may group the digits.


def rule_table(model: SenseModel, word: str | None = None) -> pl.DataFrame:
    """What a model goes by, strongest first: its rules, its heaviest features or its tree.

    >>> from polyseme.senses import Context
    >>> uses = [Context(text, "bank") for text in ["river bank", "river bank", "bank loan"]]
    >>> rule_table(DecisionList().fit(uses, ["shore", "shore", "money"])).row(-1)
    ('bank', '*', 'shore', 0.0, 2, 3)
    """
    words = model.words_.values() if word is None else [model.word(word)]
    table = pl.concat([_rules(known) for known in words], how="diagonal")
    if {"feature", "pattern"} <= set(table.columns):  # Some words have one sense, so one rule.
        named = table.with_columns(feature=pl.coalesce("feature", "pattern"))
        shown = pl.exclude("word", "feature", "pattern", "score", "hits", "uses")
        return named.select("word", "feature", shown)
    if "pattern" in table.columns and model.window != DecisionList().window:
        table = table.with_columns(window=model.window)
    forms = {known.word: ", ".join(known.forms) for known in words if known.forms}
    if "pattern" in table.columns and forms:  # Without them, a corpus would yield fewer uses.
        spelt = pl.col("word").replace_strict(forms, default=None)
        return table.with_columns(aliases=pl.when(pl.col("word").is_last_distinct()).then(spelt))
    return table


def _rules(known: WordModel) -> pl.DataFrame:
    decider, senses = known.decider, pl.Series([*known.senses, None], dtype=pl.String)
    if isinstance(decider, RuleList):
        kind, sense, order = "pattern", decider.sense, np.flatnonzero(decider.sense != NO_ANSWER)
        facts: dict[str, Any] = {"score": decider.score, "hits": decider.hits, "uses": decider.uses}
    elif isinstance(decider, HubTree):
        kind, sense, order = "feature", decider.sense[decider.hub], np.arange(len(decider.hub))
        parents = np.array([*decider.features.tolist(), known.word])[decider.parent]
        facts = {"parent": parents, "distance": decider.distance}
    else:
        best, lead = _leads(decider.sparse)
        kind, sense = "feature", decider.sense[best]
        order, facts = np.argsort(-lead), {"weight": lead}
    columns = {
        "word": pl.Series([known.word]).new_from_index(0, len(order)),
        kind: pl.Series(decider.features.take(order).tolist(), dtype=pl.String),
        "sense": senses[sense[order]],
    }
    return pl.DataFrame(columns | {name: _rounded(values[order]) for name, values in facts.items()})


def _leads(weights: Floats) -> tuple[Rows, Floats]:
    """Each row's heaviest column, and how far it is ahead of the next."""
    best, columns = weights.argmax(axis=1), weights.T.copy()  # NumPy is slow along short rows.
    top = columns.max(axis=0)
    columns[best, np.arange(len(best))] = -np.inf
    return best, top - columns.max(axis=0)


def _rounded(values: Any) -> Any:
    return values.astype(np.float64).round(3) if values.dtype.kind == "f" else values


def read_rules(path: PathLike, encoding: str | None = None) -> DecisionList:
    """A decision list from a table of `word`, `pattern` and `sense`, tried from the top down.

    The pattern `*` gives the sense for when no rule matches; without it there is no answer then.
    `hits` and `uses` set a rule's confidence, which is 1 where they are empty. `aliases` lists
    other spellings of the row's word, parted by commas.
    """
    name = display_name(path)
    table = read_table(path, encoding, columns=(*NEEDED, *OPTIONAL))
    if not set(NEEDED) <= set(table.columns) or "feature" in table.columns:
        raise InputError(
            f"{name} is neither a saved sense model nor a decision list's table, which has the "
            "columns word, pattern and sense."
        )
    table = table.with_columns(pl.lit("").alias(c) for c in OPTIONAL if c not in table.columns)
    rules: dict[str, dict[str, tuple[str, str, float, int, int]]] = {}
    forms: dict[str, list[str]] = {}
    windows = set()
    columns = (table[name].to_list() for name in (*NEEDED, *OPTIONAL, LINE))
    for word, typed, sense, aliases, *cells, window, line in zip(*columns, strict=True):
        try:
            pattern = OTHERWISE if typed.strip() == OTHERWISE else read_pattern(typed)
            score, hits, uses = _score(cells[0]), _count(cells[1]), _count(cells[2])
            windows.add(_count(window))
            if not (word.strip() and sense.strip()):
                raise InputError("A rule needs a word and a sense.")
            if not 0 <= hits <= uses:
                raise InputError("A rule's hits must be from 0 to its uses.")
        except InputError as error:
            raise InputError(f"{name}, line {line}: {error}") from error
        rule = (word.strip(), sense.strip(), score, hits, uses)
        rules.setdefault(fold(word), {}).setdefault(pattern, rule)
        if aliases:
            forms.setdefault(fold(word), []).extend(aliases.split(","))
    ngram = max(map(ngram_of, set().union(*rules.values())))
    model = DecisionList(window=max(windows) or DecisionList().window, ngram=max(ngram, 1))
    model.space_ = None
    model.words_ = {word: _word(listed, forms.get(word, [])) for word, listed in rules.items()}
    return model


@lru_cache(maxsize=4096)
def _count(cell: str) -> int:
    whole = re.sub(r"[.,]00?$", "", cell.strip())  # A column with gaps is often saved as decimals.
    if not _COUNT.fullmatch(whole):
        raise InputError(f"'{cell}' is not a count.")
    return int(re.sub(r"\D", "", whole) or 0)


@lru_cache(maxsize=4096)
def _score(cell: str) -> float:
    try:
        number = float(cell.strip().replace(",", ".") or 0)
    except ValueError:
        number = np.nan
    if not abs(number) < 1e15:
        raise InputError(f"'{cell}' is not a number.")
    return number


def _word(rules: dict[str, tuple[str, str, float, int, int]], forms: list[str]) -> WordModel:
    word = next(iter(rules.values()))[0]
    rules[OTHERWISE] = rules.pop(OTHERWISE, (word, "", 0, 0, 0))
    _, senses, scores, hits, uses = zip(*rules.values(), strict=True)
    names = {fold(sense): sense for sense in reversed(senses) if sense}
    places = {key: place for place, key in enumerate(names)}
    sense = np.array([places.get(fold(sense), NO_ANSWER) for sense in senses])
    decider = RuleList(
        Features.of(list(rules)),
        sense,
        np.array(scores, np.float32),
        np.array(hits),
        np.array(uses),
    )
    return WordModel(word, list(names.values()), other_spellings(word, forms), uses[-1], decider)
