"""WordNet's senses, read with NLTK from a folder or from NLTK's own data."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, SettingError, require
from polyseme.progress import task
from polyseme.storage.files import PathLike
from polyseme.text.labels import bare, split_sense, split_tag
from polyseme.vocabulary import Vocabulary

LETTERS = "nvar"
_TAGS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_TAG_PREFIXES = {"NN": "n", "NP": "n", "VB": "v", "JJ": "a", "RB": "r"}  # Penn's and Brown's.
_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_BREAK = re.compile(r"[\W_]+")
_SUBFOLDERS = ("", "wordnet", "dict", "corpora/wordnet")


@dataclass(frozen=True)
class WordNetSense:
    """Sense `number` of a lemma. `count` is how often WordNet's makers tagged it in text."""

    key: str
    lemma: str
    pos: str
    number: int
    count: int
    offset: int = field(repr=False)
    reader: Any = field(repr=False, compare=False)

    @property
    def synset(self) -> Any:
        """NLTK's synset, which leads to hypernyms and the rest. It is parsed when first needed."""
        return self.reader.synset_from_pos_and_offset(self.pos, self.offset)

    @cached_property
    def gloss(self) -> str:
        return str(self.synset.definition())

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
        with task("Opening WordNet"):
            self.reader = _open_reader(folder, download)
        self.version: str = self.reader.get_version() or "unknown"
        # NLTK's index answers in a microsecond what its public calls parse every synset to tell.
        self._offsets: dict[str, dict[str, list[int]]] = self.reader._lemma_pos_offset_map
        self._senses: dict[tuple[str, str], list[WordNetSense]] = {}

    def __repr__(self) -> str:
        return f"WordNet({self.version})"

    def lemmas(self, word: str, pos: str | None = None) -> list[tuple[str, str]]:
        """The dictionary forms of a word, with their letters. `run|VERB` keeps to verbs."""
        if pos is not None and pos not in tuple(LETTERS):
            raise SettingError(f"pos must be one of n, v, a and r, not '{pos}'.")
        tag = split_tag(word)[1]
        letters = pos or (LETTERS if tag is None else part_of_speech(split_sense(tag)[0]) or "")
        form = "_".join(bare(word).lower().split())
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
        starts = [first, *self.reader._morphy(first, "v")]
        starts += self.reader._exception_map["v"].get(first, [])
        return any("".join([start, *rest]) in self._phrase_starts for start in starts)

    def offsets(self, lemma: str, pos: str) -> list[int]:
        """The synsets of exactly this lemma, commonest first."""
        return self._offsets.get(lemma, {}).get(pos, [])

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
        entries = [entry for by_pos in self._offsets.values() for entry in by_pos.items()]
        entries = [entry for entry in entries if len(entry[1]) > 2] or entries
        chosen = [(pos, found[0]) for pos, found in entries[:: len(entries) // size + 1] if found]
        return [self.reader.synset_from_pos_and_offset(*link) for link in chosen]

    def _read_senses(self, lemma: str, pos: str) -> Iterator[WordNetSense]:
        index = self._sense_index
        lines = index[bisect_left(index, f"{lemma}%") : bisect_left(index, f"{lemma}&")]
        entries = {
            int(offset): (key, int(count))
            for key, offset, _, count in map(str.split, reversed(lines))
            if _KEY_TYPES[key[len(lemma) + 1]] == pos
        }
        for number, offset in enumerate(self.offsets(lemma, pos), 1):
            if offset not in entries:
                raise InputError(f"WordNet is damaged: its index.sense lacks a sense of '{lemma}'.")
            key, count = entries[offset]
            yield WordNetSense(key, lemma, pos, number, count, offset, self.reader)

    def _base_forms(self, form: str, pos: str) -> list[str]:
        found: list[str] = self.reader._morphy(form, pos)
        if found or "_" not in form:
            return found
        # A phrase's verb inflects at its start, and its noun, perhaps irregularly, at its end.
        words = form.split("_")
        at = 0 if pos == "v" else len(words) - 1
        bases = self.reader._morphy(words[at], pos)
        bases += self.reader._exception_map[pos].get(words[at], [])
        phrases = ["_".join([*words[:at], base, *words[at + 1 :]]) for base in dict.fromkeys(bases)]
        return [phrase for phrase in [*phrases, "-".join(words)] if self.offsets(phrase, pos)]

    @cached_property
    def _phrase_starts(self) -> set[str]:
        """The first words of each entry that has several, run together."""
        entries = chain(self._offsets, *self.reader._exception_map.values())
        phrases = (_BREAK.split(entry) for entry in entries if not entry.isalnum())
        return {start for words in phrases for start in accumulate(words[:-1])}

    @cached_property
    def _sense_index(self) -> list[str]:
        """Lines of key, offset, number and count. NLTK would parse a synset to give a key."""
        with self.reader.open("index.sense") as stream:
            return sorted(stream.read().splitlines())


def _open_reader(folder: PathLike | None, download: bool) -> Any:
    nltk = require("nltk", "wordnet")
    module = require("nltk.corpus.reader.wordnet", "wordnet")
    reader = module.WordNetCorpusReader
    root = _standard_copy(nltk, download) if folder is None else _named_copy(nltk, folder, reader)
    # Left alone, the reader maps its synsets to a second WordNet, which it expects to find.
    unmapped = type("Reader", (reader,), {"map_wn": lambda *_: None})
    try:
        return unmapped(root, omw_reader=False)
    except (module.WordNetError, AssertionError, ValueError, IndexError, StopIteration) as error:
        raise InputError(f"The WordNet in {root} is damaged: {error}") from error
    except PermissionError as error:
        raise InputError(f"{error} For the whole folder: chmod -R go-w {root}") from error


def _named_copy(nltk: Any, folder: PathLike, reader: Any) -> str:
    places = [Path(folder, inner).expanduser().resolve() for inner in _SUBFOLDERS]
    root = next((place for place in places if (place / "data.noun").is_file()), None)
    if root is None:
        raise InputError(f"{folder} is not an unpacked WordNet folder: it has no data.noun.")
    if missing := [name for name in reader._FILES if not (root / name).is_file()]:
        raise InputError(f"The WordNet in {root} lacks {', '.join(missing)}.")
    if str(root) not in nltk.data.path:
        nltk.data.path.append(str(root))  # NLTK reads only from the folders that are listed here.
    return str(root)


def _standard_copy(nltk: Any, download: bool) -> Any:
    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(name)
        except LookupError:
            continue
    if not download:
        raise InputError(
            "WordNet was not found. Name its folder with --wordnet-folder, or add --download to "
            "fetch it once into NLTK's data (in Python: WordNet(folder) or WordNet(download=True))."
        )
    if not nltk.download("wordnet", quiet=True):
        raise InputError("WordNet could not be downloaded. Name a copy with --wordnet-folder.")
    return _standard_copy(nltk, download=False)
