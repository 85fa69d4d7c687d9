"""WordNet's files: its index, inflections, sense keys and glosses, and NLTK's reader for the rest.

Importing NLTK and opening its reader take seconds, so they wait until a synset is asked for.
"""

import re
from bisect import bisect_left
from functools import cached_property
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, require
from polyseme.lexicon.location import FILE_NAMES, contents
from polyseme.progress import task

# The rules of WordNet's morphy, with NLTK's added "ves": an ending, and what replaces it.
_RULES = {
    "n": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_CHANGES = {pos: [rule.split(">") for rule in rules.split()] for pos, rules in _RULES.items()}
_ENDINGS = {pos: tuple(old for old, _ in changes) for pos, changes in _CHANGES.items()}
_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_EXAMPLE = re.compile(r'"[^"]*"')
_VERSION = re.compile(rb"Word[nN]et (\d+\+?|\d+\.\d+) Copyright")


class Database:
    """For each part of speech, `index` has each lemma's synsets and `irregular` each odd form."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._files = contents(root)
        self._data: dict[str, bytes] = {}
        try:
            self.index = {pos: self._read_index(name) for pos, name in FILE_NAMES.items()}
            self.irregular = {
                pos: {form: bases for form, *bases in map(str.split, self._lines(f"{name}.exc"))}
                for pos, name in FILE_NAMES.items()
            }
        except ValueError as error:
            raise self.damaged(error) from error

    @property
    def version(self) -> str:
        found = _VERSION.search(self._synsets("a"))
        return found[1].decode() if found else "unknown"

    @cached_property
    def entries(self) -> set[str]:
        """Every lemma and irregular form."""
        return set().union(*self.index.values(), *self.irregular.values())

    def stems(self, word: str) -> set[str]:
        """All that a word could be without an inflection, whether or not WordNet has it."""
        irregular = (forms.get(word, ()) for forms in self.irregular.values())
        return set().union(*irregular, *(_regular_stems(word, pos) for pos in _RULES))

    def base_forms(self, form: str, pos: str) -> list[str]:
        """The lemmas that a form spells, as it stands or without its inflection."""
        index = self.index[pos]
        if stems := self.irregular[pos].get(form) or _regular_stems(form, pos):
            return [base for base in dict.fromkeys([form, *stems]) if base in index]
        return [form] if form in index else []

    def keys(self, lemma: str, pos: str) -> dict[int, tuple[str, int]]:
        """A lemma's sense key and tagged count in each of its synsets."""
        index = self._sense_index
        lines = index[bisect_left(index, f"{lemma}%") : bisect_left(index, f"{lemma}&")]
        return {
            int(offset): (key, int(count))
            for key, offset, _, count in map(str.split, reversed(lines))
            if _KEY_TYPES[key[len(lemma) + 1]] == pos
        }

    def gloss(self, pos: str, offset: int) -> str:
        """A synset's definition, without its examples."""
        data = self._synsets(pos)
        if not data.startswith(b"%08d" % offset, offset):
            raise self.damaged(f"data.{FILE_NAMES[pos]} has no synset at byte {offset}")
        line = data[offset : data.find(b"\n", offset)].decode(errors="replace")
        return _EXAMPLE.sub("", line.partition("|")[2]).strip().strip("; ")

    @cached_property
    def reader(self) -> Any:
        with task("Opening WordNet's synsets"):
            nltk = require("nltk", "wordnet")
            module = require("nltk.corpus.reader.wordnet", "wordnet")
            # Left alone, the reader maps its synsets to a second WordNet, which it expects to find.
            unmapped = type("Reader", (module.WordNetCorpusReader,), {"map_wn": lambda *_: None})
            root = str(self.root)
            if root not in nltk.data.path:
                nltk.data.path.append(root)  # NLTK reads only from the places listed here.
            try:
                if self.root.is_file():
                    root = nltk.data.ZipFilePathPointer(root, "wordnet/")
                return unmapped(root, omw_reader=False)
            except (module.WordNetError, AssertionError, ValueError, StopIteration) as error:
                raise self.damaged(error) from error
            except PermissionError as error:
                advice = f"For the whole folder: chmod -R go-w {self.root}"
                raise InputError(f"{error} {advice}") from error

    def damaged(self, fault: object) -> InputError:
        return InputError(f"The WordNet in {self.root} is damaged: {fault}")

    def _read_index(self, name: str) -> dict[str, list[int]]:
        """A line has a lemma, its letter, two sizes, its pointers, two counts and its synsets."""
        index = {}
        for line in self._lines(f"index.{name}"):
            if not line.startswith(" "):  # The licence is indented.
                lemma, _, size, pointers, *rest = line.split()
                index[lemma] = offsets = list(map(int, rest[int(pointers) + 2 :]))
                if len(offsets) != int(size):
                    raise self.damaged(f"index.{name} miscounts the senses of '{lemma}'")
        return index

    @cached_property
    def _sense_index(self) -> list[str]:
        """Lines of key, offset, number and count."""
        return sorted(self._lines("index.sense"))

    def _synsets(self, pos: str) -> bytes:
        if pos not in self._data:
            self._data[pos] = (self._files / f"data.{FILE_NAMES[pos]}").read_bytes()
        return self._data[pos]

    def _lines(self, name: str) -> list[str]:
        return (self._files / name).read_bytes().decode().splitlines()


def _regular_stems(form: str, pos: str) -> list[str]:
    if not form.endswith(_ENDINGS[pos]):
        return []
    return [form[: -len(old)] + new for old, new in _CHANGES[pos] if form.endswith(old)]
