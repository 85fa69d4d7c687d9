"""Preparing text, with stems, phrases and tags."""

import csv
import lzma
import tarfile
import tempfile
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks import untuned
from benchmarks.corpora import prepared
from benchmarks.harness import THREADS, measure, stopwatch, suite, versus
from polyseme.text.labels import split_tag

MODEL = "en_core_web_sm"
PIPELINE = "Punkt, simple_preprocess, build_vocab"


def texts_of(source):
    """The documents of a folder, a tar archive, a text or AG News, read as a peer's user would."""
    if source.is_dir():
        yield from (file.read_text("utf-8") for file in sorted(source.rglob("*.txt")))
    elif ".tar" in source.suffixes:
        with tarfile.open(source, "r|*") as archive:
            yield from (archive.extractfile(m).read().decode() for m in archive if m.isfile())
    elif source.suffix == ".txt":
        with source.open(encoding="utf-8") as lines:
            yield from lines
    else:
        with lzma.open(source, "rt", encoding="utf-8", newline="") as lines:
            yield from (row[2] for row in csv.reader(lines))


def our_prepare(source, **options):
    ps.prepare(["This loads the modules."])
    with stopwatch():
        ps.prepare(source, threads=THREADS, **options)


def peer_prepare(source):
    from gensim.models import Word2Vec
    from gensim.utils import simple_preprocess
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    with stopwatch():
        punkt = PunktSentenceTokenizer()
        sentences = [simple_preprocess(s) for t in texts_of(source) for s in punkt.tokenize(t)]
        Word2Vec().build_vocab(sentences)


def peer_stems(source):
    from gensim.models import Word2Vec
    from gensim.parsing import PorterStemmer
    from gensim.utils import simple_preprocess
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    with stopwatch():
        punkt, stem = PunktSentenceTokenizer(), cache(PorterStemmer().stem)
        sentences = (simple_preprocess(s) for t in texts_of(source) for s in punkt.tokenize(t))
        Word2Vec().build_vocab([list(map(stem, sentence)) for sentence in sentences])


def peer_tokenized(tokens):
    from gensim.models import Word2Vec

    with stopwatch():
        Word2Vec().build_vocab(corpus_file=str(tokens))


def our_phrases(corpus):
    with stopwatch():
        ps.prepare(corpus, phrases=True)


def peer_phrases(corpus):
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    sentences = list(ps.load(corpus).sentences())
    with stopwatch():
        options = {"scoring": "npmi", "threshold": 0.5, "connector_words": ENGLISH_CONNECTOR_WORDS}
        list(Phrases(sentences, **options).freeze()[sentences])


def our_tagged_vectors(texts):
    ps.train(["one two three four"] * 200, ps.SkipGram())
    import spacy  # noqa: F401

    with stopwatch():
        corpus = ps.prepare(texts, tag=MODEL, threads=THREADS)
        settings = ps.SkipGram(dim=100, window=5, negative=5, epochs=5, min_count=5, sample=1e-3)
        ps.train(corpus, settings, threads=THREADS)


def peer_tagged_vectors(texts):
    import spacy
    from gensim.models import Word2Vec
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    with stopwatch():
        pipeline, punkt = spacy.load(MODEL), PunktSentenceTokenizer()
        sentences = [
            [f"{token.lower_}|{token.pos_}" for token in pipeline(sentence) if not token.is_punct]
            for text in texts
            for sentence in punkt.tokenize(" ".join(text.split()))
        ]
        Word2Vec(sentences, sg=1, workers=THREADS)


def row(job, ours, theirs, peer):
    peaks = {"Polyseme, MB": ours.peak_mb, "Peer, MB": theirs.peak_mb}
    return {"Job": job, **versus(ours, theirs, peer), **peaks}


@suite("text", "Preparing text, phrases and tags")
def text(data):
    """Imports are not counted, but tagging includes the start of its worker processes. gensim's
    `Phrases` makes one pass, so it joins two words; Polyseme's two rounds join up to four. Tagging
    spends nearly all its time inside spaCy on both sides.
    """
    archive, news = data / "corpora/slate.tar.xz", data / "clustering/ag-news.csv.xz"
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
        for job, source, options in [
            ("prepare Slate, 4.3M words, from .tar.xz", archive, {}),
            ("prepare Slate from a folder", Path(folder), {}),
            ("prepare AG News, 0.2M words, from .csv.xz", news, {"text_column": 3}),
            ("prepare Inaugurals, 0.1M words", untuned.text_file(untuned.SMALL), {}),
        ]:
            ours, theirs = measure(our_prepare, source, **options), measure(peer_prepare, source)
            yield row(job, ours, theirs, PIPELINE)
    for name in untuned.SMALL, untuned.MEDIUM:
        source = untuned.text_file(name)
        ours, theirs = measure(our_prepare, source, stem=True), measure(peer_stems, source)
        yield row(f"prepare {name}, --stem", ours, theirs, "the same, with a cached PorterStemmer")
    for name in "Slate", untuned.SMALL, untuned.LARGE:
        corpus, tokens = prepared(data, name)
        ours, theirs = measure(our_prepare, tokens, tokenized=True), measure(peer_tokenized, tokens)
        yield row(f"prepare {name}, --tokenized", ours, theirs, "build_vocab, which only counts")
        ours, theirs = measure(our_phrases, corpus), measure(peer_phrases, corpus)
        yield row(f"learn and apply phrases, {name}", ours, theirs, "gensim Phrases")
    articles = list(islice(texts_of(archive), 120))
    ours, theirs = measure(our_tagged_vectors, articles), measure(peer_tagged_vectors, articles)
    job, peer = "tag and train, 120 Slate articles", "spaCy a sentence at a time, gensim"
    yield {"Job": job, **versus(ours, theirs, peer)}


def tags_by_span(corpus, whole_documents):
    """Each token's tag, keyed by its document, or sentence, and its bytes within that."""
    positions = np.arange(len(corpus.ids))
    where, (starts, ends) = corpus.locate(positions), corpus.token_spans(positions)
    unit = where.document if whole_documents else where.sentence
    origin = (corpus.document_starts if whole_documents else corpus.sentence_spans[:, 0])[unit]
    keys = zip(unit.tolist(), (starts - origin).tolist(), (ends - origin).tolist(), strict=True)
    tags = (split_tag(token)[1] for sentence in corpus.sentences() for token in sentence)
    return dict(zip(keys, tags, strict=True))


@suite("tags", "Tags against spaCy's own")
def tags(data):
    """The test sentences of UD English EWT, tagged by `--tag` and by the whole `en_core_web_sm`
    pipeline a sentence at a time. The gold tags are the UD English EWT team's. Punctuation is left
    out. Polyseme finds its own sentence boundaries, which accounts for the differences.
    """
    import spacy

    gold = ps.prepare(data / "corpora/ewt-test.conllu.xz")
    sentences = [gold.sentence_text(s) for s in range(gold.sizes()["sentences"])]
    ours, theirs = tags_by_span(ps.prepare(sentences, tag=MODEL), True), {}
    for number, parsed in enumerate(map(spacy.load(MODEL), sentences)):
        for token in parsed:
            start = len(sentences[number][: token.idx].encode())
            if any(map(str.isalnum, token.text)):
                theirs[number, start, start + len(token.text.encode())] = token.pos_
    truth = tags_by_span(gold, False)
    for name, found, wanted in [
        ("Polyseme against spaCy", ours, theirs),
        ("Polyseme against gold", ours, truth),
        ("spaCy against gold", theirs, truth),
    ]:
        same = sum(found.get(span) == tag for span, tag in wanted.items())
        yield {"Tags": name, "Words": len(wanted), "Same span and tag": f"{same / len(wanted):.2%}"}
