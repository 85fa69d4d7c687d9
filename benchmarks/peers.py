"""Each trainer behind one signature, timed without its reading of text or its vocabulary scan."""

import hashlib
import json

import polyseme as ps
from benchmarks.corpora import CACHE, scores
from benchmarks.harness import THREADS, measure, stopwatch


def polyseme_run(data, corpus, settings, seed=1, threads=THREADS):
    # A small run first, so that loading the compiled kernels is not counted as training.
    ps.train(["one two three four"] * 200, settings, threads=threads)
    corpus = ps.load(corpus)
    with stopwatch():
        vectors = ps.train(corpus, settings, seed=seed, threads=threads)
    return scores(data, vectors)


def gensim_run(data, tokens, seed=1, **options):
    from gensim.models import Word2Vec

    model = Word2Vec(workers=THREADS, seed=seed, **options)
    model.build_vocab(corpus_file=str(tokens))
    with stopwatch():
        words = model.corpus_total_words
        model.train(corpus_file=str(tokens), total_words=words, epochs=model.epochs)
    return scores(data, ps.Vectors(model.wv.index_to_key, model.wv.vectors))


def remembered_gensim_scores(data, tokens, seed, **options):
    """gensim's untimed runs take half an hour, so their scores are kept for the same tokens."""
    import gensim

    key = hashlib.sha256(tokens.read_bytes())
    key.update(repr((gensim.__version__, seed, sorted(options.items()))).encode())
    file = CACHE / f"{key.hexdigest()[:16]}.json"
    if not file.exists():
        file.write_text(json.dumps(measure(gensim_run, data, tokens, seed, **options).result))
    return json.loads(file.read_text())


def fasttext_run(data, tokens):
    import fasttext

    with stopwatch():
        model = fasttext.train_unsupervised(str(tokens), "skipgram", thread=THREADS, verbose=0)
    words = [word for word in model.words if word != "</s>"]
    return scores(data, ps.Vectors(words, [model[word] for word in words]))


def glove_python_run(data, corpus, window, dim, epochs):
    from glove import Corpus, Glove

    corpus = ps.load(corpus)
    known = corpus.vocabulary.frequent(5)
    sentences = [[word for word in words if word in known] for words in corpus.sentences()]
    with stopwatch():
        counts = Corpus(known.index)
        counts.fit(sentences, window=window)
        model = Glove(no_components=dim, random_state=1)
        model.fit(counts.matrix, epochs=epochs, no_threads=THREADS)
    return scores(data, ps.Vectors(known.words, model.word_vectors))
