"""Every command and Python call on text, beside what a user would otherwise write."""

import difflib
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import polyseme as ps
from benchmarks import untuned
from benchmarks.corpora import prepared
from benchmarks.harness import best_of, process, suite, versus
from benchmarks.suites.text import PIPELINE

REPEATS = {untuned.SMALL: 3, untuned.LARGE: 1}  # Of a call. A command runs once.
WORD = "water"

# A peer's whole process: how it gets its tokens, then its job.
LINES = """
import sys, nltk
from gensim.utils import simple_preprocess
lines = open(sys.argv[1], encoding="utf-8")
"""
SENTENCES = f"""{LINES}
punkt = nltk.tokenize.PunktSentenceTokenizer()
sentences = [simple_preprocess(s) for line in lines for s in punkt.tokenize(line)]
"""
FROM_TEXT = LINES + "words = [word for line in lines for word in simple_preprocess(line)]\n"
FROM_TOKENS = "import sys, nltk; words = open(sys.argv[1], encoding='utf-8').read().split()\n"
BUILD = "from gensim.models import Word2Vec; Word2Vec().build_vocab"
DROP = """
from gensim.parsing.preprocessing import STOPWORDS
words = [word for word in words if word not in STOPWORDS]
"""
COUNT = "print(nltk.FreqDist(words).most_common(20))"
LOOK_UP = f"nltk.Text(words).concordance('{WORD}')"
COLLOCATE = f"""
counts, places = nltk.FreqDist(words), [at for at, word in enumerate(words) if word == '{WORD}']
near = nltk.FreqDist(word for at in places for word in words[max(0, at - 5) : at + 6])
score = nltk.BigramAssocMeasures.likelihood_ratio
ratio = lambda w: score(near[w], (near.N(), 10 * counts[w]), 10 * len(words))
print(sorted(near, key=ratio)[-20:])
"""


def commands(data, name, folder):
    """Our arguments, then the peer's name, its code and its input."""
    text, (corpus, tokens) = untuned.text_file(name), prepared(data, name)
    output = ["-o", folder / "corpus"]
    return {
        "prepare TEXT": (
            ["prepare", text, *output],
            (PIPELINE, f"{SENTENCES}{BUILD}(sentences)", text),
        ),
        "prepare --tokenized": (
            ["prepare", tokens, "--tokenized", *output],
            ("build_vocab", f"import sys; {BUILD}(corpus_file=sys.argv[1])", tokens),
        ),
        "stats TEXT": (["stats", text], ("simple_preprocess, FreqDist", FROM_TEXT + COUNT, text)),
        "stats TEXT --stop-words": (
            ["stats", text, "--stop-words", "english"],
            ("simple_preprocess, FreqDist", FROM_TEXT + DROP + COUNT, text),
        ),
        "stats CORPUS": (["stats", corpus], ("NLTK FreqDist", FROM_TOKENS + COUNT, tokens)),
        "stats CORPUS --collocates": (
            ["stats", corpus, "--collocates", WORD],
            ("NLTK likelihood_ratio", FROM_TOKENS + COLLOCATE, tokens),
        ),
        "concordance TEXT": (
            ["concordance", text, WORD],
            ("simple_preprocess, Text", FROM_TEXT + LOOK_UP, text),
        ),
        "concordance CORPUS": (
            ["concordance", corpus, WORD],
            ("NLTK Text", FROM_TOKENS + LOOK_UP, tokens),
        ),
        "info CORPUS": (["info", corpus], None),
    }


def calls(data, name, folder):
    """Our call, then the peer's name and its call."""
    import nltk
    from gensim.models import Word2Vec
    from gensim.models.word2vec import LineSentence
    from gensim.utils import save_as_line_sentence, simple_preprocess
    from nltk.lm import Vocabulary

    (path, tokens), texts = prepared(data, name), untuned.documents(name)
    corpus, tokenizer = ps.load(path), ps.Tokenizer()
    sentences, vocabulary = list(corpus.sentences()), corpus.vocabulary
    words = [word for sentence in sentences for word in sentence]
    uses, some = corpus.positions(WORD), texts[:20_000]

    def collocates():
        exec(COLLOCATE.replace("print", "list"), {"nltk": nltk, "words": words})

    def unknown():
        return list(map(Vocabulary(Counter(words), unk_cutoff=5).lookup, sentences))

    def relabelled():
        return Counter(f"{word}#1" if word == WORD else word for word in words)

    return {
        "prepare, token lists": (
            lambda: ps.prepare(sentences),
            ("build_vocab, which only counts", lambda: Word2Vec().build_vocab(sentences)),
        ),
        "stats": (
            lambda: ps.stats(corpus),
            ("NLTK FreqDist", lambda: nltk.FreqDist(words).most_common(20)),
        ),
        "concordance": (
            lambda: ps.concordance(corpus, WORD),
            ("NLTK Text", lambda: nltk.Text(words).concordance_list(WORD)),
        ),
        "collocates": (lambda: ps.collocates(corpus, WORD), ("NLTK likelihood_ratio", collocates)),
        "load, Corpus.sentences": (
            lambda: sum(map(len, ps.load(path).sentences())),
            ("gensim LineSentence", lambda: sum(map(len, LineSentence(tokens)))),
        ),
        "Corpus.save": (
            lambda: ps.load(path).save(folder / "saved"),
            ("save_as_line_sentence", lambda: save_as_line_sentence(sentences, folder / "lines")),
        ),
        "Corpus.positions, locate": (
            lambda: corpus.locate(corpus.positions(WORD)),
            ("NLTK ConcordanceIndex", lambda: nltk.ConcordanceIndex(words).offsets(WORD)),
        ),
        "Corpus.with_unknown": (lambda: corpus.with_unknown(5), ("NLTK Vocabulary", unknown)),
        "Corpus.relabel": (
            lambda: corpus.relabel(uses, [f"{WORD}#1"] * len(uses)),
            ("a comprehension, Counter", relabelled),
        ),
        "Tokenizer.scan": (
            lambda: tokenizer.scan(some),
            ("simple_preprocess", lambda: list(map(simple_preprocess, some))),
        ),
        "Tokenizer.tokenize, each text": (
            lambda: list(map(tokenizer.tokenize, some)),
            ("simple_preprocess", lambda: list(map(simple_preprocess, some))),
        ),
        "Vocabulary.suggestions": (
            lambda: vocabulary.suggestions("goverment"),
            ("difflib", lambda: difflib.get_close_matches("goverment", vocabulary.words)),
        ),
        "Tokenizer.normalize, 5,000 words": (
            lambda: list(map(tokenizer.normalize, words[:5000])),
            None,
        ),
        "Corpus.sentence_text, 5,000 times": (
            lambda: list(map(corpus.sentence_text, range(5000))),
            None,
        ),
        "Corpus.document_names": (lambda: ps.load(path).document_names, None),
    }


def row(job, name, repeats, ours, peer, theirs):
    timed = best_of(repeats, ours)
    if peer is None:
        times = {"Polyseme, s": timed.seconds, "Peer": "none", "Peer, s": "", "Speed-up": ""}
    else:
        times = versus(timed, best_of(repeats, theirs), peer)
    return {"Job": job, "Text": name, **times}


@suite("text-calls", "Each command and call on text")
def text_calls(data):
    """A job with TEXT, CORPUS or a flag is a command: both sides are whole processes, imports
    included. The rest are Python calls on an open corpus, and their peers start from lists of
    tokens in memory. Where Polyseme reads a prepared corpus, the peer reads a file of the same
    tokens. The tokenisers get the first 20,000 documents. On the small text, most of a peer's
    process is spent importing NLTK or gensim.

    The calls that make a corpus do more than their peers. They write the text, each token's place
    in it and checksums to disk, and `save` waits until the disk has them.
    """
    with tempfile.TemporaryDirectory() as folder:
        for name, repeats in REPEATS.items():
            for job, (arguments, peer) in commands(data, name, Path(folder)).items():
                title, *theirs = peer or [None]
                ours = partial(process, "-m", "polyseme", *arguments)
                yield row(job, name, 1, ours, title, partial(process, "-c", *theirs))
            for job, (ours, peer) in calls(data, name, Path(folder)).items():
                yield row(job, name, repeats, ours, *(peer or (None, None)))
