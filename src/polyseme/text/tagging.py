"""Part-of-speech tags, entities and noun phrases from spaCy."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from polyseme.errors import SettingError, require
from polyseme.text import layout
from polyseme.text.pieces import TaggedSentences

# The parser stays: spaCy's rules use its labels to tell VERB from AUX, and PRON from DET.
_UNUSED = ["lemmatizer", "trainable_lemmatizer", "senter", "textcat", "textcat_multilabel"]
_BATCH_SENTENCES = 128
_one_at_a_time = threading.Lock()  # A Dask worker's threads share a pipeline, which is not safe.


@dataclass(frozen=True)
class SpacyTagger:
    """Tags a sentence at a time. Only its settings travel to a worker, which loads the model."""

    model: str
    merge_entities: bool = False
    merge_noun_chunks: bool = False

    def check(self) -> None:
        """Find a missing model before any text is read."""
        spacy = require("spacy", "tags")
        if not (spacy.util.is_package(self.model) or Path(self.model, "config.cfg").is_file()):
            raise SettingError(
                f"The spaCy model '{self.model}' is not installed. Install it with: "
                f"python -m spacy download {self.model}"
            )

    def __call__(self, texts: list[str]) -> list[TaggedSentences]:
        with _one_at_a_time, threadpool_limits(1):
            pipeline = _pipeline(self.model, self.merge_entities)
            origins, sentences = [], []
            for number, text in enumerate(texts):
                for start, end in layout.sentence_spans([text], pipeline.lang).tolist():
                    sentence, starts = _without_spaces(pipeline.tokenizer(text[start:end]))
                    origins.append((number, [start + offset for offset in starts]))
                    sentences.append(sentence)
            tagged: list[TaggedSentences] = [[] for _ in texts]
            parsed = pipeline.pipe(sentences, batch_size=_BATCH_SENTENCES)
            for (number, starts), sentence in zip(origins, parsed, strict=True):
                tagged[number].append(list(self._spans(sentence, starts)))
            return tagged

    def _spans(self, sentence: Any, starts: list[int]) -> Iterator[tuple[int, int, str]]:
        merged = self._merged(sentence)
        free = 0
        for token in sentence:
            if token.i >= free:
                tag = token.pos_ or token.tag_
                if not tag:
                    raise SettingError(f"The spaCy model '{self.model}' does not tag words.")
                free, tag = merged.get(token.i) or (token.i + 1, tag)
                last = token if free == token.i + 1 else sentence[free - 1]
                yield starts[token.i], starts[last.i] + len(last), tag

    def _merged(self, sentence: Any) -> dict[int, tuple[int, str]]:
        """By first token, the end and the tag of each run to merge. Entities come first."""
        runs = [(span, span.label_) for span in sentence.ents] if self.merge_entities else []
        if self.merge_noun_chunks:
            try:
                runs += [(span, span.root.pos_) for span in sentence.noun_chunks]
            except (NotImplementedError, ValueError) as error:
                raise SettingError(
                    f"The spaCy model '{self.model}' finds no noun chunks."
                ) from error
        merged, taken = {}, set[int]()
        for span, tag in runs:
            # "the old mill" and "her old mill" are the same thing.
            inner = [t.i for t in span if t.pos_ not in ("DET", "PRON", "PUNCT", "PART")]
            if inner and taken.isdisjoint(covered := range(inner[0], inner[-1] + 1)):
                merged[covered.start] = covered.stop, tag
                taken.update(covered)
        return merged


@cache
def _pipeline(model: str, with_entities: bool) -> Any:
    spacy = require("spacy", "tags")
    try:
        pipeline = spacy.load(model, exclude=_UNUSED + ["ner"] * (not with_entities))
    except (OSError, ValueError) as error:
        raise SettingError(f"Cannot load the spaCy model '{model}': {error}") from error
    if with_entities and not {"ner", "entity_ruler"} & set(pipeline.pipe_names):
        raise SettingError(f"The spaCy model '{model}' finds no named entities.")
    return pipeline


def _without_spaces(sentence: Any) -> tuple[Any, list[int]]:
    """spaCy makes tokens of runs of spaces, which would disturb the tags of their neighbours."""
    words = [token for token in sentence if not token.is_space]
    if len(words) < len(sentence):
        spaces = [bool(token.whitespace_) for token in words]
        sentence = type(sentence)(sentence.vocab, [token.text for token in words], spaces)
    return sentence, [token.idx for token in words]
