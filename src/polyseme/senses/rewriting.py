"""One vector for each meaning: write senses into a corpus, then train on it."""

import re
from collections.abc import Iterable
from typing import Any

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.errors import InputError, warn
from polyseme.parallel import Client
from polyseme.senses.context import Context
from polyseme.senses.model import SenseModel
from polyseme.senses.names import listing
from polyseme.senses.occurrences import uses_of
from polyseme.text import labels


def known_uses(corpus: Corpus, model: SenseModel) -> list[Context]:
    """The uses in a corpus of all a model's words, in every spelling that it learnt from."""
    found = {}
    for known in model.words_.values():
        found[known.word] = uses_of(corpus, known.word, known.forms)
    absent = [word for word, uses in found.items() if not uses]
    if len(absent) == len(found):
        raise InputError(f"The text has none of the model's words: {listing(absent)}.")
    if absent:
        warn(f"The text never uses {listing(absent)}.")
    return [use for uses in found.values() for use in uses]


def with_senses(
    source: Any, model: SenseModel, *, threads: int | None = None, client: Client | None = None
) -> Corpus:
    """A corpus in which each use that `model` labels is written `word#sense`.

    Words with one sense, and uses on which the model abstains, stay as they are.

    >>> from polyseme.senses import DecisionList
    >>> uses = [Context("river bank", "bank"), Context("bank loan", "bank")]
    >>> model = DecisionList().fit(uses, ["shore", "money"])
    >>> list(with_senses(["A bank loan"], model).sentences())
    [['a', 'bank#money', 'loan']]
    """
    corpus = prepare(source)
    uses = [use for use in known_uses(corpus, model) if len(model.word(use.word).senses) > 1]
    return _written_in(corpus, uses, model.label(uses, threads=threads, client=client)["predicted"])


def _written_in(corpus: Corpus, uses: list[Context], senses: Iterable[str | None]) -> Corpus:
    spelt = {word: labels.bare(corpus.tokenizer.normalize(word)) for word in {u.word for u in uses}}
    tokens, phrases = {}, 0
    for use, sense in zip(uses, senses, strict=True):
        phrases += use.position is None
        if sense and use.position is not None:
            old = labels.split_sense(corpus.vocabulary.words[corpus.ids[use.position]])[0]
            tag = labels.split_tag(old)[1] if corpus.tokenizer.tagger else None
            word = labels.join_tag(spelt[use.word], tag) if tag else spelt[use.word]
            tokens[use.position] = labels.join_sense(word, re.sub("[#|]", "_", sense))
    if phrases:
        warn(f"{phrases:,} uses span several tokens and keep their words. Join them as phrases.")
    return corpus.relabel(list(tokens), list(tokens.values()))
