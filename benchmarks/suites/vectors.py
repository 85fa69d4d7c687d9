"""Queries, evaluation and file formats, beside gensim's KeyedVectors."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.harness import measure, stopwatch, suite, versus
from benchmarks.races import command, default_vectors, gensim_file, race, script
from benchmarks.untuned import LARGE, SMALL, trained

OPEN = (
    "import sys; from gensim.models import KeyedVectors; "
    "keyed = KeyedVectors.load(sys.argv[1], mmap='r'); "
)


def random_vectors(words, dim):
    """Five decimals, as in the published GloVe files."""
    matrix = np.random.default_rng(0).standard_normal((words, dim), np.float32)
    return ps.Vectors([f"w{number}" for number in range(words)], (matrix * 0.4).round(5))


def untuned_vectors():
    return {name: ps.load(trained(name)) for name in (SMALL, LARGE)}


def described(name, vectors):
    return f"{name}, {len(vectors):,} x {vectors.dim}"


def same_lists(ours, theirs):
    same = [a.words == [word for word, _ in b] for a, b in zip(ours, theirs, strict=True)]
    return {"Same": f"{np.mean(same):.1%}"}


def same_numbers(ours, theirs):
    return {"Same": f"{np.isclose(ours, theirs, atol=1e-5).mean():.1%}"}


def same_words(ours, theirs):
    return {"Same": f"{np.mean(np.array(ours) == theirs):.1%}"}


def both_scores(ours, theirs):
    return {"Same": f"{ours:.4f}, {theirs:.4f}"}


@suite("queries", "Queries and evaluation")
def queries(data):
    """Both tools hold the same matrix, and its norms are computed beforehand. A single neighbour
    query or analogy spends its time inside the same BLAS call on both sides, a product of matrix
    and vector (three for 3CosMul) that is bound by memory. With a small vocabulary, the fixed cost
    of NumPy's calls counts as much, and evaluating is mostly reading the file, as few of its items
    can be answered.

    "Same" is the share of answers that are the same, or else the two scores. The word pairs are
    MEN (Bruni et al.) and the analogies are by Mikolov et al. Commands are whole processes, and
    gensim maps its own format into memory.
    """
    others = {"Slate": ps.load(default_vectors(data, "Slate")), "Random": None}
    for name, vectors in (untuned_vectors() | others).items():
        vectors = vectors or random_vectors(400_000, 300)
        keyed = ps.to_gensim(vectors)
        keyed.fill_norms()
        jobs = _searches(vectors, keyed)
        if name not in others:
            jobs |= _other_queries(vectors, keyed, data / "judgements")
        for job, (ours, theirs, same) in jobs.items():
            yield race(job, described(name, vectors), ours, theirs, "gensim", same)
    men = data / "judgements/men.txt"
    for name in SMALL, LARGE:
        for verb, arguments, code in [
            ("similar", ["war"], "most_similar('war')"),
            ("analogy", ["he", "his", "we"], "most_similar(['his', 'we'], ['he'])"),
            ("evaluate", [men], "evaluate_word_pairs(sys.argv[2])"),
        ]:
            theirs = script(f"{OPEN}print(keyed.{code})", gensim_file(name), men)
            yield race(
                f"`{verb}`", name, command(verb, trained(name), *arguments), theirs, "gensim"
            )


def _spread(vectors, count):
    return vectors.words[:: len(vectors) // count][:count]


def _triples(words):
    return list(zip(words, words[1:] + words[:1], words[2:] + words[:2], strict=True))


def _searches(vectors, keyed):
    words, few = _spread(vectors, 1000), _spread(vectors, 200 if len(vectors) < 100_000 else 20)
    return {
        "1,000 neighbour queries in a batch": (
            lambda: vectors.similar_batch(words),
            lambda: [keyed.most_similar(word) for word in words],
            same_lists,
        ),
        f"{len(few)} neighbour queries, one by one": (
            lambda: [vectors.similar(word) for word in few],
            lambda: [keyed.most_similar(word) for word in few],
            same_lists,
        ),
        f"{len(few)} analogies by 3CosMul, one by one": (
            lambda: [vectors.analogy(*triple, method="mul") for triple in _triples(few)],
            lambda: [keyed.most_similar_cosmul([b, c], [a]) for a, b, c in _triples(few)],
            same_lists,
        ),
    }


def _other_queries(vectors, keyed, judgements):
    words = _spread(vectors, 1000)
    triples, matrix = _triples(words), vectors[words]
    questions, men = judgements / "questions-words.txt", judgements / "men.txt"
    return {
        "200 analogies by 3CosAdd, one by one": (
            lambda: [vectors.analogy(*triple) for triple in triples[:200]],
            lambda: [keyed.most_similar([b, c], [a]) for a, b, c in triples[:200]],
            same_lists,
        ),
        "The rows nearest to 1,000 vectors": (
            lambda: vectors.nearest(matrix, 10)[1],
            lambda: [[score for _, score in keyed.similar_by_vector(row)] for row in matrix],
            same_numbers,
        ),
        "The vectors of 1,000 words": (lambda: vectors[words], lambda: keyed[words], same_numbers),
        "1,000 cosines, one by one": (
            lambda: [vectors.similarity(word, "man") for word in words],
            lambda: [keyed.similarity(word, "man") for word in words],
            same_numbers,
        ),
        "Odd one out of three, 1,000 times": (
            lambda: [vectors.odd_one_out(triple) for triple in triples],
            lambda: [keyed.doesnt_match(triple) for triple in triples],
            same_words,
        ),
        "Evaluate the analogy file": (
            lambda: ps.evaluate(vectors, questions).scores[-1].score,
            lambda: keyed.evaluate_word_analogies(str(questions))[0],
            both_scores,
        ),
        "Evaluate word pairs": (
            lambda: ps.evaluate(vectors, men).scores[-1].score,
            lambda: keyed.evaluate_word_pairs(str(men))[1][0],
            both_scores,
        ),
    }


def read_with_polyseme(path):
    import polars  # noqa: F401  (Imports are not timed, on either side.)
    import scipy.sparse  # noqa: F401

    import polyseme.vectors.formats  # noqa: F401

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
    """Files are in the page cache. Polyseme's writes are flushed to the disk, and gensim's are not,
    so saving in the tool's own format waits on the system. Opening it is NumPy's memory map and
    the norms that queries need, on both sides; Polyseme also checks each file's checksum. The
    Projector's peer is gensim writing the same numbers in GloVe's format, which is read by the
    same code as word2vec's text. `to_gensim` and `from_gensim` are NumPy's copy of the matrix, and
    their peer is gensim's `add_vectors`. Each read of the second table runs in a fresh process,
    and its fastText model has 500,000 buckets.
    """
    sets = untuned_vectors()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors")
        for name, vectors in sets.items():
            for job, (ours, theirs) in _file_jobs(name, vectors, Path(folder)).items():
                yield race(job, described(name, vectors), ours, theirs, "gensim")
        for name, vectors in (sets | {"Random": random_vectors(400_000, 300)}).items():
            for to in "word2vec", "word2vec-binary":
                ps.export(vectors, path, to)
                yield _read_row(path, to, described(name, vectors))
        write_fasttext(sets[LARGE].words, path)
        yield _read_row(path, "fastText", f"{len(sets[LARGE]):,} x 100")


def _file_jobs(name, vectors, folder):
    from gensim.models import KeyedVectors

    keyed, saved, out = ps.to_gensim(vectors), gensim_file(name), folder / "out"
    peers = str(folder / "gensim")
    write = partial(keyed.save_word2vec_format, peers)

    def add_vectors():
        KeyedVectors(vectors.dim).add_vectors(vectors.words, vectors.matrix)

    return {
        "Save in the tool's own format": (
            partial(vectors.save, folder / name),
            partial(keyed.save, peers),
        ),
        "Open the tool's own format": (
            partial(ps.load, trained(name)),
            lambda: KeyedVectors.load(str(saved), mmap="r").fill_norms(),
        ),
        "Write word2vec": (partial(ps.export, vectors, out), write),
        "Write word2vec-binary": (
            partial(ps.export, vectors, out, "word2vec-binary"),
            partial(write, binary=True),
        ),
        "Write GloVe": (
            partial(ps.export, vectors, out, "glove"),
            partial(write, write_header=False),
        ),
        "Write for the Projector": (
            lambda: ps.export(vectors, tempfile.mkdtemp(dir=folder), "projector"),
            partial(write, write_header=False),
        ),
        "To gensim": (partial(ps.to_gensim, vectors), add_vectors),
        "From gensim": (partial(ps.from_gensim, keyed), add_vectors),
        "`convert --to word2vec`": (
            command("convert", trained(name), out, "--to", "word2vec"),
            script(f"{OPEN}keyed.save_word2vec_format(sys.argv[2])", saved, peers),
        ),
    }


def _read_row(path, to, given):
    ours, theirs = measure(read_with_polyseme, path), measure(read_with_gensim, path, to)
    return {
        "Job": f"Read {to}",
        "Input": given,
        **versus(ours, theirs, "gensim"),
        "Peak MB": round(ours.peak_mb),
        "Peer's peak MB": round(theirs.peak_mb),
        "Largest difference": f"{np.abs(ours.result - theirs.result).max():.1g}",
    }
