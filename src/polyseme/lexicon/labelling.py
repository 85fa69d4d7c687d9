"""Give each content word of a text its WordNet sense."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import islice, starmap

import numpy as np
import polars as pl

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.encoders.encoder import Encoder
from polyseme.errors import SettingError
from polyseme.lexicon.annotated import Target
from polyseme.lexicon.content_words import WORD, content_words, distinct_rows
from polyseme.lexicon.sense_embeddings import SenseEmbeddings
from polyseme.lexicon.wordnet import WordNet, WordNetSense
from polyseme.storage.files import PathLike
from polyseme.vectors.nearest import Floats, unit_rows

TARGETS_AT_ONCE = 50_000
_TARGET_COLUMNS = [field.name for field in fields(Target) if field.name != "key"]

# Each clue's weight: a conditional logit fitted on SemEval-2007 with all-MiniLM-L6-v2.
CLUES = (
    "count",
    "rank",
    "part of speech",
    "examples",
    "gloss",
    "gloss, over the document",
    "topic",
)
WEIGHTS = np.array([0.3, 0.23, 0.76, 7.3, 4.3, 1.6, 3.6], np.float32)
WEIGHTS_WITHOUT_SEMCOR = np.array([0.44, 0.3, 0.78, 1.3, 8.4, 0.85, 0], np.float32)


@dataclass(frozen=True, slots=True)
class Labelled:
    """A word with its sense, which is None if WordNet lacks the word."""

    target: Target
    sense: WordNetSense | None
    confidence: float
    evidence: str

    def __repr__(self) -> str:
        meaning = f"{self.sense.key} {self.sense.gloss}" if self.sense else self.evidence
        return f"{self.target.word}: {meaning}"


class WordNetLabeller:
    """With no encoder, each word gets its first sense. With one, the sense that fits its context.

    `semcor` adds SemCor's uses to WordNet's own examples. Embeddings are kept in `cache`, by
    default the user's cache folder.
    """

    def __init__(
        self,
        wordnet: WordNet,
        encoder: Encoder | PathLike | None = None,
        semcor: PathLike | None = None,
        *,
        cache: PathLike | None = None,
    ) -> None:
        check_semcor(semcor, encoder)
        if isinstance(encoder, str | os.PathLike):
            encoder = Encoder(encoder)
        self.wordnet = wordnet
        self.embeddings = SenseEmbeddings(wordnet, encoder, semcor, cache) if encoder else None
        self.weights = WEIGHTS if semcor else WEIGHTS_WITHOUT_SEMCOR

    def label(self, source: str | Corpus | Iterable[Target]) -> list[Labelled]:
        """Label the content words of a text or a corpus, or else the targets given."""
        if isinstance(source, str | Corpus):
            source = starmap(Target, self._targets(source).iter_rows())
        targets = iter(source)
        labelled: list[Labelled] = []
        while batch := list(islice(targets, TARGETS_AT_ONCE)):
            found = {row: result for group in self._decide(batch) for row, result in group}
            labelled += (
                Labelled(target, *found.get(row, (None, 0.0, "not in WordNet")))
                for row, target in enumerate(batch)
            )
        return labelled

    def table(self, source: str | Corpus | Iterable[Target]) -> pl.DataFrame:
        """The same labels as a row for each word, which is much quicker for a long text."""
        targets = self._targets(source).with_columns(word=WORD)
        if self.embeddings is None:  # Context plays no part, so one use of a word stands for all.
            rows, which = distinct_rows(targets, "word", "lemma", "pos")
        else:
            rows = which = np.arange(len(targets))
        labelled = self.label(starmap(Target, targets[rows].select(_TARGET_COLUMNS).iter_rows()))
        labels = pl.DataFrame(
            _columns([found.sense for found in labelled], "lemma", "pos", "key", "gloss")
            | _columns(labelled, "confidence", "evidence")
        )
        return targets.select("id", "document", "word", *labels[which], "start", "end", "text")

    def clues(
        self, targets: Sequence[Target]
    ) -> Iterator[tuple[list[int], list[WordNetSense], Floats]]:
        """For each word: its rows, its senses, and the clues, shaped (rows, senses, clues)."""
        assert self.embeddings is not None
        words = self._words(targets)
        uses = self.embeddings.uses([t.text for t in targets], [(t.start, t.end) for t in targets])
        embedded = self.embeddings.senses([sense for _, senses in words for sense in senses])
        ends = np.cumsum([len(senses) for _, senses in words], dtype=int)
        for (rows, senses), vectors in zip(words, np.split(embedded, ends), strict=False):
            word, gloss, topic = vectors.transpose(1, 2, 0)
            whole = unit_rows(uses[rows].sum(axis=1))
            # A word tends to keep one sense within a document, so its uses there vote together.
            _, documents = np.unique([targets[row].document for row in rows], return_inverse=True)
            pooled = np.zeros_like(whole)
            np.add.at(pooled, documents, whole)
            fits = uses[rows, 0] @ word, whole @ gloss, unit_rows(pooled)[documents] @ gloss
            columns = np.broadcast_arrays(*_priors(senses), *fits, uses[rows, 1] @ topic)
            yield rows, senses, np.stack(columns, axis=2, dtype=np.float32)

    def _targets(self, source: str | Corpus | Iterable[Target]) -> pl.DataFrame:
        if isinstance(source, str):
            source = prepare(iter([source]))
        if isinstance(source, Corpus):
            return content_words(source, self.wordnet)
        schema = dict.fromkeys(_TARGET_COLUMNS, str) | {"start": int, "end": int}
        return pl.DataFrame(_columns(list(source), *schema), schema)

    def _decide(
        self, targets: Sequence[Target]
    ) -> Iterator[Iterable[tuple[int, tuple[WordNetSense, float, str]]]]:
        if self.embeddings is None:
            for rows, senses in self._words(targets):
                yield dict.fromkeys(rows, _first_sense(senses)).items()
            return
        for rows, senses, clues in self.clues(targets):
            votes = clues * self.weights
            yield zip(rows, (_best_sense(senses, use) for use in votes), strict=True)

    def _words(self, targets: Sequence[Target]) -> list[tuple[list[int], list[WordNetSense]]]:
        """Group the targets that have the same senses to choose from."""
        spellings = defaultdict(list)
        words: dict[tuple[tuple[str, str], ...], list[int]] = defaultdict(list)
        for row, target in enumerate(targets):
            spellings[target.lemma, target.word.lower(), target.pos].append(row)
        for (lemma, word, pos), rows in spellings.items():
            lemmas = self.wordnet.lemmas(lemma or word, pos) or self.wordnet.lemmas(word, pos)
            exact = [found for found in lemmas if lemma and found[0] == lemma.lower()]
            words[tuple(exact or lemmas)] += rows
        return [
            (rows, [sense for lemma in lemmas for sense in self.wordnet.lemma_senses(*lemma)])
            for lemmas, rows in words.items()
            if lemmas
        ]


def check_semcor(semcor: object, encoder: object) -> None:
    if semcor and not encoder:
        raise SettingError("SemCor's examples need an encoder: add --encoder.")


def _columns(items: Sequence[object], *names: str) -> dict[str, list[object]]:
    return {name: [item and getattr(item, name) for item in items] for name in names}


def _lemma_counts(senses: list[WordNetSense]) -> list[int]:
    """For each sense, how often its lemma was tagged in any sense."""
    totals: dict[tuple[str, str], int] = defaultdict(int)
    for sense in senses:
        totals[sense.lemma, sense.pos] += sense.count
    return [totals[sense.lemma, sense.pos] for sense in senses]


def _priors(senses: list[WordNetSense]) -> Floats:
    """How common each sense is, its place in WordNet's order, and how common its lemma is."""
    counts = _lemma_counts(senses)
    rows = [(1 + s.count, 1 / s.number, 1 + n) for s, n in zip(senses, counts, strict=True)]
    return np.log(np.array(rows, np.float32).T)


def _first_sense(senses: list[WordNetSense]) -> tuple[WordNetSense, float, str]:
    """The first sense of the commonest lemma. Its confidence is its share of the counts."""
    counts = _lemma_counts(senses)
    first = senses[counts.index(max(counts))]
    share = (first.count + 1) / sum(sense.count + 1 for sense in senses)
    return first, share, "only sense" if len(senses) == 1 else f"first of {len(senses)} senses"


def _best_sense(senses: list[WordNetSense], votes: Floats) -> tuple[WordNetSense, float, str]:
    if len(senses) == 1:
        return senses[0], 1.0, "only sense"
    scores = votes.sum(axis=1)
    best, second = np.argsort(-scores, kind="stable")[:2]
    clue = CLUES[int((votes[best] - votes[second]).argmax())]
    confidence = float(1 / np.exp(scores - scores[best]).sum())
    return senses[best], confidence, f"{clue}; next best {senses[second].key}"
