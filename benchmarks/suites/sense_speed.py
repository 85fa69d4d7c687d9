"""The sense methods beside the pipelines that a user would otherwise write."""

import itertools
import random

import numpy as np

import polyseme as ps
from benchmarks.harness import THREADS, best_of, suite, versus
from benchmarks.sense_sets import CLINICAL, COARSE, ENCODER, FOUR_WORDS, rows
from polyseme.encoders.encoder import Encoder
from polyseme.encoders.files import find_encoder
from polyseme.senses.context import rows_by_word


def local_and_topical(use):
    left = use.text[: use.start or 0].lower().split()
    right = use.text[use.end or 0 :].lower().split()
    a, b, c, d = ["", "", *left][-2:] + [*right, "", ""][:2]
    near = [f"-2={a}", f"-1={b}", f"+1={c}", f"+2={d}", f"{a} {b} _", f"{b} _ {c}", f"_ {c} {d}"]
    return [*left, *right, *near, f"0={use.target}"]


def sklearn_fit(uses, senses, few=False):
    """A TF-IDF pipeline for each word, self-training if some uses have no label."""
    from sklearn.dummy import DummyClassifier
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.semi_supervised import SelfTrainingClassifier
    from sklearn.svm import LinearSVC

    models = {}
    for word, at in rows_by_word(uses).items():
        labels = np.array([senses[row] or -1 for row in at], object)
        last = LinearSVC(class_weight="balanced") if len(set(labels)) > 1 else DummyClassifier()
        if few:
            learner = LogisticRegression(class_weight="balanced")
            last = SelfTrainingClassifier(learner, criterion="k_best", k_best=len(at) // 10 + 1)
        pipeline = make_pipeline(TfidfVectorizer(analyzer=local_and_topical), last)
        models[word] = pipeline.fit([uses[row] for row in at], labels)
    return models


def sklearn_label(models, uses):
    return [models[w].predict([uses[row] for row in at]) for w, at in rows_by_word(uses).items()]


def gensim_induce(uses):
    from gensim.models import Word2Vec
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    texts = [use.text.lower().split() for use in uses]
    epochs = min(100, 15_000_000 // sum(map(len, texts)))
    keyed = Word2Vec(
        texts, vector_size=64, sg=1, window=15, sample=1e-4, epochs=epochs, workers=2
    ).wv
    for at in rows_by_word(uses).values():
        points = np.array([keyed.get_mean_vector(texts[row]) for row in at])
        runs = [KMeans(k, n_init=4).fit_predict(points) for k in range(2, min(9, len(at)))]
        max(runs, key=lambda labels: silhouette_score(points, labels))


def plain_onnx():
    import onnxruntime
    from tokenizers import Tokenizer

    graph, vocabulary = find_encoder(ENCODER)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(graph, options)
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(512)

    def encode(texts):
        for start in range(0, len(texts), 32):
            batch = tokenizer.encode_batch(texts[start : start + 32])
            ids = np.array([pieces.ids for pieces in batch])
            mask = np.array([pieces.attention_mask for pieces in batch])
            session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})

    return encode


def row(job, uses, ours, theirs=None, peer="scikit-learn", repeats=3):
    mine = best_of(repeats, ours)
    sizes = {"Job": job, "Uses": len(uses), "Uses a second": round(len(uses) / mine.seconds)}
    if theirs is None:
        return sizes | {"Polyseme, s": mine.seconds}
    return sizes | versus(mine, best_of(repeats, theirs), peer)


def sparse_rows(data, name):
    train, senses = rows(data, name, "train")
    uses, peer = train + rows(data, name, "test")[0], sklearn_fit(train, senses)
    models = {
        "decision list": ps.senses.DecisionList(),
        "sparse": ps.senses.LinearSenses(sparse=True),
    }
    for method, model in models.items():
        yield row(
            f"Train {method}, {name}",
            train,
            lambda model=model: model.fit(train, senses),
            lambda: sklearn_fit(train, senses),
            repeats=2,
        )
        yield row(
            f"Label {method}, {name}",
            uses,
            lambda model=model: model.label(uses, threads=THREADS),
            lambda: sklearn_label(peer, uses),
        )


@suite("senses-speed", "Senses: speed")
def speed(data):
    """Uses already in memory. Polyseme's labels come with confidence and evidence.

    scikit-learn runs a TF-IDF pipeline for each word, with a linear SVM or with self-training.
    The gensim pipeline trains skip-gram alike, then picks k-means' k by silhouette. Plain
    onnxruntime encodes whole texts, 32 at a time in the order given. HyperLex has no peer.
    """
    yield from sparse_rows(data, CLINICAL)
    yield from sparse_rows(data, COARSE)
    uses, senses = rows(data, FOUR_WORDS, "test")
    few = [sense if at % 10 == 0 else None for at, sense in enumerate(senses)]
    yarowsky = ps.senses.Yarowsky()
    yield row(
        "Bootstrap, Yarowsky",
        uses,
        lambda: yarowsky.fit(uses, few),
        lambda: sklearn_fit(uses, few, few=True),
        repeats=1,
    )
    some = [use for use in uses if use.word == "interest"]
    inducer = ps.senses.InducedSenses()
    inducer.fit(some)  # Loads the compiled kernels.
    yield row("Induce", some, lambda: inducer.fit(some), lambda: gensim_induce(some), "gensim", 1)
    texts = itertools.cycle(rows(data, COARSE, "train")[0] + rows(data, FOUR_WORDS, "train")[0])
    many = [ps.senses.Context(u.text, "x", u.start, u.end) for u in itertools.islice(texts, 50_000)]
    yield row("HyperLex, one word", many, lambda: ps.senses.HyperLex().fit_predict(many), repeats=1)
    encoder, plain = Encoder(ENCODER, threads=THREADS), plain_onnx()
    for name, size in ((CLINICAL, 64), (COARSE, 320)):
        drawn = random.Random(1).sample(rows(data, name, "train")[0], size)
        texts, spans = [use.text for use in drawn], [use.span for use in drawn]
        yield row(
            f"Encode, {name}",
            drawn,
            lambda texts=texts, spans=spans: encoder.encode_targets(texts, spans),
            lambda texts=texts: plain(texts),
            "onnxruntime",
            repeats=1,
        )
