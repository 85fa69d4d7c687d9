"""The benchmark corpora, prepared once, and the scores of vectors trained on them."""

from functools import cache
from pathlib import Path

import polyseme as ps
from benchmarks import untuned
from benchmarks.harness import CACHE
from polyseme.evaluation.judgements import read_judgements

CORPORA = {"Slate": "slate.tar.xz", "Wikipedia": "wikipedia-16m.txt.xz"}
TESTS = {
    "WordSim": "wordsim353.tsv",
    "SimLex": "simlex999.txt",
    "MEN": "men.txt",
    "Analogy": "questions-words.txt",
}


def source(data, name):
    return data / "corpora" / CORPORA[name] if name in CORPORA else untuned.text_file(name)


def prepared(data, name):
    """The corpus's folder, and a file of the same tokens, a sentence a line, for the peers.

    Both are kept in `CACHE`. Delete it to measure with a changed tokeniser.
    """
    corpus, tokens = CACHE / f"{name}.corpus", CACHE / f"{name}.txt"
    if not tokens.exists():
        CACHE.mkdir(exist_ok=True)
        sentences = ps.prepare(source(data, name), corpus).sentences()
        tokens.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
    return corpus, tokens


@cache
def _judgements(data):
    return [read_judgements(data / "judgements" / file) for file in TESTS.values()]


def scores(data, vectors):
    results = ps.evaluate(vectors, _judgements(data))
    return {name: results[Path(file).stem].score for name, file in TESTS.items()}


def shown(scores):
    return {name: f"{score:.3f}" for name, score in scores.items()}
