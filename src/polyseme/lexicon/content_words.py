"""The words and phrases of a corpus that WordNet can label."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.lexicon.wordnet import WordNet, part_of_speech
from polyseme.text.labels import split_sense, split_tag

LONGEST_PHRASE = 4
PARTICLES = frozenset({"up", "out", "off", "down", "away"})
# WordNet would take many of these for rare nouns: "in" for an inch, "who" for an organisation.
FUNCTION_WORDS = PARTICLES | frozenset(
    """a about above across after against all along although am among an and another any are
    around as at be because been before behind being below beside besides between beyond both but
    by can could did do does during each either every except few for from had has have having he
    her here hers him his how i if in inside into is it its like many may me might mine more most
    much must my near neither no none nor not of on one onto or other others our ours over per
    shall she should since so some such than that the their them then there these they this those
    though through throughout till to toward towards under unless until upon us via was we were
    what when where whether which while who whom whose why will with within without would yet you
    your""".split()  # noqa: SIM905
)
WORD = pl.col("text").str.slice("start", pl.col("end") - pl.col("start"))
# Such runs are common and never wanted, so they are dropped before any is looked up.
_FUNCTION_WORD_FIRST = rf"^(?i-u:{'|'.join(sorted(FUNCTION_WORDS))})\s"
_POSSESSIVE = re.compile(r"['’]s$")


def content_words(corpus: Corpus, wordnet: WordNet) -> pl.DataFrame:
    """Each noun, verb, adjective and adverb, as it was written. The longest known phrase wins.

    The columns are those of a `Target`. Tags, if the corpus has them, fix the part of speech.
    Without them it is left open.
    """
    tagged = corpus.tokenizer.tagger is not None
    entries = pl.concat(_entries(_tokens(corpus, tagged), wordnet, tagged))
    entries = entries.sort("token", "size", descending=[False, True])
    found = entries.filter(_unclaimed(entries))
    numbers = (
        pl.col("document"),
        pl.col("sentence") - pl.lit(pl.Series(corpus.document_offsets)).gather("document"),
        pl.int_range(pl.len()).over("sentence"),
    )
    return found.select(
        id=pl.format("d{}.s{}.t{}", *(number.cast(pl.String).str.zfill(3) for number in numbers)),
        document=pl.lit(pl.Series(corpus.document_names)).gather("document"),
        text="text",
        start="start",
        end="end",
        lemma=pl.lit(None, pl.String),
        pos="pos",
    )


def distinct_rows(frame: pl.DataFrame, *names: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first row with each set of values, and for every row its place among those."""
    firsts = frame.with_row_index().select(pl.col("index").first().over(names)).to_series()
    is_first = firsts.to_numpy() == np.arange(len(frame))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[firsts]


def _tokens(corpus: Corpus, tagged: bool) -> pl.DataFrame:
    places = corpus.locate(np.arange(len(corpus.ids)))
    texts = [corpus.text_between(*span) for span in corpus.sentence_spans.tolist()]
    letters = [
        part_of_speech(split_sense(split_tag(word)[1] or "")[0]) if tagged else None
        for word in corpus.vocabulary
    ]
    return pl.DataFrame(vars(places)).with_columns(
        token=pl.row_index(),
        stop=corpus.sentence_offsets[places.sentence + 1],
        text=pl.Series(texts).gather(places.sentence),
        pos=pl.Series(letters, dtype=pl.String).gather(corpus.ids),
    )


def _entries(tokens: pl.DataFrame, wordnet: WordNet, tagged: bool) -> Iterator[pl.DataFrame]:
    """The runs of one token that WordNet knows, then those of two, and so on."""

    def length(words: str, pos: str | None, several: bool) -> int:
        words = _POSSESSIVE.sub("", words)
        if several:
            wanted = _may_be_phrase(words)
        else:
            wanted = bool(pos) if tagged else _may_be_content(words)
        return len(words) if wanted and wordnet.lemmas(words, pos) else 0

    runs = tokens.with_columns(word=WORD)
    for size in range(1, LONGEST_PHRASE + 1):
        rows, which = distinct_rows(runs, "word", "pos")
        distinct = runs.select("word", "pos")[rows].rows()
        lengths = np.array([length(word, pos, size > 1) for word, pos in distinct], int)[which]
        yield runs.with_columns(end=pl.col("start") + lengths, size=size).filter(lengths > 0)
        goes_on = np.array([wordnet.begins_phrase(word) for word, _ in distinct], bool)[which]
        runs = runs.filter(goes_on, pl.col("token") + size < pl.col("stop"))
        runs = runs.with_columns(
            end=tokens["end"].gather(runs["token"] + size),
            # A phrase's part of speech is its first word's only if that is a verb.
            pos=pl.when(pos="v").then("pos"),
        ).with_columns(word=WORD)
        runs = runs.filter(~pl.col("word").str.contains(_FUNCTION_WORD_FIRST))


def _unclaimed(entries: pl.DataFrame) -> list[bool]:
    """Reading from the left, an entry is passed over if it starts within the last one taken."""
    origins = entries["sentence"].to_numpy() << 32
    starts, ends = ((origins + entries[name].to_numpy()).tolist() for name in ("start", "end"))
    taken, reached = [], 0
    for start, end in zip(starts, ends, strict=True):
        taken.append(start >= reached)
        if start >= reached:
            reached = end
    return taken


def _may_be_content(word: str) -> bool:
    return len(word) > 1 and not word[0].isdigit() and (word.lower() not in FUNCTION_WORDS)


def _may_be_phrase(phrase: str) -> bool:
    """WordNet lists "go to" and "in this" too, but in running text they are seldom its senses."""
    words = phrase.lower().split()
    if not words or words[0] in FUNCTION_WORDS:
        return False
    return words[-1] in PARTICLES or words[-1] not in FUNCTION_WORDS
