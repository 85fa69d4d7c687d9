"""Document vectors, document search and clustering."""

import inspect
import lzma
import re
import tarfile
from collections import Counter
from functools import partial

import numpy as np

import polyseme as ps
from benchmarks import untuned
from benchmarks.corpora import prepared
from benchmarks.harness import suite
from benchmarks.races import command, gensim_file, race, script
from polyseme.documents.counting import document_texts, token_offsets

SEEDS = (1, 2, 3, 4, 5)
SEARCH = """
import sys, numpy as np
from gensim.models import KeyedVectors
from gensim.utils import simple_preprocess
keyed = KeyedVectors.load(sys.argv[1], mmap="r")
means = np.array([
    keyed.get_mean_vector(simple_preprocess(line) or [""], pre_normalize=False, post_normalize=True)
    for line in ["war and peace", *open(sys.argv[2], encoding="utf-8")]
])
print(np.argsort(-means[1:] @ means[0])[:10])
"""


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


def reuters(_):
    """Up to 400 articles on each of the eight commonest topics, if that is their only one."""
    folder = untuned.nltk_corpus("reuters")
    rows = [row for row in map(str.split, (folder / "cats.txt").open()) if len(row) == 2]
    topics = Counter(topic for _, topic in rows).most_common(8)
    rows = [row for topic, _ in topics for row in [r for r in rows if r[1] == topic][:400]]
    return ps.prepare([(folder / r[0]).read_text("latin-1") for r in rows]), [r[1] for r in rows]


def wikipedia_paragraphs(data, first, count):
    """The paragraphs of some long articles."""
    with lzma.open(data / "corpora" / "wikipedia-16m.txt.xz", "rt", encoding="utf-8") as file:
        parted = [article.split("\n") for article in file.read().split("\n\n")]
    long = [kept for lines in parted if len(kept := [p for p in lines if len(p) > 200]) >= 60]
    chosen = long[::-1][first : first + count]
    return ps.prepare([p for a in chosen for p in a]), [n for n, a in enumerate(chosen) for _ in a]


def novels(_):
    """Passages of 200 words from the start of Machado de Assis's novels, in Portuguese."""
    files = sorted(untuned.nltk_corpus("machado").glob("romance/*.txt"))
    books = [file.read_text("latin-1").split()[:30_000] for file in files]
    cuts = [(n, at) for n, words in enumerate(books) for at in range(0, len(words) - 200, 200)]
    return ps.prepare([" ".join(books[n][at : at + 200]) for n, at in cuts]), [n for n, _ in cuts]


COLLECTIONS = {
    "BBC": bbc,
    "AG News": ag_news,
    "AG News without titles": partial(ag_news, columns=("3",)),
    "Brown's genres": brown,
    "Sentences on apple and java": wikipedia_sentences,
    "Reuters": reuters,
    "Paragraphs of 15 articles": partial(wikipedia_paragraphs, first=0, count=15),
    "Paragraphs of 25 articles": partial(wikipedia_paragraphs, first=15, count=25),
    "Novels": novels,
}


def nmi(classes, labels):
    from sklearn.metrics import normalized_mutual_info_score

    return normalized_mutual_info_score(classes, labels)


def token_lists(corpus):
    words = np.array(corpus.vocabulary.words, object)[corpus.ids]
    return [document.tolist() for document in np.split(words, token_offsets(corpus)[1:-1])]


def gensim_means(keyed, documents):
    return [keyed.get_mean_vector(words or [""], pre_normalize=False) for words in documents]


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
    """Document vectors start from tokens in memory, and gensim's loop gets the same word vectors.
    Its default of normalising each word is off, which makes it faster, and its tokenising is
    not counted against the transformer, which starts from strings. Commands are whole processes.
    A search is mostly the fixed cost of making a few of SciPy's sparse matrices.

    Clustering starts from strings on both sides, and k is given. LSA is scikit-learn's TF-IDF, 100
    dimensions and k-means. For documents of one sentence, such as those on apple and java,
    Polyseme trains skip-gram too: that is slower than LSA, and finds far better clusters.
    """
    for name in untuned.SMALL, untuned.MEDIUM:
        yield from _search_rows(data, name)
    code = f"import sys\n{inspect.getsource(lsa_clusters)}"
    code += "print(lsa_clusters(list(open(sys.argv[1], encoding='utf-8')), 10))"
    for name in untuned.SMALL, untuned.LARGE:
        file = untuned.text_file(name)
        ours = command("cluster", file, "--documents", "line", "-k", 10)
        yield race("`cluster`", name, ours, script(code, file), "LSA")
    for name in "BBC", "AG News", "Novels", "Sentences on apple and java":
        corpus, labels = COLLECTIONS[name](data)
        texts, k = document_texts(corpus), len(set(labels))

        def scores(ours, theirs, labels=labels):
            return {"NMI": nmi(labels, ours.labels), "Peer's NMI": nmi(labels, theirs)}

        ours, theirs = partial(ps.cluster, texts, k=k), partial(lsa_clusters, texts, k)
        yield race("Cluster", name, ours, theirs, "LSA", scores)


def _search_rows(data, name):
    from sklearn.metrics.pairwise import cosine_similarity

    corpus, vectors = ps.load(prepared(data, name)[0]), ps.load(untuned.trained(name))
    keyed, texts, file = ps.to_gensim(vectors), document_texts(corpus), untuned.text_file(name)
    means, found = partial(gensim_means, keyed, token_lists(corpus)), ps.document_vectors
    documents = found(corpus, vectors)

    def closest(vector):
        return np.argsort(-cosine_similarity([vector], documents.matrix)[0])[:11]

    search = ["--documents", "line", "--vectors", untuned.trained(name), "--query", "war and peace"]
    for job, ours, theirs, peer in [
        (
            "Document vectors, mean",
            lambda: found(corpus, vectors, weighting="mean"),
            means,
            "gensim",
        ),
        ("Document vectors, tfidf", lambda: found(corpus, vectors), means, "gensim"),
        (
            "The transformer",
            lambda: ps.DocumentVectorizer(vectors).fit_transform(texts),
            means,
            "gensim",
        ),
        (
            "The documents most like one",
            lambda: documents.similar(0),
            lambda: closest(documents.matrix[0]),
            "scikit-learn",
        ),
        (
            "Search",
            lambda: documents.search("war and peace"),
            lambda: closest(keyed.get_mean_vector(["war", "and", "peace"])),
            "gensim, scikit-learn",
        ),
        (
            "`documents --query`",
            command("documents", file, *search),
            script(SEARCH, gensim_file(name), file),
            "gensim",
        ),
    ]:
        yield race(job, name, ours, theirs, peer)


@suite("clustering", "Document clusters: quality")
def quality(data):
    """NMI against the known classes with the true k and default settings, and the k that is chosen
    when none is given, for five seeds. The last three collections played no part in choosing the
    recipe's constants. LSA is TF-IDF without English stop words, 100 dimensions and k-means, for
    one seed. BBC is by Greene and Cunningham; AG News by Gulli and by Zhang et al.; Brown by
    Francis and Kučera; the sentences, from CoarseWSD-20, by Loureiro et al.; Reuters-21578 by
    Lewis. A paragraph's class is its Wikipedia article, and a passage's is its novel by Machado
    de Assis.
    """
    for name, read in COLLECTIONS.items():
        corpus, labels = read(data)
        k, scores, chosen = len(set(labels)), [], []
        for seed in SEEDS:
            run = partial(ps.cluster, corpus, labels=labels, seed=seed)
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
