"""Which words of a corpus are most ambiguous?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.preparation import prepare
from polyseme.documents.embedding import weighted_means
from polyseme.documents.topic_vectors import topic_vectors
from polyseme.errors import InputError, SettingError
from polyseme.progress import task
from polyseme.senses.distinctive import content_words
from polyseme.senses.space import context_vectors
from polyseme.storage.arrays import blocks
from polyseme.text.labels import bare
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.nearest import Floats, Rows, unit_rows

CANDIDATES = 4000
USES = 160  # Sampled for each word.
USES_A_DOCUMENT = 3  # One long text about a word must not pass for a sense of it.
REACH = 12
WIDTH = 2 * REACH + 1
HINTS = 4
NEAR_COPY = 0.9  # Boilerplate repeats itself, and would form the tightest group of all.
FEWEST = 8  # Uses in the smaller group, and words in a use's window.


@dataclass(frozen=True)
class AmbiguousWord:
    """A word whose uses fall into two groups, with some of the words that mark each group."""

    word: str
    count: int
    score: float
    first: list[str]
    second: list[str]


def ambiguous_words(
    source: Any, vectors: Any = None, k: int = 20, *, min_count: int = 50, seed: int = 1
) -> list[AmbiguousWord]:
    """The `k` frequent words whose uses part most clearly into two unrelated groups.

    The score is how much more alike the contexts are within the looser group than across the
    two. A vague word scores low, as its contexts form no tight group at all.

    >>> from itertools import combinations
    >>> topics = ["lake boat net reed bait trout pond", "band drum song tune amp stage solo"]
    >>> draws = (" and the ".join(three) for t in topics for three in combinations(t.split(), 3))
    >>> ambiguous_words([f"the bass of {draw}" for draw in draws], min_count=50)[0].word
    'bass'
    """
    if k < 1 or min_count < 1:
        raise SettingError("The number of words and the minimum count must be at least 1.")
    corpus = prepare(source)
    vocabulary = corpus.vocabulary
    words = [bare(word) for word in vocabulary.frequent(2).words]
    content = content_words(words, "_")
    candidates = np.flatnonzero(content & (vocabulary.counts[: len(words)] >= min_count))
    if not len(candidates):
        raise InputError(f"No content word occurs {min_count} times. Lower the minimum count.")
    vectors = topic_vectors(corpus, seed) if vectors is None else load_vectors(vectors)
    plain = {word: row for row, word in reversed(list(enumerate(vectors.lookup.bare_words)))}
    rows = np.array([plain.get(word, -1) for word in words])
    known = np.flatnonzero(content & (rows >= 0))
    if not len(known):
        raise InputError("The vectors have none of the text's words.")
    matrix = np.zeros((len(words), vectors.matrix.shape[1]), np.float32)
    matrix[known] = context_vectors(vectors.matrix[rows[known]], vocabulary, known)
    samples = _sample(corpus, candidates[:CANDIDATES], seed)
    splits = []
    with task("Comparing uses", len(samples)) as bar:
        for word, positions in samples.items():
            ids = _windows(corpus, positions, word)
            points = unit_rows(weighted_means(matrix, ids.ravel(), np.arange(len(ids) + 1) * WIDTH))
            kept = points.any(axis=1)
            novel = kept & (np.triu(points @ points.T, 1).max(axis=0) < NEAR_COPY)
            # In a text of very few topics, all the uses are alike without being copies.
            kept = novel if novel.sum() > kept.sum() / 4 else kept
            if kept.sum() >= 2 * FEWEST:
                splits.append((*_split(points[kept]), word, ids[kept]))
            bar.advance()
    found: dict[str, AmbiguousWord] = {}
    for score, side, word, ids in sorted(splits, key=lambda split: -split[0]):
        if len(found) < k and score > 0 and words[word] not in found:
            hints = _hints(ids, side, content)
            first, second = ([words[hint] for hint in group] for group in hints)
            count = int(vocabulary.counts[word])
            found[words[word]] = AmbiguousWord(words[word], count, score, first, second)
    return list(found.values())


def _sample(corpus: Corpus, words: Rows, seed: int) -> dict[int, Rows]:
    """Positions of each word, drawn in one pass and spread over its documents."""
    random, counts = np.random.default_rng(seed), corpus.vocabulary.counts
    chance = np.zeros(len(counts), np.float32)
    chance[words] = 3 * USES / counts[words]
    drawn = []
    for block in blocks(len(corpus.ids)):
        chances = chance[corpus.ids[block]]
        drawn.append(block.start + np.flatnonzero(random.random(len(chances), "f") < chances))
    positions = np.concatenate(drawn)
    starts = corpus.sentence_offsets[corpus.document_offsets]
    # A long document counts as several, or a single book would have nothing to compare.
    passages = np.searchsorted(starts, positions, "right") + positions // _passage(corpus)
    frame = pl.DataFrame({"word": corpus.ids[positions], "at": positions, "passage": passages})
    frame = frame[random.permutation(len(frame))]
    frame = frame.filter(pl.int_range(pl.len()).over("word", "passage") < USES_A_DOCUMENT)
    groups = frame.group_by("word").agg(pl.col("at").head(USES)).sort("word")
    return {word: np.array(at) for word, at in groups.iter_rows()}


def _passage(corpus: Corpus) -> int:
    return max(1, len(corpus.ids) // 500)


def _windows(corpus: Corpus, positions: Rows, word: int) -> Rows:
    """The ids around each position, with -1 for the word itself and beyond its sentence."""
    steps = np.arange(-REACH, REACH + 1)
    around = positions[:, None] + steps
    sentences = np.searchsorted(corpus.sentence_offsets, positions, "right")[:, None]
    first, last = corpus.sentence_offsets[sentences - 1], corpus.sentence_offsets[sentences]
    ids = corpus.ids.take(around, mode="clip")
    long_enough = last - first > FEWEST  # Headings and captions say nothing of a sense.
    return np.where((around >= first) & (around < last) & (ids != word) & long_enough, ids, -1)


def _split(points: Floats) -> tuple[float, Any]:
    """Two-means from the longest axis: the score, and which uses are in the smaller group."""
    centred = points - points.mean(axis=0)
    axis = centred[np.abs(centred).sum(axis=1).argmax()]
    for _ in range(8):
        axis = unit_rows(centred.T @ (centred @ axis))
    side = centred @ axis > 0
    for _ in range(4):
        sums = np.array([~side, side], np.float32) @ points
        side = (points @ unit_rows(sums).T).argmax(axis=1) == 1
    side = side if side.mean() <= 0.5 else ~side
    sizes = np.array([np.sum(~side), np.sum(side)])
    if sizes[1] < FEWEST:
        return 0.0, side
    sums = np.array([~side, side], np.float32) @ points
    products = sums @ sums.T
    within = (products.diagonal() - sizes) / (sizes * (sizes - 1))
    across = products[0, 1] / sizes.prod()
    return float((within.min() - across) * np.sqrt(2 * side.mean())), side


def _hints(ids: Rows, side: Any, content: Any) -> list[Rows]:
    """The content words that are most often on one side and not on the other."""
    known = (ids >= 0) & (ids < len(content))
    first, second = (
        np.bincount(ids[known & group[:, None]], minlength=len(content)) * content
        for group in (~side, side)
    )
    leads = [first / (second + 1), second / (first + 1)]
    bests = [np.argsort(-lead, kind="stable")[:HINTS] for lead in leads]
    return [best[lead[best] > 1] for best, lead in zip(bests, leads, strict=True)]
