"""Seed words: a few words that each point to one sense."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from polyseme.errors import InputError, SettingError, listing, warn
from polyseme.senses.collocations import Collocations, read_pattern
from polyseme.senses.context import Context, rows_by_word
from polyseme.senses.features import Features
from polyseme.senses.model import SenseModel
from polyseme.senses.names import checked_senses
from polyseme.senses.spelling import fold
from polyseme.senses.surroundings import Surroundings, pattern_tokens
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name
from polyseme.text.tables import LINE, read_table

Seeds = dict[str, dict[str, list[str]]]
SEED_COLUMNS = ("seed", "seeds")
MODEL_SEEDS = 6  # Few, so that one corrected use can weigh against them.


def read_seeds(path: PathLike, encoding: str | None = None) -> Seeds:
    """Read a table of `word`, `sense` and `seed`. A cell may hold several, parted by commas."""
    name = display_name(path)
    table = read_table(path, encoding, columns=("word", "sense", *SEED_COLUMNS))
    column = next((column for column in SEED_COLUMNS if column in table.columns), None)
    if column is None or not {"word", "sense"} <= set(table.columns):
        raise InputError(f"{name} needs a header with the columns word, sense and seed.")
    seeds: Seeds = {}
    for word, sense, cell, line in table.select("word", "sense", column, LINE).rows():
        listed = [seed.strip() for seed in cell.replace(";", ",").split(",") if seed.strip()]
        if not (word.strip() and sense.strip() and listed):
            raise InputError(f"{name}, line {line}: a seed needs a word, a sense and a seed word.")
        seeds.setdefault(word.strip(), {}).setdefault(sense.strip(), []).extend(listed)
    return seeds


def seed_labels(
    contexts: list[Context], senses: list[str | None], seeds: Any, window: int, ngram: int
) -> list[str | None]:
    """Give a sense to each unlabelled use that holds the seeds of that sense alone.

    `seeds` may also be another sense model, or its path, which lends its senses.
    """
    if seeds is None:
        return senses
    if isinstance(seeds, str | os.PathLike) and os.path.isdir(seeds):
        from polyseme.senses.store import load_model

        seeds = load_model(seeds)
    if isinstance(seeds, SenseModel):
        return checked_senses(contexts, _from_model(contexts, senses, seeds))
    rows_of, labels = rows_by_word(contexts), list(senses)
    for word, choices in _by_word(seeds, list(rows_of)).items():
        if word not in rows_of:
            warn(f"There are seeds for {word}, but no uses of it.")
            continue
        uses = [contexts[row] for row in rows_of[word]]
        found = Collocations.of(uses, Surroundings.of(uses, window), ngram)
        matches = np.array([_matches(found, word, typed) for typed in choices.values()])
        matches &= matches.sum(axis=0) == 1
        for sense, matched in zip(choices, matches, strict=True):
            for row in rows_of[word][matched]:
                labels[row] = labels[row] or sense
        given = {fold(labels[row] or "") for row in rows_of[word]}
        if lost := [sense for sense in choices if fold(sense) not in given]:
            raise InputError(
                f"No use of {word} holds a seed of {listing(lost)} and none of another sense. "
                "Add seed words, or label a row."
            )
    return checked_senses(contexts, labels)


def _from_model(
    contexts: list[Context], senses: list[str | None], model: SenseModel
) -> list[str | None]:
    """Label a few uses of each of a model's senses, from among those it is surer of."""
    labels = list(senses)
    words = [fold(context.word) for context in contexts]
    guesses = model.label(contexts).with_row_index("row").with_columns(word=pl.Series(words))
    guesses = guesses.filter(pl.Series([sense is None for sense in senses])).drop_nulls("predicted")
    for group in guesses.sort("confidence", "row").partition_by("word", "predicted"):
        surer = group["row"][len(group) // 2 :]
        for row in surer.gather_every(-(-len(surer) // MODEL_SEEDS)):
            labels[row] = group["predicted"][0]
    return labels


def _by_word(seeds: Any, words: list[str]) -> Seeds:
    seeds = read_seeds(seeds) if isinstance(seeds, str | os.PathLike) else seeds
    if not isinstance(seeds, Mapping) or not seeds:
        raise SettingError("seeds must map each sense to its words, or each word to such a map.")
    if not all(isinstance(value, Mapping) for value in seeds.values()):
        if len(words) > 1:
            raise SettingError("With several words, give seeds as {word: {sense: [seed, ...]}}.")
        seeds = {words[0]: seeds}
    merged: Seeds = {}
    for word, choices in seeds.items():
        senses = merged.setdefault(fold(word), {})
        for sense, typed in choices.items():
            name = next((known for known in senses if fold(known) == fold(sense)), sense)
            senses.setdefault(name, []).extend([typed] if isinstance(typed, str) else typed)
    return merged


def _matches(found: Collocations, word: str, typed: Sequence[str]) -> Any:
    """Which uses hold any of the seeds. A seed is a pattern, or words that must all be there."""
    rows = slice(0, len(found.offsets) - 1)
    matches = np.zeros(rows.stop, bool)
    for seed in typed:
        is_pattern = "_" in seed.split() or seed.startswith(("[", "near:", "tag:", "lemma:"))
        parts = [read_pattern(seed)] if is_pattern else pattern_tokens(seed)
        parts = [p for p in dict.fromkeys(parts) if p != word and any(map(str.isalnum, p))]
        held = found.among(Features.of(parts or [""]), rows).toarray().all(axis=1)
        if not held.any():
            warn(f"The seed '{seed}' is never near {word}.")
        matches |= held
    return matches
