"""Document vectors, document search and clustering."""

import lzma
import re
import tarfile
from functools import partial

import numpy as np

import polyseme as ps
from benchmarks.corpora import prepared
from benchmarks.harness import THREADS, best_of, suite, versus
from polyseme.documents.counting import document_texts, token_offsets

SEEDS = (1, 2, 3, 4, 5)


def bbc(data):
    corpus = ps.prepare(data / "clustering" / "bbc.tar.xz")
    return corpus, [name.split("/")[-2] for name in corpus.document_names]


def ag_news(data, columns=("2", "3")):
    corpus = ps.prepare(data / "clustering" / "ag-news.csv.xz", text_column=columns)
    return corpus, corpus.metadata["1"].to_list()


def brown(data):
    with tarfile.open(data / "corpora" / "brown.tar.xz") as archive:
        files = [member for member in archive if re.fullmatch(r"brown/c[a-r]\d\d", member.name)]
        texts = [re.sub(r"/\S+", "", archive.extractfile(file).read().decode()) for file in files]
    return ps.prepare(texts), [file.name[-3] for file in files]


def wikipedia_sentences(data):
    """Sentences on two senses each of "java" and "apple", with those two words taken out."""
    with lzma.open(data / "senses" / "coarsewsd-20.tsv.xz", "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines]
    rows = [row for row in rows if row[1] in ("java", "apple") and row[6].strip() == "train"]
    return ps.prepare([row[5].replace(row[1], "") for row in rows]), [row[2] for row in rows]


def nmi(classes, labels):
    from sklearn.metrics import normalized_mutual_info_score

    return normalized_mutual_info_score(classes, labels)


def token_lists(corpus):
    words = np.array(corpus.vocabulary.words, object)[corpus.ids]
    return [document.tolist() for document in np.split(words, token_offsets(corpus)[1:-1])]


def gensim_means(keyed, documents):
    return np.array([keyed.get_mean_vector(words, pre_normalize=False) for words in documents])


def gensim_clusters(documents, k, **settings):
    from gensim.models import Word2Vec
    from sklearn.cluster import KMeans

    keyed = Word2Vec(documents, workers=THREADS, **settings).wv
    return KMeans(k, n_init=10, random_state=1).fit_predict(gensim_means(keyed, documents))


def lsa_clusters(texts, k, seed=1):
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    return make_pipeline(
        TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2),
        TruncatedSVD(100, random_state=seed),
        Normalizer(),
        KMeans(k, n_init=10, random_state=seed),
    ).fit_predict(texts)


@suite("documents", "Document vectors and clusters: speed")
def speed(data):
    """Both sides start from tokens in memory, except for the transformer and LSA, which start from
    strings. gensim's loop gets the same vectors, and its default of normalising each word is off,
    which makes it faster. Clustering includes training the word vectors, which is most of its time:
    it is slower than the two quick recipes, and finds better clusters.
    """
    from sklearn.metrics.pairwise import cosine_similarity

    news, classes = bbc(data)
    for name, corpus in [("BBC", news), ("Slate", ps.load(prepared(data, "Slate")[0]))]:
        vectors = ps.train(corpus, ps.SkipGram(epochs=1, svd_start=False))
        keyed, documents = ps.to_gensim(vectors), token_lists(corpus)
        theirs = best_of(1, partial(gensim_means, keyed, documents))
        for weighting in ("mean", "tfidf"):
            ours = best_of(3, partial(ps.document_vectors, corpus, vectors, weighting=weighting))
            job = {"Job": f"{name}: document vectors, {weighting}"}
            yield job | versus(ours, theirs, "a loop over gensim's get_mean_vector")
        job = {"Job": f"{name}: the transformer, from strings"}
        texts = document_texts(corpus)
        fitting = best_of(1, partial(ps.DocumentVectorizer(vectors).fit_transform, texts))
        yield job | versus(fitting, theirs, "the same loop, not counting its tokenising")
        matrix = ours.result.matrix
        ours = best_of(5, partial(ours.result.similar, 0))
        theirs = best_of(5, lambda m=matrix: np.argsort(-cosine_similarity(m[:1], m)[0])[1:11])
        job = {"Job": f"{name}: the documents most like one"}
        yield job | versus(ours, theirs, "scikit-learn's cosine_similarity")
    for name, (corpus, labels) in [("BBC", (news, classes)), ("AG News", ag_news(data))]:
        k, job = len(set(labels)), {"Job": f"{name}: cluster"}
        ours = best_of(2, partial(ps.cluster, corpus, k=k))
        words, texts = token_lists(corpus), document_texts(corpus)
        peers = {
            "gensim's defaults, means and KMeans": partial(gensim_clusters, words, k),
            "scikit-learn LSA and KMeans": partial(lsa_clusters, texts, k),
        }
        if name == "AG News":
            alike = {"sg": 1, "vector_size": 64, "window": 15, "sample": 1e-4, "epochs": 50}
            peers["gensim with our settings, means and KMeans"] = partial(
                gensim_clusters, words, k, alpha=0.05, min_count=3, **alike
            )
        for peer, run in peers.items():
            theirs = best_of(1, run)
            scores = {
                "NMI": nmi(labels, ours.result.labels),
                "Peer's NMI": nmi(labels, theirs.result),
            }
            yield job | versus(ours, theirs, peer) | scores


@suite("clustering", "Document clusters: quality")
def quality(data):
    """NMI against the known classes with the true k and default settings, and the k that is chosen
    when none is given, for five seeds. The recipe's constants were chosen on BBC, AG News, Brown,
    Reuters and ABC News articles, and Wikipedia sentences. LSA is TF-IDF without English stop
    words, 100 dimensions and k-means, for one seed. BBC is by Greene and Cunningham; AG News by
    Gulli and by Zhang et al.; Brown by Francis and Kučera; the sentences, from CoarseWSD-20, by
    Loureiro et al.
    """
    from polyseme.documents.clustering import topic_model

    collections = {
        "BBC": bbc,
        "AG News": ag_news,
        "AG News without titles": partial(ag_news, columns=("3",)),
        "Brown's genres": brown,
        "Sentences on apple and java": wikipedia_sentences,
    }
    for name, read in collections.items():
        corpus, labels = read(data)
        k, scores, chosen = len(set(labels)), [], []
        for seed in SEEDS:
            run = partial(ps.cluster, corpus, topic_model(corpus, seed), labels=labels, seed=seed)
            scores.append(run(k=k).agreement)
            chosen.append(len(run().clusters))
        found = [score.nmi for score in scores]
        lsa = nmi(labels, lsa_clusters(document_texts(corpus), k))
        yield {
            "Collection": name,
            "Documents": len(labels),
            "Classes": k,
            "NMI, mean": f"{np.mean(found):.3f}",
            "NMI, range": f"{min(found):.3f} to {max(found):.3f}",
            "ARI, mean": f"{np.mean([score.ari for score in scores]):.3f}",
            "Chosen k": ", ".join(map(str, chosen)),
            "LSA's NMI": f"{lsa:.3f}",
        }
