"""Name induced senses: find the WordNet gloss that is closest to each group of uses."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polyseme.errors import InputError
from polyseme.lexicon.content_words import FUNCTION_WORDS
from polyseme.lexicon.labelling import WordNetLabeller
from polyseme.lexicon.sense_embeddings import SenseEmbeddings, spread
from polyseme.lexicon.wordnet import WordNet, WordNetSense
from polyseme.text.tokens import Tokenizer
from polyseme.vectors.nearest import unit_rows

MOST_USES = 200


@dataclass(frozen=True)
class GlossMatch:
    """The WordNet sense closest to one of a word's own senses. `key` is None if there is none."""

    word: str
    sense: str
    uses: int
    key: str | None
    gloss: str | None
    evidence: str


def closest_glosses(
    labeller: WordNetLabeller, contexts: Sequence[Any], senses: Sequence[str | None]
) -> list[GlossMatch]:
    """Match each sense of each word, given the `Context` of each use and its predicted sense.

    The uses are compared with each gloss, its examples and its related synsets: by embeddings if
    the labeller has an encoder, and otherwise by the words that they share.
    """
    if len(contexts) != len(senses):
        raise InputError(f"There are {len(contexts):,} contexts and {len(senses):,} senses.")
    groups = defaultdict(list)
    for use, sense in zip(contexts, senses, strict=True):
        if sense:
            groups[use.word, str(sense)].append(use)
    matches = []
    for (word, sense), uses in sorted(groups.items(), key=lambda item: (item[0][0], -len(item[1]))):
        sample = spread(uses, MOST_USES)
        if not (candidates := labeller.wordnet.senses(word)):
            best, evidence = None, "not in WordNet"
        elif labeller.embeddings is None:
            best, evidence = _by_shared_words(labeller.wordnet, candidates, sample)
        else:
            best, evidence = _by_embeddings(labeller.embeddings, candidates, sample)
        key, gloss = (best.key, best.gloss) if best else (None, None)
        matches.append(GlossMatch(word, sense, len(uses), key, gloss, evidence))
    return matches


def _by_embeddings(
    embeddings: SenseEmbeddings, candidates: list[WordNetSense], uses: list[Any]
) -> tuple[WordNetSense | None, str]:
    """Only the surrounding text counts: the word's own vector leans to its best-known sense."""
    texts = embeddings.uses([use.text for use in uses], [use.span for use in uses])[:, 1]
    cosines = embeddings.senses(candidates)[:, 1] @ unit_rows(texts.mean(axis=0))
    best, *others = np.argsort(-cosines, kind="stable")
    rival = f"; next best {candidates[others[0]].key}, {cosines[others[0]]:.2f}" if others else ""
    return candidates[best], f"cosine {cosines[best]:.2f}{rival}"


def _by_shared_words(
    wordnet: WordNet, candidates: list[WordNetSense], uses: list[Any]
) -> tuple[WordNetSense | None, str]:
    """Cosines between bags of words, in which a word that many glosses share counts for less."""
    own = {sense.lemma for sense in candidates}
    seen = _bag(wordnet, (use.text for use in uses))
    bags = [_bag(wordnet, _descriptions(wordnet, sense)) for sense in candidates]
    sharing = Counter(word for bag in bags for word in bag)
    scores, shared = [], []
    for sense, bag in zip(candidates, bags, strict=True):
        weights = {
            word: math.sqrt(count) * math.log(1 + len(bags) / sharing[word])
            for word, count in bag.items()
            if word not in own
        }
        parts = Counter({word: w * seen[word] for word, w in weights.items() if word in seen})
        prior = (2 + sense.count) ** 0.1
        scores.append(prior * parts.total() / (math.hypot(*weights.values()) or 1))
        shared.append([word for word, _ in parts.most_common(5)])
    best = int(np.argmax(scores))
    if not shared[best]:
        return None, "no gloss shares a word with the uses"
    return candidates[best], f"shares {', '.join(shared[best])}"


def _descriptions(wordnet: WordNet, sense: WordNetSense) -> list[str]:
    related = spread(wordnet.related(sense.synset), 40)
    around = [" ".join([*other.lemma_names(), other.definition()]) for other in related]
    return [sense.gloss, sense.gloss, *sense.synonyms, *sense.examples, *around]


def _bag(wordnet: WordNet, texts: Iterable[str]) -> Counter[str]:
    """How many of the texts have each content word, in its shortest dictionary form."""
    scan = Tokenizer().scan([text.replace("_", " ") for text in texts])
    forms = [
        min((lemma for lemma, _ in wordnet.lemmas(word)), key=len, default=word)
        if word not in FUNCTION_WORDS and len(word) > 2
        else ""
        for word in scan.words
    ]
    found = dict.fromkeys(zip(scan.text.tolist(), (forms[i] for i in scan.ids), strict=True))
    return Counter(form for _, form in found if form)
