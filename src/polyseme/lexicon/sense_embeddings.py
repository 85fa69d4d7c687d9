"""WordNet's senses in an encoder's space, from glosses, examples, SemCor and related synsets.

Only the synsets that a text calls for are encoded, and each only once.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from polyseme.encoders.encoder import Encoder
from polyseme.errors import InputError
from polyseme.lexicon.annotated import read_semcor, semcor_files
from polyseme.lexicon.sense_cache import SenseCache
from polyseme.lexicon.wordnet import WordNet, WordNetSense
from polyseme.progress import note, task
from polyseme.storage.files import PathLike, checksum
from polyseme.vectors.nearest import Floats, unit_rows

RECIPE = 1  # Part of the cache's name: raise it whenever a synset's rows are made differently.
MOST_USES = 30
MOST_RELATED = 40
CENTRE_SAMPLE = 200
PASSAGES_AT_ONCE = 16_384

# A synset is a small matrix. After these rows, each of its lemmas has a row for its own uses.
GLOSS, EXAMPLES, USES, TOPIC, FIRST_LEMMA = range(5)


class _Passage(NamedTuple):
    """A text with a word in it. The word's vector and the text's are added to a synset's rows."""

    text: str
    span: tuple[int, int] | None
    word_rows: tuple[int, ...]
    text_row: int


class SenseEmbeddings:
    """Gives each sense three unit vectors, to be compared with a use: its word, gloss and topic."""

    def __init__(
        self,
        wordnet: WordNet,
        encoder: Encoder,
        semcor: PathLike | None = None,
        cache: PathLike | None = None,
    ) -> None:
        self.wordnet, self.encoder, self.semcor = wordnet, encoder, semcor
        sources = [checksum(file) for file in semcor_files(semcor)] if semcor else []
        # Every vector from an encoder shares a large part that says nothing, so that is removed.
        sample = [p for s in wordnet.sample(CENTRE_SAMPLE) for p in self._own_passages(s)]
        words, texts = encoder.encode_targets([p.text for p in sample], [p.span for p in sample])
        is_gloss = np.array([passage.text_row == GLOSS for passage in sample])
        self._gloss_centre = texts[is_gloss].mean(axis=0)
        self._centre = np.stack(
            [words.mean(axis=0), texts[~is_gloss | is_gloss.all()].mean(axis=0)]
        )
        # The centre also tells one encoder from another, whatever they are called.
        facts = [RECIPE, wordnet.version, sources, np.rint(self._centre * 100).astype(int).tolist()]
        self._cache = SenseCache(xxhash.xxh3_64_hexdigest(repr(facts).encode()), cache)
        self._synsets: dict[str, NDArray[np.float16]] = {}

    def uses(self, texts: Sequence[str], spans: Sequence[tuple[int, int] | None]) -> Floats:
        """Two unit vectors for each use: its word's, and its text's."""
        return unit_rows(np.stack(self.encoder.encode_targets(texts, spans), axis=1) - self._centre)

    def senses(self, senses: Sequence[WordNetSense]) -> Floats:
        synsets = [sense.synset for sense in senses]
        related = {s: spread(self.wordnet.related(s), MOST_RELATED) for s in set(synsets)}
        self._fetch({*synsets, *(other for others in related.values() for other in others)})
        embedded = np.zeros((len(senses), 3, self.encoder.dim), np.float32)
        for sense, synset, vectors in zip(senses, synsets, embedded, strict=True):
            own = self._synsets[synset.name()].astype(np.float32)
            around = np.zeros_like(own[:FIRST_LEMMA])
            for other in related[synset]:
                around += self._synsets[other.name()][:FIRST_LEMMA]
            around[GLOSS] += around[EXAMPLES] / 2
            own[GLOSS] = unit_rows(own[GLOSS] + own[EXAMPLES] / 2)
            wide = unit_rows(own[:FIRST_LEMMA] + unit_rows(around))
            lemma = [name.lower() for name in synset.lemma_names()].index(sense.lemma)
            vectors[:] = own[FIRST_LEMMA + lemma] + wide[USES] / 2, wide[GLOSS], wide[TOPIC]
        return unit_rows(embedded)

    def _fetch(self, synsets: set[Any]) -> None:
        wanted = {s.name(): s for s in synsets if s.name() not in self._synsets}
        for name, flat in self._cache.read(wanted).items():
            self._synsets[name] = flat.reshape(-1, self.encoder.dim)
        if missing := [wanted[name] for name in sorted(wanted) if name not in self._synsets]:
            note(f"Encoding {len(missing):,} synsets, once. They are kept in {self._cache.path}.")
            encoded = self._encode(missing)
            self._cache.write(encoded)
            self._synsets |= encoded

    def _encode(self, synsets: list[Any]) -> dict[str, NDArray[np.float16]]:
        sums = [np.zeros((FIRST_LEMMA + len(s.lemmas()), self.encoder.dim), "f4") for s in synsets]
        passages = [
            (passage, rows)
            for synset, rows in zip(synsets, sums, strict=True)
            for passage in (*self._own_passages(synset), *self._semcor_passages(synset))
        ]
        passages.sort(key=lambda item: item[0].text)  # A sentence's targets then share one pass.
        with task("Encoding senses", len(passages)) as bar:
            for start in range(0, len(passages), PASSAGES_AT_ONCE):
                part = passages[start : start + PASSAGES_AT_ONCE]
                words, texts = self.encoder.encode_targets(
                    *zip(*(p[:2] for p, _ in part), strict=True)
                )
                is_gloss = np.array([[passage.text_row == GLOSS] for passage, _ in part])
                words = unit_rows(words - self._centre[0])
                texts = unit_rows(texts - np.where(is_gloss, self._gloss_centre, self._centre[1]))
                for (passage, rows), word, text in zip(part, words, texts, strict=True):
                    rows[passage.text_row] += text
                    for row in passage.word_rows:
                        rows[row] += word
                bar.advance(len(part))
        return {
            synset.name(): unit_rows(rows).astype(np.float16)
            for synset, rows in zip(synsets, sums, strict=True)
        }

    def _own_passages(self, synset: Any) -> Iterator[_Passage]:
        names = [name.replace("_", " ") for name in synset.lemma_names()]
        heading, every = ", ".join(names), tuple(range(FIRST_LEMMA, FIRST_LEMMA + len(names)))
        yield _Passage(f"{heading}: {synset.definition()}", (0, len(heading)), every, GLOSS)
        for example in synset.examples():
            lemma, span = next(self._mentions(example, names, synset.pos()), (None, None))
            rows = () if lemma is None else (FIRST_LEMMA + lemma,)
            yield _Passage(example, span, rows, EXAMPLES)

    def _mentions(
        self, example: str, names: list[str], pos: str
    ) -> Iterator[tuple[int, tuple[int, int]]]:
        """Where an example spells one of the synset's lemmas, inflected or as a phrase."""
        lowered = [name.lower() for name in names]
        for word in re.finditer(r"[\w'-]+", example):
            for form, _ in self.wordnet.lemmas(word[0], pos.replace("s", "a")):
                if form in lowered:
                    yield lowered.index(form), word.span()
        for lemma, name in enumerate(names):
            if found := re.search(re.escape(name), example, re.IGNORECASE):
                yield lemma, found.span()

    def _semcor_passages(self, synset: Any) -> Iterator[_Passage]:
        for row, lemma in enumerate(synset.lemmas(), FIRST_LEMMA):
            for text, span in spread(self._semcor_uses.get(lemma.key(), []), MOST_USES):
                yield _Passage(text, span, (USES, row), TOPIC)

    @cached_property
    def _semcor_uses(self) -> dict[str | None, list[tuple[str, tuple[int, int]]]]:
        uses = defaultdict(list)
        if self.semcor:
            with task("Reading SemCor"):
                for use in read_semcor(self.semcor):
                    uses[use.key].append((use.text, (use.start, use.end)))
            if not uses:
                raise InputError(f"{self.semcor} is not SemCor: no word in it has a sense key.")
        return uses


def spread(items: list[Any], most: int) -> list[Any]:
    """At most `most` items, evenly spaced."""
    return items[:: max(1, -(-len(items) // most))]
