"""One vector for each meaning: write senses into a corpus, then train on it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.errors import InputError, listing, warn
from polyseme.parallel import Client
from polyseme.senses.context import Context
from polyseme.senses.induction import InducedSenses
from polyseme.senses.model import SenseModel
from polyseme.senses.occurrences import contexts, uses_of
from polyseme.senses.spelling import inflections
from polyseme.text import labels
from polyseme.training.settings import Settings
from polyseme.vectors.vectors import Vectors


def sense_vectors(
    source: Any,
    words: Iterable[str] = (),
    settings: Settings | None = None,
    *,
    top: int = 50,
    seed: int = 1,
    threads: int | None = None,
) -> Vectors:
    """Induce senses for `words`, or for the `top` most ambiguous, and train a vector for each.

    For senses from any other model, train on `with_senses(corpus, model)`.

    >>> texts = ["the lake is full of bass", "she plays bass guitar"] * 10
    >>> [sense.word for sense in sense_vectors(texts, ["bass"]).senses("bass")]
    ['bass#guitar', 'bass#lake']
    """
    from polyseme.training.api import train

    corpus = prepare(source, threads=threads)
    model = induce_in(corpus, words, InducedSenses(seed=seed), top)
    return train(with_senses(corpus, model, threads=threads), settings, seed=seed, threads=threads)


def induce_in(corpus: Corpus, words: Iterable[str], model: InducedSenses, top: int) -> SenseModel:
    """Fit `model` to the uses of some words, with vectors trained on the whole corpus."""
    model.set_params(vectors=corpus)
    chosen = (
        [words] if isinstance(words, str) else list(words) or words_to_split(corpus, model, top)
    )
    limit = model.most_unlabelled
    return model.fit(use for word in chosen for use in contexts(corpus, word, limit=limit))


def words_to_split(corpus: Corpus, model: SenseModel, top: int) -> list[str]:
    """The most ambiguous words. If `model` was to train vectors, it is handed those used here."""
    from polyseme.documents.topic_vectors import topic_vectors
    from polyseme.senses.ambiguity import ambiguous_words

    vectors, seed = getattr(model, "vectors", None), getattr(model, "seed", 1)
    if vectors is corpus:
        model.set_params(vectors=(vectors := topic_vectors(corpus, seed)))
    if not (found := ambiguous_words(corpus, vectors, top, seed=seed)):
        raise InputError("No word of this text looks ambiguous. Name the words.")
    return [entry.word for entry in found]


def sense_counts(corpus: Corpus) -> dict[str, int]:
    """How often each `word#sense` occurs, with a word's senses together."""
    counts = zip(corpus.vocabulary.words, corpus.vocabulary.counts.tolist(), strict=True)
    senses = [(token, count) for token, count in counts if labels.split_sense(token)[1]]
    return dict(sorted(senses, key=lambda entry: labels.bare(entry[0])))


def known_uses(
    corpus: Corpus,
    model: SenseModel,
    aliases: Mapping[str, list[str]] | None = None,
    inflected: bool = False,
) -> list[Context]:
    """The uses in a corpus of all a model's words, in every spelling that it learnt from."""
    found = {}
    for key, known in model.words_.items():
        more = [*(aliases or {}).get(key, ()), *(inflections(known.word) if inflected else ())]
        found[known.word] = uses_of(corpus, known.word, [*known.forms, *more])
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
    if single := [word for word, senses in model.senses_.items() if len(senses) == 1]:
        warn(f"Only one sense is known for {listing(single)}, so it is not split.")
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
