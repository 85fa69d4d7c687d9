"""WordNet's words and their senses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

from polyseme.errors import SettingError
from polyseme.lexicon.database import Database
from polyseme.lexicon.location import named_copy, standard_copy
from polyseme.progress import task
from polyseme.storage.files import PathLike
from polyseme.text.labels import bare, split_sense, split_tag
from polyseme.vocabulary import Vocabulary

LETTERS = "nvar"
_TAGS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_TAG_PREFIXES = {"NN": "n", "NP": "n", "VB": "v", "JJ": "a", "RB": "r"}  # Penn's and Brown's.
_BREAK = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class WordNetSense:
    """Sense `number` of a lemma. `count` is how often WordNet's makers tagged it in text."""

    key: str
    lemma: str
    pos: str
    number: int
    count: int
    offset: int = field(repr=False)
    database: Database = field(repr=False, compare=False)

    @property
    def synset(self) -> Any:
        """NLTK's synset, which leads to hypernyms and the rest. It is parsed when first needed."""
        return self.database.reader.synset_from_pos_and_offset(self.pos, self.offset)

    @cached_property
    def gloss(self) -> str:
        return self.database.gloss(self.pos, self.offset)

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(self.synset.examples())

    @property
    def synonyms(self) -> tuple[str, ...]:
        return tuple(name for name in self.synset.lemma_names() if name.lower() != self.lemma)


@dataclass(frozen=True)
class SenseCount:
    word: str
    senses: int
    occurrences: int


def part_of_speech(tag: str) -> str | None:
    """WordNet's letter for a universal, Penn or Brown tag, or None for a function word.

    >>> part_of_speech("VERB"), part_of_speech("nns"), part_of_speech("DET")
    ('v', 'n', None)
    """
    return _TAGS.get(tag.upper()) or _TAG_PREFIXES.get(tag[:2].upper())


class WordNet:
    """WordNet from `folder`, or else the copy in NLTK's data, which `download=True` may fetch."""

    def __init__(self, folder: PathLike | None = None, *, download: bool = False) -> None:
        root = standard_copy(download) if folder is None else named_copy(folder)
        with task("Opening WordNet"):
            self._database = Database(root)
        self.version = self._database.version
        self._word_bases = cache(self._find_word_bases)
        self._stems = cache(self._database.stems)
        self._senses: dict[tuple[str, str], list[WordNetSense]] = {}

    def __repr__(self) -> str:
        return f"WordNet({self.version})"

    @property
    def reader(self) -> Any:
        """NLTK's reader, which is opened when first needed."""
        return self._database.reader

    def lemmas(self, word: str, pos: str | None = None) -> list[tuple[str, str]]:
        """The dictionary forms of a word, with their letters. `run|VERB` keeps to verbs."""
        if pos is not None and pos not in tuple(LETTERS):
            raise SettingError(f"pos must be one of n, v, a and r, not '{pos}'.")
        tag = split_tag(word)[1]
        letters = pos or (LETTERS if tag is None else part_of_speech(split_sense(tag)[0]) or "")
        form = "_".join(bare(word).lower().split())
        if "_" in form and not self._may_be_entry(form):
            return []
        return [(lemma, letter) for letter in letters for lemma in self._base_forms(form, letter)]

    def senses(self, word: str, pos: str | None = None) -> list[WordNetSense]:
        """The senses of a word or of its dictionary forms, in WordNet's order."""
        return [sense for lemma in self.lemmas(word, pos) for sense in self.lemma_senses(*lemma)]

    def count(self, word: str, pos: str | None = None) -> int:
        """How many distinct senses a word has."""
        found = self.lemmas(word, pos)
        return len({(p, offset) for lemma, p in found for offset in self.offsets(lemma, p)})

    def rank(self, vocabulary: Vocabulary, min_count: int = 1) -> list[SenseCount]:
        """The words that WordNet knows, those with most senses first and then the commonest."""
        counted = (
            SenseCount(word, self.count(word), uses)
            for word, uses in zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)
            if uses >= min_count or not uses
        )
        return sorted((entry for entry in counted if entry.senses), key=lambda e: -e.senses)

    def begins_phrase(self, words: str) -> bool:
        """False if no longer entry can start with these words, as they stand or as a verb's."""
        first, *rest = _BREAK.split(words.lower())
        tail, starts = "".join(rest), self._phrase_starts
        return first + tail in starts or any(
            base + tail in starts for base in self._word_bases(first, "v")
        )

    def offsets(self, lemma: str, pos: str) -> list[int]:
        """The synsets of exactly this lemma, commonest first."""
        return self._database.index[pos].get(lemma, [])

    def lemma_senses(self, lemma: str, pos: str) -> list[WordNetSense]:
        """The senses of exactly this lemma."""
        if (lemma, pos) not in self._senses:
            self._senses[lemma, pos] = list(self._read_senses(lemma, pos))
        return self._senses[lemma, pos]

    def related(self, synset: Any) -> list[Any]:
        """The synsets one link away, by any relation but antonymy."""
        links = {link for targets in synset._pointers.values() for link in targets}
        for (_, relation), targets in synset._lemma_pointers.items():
            links |= {(pos, offset) for pos, offset, _ in targets if relation != "!"}
        return [self.reader.synset_from_pos_and_offset(*link) for link in sorted(links)]

    def sample(self, size: int) -> list[Any]:
        """About `size` synsets of words with several senses, the same ones each time."""
        index = self.reader._lemma_pos_offset_map
        entries = [entry for by_pos in index.values() for entry in by_pos.items()]
        entries = [entry for entry in entries if len(entry[1]) > 2] or entries
        chosen = [(pos, found[0]) for pos, found in entries[:: len(entries) // size + 1] if found]
        return [self.reader.synset_from_pos_and_offset(*link) for link in chosen]

    def _read_senses(self, lemma: str, pos: str) -> Iterator[WordNetSense]:
        entries = self._database.keys(lemma, pos)
        for number, offset in enumerate(self.offsets(lemma, pos), 1):
            if offset not in entries:
                raise self._database.damaged(f"index.sense lacks a sense of '{lemma}'")
            key, count = entries[offset]
            yield WordNetSense(key, lemma, pos, number, count, offset, self._database)

    def _may_be_entry(self, phrase: str) -> bool:
        """Few runs of words are entries. This rules most out for all parts of speech at once."""
        (first, _, tail), (head, _, last) = phrase.partition("_"), phrase.rpartition("_")
        spellings = [phrase, phrase.replace("_", "-")]
        spellings += [f"{stem}_{tail}" for stem in self._stems(first)]
        spellings += [f"{head}_{stem}" for stem in self._stems(last)]
        return not self._database.entries.isdisjoint(spellings)

    def _base_forms(self, form: str, pos: str) -> list[str]:
        found = self._database.base_forms(form, pos)
        if found or "_" not in form:
            return found
        # A phrase's verb inflects at its start, and its noun, perhaps irregularly, at its end.
        if pos == "v":
            first, _, rest = form.partition("_")
            phrases = [f"{base}_{rest}" for base in self._word_bases(first, pos)]
        else:
            rest, _, last = form.rpartition("_")
            phrases = [f"{rest}_{base}" for base in self._word_bases(last, pos)]
        index = self._database.index[pos]
        return [phrase for phrase in [*phrases, form.replace("_", "-")] if phrase in index]

    def _find_word_bases(self, word: str, pos: str) -> list[str]:
        """Within a phrase, an irregular form's base need not be a lemma itself."""
        bases = self._database.base_forms(word, pos) + self._database.irregular[pos].get(word, [])
        return list(dict.fromkeys(bases))

    @cached_property
    def _phrase_starts(self) -> set[str]:
        """The first words of each entry that has several, run together."""
        phrases = (_BREAK.split(entry) for entry in self._database.entries if not entry.isalnum())
        return {start for words in phrases for start in accumulate(words[:-1])}
