"""What a user would write for senses with pandas, scikit-learn and gensim.

It imports nothing of Polyseme, so that `main` can be timed as a whole process.
"""

import numpy as np


def read(table):
    import pandas

    uses = list(pandas.read_csv(table, sep="\t", keep_default_na=False).itertuples())
    return uses, [use.sense or None for use in uses]


def by_word(uses):
    rows = {}
    for row, use in enumerate(uses):
        rows.setdefault(use.word, []).append(row)
    return rows


def local_and_topical(use):
    left, right = use.text[: use.start].lower().split(), use.text[use.end :].lower().split()
    a, b, c, d = ["", "", *left][-2:] + [*right, "", ""][:2]
    near = [f"-2={a}", f"-1={b}", f"+1={c}", f"+2={d}", f"{a} {b} _", f"{b} _ {c}", f"_ {c} {d}"]
    return [*left, *right, *near, f"0={use.text[use.start : use.end]}"]


def word_vectors(uses):
    """Skip-gram with the settings that Polyseme takes for as much text."""
    from gensim.models import Word2Vec

    texts = [use.text.lower().split() for use in uses]
    epochs = 25 if sum(map(len, texts)) > 10_000 else 100
    settings = {"vector_size": 64, "sg": 1, "window": 15, "sample": 1e-4, "min_count": 2}
    return Word2Vec(texts, epochs=epochs, workers=2, **settings).wv


def means(uses, keyed):
    return np.array([keyed.get_mean_vector(use.text.lower().split()) for use in uses])


def fit(uses, senses, keyed=None):
    """A TF-IDF pipeline for each word: an SVM, or self-training if some uses have no label."""
    from sklearn.dummy import DummyClassifier
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.preprocessing import FunctionTransformer
    from sklearn.svm import LinearSVC

    models = {}
    for word, at in by_word(uses).items():
        labels = np.array([senses[row] or -1 for row in at], object)
        last = LinearSVC(class_weight="balanced") if len(set(labels)) > 1 else DummyClassifier()
        if -1 in labels:
            from sklearn.naive_bayes import ComplementNB
            from sklearn.semi_supervised import SelfTrainingClassifier

            last = SelfTrainingClassifier(ComplementNB(), criterion="k_best", k_best=len(at) // 10)
        first = TfidfVectorizer(analyzer=local_and_topical)
        if keyed:
            first = make_union(first, FunctionTransformer(means, kw_args={"keyed": keyed}))
        models[word] = make_pipeline(first, last).fit([uses[row] for row in at], labels)
    return models


def label(models, uses):
    labels = np.empty(len(uses), object)
    for word, at in by_word(uses).items():
        labels[at] = models[word].predict([uses[row] for row in at])
    return labels


def report(senses, labels):
    from sklearn.metrics import classification_report, confusion_matrix

    return classification_report(senses, labels, zero_division=0), confusion_matrix(senses, labels)


def cross_validate(uses, senses):
    from sklearn.model_selection import KFold

    labels = np.empty(len(uses), object)
    for train, test in KFold(5, shuffle=True, random_state=1).split(uses):
        models = fit([uses[row] for row in train], [senses[row] for row in train])
        labels[test] = label(models, [uses[row] for row in test])
    return report(senses, labels)


def spread(uses, senses):
    from sklearn.semi_supervised import LabelSpreading

    keyed, numbers = word_vectors(uses), {sense: at for at, sense in enumerate(set(senses))}
    points, labels = means(uses, keyed), np.array([numbers[s] if s else -1 for s in senses])
    return keyed, [
        LabelSpreading("knn").fit(points[at], labels[at]) for at in by_word(uses).values()
    ]


def induce(uses):
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    every, labels = means(uses, word_vectors(uses)), np.empty(len(uses), object)
    for at in by_word(uses).values():
        points, sizes = every[at], range(2, min(8, len(at) // 8) + 1)
        runs = [KMeans(k, n_init=4).fit_predict(points) for k in sizes]
        labels[at] = max(runs, key=lambda run: silhouette_score(points, run)).astype(str)
    return labels


def summarize(uses, senses):
    """The words with the highest mean TF-IDF in each sense."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    best = {}
    for word, at in by_word(uses).items():
        counter, labels = TfidfVectorizer(stop_words="english"), np.array([senses[r] for r in at])
        matrix = counter.fit_transform(uses[row].text for row in at)
        names = counter.get_feature_names_out()
        for sense in set(labels):
            best[word, sense] = names[np.argsort(-matrix[labels == sense].mean(axis=0).A1)[:8]]
    return best


def heaviest(models):
    import pandas

    frames = [
        pandas.DataFrame(
            {"feature": words.get_feature_names_out(), "weight": svm.coef_.max(axis=0)}
        )
        for words, svm in models.values()
        if hasattr(svm, "coef_")
    ]
    return pandas.concat(frame.sort_values("weight", ascending=False) for frame in frames)


def concordance(file, word):
    from nltk import ConcordanceIndex, wordpunct_tokenize

    index = ConcordanceIndex(wordpunct_tokenize(file.read_text("utf-8")), str.lower)
    return index.find_concordance(word, width=300)


def plain_onnx(graph, vocabulary, threads):
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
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


def main(job, table, model):
    import joblib
    import pandas

    if job == "rules":
        return print(heaviest(joblib.load(model)).head(20))
    uses, senses = read(table)
    if job == "label":
        frame = pandas.DataFrame(uses).assign(predicted=label(joblib.load(model), uses))
        return frame.to_csv(f"{model}.tsv", sep="\t")
    if job == "evaluate":
        return print(cross_validate(uses, senses))
    if job == "induce":
        return print(summarize(uses, induce(uses)))
    if job == "bootstrap":
        return joblib.dump(spread(uses, senses), model)
    return joblib.dump(fit(uses, senses, word_vectors(uses) if job == "train" else None), model)
