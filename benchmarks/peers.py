"""Each trainer behind one signature, timed without its reading of text or its vocabulary scan."""

import hashlib
import json

import polyseme as ps
from benchmarks.corpora import scores
from benchmarks.harness import CACHE, THREADS, measure, stopwatch

PLAIN = {"add_context": False, "center": False, "svd_start": False}


def matched(kind, window, dim, epochs=5, **more):
    """Polyseme's settings and gensim's options for the same run."""
    shape = {"window": window, "negative": window}
    settings = kind(dim=dim, epochs=epochs, sample=1e-3, rate=0.025, **shape, **PLAIN, **more)
    options = {"sg": int(kind is ps.SkipGram), "vector_size": dim, **shape}
    return settings, options | ({} if epochs == 5 else {"epochs": epochs})


def like_fasttext(epochs=5):
    """Polyseme's rate falls later, so 0.0375 has the same mean as fastText's 0.05."""
    shape = {"window": 5, "negative": 5, "sample": 1e-4, "power": 0.5, "rate": 0.0375}
    return ps.SkipGram(subwords=True, epochs=epochs, **shape, **PLAIN)


def warm_up(settings):
    """A small run, so that importing and loading the compiled kernels is not counted."""
    ps.train(["one two three four"] * 3000, settings, threads=THREADS)


def polyseme_run(data, source, settings, seed=1, threads=THREADS):
    warm_up(settings)
    with stopwatch():
        corpus = ps.prepare(source, threads=threads, tokenized=source.suffix == ".txt")
        vectors = ps.train(corpus, settings, seed=seed, threads=threads)
    return data and scores(data, vectors)


def gensim_list_run(data, tokens):
    from gensim.models import Word2Vec

    with tokens.open(encoding="utf-8") as lines:
        sentences = [line.split() for line in lines]
    with stopwatch():
        model = Word2Vec(sentences, workers=THREADS)
    return scores(data, ps.Vectors(model.wv.index_to_key, model.wv.vectors))


def gensim_run(data, tokens, seed=1, **options):
    from gensim.models import Word2Vec

    model = Word2Vec(workers=THREADS, seed=seed, **options)
    model.build_vocab(corpus_file=str(tokens))
    with stopwatch():
        words = model.corpus_total_words
        model.train(corpus_file=str(tokens), total_words=words, epochs=model.epochs)
    return data and scores(data, ps.Vectors(model.wv.index_to_key, model.wv.vectors))


def remembered_gensim_scores(data, tokens, seed, **options):
    """gensim's untimed runs take half an hour, so their scores are kept for the same tokens."""
    import gensim

    key = hashlib.sha256(tokens.read_bytes())
    key.update(repr((gensim.__version__, seed, sorted(options.items()))).encode())
    file = CACHE / f"{key.hexdigest()[:16]}.json"
    if not file.exists():
        file.write_text(json.dumps(measure(gensim_run, data, tokens, seed, **options).result))
    return json.loads(file.read_text())


def polyseme_continued(data, start, corpus, settings):
    warm_up(settings)
    with stopwatch():
        vectors = ps.train(corpus, settings, start=start, threads=THREADS)
    return scores(data, vectors)


def gensim_continued(data, earlier, tokens, **options):
    from gensim.models import Word2Vec

    model = Word2Vec(corpus_file=str(earlier), workers=THREADS, **options)
    with stopwatch():
        model.build_vocab(corpus_file=str(tokens), update=True)
        words = model.corpus_total_words
        model.train(corpus_file=str(tokens), total_words=words, epochs=model.epochs)
    return scores(data, ps.Vectors(model.wv.index_to_key, model.wv.vectors))


def fasttext_run(data, tokens, **options):
    import fasttext

    with stopwatch():
        model = fasttext.train_unsupervised(
            str(tokens), "skipgram", thread=THREADS, verbose=0, **options
        )
    words = [word for word in model.words if word != "</s>"]
    return scores(data, ps.Vectors(words, [model[word] for word in words]))


def _glove_python_counts(corpus, window):
    from glove import Corpus

    corpus = ps.load(corpus)
    known = corpus.vocabulary.frequent(5)
    sentences = [[word for word in words if word in known.index] for words in corpus.sentences()]
    with stopwatch():
        counts = Corpus(known.index)
        counts.fit(sentences, window=window)
    return known, counts.matrix


def glove_python_run(data, corpus, window, dim, epochs):
    from glove import Glove

    known, counts = _glove_python_counts(corpus, window)
    with stopwatch():
        model = Glove(no_components=dim, random_state=1)
        model.fit(counts, epochs=epochs, no_threads=THREADS)
    return scores(data, ps.Vectors(known, model.word_vectors))


def sklearn_svd_run(data, corpus, window, dim):
    import numpy as np
    from sklearn.utils.extmath import randomized_svd

    known, counts = _glove_python_counts(corpus, window)
    with stopwatch():
        counts = (counts + counts.T).astype(np.float32).tocoo()
        totals = np.asarray(counts.sum(axis=0)).ravel()
        chances = totals**0.75 / (totals**0.75).sum()
        counts.data = np.log(np.maximum(counts.data / totals[counts.row] / chances[counts.col], 1))
        counts.eliminate_zeros()
        left, values, right = randomized_svd(counts.tocsr(), dim, n_iter=4, random_state=1)
    return scores(data, ps.Vectors(known, (left + right.T) * np.sqrt(values)))
