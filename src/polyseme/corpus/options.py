"""How text is read. One class serves `prepare` in Python and the flags of every command."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """How text is read.

    Parameters
    ----------
    tokenized
        A sentence a line, split on spaces, with nothing changed.
    text_column
        The name or number of a table's text column. Repeat it to join several.
    encoding
        The encoding of files with no byte-order mark, if it is not UTF-8.
    format
        Read every file as this, whatever its extension. "tagged" is word/tag text.
    documents
        What a document is in plain text: a file, a line, or a block between blank lines.
    lines
        Whether lines were wrapped to fit a width, or each line break ends a sentence.
    language
        A code such as en, fr or hi, for sentence boundaries, elisions and stemming.
    keep_case
        Do not lower-case.
    stop_words
        Words to drop: "english", or a file with a word a line.
    stem
        Reduce words to their Snowball stems.
    contractions
        Expand English contractions: "don't" becomes "do not".
    unknown_below
        Replace the words seen fewer times than this by <unk>.
    phrases
        Join collocations into one token, such as bank_of_england.
    phrase_threshold
        The normalised PMI, from 0 to 1, that a phrase needs.
    phrase_min_count
        How often a phrase must occur.
    tag
        Tag words with this spaCy model, such as en_core_web_sm.
    merge_entities
        With a tagger, make each named entity one token.
    merge_noun_chunks
        With a tagger, make each noun phrase one token.
    """

    tokenized: bool = False
    text_column: Sequence[str] = ()
    encoding: str | None = None
    format: Literal["txt", "md", "csv", "tsv", "jsonl", "conllu", "tagged"] | None = None
    documents: Literal["auto", "file", "block", "line"] = "auto"
    lines: Literal["auto", "wrapped", "separate"] = "auto"
    language: str = "en"
    keep_case: bool = False
    stop_words: str | None = None
    stem: bool = False
    contractions: bool = False
    unknown_below: int | None = None
    phrases: bool = False
    phrase_threshold: float = 0.5
    phrase_min_count: int = 5
    tag: str | None = None
    merge_entities: bool = False
    merge_noun_chunks: bool = False
