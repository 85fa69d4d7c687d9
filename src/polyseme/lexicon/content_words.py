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
    known = cache(lambda word, pos: bool(wordnet.lemmas(word, pos)))
    begins_phrase = cache(wordnet.begins_phrase)
    for document, (first, last) in enumerate(pairwise(corpus.document_offsets.tolist())):
        name, offsets = corpus.document_names[document], corpus.sentence_offsets[first : last + 1]
        places = corpus.locate(np.arange(offsets[0], offsets[-1]))
        spans = list(zip(places.start.tolist(), places.end.tolist(), strict=True))
        ids = corpus.ids[offsets[0] : offsets[-1]].tolist()
        for number, (at, stop) in enumerate(pairwise((offsets - offsets[0]).tolist())):
            text, found, reached = corpus.sentence_text(first + number), 0, 0
            for token in range(at, stop):
                start, pos = spans[token][0], letters[ids[token]] if tagged else None
                if start < reached:
                    continue
                longest, most = 1, min(LONGEST_PHRASE, stop - token)
                while longest < most and begins_phrase(text[start : spans[token + longest - 1][1]]):
                    longest += 1
                for size in range(longest, 0, -1):
                    word = _POSSESSIVE.sub("", text[start : spans[token + size - 1][1]])
                    if size > 1:
                        # A phrase's part of speech is its first word's only if that is a verb.
                        letter, wanted = pos if pos == "v" else None, _may_be_phrase(word)
                    else:
                        letter, wanted = pos, bool(pos) if tagged else _may_be_content(word)
                    if wanted and known(word, letter):
                        label, reached = (
                            f"d{document:03}.s{number:03}.t{found:03}",
                            start + len(word),
                        )
                        yield Target(label, name, text, start, reached, pos=letter)
                        found += 1
                        break


def _may_be_content(word: str) -> bool:
    return len(word) > 1 and not word[0].isdigit() and (word.lower() not in FUNCTION_WORDS)


def _may_be_phrase(phrase: str) -> bool:
    """WordNet lists "go to" and "in this" too, but in running text they are seldom its senses."""
    words = phrase.lower().split()
    if not words or words[0] in FUNCTION_WORDS:
        return False
    return words[-1] in PARTICLES or words[-1] not in FUNCTION_WORDS
