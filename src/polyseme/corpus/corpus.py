"""Text encoded once, as memory-mapped ids, with a way back to what was written."""

from __future__ import annotations

import json
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyseme.storage.arrays import blocks
from polyseme.storage.files import PathLike
from polyseme.storage.stores import Draft, Store, writing_store
from polyseme.text import labels
from polyseme.text.tokens import Tokenizer
from polyseme.vocabulary import Vocabulary

if TYPE_CHECKING:
    import polars as pl

KIND = "corpus"


@dataclass(frozen=True)
class Locations:
    """Where tokens are. Token `i` was `corpus.sentence_text(sentence[i])[start[i]:end[i]]`."""

    sentence: NDArray[np.int64]
    document: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]


class Corpus:
    """Tokens, sentences and documents. Make one with `prepare`.

    Sentence `s` is `ids[sentence_offsets[s]:sentence_offsets[s + 1]]`, and document `d` is the
    sentences from `document_offsets[d]` up to `document_offsets[d + 1]`. Each array is checked
    when it is first used, because kernels do not check bounds.

    >>> from polyseme import prepare
    >>> corpus = prepare(["Otters swim. Herons wait.", "Otters play!"])
    >>> corpus
    Corpus(2 documents, 3 sentences, 6 tokens, 5 words)
    >>> [corpus.sentence_text(s) for s in corpus.locate(corpus.positions("Otters")).sentence]
    ['Otters swim.', 'Otters play!']
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.tokenizer = Tokenizer.from_json(store.details["tokenizer"])

    @classmethod
    def load(cls, path: PathLike) -> Corpus:
        return cls(Store(path, KIND))

    @classmethod
    def written(cls, write: Callable[[Draft], object], path: PathLike | None = None) -> Corpus:
        """The corpus that `write` drafts: at `path`, or in a folder that goes when it does."""
        folder = None if path else tempfile.mkdtemp(prefix="polyseme-")
        target = path or Path(str(folder), KIND)
        try:
            with writing_store(target, KIND, durable=folder is None) as draft:
                write(draft)
            corpus = cls.load(target)
        except BaseException:
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
            raise
        if folder:
            weakref.finalize(corpus.store, shutil.rmtree, folder, ignore_errors=True)
        return corpus

    def save(self, path: PathLike) -> None:
        self.store = self.written(self.store.copy_into, path).store

    @property
    def path(self) -> Path:
        return self.store.path

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus.load, (self.path.resolve(),)  # Dask workers share the folder.

    def __repr__(self) -> str:
        return f"Corpus({', '.join(f'{size:,} {name}' for name, size in self.sizes().items())})"

    def sizes(self) -> dict[str, int]:
        return {
            "documents": len(self.document_offsets) - 1,
            "sentences": len(self.sentence_offsets) - 1,
            "tokens": int(self.sentence_offsets[-1]),
            "words": len(self.vocabulary),
        }

    @cached_property
    def vocabulary(self) -> Vocabulary:
        vocabulary = Vocabulary.read(self.store)
        counts = vocabulary.counts
        if not len(counts) or counts[-1] < 1 or (np.diff(counts) > 0).any():
            raise self.store.damaged("its words are not in order of falling count")
        return vocabulary

    @cached_property
    def ids(self) -> NDArray[np.int32]:
        ids = self.store.array("ids", np.int32, (self._token_count,))
        if ids.view(np.uint32).max() >= len(self.vocabulary):
            raise self.store.damaged("it holds an id that is not in its vocabulary")
        return ids

    @cached_property
    def sentence_offsets(self) -> NDArray[np.int64]:
        return self._offsets("sentence_offsets", self._token_count)

    @cached_property
    def document_offsets(self) -> NDArray[np.int64]:
        return self._offsets("document_offsets", len(self.sentence_offsets) - 1)

    @cached_property
    def document_names(self) -> list[str]:
        """A file's path within its folder or archive; a row's id; or `file:line`."""
        return self._document_facts("names.jsonl")

    @cached_property
    def metadata(self) -> pl.DataFrame:
        """A row a document: the other columns of the table that it came from, as strings."""
        import polars as pl

        columns = self.store.details["columns"]
        if not columns:
            return pl.DataFrame(height=len(self.document_offsets) - 1)
        rows = [row or {} for row in self._document_facts("metadata.jsonl")]
        return pl.DataFrame(pl.Series(c, [row.get(c) for row in rows], pl.String) for c in columns)

    def sentences(self) -> Iterator[list[str]]:
        """Each sentence's tokens."""
        spellings = np.array(self.vocabulary.words, object)
        for block in blocks(len(self.sentence_offsets) - 1, 500):
            offsets = self.sentence_offsets[block.start : block.stop + 1]
            words = spellings.take(self.ids[offsets[0] : offsets[-1]]).tolist()
            yield from (words[a:b] for a, b in pairwise((offsets - offsets[0]).tolist()))

    def sentence_text(self, sentence: int) -> str:
        return self.text_between(*self.sentence_spans[sentence])

    def document_text(self, document: int) -> str:
        document = range(len(self.document_starts) - 1)[document]
        return self.text_between(*self.document_starts[document : document + 2])

    def word_ids(self, word: str) -> list[int]:
        """The ids of a word, with those of its tagged forms and its senses."""
        for spelling in dict.fromkeys([word, self.tokenizer.normalize(word)]):
            found = []
            with suppress(ValueError):  # One search is much quicker than building the index.
                found.append(self.vocabulary.words.index(spelling))
            places, tokens = self._labelled
            found += [places[at] for at in labels.labelled_forms(spelling, tokens)]
            if found:
                return found
        return []

    def absence(self, word: str) -> str:
        """What to tell a user who asked for a word that is not here."""
        close = self.vocabulary.suggestions(self.tokenizer.normalize(word))
        hint = f" Did you mean {', '.join(close)}?" if close else ""
        return f"'{word}' is not in the corpus.{hint}"

    def positions(self, word: str) -> NDArray[np.int64]:
        """Where in `ids` a word is, under any tag or sense."""
        return self.positions_of(self.word_ids(word))

    def positions_of(self, word_ids: ArrayLike) -> NDArray[np.int64]:
        wanted = np.asarray(word_ids, np.int32)
        is_wanted = np.zeros(len(self.vocabulary), bool)
        is_wanted[wanted] = True
        matches = partial(np.equal, wanted[0]) if len(wanted) == 1 else is_wanted.take
        found = [
            np.flatnonzero(matches(self.ids[block])) + block.start
            for block in blocks(len(self.ids) if len(wanted) else 0)
        ]
        return np.concatenate([np.zeros(0, np.int64), *found])

    def locate(self, positions: ArrayLike) -> Locations:
        positions = np.asarray(positions, np.int64)
        sentence = np.searchsorted(self.sentence_offsets, positions, "right") - 1
        document = np.searchsorted(self.document_offsets, sentence, "right") - 1
        # Spans are stored in bytes. Characters are the bytes that do not continue another.
        distinct, which = np.unique(sentence, return_inverse=True)
        spans = self.sentence_spans[distinct]
        joined = b"".join(self.text_bytes.data[start:end] for start, end in spans.tolist())
        continuing = np.flatnonzero(np.frombuffer(joined, np.uint8) & 0xC0 == 0x80)
        sizes = spans[:, 1] - spans[:, 0]
        origin = (np.cumsum(sizes) - sizes)[which]
        skipped = np.searchsorted(continuing, origin)
        start, end = (
            offset - (np.searchsorted(continuing, origin + offset) - skipped)
            for offset in np.array(self.token_spans(positions)) - spans[which, 0]
        )
        return Locations(sentence, document, start, end)

    def relabel(self, positions: ArrayLike, new_words: Sequence[str]) -> Corpus:
        """A corpus in which the token at each position is the new word given for it."""
        from polyseme.corpus.rewriting import relabel

        return relabel(self, positions, new_words)

    def with_unknown(self, min_count: int) -> Corpus:
        """A corpus in which each word seen fewer than `min_count` times is `<unk>`."""
        from polyseme.corpus.rewriting import with_unknown

        return with_unknown(self, min_count)

    # The original text is UTF-8, and these offsets count its bytes.

    def text_between(self, start: int, end: int) -> str:
        return str(self.text_bytes.data[start:end], "utf-8", "ignore")

    def token_spans(self, positions: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        starts, sizes = self._token_places
        return starts[positions], starts[positions] + sizes[positions]

    @cached_property
    def sentence_spans(self) -> NDArray[np.int64]:
        return self.store.array("sentence_spans", np.int64, (len(self.sentence_offsets) - 1, 2))

    @cached_property
    def document_starts(self) -> NDArray[np.int64]:
        return self.store.array("document_starts", np.int64, (len(self.document_offsets),))

    @cached_property
    def text_bytes(self) -> NDArray[np.uint8]:
        return self.store.array("text", np.uint8, (None,))

    @cached_property
    def _token_places(self) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
        shape = (self._token_count,)
        starts = self.store.array("token_starts", np.int64, shape)
        return starts, self.store.array("token_sizes", np.uint16, shape)

    @cached_property
    def _token_count(self) -> int:
        return int(self.vocabulary.counts.sum())

    @cached_property
    def _labelled(self) -> tuple[list[int], list[str]]:
        words, tag, sense = self.vocabulary.words, labels.TAG_MARK, labels.SENSE_MARK
        places = [place for place, word in enumerate(words) if tag in word or sense in word]
        return places, [words[place] for place in places]

    def _offsets(self, name: str, total: int) -> NDArray[np.int64]:
        offsets = self.store.array(name, np.int64, (None,))
        rises = len(offsets) > 1 and (offsets[1:] >= offsets[:-1]).all()
        if not rises or offsets[0] != 0 or offsets[-1] != total:
            raise self.store.damaged(f"its {name} do not fit the rest")
        return offsets

    def _document_facts(self, name: str) -> list[Any]:
        with self.store.file(name).open("rb") as lines:
            return [fact for line in lines for fact in json.loads(line)]
