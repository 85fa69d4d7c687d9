"""From what a user types to a row: spellings, tagged and labelled senses, and suggestions."""

from functools import cached_property
from typing import NamedTuple

from polyseme.errors import InputError, PolysemeError, warn
from polyseme.text.labels import SENSE_MARK, TAG_MARK, bare, split_sense, split_tag
from polyseme.text.tokens import Tokenizer
from polyseme.vocabulary import Vocabulary


class UnknownWordError(PolysemeError, KeyError):
    """A word has no vector. `suggestions` holds known words that are spelt like it."""

    def __init__(self, word: str, suggestions: list[str]) -> None:
        super().__init__(word, suggestions)
        self.word = word
        self.suggestions = suggestions

    def __str__(self) -> str:
        hint = f" Did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        return f"There is no vector for '{self.word}'.{hint}"


class Sense(NamedTuple):
    """A tagged or labelled form of a word, and how often the corpus had it."""

    word: str
    occurrences: int


class Lookup:
    """Finds words in a vocabulary the way its text was normalised."""

    def __init__(self, vocabulary: Vocabulary, tokenizer: Tokenizer | None) -> None:
        self.vocabulary = vocabulary
        self.tokenizer = tokenizer or Tokenizer()

    @cached_property
    def bare_words(self) -> list[str]:
        """Each row's word without its tag and sense label."""
        words = self.vocabulary.words
        return [bare(word) if TAG_MARK in word or SENSE_MARK in word else word for word in words]

    def find(self, word: str) -> int | None:
        """The row of the word as typed or, failing that, as the corpus would spell it."""
        index = self.vocabulary.index
        if word in index:
            return index[word]
        return next((index[form] for form in self._spellings(word) if form in index), None)

    def choose(self, word: str) -> int | None:
        """As `find`, but a word that is known only by its senses stands for the commonest."""
        if (row := self.find(word)) is not None:
            return row
        senses = [sense.word for sense in self.senses(word)]
        if len(senses) > 1:
            warn(f"'{word}' is read as {senses[0]}. It also occurs as {', '.join(senses[1:])}.")
        return self.vocabulary.index[senses[0]] if senses else None

    def senses(self, word: str) -> list[Sense]:
        marked = self._marked
        forms = (word, *self._spellings(word)) if marked else ()
        rows = next((marked[form] for form in forms if form in marked), [])
        return [Sense(self.vocabulary.words[row], int(self.vocabulary.counts[row])) for row in rows]

    def tagged(self, tag: str) -> list[int]:
        """The rows of the words that carry a tag."""
        rows = self._tags.get(tag) or self._tags.get(tag.upper())
        if not rows:
            tags = sorted(self._tags, key=lambda name: -len(self._tags[name]))[:50]
            known = f"The tags are {', '.join(tags)}." if tags else "These vectors have no tags."
            raise InputError(f"No word has the tag '{tag}'. {known}")
        return rows

    def unknown(self, word: str) -> UnknownWordError:
        plain = bare(self.tokenizer.normalize(word))
        suggestions = [sense.word for sense in self.senses(plain)]
        if not suggestions:
            known = Vocabulary(list(dict.fromkeys(self.bare_words)))
            suggestions = known.suggestions(plain)
        return UnknownWordError(word, suggestions)

    def _spellings(self, word: str) -> tuple[str, ...]:
        return "_".join(word.split()), self.tokenizer.normalize(word)

    @cached_property
    def _marked(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, word in enumerate(self.vocabulary.words):
            if TAG_MARK in word or SENSE_MARK in word:
                for form in {bare(word), split_tag(word)[0], split_sense(word)[0]} - {word}:
                    rows.setdefault(form, []).append(row)
        return rows

    @cached_property
    def _tags(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, word in enumerate(self.vocabulary.words):
            if tag := split_tag(word)[1]:
                rows.setdefault(split_sense(tag)[0], []).append(row)
        return rows
