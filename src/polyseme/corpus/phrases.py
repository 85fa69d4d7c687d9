"""Learn collocations by normalised pointwise mutual information, and join them.

NPMI(a, b) = ln(p(a b) / (p(a) p(b))) / -ln p(a b): 0 for chance, 1 for words that never part.
A first round pairs words. A second pairs the phrases of the first with words and with each
other. Connector words, such as "of", may lie between the two parts and do not count in the score.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.corpus import Corpus
from polyseme.corpus.rewriting import rewritten, sentence_blocks
from polyseme.parallel import ordered_map
from polyseme.progress import note, task
from polyseme.storage.files import PathLike
from polyseme.text import labels
from polyseme.text.phrase_book import PhraseBook, links

LONGEST_PHRASE = 4
CONNECTORS = {
    "en": "a an the of for to in on at by from with without and or",
    "fr": "le la les l' un une de du des d' à au aux en et ou pour par sur",
    "de": "der die das des dem den ein eine von vom zu zum zur für in im am und oder",
    "es": "el la los las un una de del a al en y o por para con",
    "it": "il lo la i gli le l' un una di del della dell' dei delle d' a da in e o per",
    "pt": "o a os as um uma de do da dos das em no na e ou por para",
    "nl": "de het een van der den voor in op te en of",
}
# These collocate strongly ("has been", "it is"), but what they make does not name anything.
NEVER_PARTS = {
    "en": "am is are was were be been being has have had do does did will would shall should can "
    "could must not it he she we you they this that these those there who which than as such his "
    "her its our your their my don't didn't doesn't it's",
}
_TOKENS_A_PASS = 1 << 25  # A longer corpus is counted in several passes, to bound memory.
_GAP_CODES = 64  # More than any language has connectors, in any letter case or with any tag.


def with_phrases(
    corpus: Corpus, threshold: float, min_count: int, output: PathLike | None, threads: int | None
) -> Corpus:
    """A corpus in which each phrase is one token, and whose tokeniser knows the phrases."""
    with task("Finding phrases", 3) as bar:
        phrases = learn_phrases(corpus, threshold, min_count, threads)
        bar.advance(2)
        note(f"Found {len(phrases):,} phrases.")
        return joined_phrases(corpus, tuple(phrases), output, threads)


def joined_phrases(
    corpus: Corpus,
    phrases: tuple[str, ...],
    output: PathLike | None = None,
    threads: int | None = None,
) -> Corpus:
    book = PhraseBook(phrases)
    looked_up = book.look_up(corpus.vocabulary.words)
    return rewritten(
        corpus,
        corpus.vocabulary.words + book.tokens,
        lambda block, ids, offsets: book.join(ids, looked_up, _links(corpus, block, offsets)),
        output,
        replace(corpus.tokenizer, phrases=phrases),
        threads,
    )


def learn_phrases(
    corpus: Corpus, threshold: float, min_count: int, threads: int | None = None
) -> list[str]:
    """Each phrase is its words parted by spaces. The strongest of each round come first."""
    pairs = _Round(corpus, {}, min_count, threads).best(threshold)
    return list(pairs | _Round(corpus, pairs, min_count, threads).best(threshold))


def _links(corpus: Corpus, block: slice, offsets: NDArray[np.int64]) -> NDArray[np.bool_]:
    return links(corpus.text_bytes, *corpus.token_spans(block), offsets)


@dataclass
class _Round:
    """Counts pairs of units, which are words or the `known` phrases, given with their counts."""

    corpus: Corpus
    known: dict[str, int]
    min_count: int
    threads: int | None

    def __post_init__(self) -> None:
        vocabulary = self.corpus.vocabulary.frequent(self.min_count)
        self.book = PhraseBook(list(self.known))
        # All the rare words share the id that follows the frequent ones.
        self.rare = len(vocabulary)
        self.looked_up = np.append(self.book.look_up(vocabulary.words), 0)
        self.units = [*vocabulary.words, "", *self.known]
        self.counts = np.array([*vocabulary.counts, 0, *self.known.values()], np.float64)
        self.sizes = np.array([unit.count(" ") + 1 for unit in self.units])
        language = self.corpus.tokenizer.language
        listed = set(CONNECTORS.get(language, "").split())
        barred = listed.union(NEVER_PARTS.get(language, "").split())
        plain = [labels.bare(word).lower() for word in vocabulary.words]
        connectors = [unit for unit, word in enumerate(plain) if word in listed]
        self.connectors = [self.rare, *connectors[: _GAP_CODES - 1]]
        self.gap_code = np.zeros(len(self.units), np.int64)
        self.gap_code[self.connectors] = np.arange(len(self.connectors))
        may_be_part = [word not in barred and any(map(str.isalpha, word)) for word in plain]
        self.is_content = np.array([*may_be_part, False, *[True] * len(self.known)])

    def best(self, threshold: float) -> dict[str, int]:
        """The new phrases that reach the threshold, with their counts."""
        passes = 1 + len(self.corpus.ids) // _TOKENS_A_PASS
        counted = [self._frequent_keys(part, passes) for part in range(passes)]
        keys, counts = map(np.concatenate, zip(*counted, strict=True))
        rest, left = np.divmod(keys, len(self.units))
        gap, right = np.divmod(rest, len(self.units))
        total = len(self.corpus.ids)
        surprise = np.log(total / counts)
        pmi = np.log(counts / self.counts[left] * total / self.counts[right])
        scores = pmi / np.maximum(surprise, 1e-12)
        size = self.sizes[left] + self.sizes[right] + (gap > 0) + (gap >= _GAP_CODES)
        good = np.flatnonzero((scores >= threshold - 1e-9) & (size <= LONGEST_PHRASE))
        phrases = {}
        for at in good[np.lexsort((keys[good], -scores[good]))].tolist():
            between = [self.connectors[code] for code in divmod(gap[at], _GAP_CODES) if code]
            phrase = " ".join(self.units[unit] for unit in [left[at], *between, right[at]])
            phrases[phrase] = int(counts[at])
        return phrases

    def _frequent_keys(self, part: int, parts: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        found = ordered_map(self._pair_keys, sentence_blocks(self.corpus), threads=self.threads)
        keys = np.concatenate([k if parts == 1 else k[k % parts == part] for k in found])
        keys.sort()
        lag = self.min_count - 1
        is_first = np.append(True, keys[1:] != keys[:-1])[: max(0, len(keys) - lag)]
        frequent = keys[lag:][is_first & (keys[lag:] == keys[: len(is_first)])]
        return frequent, np.searchsorted(keys, frequent, "right") - np.searchsorted(keys, frequent)

    def _pair_keys(self, sentences: tuple[slice, NDArray[np.int64]]) -> NDArray[np.int64]:
        """Each adjacent pair as one number: its connectors, its right unit, its left unit."""
        ids = np.minimum(self.corpus.ids[sentences[0]], self.rare)
        linked = _links(self.corpus, *sentences)
        if self.known:
            ids, sources = self.book.join(ids, self.looked_up, linked)
            linked = linked[np.append(sources[1:], len(linked)) - 1]
        may_start = self.is_content.take(ids) & linked
        if self.known:  # Two single words were paired in the first round.
            is_phrase = np.append(ids > self.rare, np.zeros(LONGEST_PHRASE, bool))
            may_start &= np.any(
                [is_phrase[n : n + len(ids)] for n in range(LONGEST_PHRASE)], axis=0
            )
        starts = np.flatnonzero(may_start)
        gap, keys = np.zeros(len(starts), np.int64), []
        for step in range(1, LONGEST_PHRASE):
            left, right = ids.take(starts), ids.take(starts + step)
            ends = self.is_content.take(right)
            if self.known:
                ends &= np.maximum(left, right) > self.rare
            keys.append(((gap * len(self.units) + right) * len(self.units) + left)[ends])
            code = self.gap_code.take(right)
            go_on = np.flatnonzero((code > 0) & linked.take(starts + step))
            starts, gap = starts[go_on], gap[go_on] * _GAP_CODES + code[go_on]
        return np.concatenate(keys)
