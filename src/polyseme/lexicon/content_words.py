"""The words and phrases of a corpus that WordNet can label."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from polyseme.corpus.corpus import Corpus
from polyseme.lexicon.annotated import Target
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
_POSSESSIVE = re.compile(r"['’]s$")


def content_words(corpus: Corpus, wordnet: WordNet) -> Iterator[Target]:
    """Each noun, verb, adjective and adverb, as it was written. The longest known phrase wins.

    Tags, if the corpus has them, fix the part of speech. Without them it is left open.
    """
    tagged = corpus.tokenizer.tagger is not None
    tags = [split_tag(word)[1] or "" for word in corpus.vocabulary] if tagged else []
    letters = [part_of_speech(split_sense(tag)[0]) for tag in tags]
    begins_phrase = cache(wordnet.begins_phrase)

    @cache
    def entry(words: str, pos: str | None, several: bool) -> tuple[int, str | None] | None:
        """The length and the letter of the words as WordNet knows them, if it does."""
        words = _POSSESSIVE.sub("", words)
        if several:  # A phrase's part of speech is its first word's only if that is a verb.
            pos, wanted = pos if pos == "v" else None, _may_be_phrase(words)
        else:
            wanted = bool(pos) if tagged else _may_be_content(words)
        return (len(words), pos) if wanted and wordnet.lemmas(words, pos) else None

    for document, (first, last) in enumerate(pairwise(corpus.document_offsets.tolist())):
        name, offsets = corpus.document_names[document], corpus.sentence_offsets[first : last + 1]
        places = corpus.locate(np.arange(offsets[0], offsets[-1]))
        starts, ends = places.start.tolist(), places.end.tolist()
        ids = corpus.ids[offsets[0] : offsets[-1]].tolist()
        for number, (at, stop) in enumerate(pairwise((offsets - offsets[0]).tolist())):
            text, found, reached = corpus.sentence_text(first + number), 0, 0
            prefix = f"d{document:03}.s{number:03}.t"
            for token in range(at, stop):
                start, pos = starts[token], letters[ids[token]] if tagged else None
                end, farthest = token, min(token + LONGEST_PHRASE, stop) - 1
                while end < farthest and begins_phrase(text[start : ends[end]]):
                    end += 1
                while end >= token and start >= reached:
                    if known := entry(text[start : ends[end]], pos, end > token):
                        reached = start + known[0]
                        yield Target(
                            f"{prefix}{found:03}", name, text, start, reached, None, known[1]
                        )
                        found += 1
                    end -= 1


def _may_be_content(word: str) -> bool:
    return len(word) > 1 and not word[0].isdigit() and (word.lower() not in FUNCTION_WORDS)


def _may_be_phrase(phrase: str) -> bool:
    """WordNet lists "go to" and "in this" too, but in running text they are seldom its senses."""
    words = phrase.lower().split()
    if not words or words[0] in FUNCTION_WORDS:
        return False
    return words[-1] in PARTICLES or words[-1] not in FUNCTION_WORDS
