"""Queries, evaluation and file formats, beside gensim's KeyedVectors."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.corpora import prepared
from benchmarks.harness import best_of, measure, stopwatch, suite, versus

GENSIM_SIMILAR = (
    "import sys; from gensim.models import KeyedVectors; "
    "print(KeyedVectors.load(sys.argv[1], mmap='r').most_similar(sys.argv[2]))"
)


@cache
def slate_vectors(data):
    return ps.train(prepared(data, "Slate")[0])


def random_vectors(words, dim):
    """Five decimals, as in the published GloVe files."""
    matrix = np.random.default_rng(0).standard_normal((words, dim), np.float32)
    return ps.Vectors([f"w{number}" for number in range(words)], (matrix * 0.4).round(5))


def shape(vectors):
    return f"{len(vectors):,} x {vectors.dim}"


def run(*command):
    subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)


@suite("queries", "Queries and evaluation")
def queries(data):
    """The small vectors are the defaults trained on Slate (Open American National Corpus); the
    large ones are random. Both tools hold the same matrix, and its norms are computed beforehand.
    A single query is one BLAS product of matrix and vector in both. "Same" is the share of
    queries with the same ten words in order, or else the two scores. The word pairs are MEN
    (Bruni et al.) and the analogies are by Mikolov et al.
    """
    for vectors, repeats in ((slate_vectors(data), 3), (random_vectors(400_000, 300), 1)):
        keyed = ps.to_gensim(vectors)
        keyed.fill_norms()
        for job, ours, theirs, same in _query_jobs(vectors, keyed, data, small=repeats > 1):
            times = 1 if "analogy file" in job else repeats
            mine, peer = best_of(repeats, ours), best_of(times, theirs)
            row = {"Job": job, "Vectors": shape(vectors), **versus(mine, peer, "gensim")}
            yield row | {"Same": same(mine.result, peer.result)}


def _query_jobs(vectors, keyed, data, small):
    words = vectors.words[:: len(vectors) // 1000][:1000]
    few = words if small else words[:30]
    triples = list(zip(few, few[1:], few[2:], strict=False))

    def lists(ours, theirs):
        same = [a.words == [word for word, _ in b] for a, b in zip(ours, theirs, strict=True)]
        return f"{np.mean(same):.1%}"

    yield (
        "1,000 neighbour queries in a batch",
        lambda: vectors.similar_batch(words),
        lambda: [keyed.most_similar(word) for word in words],
        lists,
    )
    yield (
        f"{len(few):,} neighbour queries, one by one",
        lambda: [vectors.similar(word) for word in few],
        lambda: [keyed.most_similar(word) for word in few],
        lists,
    )
    yield (
        f"{len(triples):,} analogies by 3CosMul, one by one",
        lambda: [vectors.analogy(a, b, c, method="mul") for a, b, c in triples],
        lambda: [keyed.most_similar_cosmul([b, c], [a]) for a, b, c in triples],
        lists,
    )
    if small:
        questions, men = data / "judgements/questions-words.txt", data / "judgements/men.txt"
        yield (
            "Evaluate the analogy file",
            lambda: ps.evaluate(vectors, questions).scores[-1].score,
            lambda: keyed.evaluate_word_analogies(str(questions))[0],
            "{:.4f}, {:.4f}".format,
        )
        yield (
            "Evaluate word pairs",
            lambda: ps.evaluate(vectors, men).scores[-1].score,
            lambda: keyed.evaluate_word_pairs(str(men))[1][0],
            "{:.4f}, {:.4f}".format,
        )
        yield (
            "1,000 cosines, one by one",
            lambda: [vectors.similarity(word, "man") for word in words],
            lambda: [keyed.similarity(word, "man") for word in words],
            lambda ours, theirs: f"{np.isclose(ours, theirs, atol=1e-5).mean():.1%}",
        )
        yield (
            "Odd one out of three, 998 times",
            lambda: [vectors.odd_one_out(triple) for triple in triples],
            lambda: [keyed.doesnt_match(triple) for triple in triples],
            lambda ours, theirs: f"{np.mean(np.array(ours) == theirs):.1%}",
        )
    with tempfile.TemporaryDirectory() as folder:
        vectors.save(f"{folder}/ours")
        keyed.save(f"{folder}/theirs")
        yield (
            "`polyseme similar`, whole process",
            lambda: run("-m", "polyseme", "similar", f"{folder}/ours", words[1]),
            lambda: run("-c", GENSIM_SIMILAR, f"{folder}/theirs", words[1]),
            lambda *_: "",
        )


def read_with_polyseme(path):
    import polars  # noqa: F401  (Imports are not timed, on either side.)
    import scipy.sparse  # noqa: F401

    load = ps.load
    with stopwatch():
        matrix = load(path).matrix
    return matrix[::50].copy()


def read_with_gensim(path, to):
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with stopwatch():
        if to == "fastText":
            keyed = load_facebook_vectors(str(path))
        else:
            keyed = KeyedVectors.load_word2vec_format(str(path), binary=to.endswith("binary"))
    return keyed.vectors[::50].copy()


def write_fasttext(words, path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText(vector_size=100, bucket=500_000, min_count=1)
    model.build_vocab([words])
    save_facebook_model(model, str(path))


@suite("vector-files", "Vector files")
def vector_files(data):
    """Random vectors with five decimals; files are in the page cache. Each read runs in a fresh
    process. Polyseme's writes are flushed to the disk, and gensim's are not. The fastText model
    has the words of Slate (Open American National Corpus) and 500,000 buckets.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors")
        for vectors in (random_vectors(30_000, 100), random_vectors(400_000, 300)):
            keyed = ps.to_gensim(vectors)
            for to in ("word2vec", "word2vec-binary"):
                ours = best_of(1, lambda v=vectors, to=to: ps.export(v, path, to))
                yield _read_row(path, to, shape(vectors))
                path.unlink()
                if to.endswith("binary") or len(vectors) < 100_000:  # Else gensim takes a minute.
                    theirs = best_of(
                        1, lambda k=keyed, to=to: k.save_word2vec_format(path, binary="-" in to)
                    )
                    path.unlink()
                    row = {"Job": f"Write {to}", "Vectors": shape(vectors)}
                    yield row | versus(ours, theirs, "gensim")
        vectors = slate_vectors(data)
        write_fasttext(vectors.words, path)
        yield _read_row(path, "fastText", f"{len(vectors):,} x 100")


def _read_row(path, to, size):
    ours, theirs = measure(read_with_polyseme, path), measure(read_with_gensim, path, to)
    return {
        "Job": f"Read {to}",
        "Vectors": size,
        **versus(ours, theirs, "gensim"),
        "Peak MB": round(ours.peak_mb),
        "Peer's peak MB": round(theirs.peak_mb),
        "Largest difference": f"{np.abs(ours.result - theirs.result).max():.1g}",
    }
