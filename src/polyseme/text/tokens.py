"""The tokeniser: settings that travel with a corpus, so that queries are read as its text was."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import Stemmer
from numpy.typing import NDArray

from polyseme.errors import SettingError
from polyseme.text import contractions, labels, layout
from polyseme.text.interning import listed, unlisted
from polyseme.text.phrase_book import PhraseBook, links
from polyseme.text.scanner import (
    APOSTROPHES,
    ASCII_WORD,
    HYPHENS,
    INVISIBLE,
    Tokens,
    line_spans,
    scan_words,
)

GIVEN_TAGS = "given"
_SHORT_TEXT = 5000  # Characters.
STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "eu": "basque", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish",
    "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄ", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))  # From PDF files.
_PLAIN = dict.fromkeys(APOSTROPHES[1:], "'") | dict.fromkeys(HYPHENS[1:], "-")
_PLAIN |= dict.fromkeys(INVISIBLE, "") | _LIGATURES


@dataclass(frozen=True)
class Scan:
    """The tokens of many texts. Those of text `t` are `offsets[t]:offsets[t + 1]`.

    Token `i` is `words[ids[i]]`, and was `texts[text[i]][starts[i]:ends[i]]`.
    """

    words: list[str]
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]
    text: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


@dataclass(frozen=True)
class Tokenizer:
    """How text becomes tokens.

    >>> Tokenizer().tokenize("İzmir’s CAFÉ, naïve and well-known.")
    ["izmir's", 'café', 'naïve', 'and', 'well', 'known']
    >>> Tokenizer().normalize("New York"), Tokenizer(tagger="given").normalize("Run|verb")
    ('new_york', 'run|VERB')
    """

    lowercase: bool = True
    tokenized: bool = False  # Split on spaces alone, and change no spelling.
    language: str = "en"
    stop_words: tuple[str, ...] = ()
    stem: bool = False
    contractions: bool = False
    tagger: str | None = None  # A spaCy model's name, or "given" for tags that came with the text.
    phrases: tuple[str, ...] = ()  # Each is its words, parted by spaces.

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z]{2,3}", self.language):
            raise SettingError(f"language must be a code such as en or fr, not '{self.language}'.")
        if self.stem and self.language not in STEMMERS:
            raise SettingError(f"Stemming needs one of these languages: {', '.join(STEMMERS)}.")

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in self.summary().items())
        return f"Tokenizer({', '.join(shown)})"

    def summary(self) -> dict[str, Any]:
        """The settings, with each list of words given as its length."""
        return {k: len(v) if isinstance(v, list) else v for k, v in self.to_json().items()}

    def to_json(self) -> dict[str, Any]:
        settings = {field.name: getattr(self, field.name) for field in fields(self)}
        return {k: list(v) if isinstance(v, tuple) else v for k, v in settings.items()}

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> Self:
        frozen: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in settings.items()}
        return cls(**frozen)

    def normalize(self, word: str) -> str:
        """Spell a word, a phrase, a tagged word or a sense as the corpus does."""
        word = word.strip()
        if self.tokenized and not self.tagger:
            return re.sub(r"[ \t\n]+", labels.PHRASE_MARK, word)
        word, sense = labels.split_sense(word)
        word, tag = labels.split_tag(word)
        # A tagger draws its own word boundaries, which may leave hyphens and points in a word.
        parts = [] if self.tagger else self.query_words(word)
        word = labels.PHRASE_MARK.join(parts or self.fold(word.split()))
        word = labels.join_tag(word, tag.upper()) if tag else word
        return labels.join_sense(word, sense) if sense else word

    def query_words(self, query: str) -> list[str]:
        """The single words of a query, with its stop words, and with no phrases joined."""
        if query.isalnum() and query.isascii() and not (self.stem or self.contractions):
            return self.fold([query])
        if re.search(r"^[<#@]|[+#>]$", query):  # "C++" must not be answered as if it were "c".
            return self.fold(query.split())
        return replace(self, stop_words=(), phrases=()).tokenize(query)

    def tokenize(self, text: str) -> list[str]:
        """The tokens of one text. Tags come from a tagger, so they are not added here."""
        is_plain = len(text) <= _SHORT_TEXT and not (self.tokenized or self.phrases)
        if is_plain and text.isascii() and (folded := self._folded(text)).isascii():
            return self._rewritten(ASCII_WORD.findall(folded))
        return self._tokens([text]).tolist()

    def scan(self, texts: Sequence[str]) -> Scan:
        """Tokenise many texts at once, keeping each token's place."""
        origins = layout.origins(texts)
        tokens = self._tokens(texts).distinct()
        offsets = np.searchsorted(tokens.starts, origins)
        text = np.repeat(np.arange(len(texts)), np.diff(offsets))
        starts, ends = tokens.starts - origins[text], tokens.ends - origins[text]
        return Scan(tokens.words, tokens.ids, offsets, text, starts, ends)

    def words(self, text: str) -> Tokens:
        """The single words of a text. Spans are taken first, as folding can change a length."""
        tokens = scan_words(text, split_on_spaces=self.tokenized)
        if not self.tokenized:
            tokens = replace(tokens, listing=self._folded(tokens.listing))
        if self._splits_or_drops:
            tokens = tokens.expanded(self._parts)
        return replace(tokens, listing=listed(self._stems(tokens.words))) if self.stem else tokens

    def sentence_spans(self, texts: Iterable[str]) -> NDArray[np.int64]:
        """Where the sentences are, in the texts joined by line breaks."""
        if self.tokenized:
            return line_spans("\n".join(texts))
        return layout.sentence_spans(texts, self.language)

    def fold(self, words: list[str]) -> list[str]:
        """One spelling for the forms of a word that differ only in case or in encoding."""
        return words if self.tokenized else unlisted(self._folded(listed(words)))

    def _folded(self, text: str) -> str:
        if not text.isascii():
            for ornate, plain in _PLAIN.items():
                text = text.replace(ornate, plain)
        text = unicodedata.normalize("NFC", text)
        if self.lowercase:
            text = text.replace("I", "ı") if self.language in ("tr", "az") else text
            text = unicodedata.normalize("NFC", text.replace("İ", "i").lower())
        return text

    def rewrite(self, word: str) -> list[str]:
        """What a folded word becomes: nothing if it is a stop word, two words if it hides two."""
        return self._rewritten([word])

    def _rewritten(self, words: list[str]) -> list[str]:
        if self._splits_or_drops:
            words = [part for word in words for part in self._parts(word)]
        return self._stems(words) if self.stem else words

    def _parts(self, word: str) -> list[str]:
        parts = contractions.split_elision(word, self.language) if self._elided else [word]
        if self.contractions:
            parts = [*parts[:-1], *contractions.expand_contraction(parts[-1])]
        return [part for part in parts if not self.is_stop_word(part)]

    def _stems(self, words: list[str]) -> list[str]:
        stemmer = Stemmer.Stemmer(STEMMERS[self.language], 0)  # Threads cannot share one.
        return [stem or word for word, stem in zip(words, stemmer.stemWords(words), strict=True)]

    def is_stop_word(self, folded: str) -> bool:
        return folded.lower() in self._stop_words

    @cached_property
    def _splits_or_drops(self) -> bool:
        return bool(self.stop_words or self.contractions or self._elided)

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        given = frozenset(word.lower() for word in self.fold(list(self.stop_words)))
        return given | {f"{word}'" for word in given & self._elided}  # Lists have l for l'.

    @cached_property
    def _elided(self) -> set[str]:
        return set() if self.tokenized else contractions.ELISIONS.get(self.language, set())

    @cached_property
    def _phrase_book(self) -> PhraseBook:
        untagged = (" ".join(map(labels.bare, phrase.split(" "))) for phrase in self.phrases)
        return PhraseBook(list(untagged) if self.tagger else self.phrases)

    def _tokens(self, texts: Sequence[str]) -> Tokens:
        """The words of the texts, a line each, with any phrases joined."""
        tokens = self.words("\n".join(texts))
        if not self.phrases:
            return tokens
        text = "\n".join(texts if self.tokenized else map(layout.readable, texts))
        offsets = np.searchsorted(tokens.ends, self.sentence_spans([text])[:, 0], "right")
        characters = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
        return self._phrase_book.joined(
            tokens, links(characters, tokens.starts, tokens.ends, offsets)
        )
