"""The trainers beside gensim, fastText and glove-python."""

from dataclasses import replace
from functools import cache, partial
from statistics import mean

import polyseme as ps
from benchmarks import peers, untuned
from benchmarks.corpora import CORPORA, TESTS, prepared, scores, shown
from benchmarks.harness import CACHE, THREADS, best_of, measure, process, suite, versus

SEEDS = 1, 2, 3
GENSIM_SCRIPT = """
import sys
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
sentences = [simple_preprocess(line) for line in open(sys.argv[1], encoding="utf-8")]
model = Word2Vec(sentences, sg=int(sys.argv[3]), workers=2)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""


def memory(ours, theirs):
    return {"Polyseme, MB": ours.peak_mb, "Peer, MB": theirs.peak_mb}


def beside(ours, theirs):
    return {name: f"{ours[name]:.3f} / {theirs[name]:.3f}" for name in ours}


def over_seeds(runs):
    means = {name: mean(run[name] for run in runs) for name in TESTS}
    return {"Word pairs": mean(list(means.values())[:3]), "Analogy": means["Analogy"]}


@suite("word2vec", "Skip-gram and CBOW")
def word2vec(data):
    """The same tokens and settings on both sides: 2 threads, 5 epochs, minimum count 5, sample
    1e-3, rate 0.025, a random start, word vectors alone. Polyseme's rate falls as 1 - t², gensim's
    linearly. gensim runs in its fastest mode, `corpus_file`. Times are of training alone, with seed
    1 and a warm compile cache. Scores read Polyseme / gensim and are means over three seeds (one at
    300 dimensions). "Word pairs" is the mean Spearman correlation on WordSim, SimLex and MEN.
    """
    shapes = [(ps.SkipGram, 10, 100), (ps.SkipGram, 5, 100), (ps.CBOW, 5, 100)]
    cases = [(name, *shape) for name in CORPORA for shape in shapes]
    for name, kind, window, dim in [*cases, ("Slate", ps.SkipGram, 5, 300)]:
        corpus, tokens = prepared(data, name)
        settings, options = peers.matched(kind, window, dim)
        ours = measure(peers.polyseme_run, data, corpus, settings)
        theirs = measure(peers.gensim_run, data, tokens, **options)
        our_scores, their_scores = [ours.result], [theirs.result]
        for seed in SEEDS[1:] if dim == 100 else ():
            our_scores.append(measure(peers.polyseme_run, data, corpus, settings, seed).result)
            their_scores.append(peers.remembered_gensim_scores(data, tokens, seed, **options))
        case = {"Corpus": name, "Method": kind.method, "Window, negatives": window, "Dim": dim}
        quality = beside(over_seeds(our_scores), over_seeds(their_scores))
        yield case | versus(ours, theirs, "gensim") | memory(ours, theirs) | quality


@suite("defaults", "Training with no options")
def defaults(data):
    """Each tool as it comes, on 2 threads. Polyseme starts from the raw archive. gensim (CBOW, 5
    epochs) is given the same tokens as a list of lists, which is not timed; its vocabulary scan
    is. Memory is the peak of the whole process. Scores read Polyseme / gensim. The last table has
    the other methods with their own defaults, from the prepared corpus.

    Polyseme's defaults were chosen on alternate rows of these test sets, so the scores are not
    fully held out. SimLex moves by up to 0.03 from run to run.
    """
    for name, file in CORPORA.items():
        _, tokens = prepared(data, name)
        ours = measure(peers.polyseme_run, data, data / "corpora" / file, ps.SkipGram())
        theirs = measure(peers.gensim_list_run, data, tokens)
        timing = versus(ours, theirs, "gensim") | memory(ours, theirs)
        yield {"Corpus": name} | timing | beside(ours.result, theirs.result)
    others = {"cbow": ps.CBOW(), "glove": ps.GloVe(), "svd": ps.SVD()}
    for label, settings in (others | {"skipgram, subwords": ps.SkipGram(subwords=True)}).items():
        run = measure(peers.polyseme_run, data, prepared(data, "Slate")[0], settings)
        yield {"Corpus": "Slate", "Method": label, "Seconds": run.seconds} | shown(run.result)


@suite("methods", "GloVe, SVD, subwords and repeatable threads")
def methods(data):
    """On Slate, with 2 threads and 100 dimensions. Scores read Polyseme / peer.

    - GloVe: counting and training at window 5 for 30 epochs, with each tool's other defaults.
      "As published" has the peer's settings instead: x_max 100, no subsampling, a random start.
    - SVD: counting and factorising at window 10. The peer gets its counts from glove-python and
      uses SciPy for PPMI and scikit-learn's randomised SVD.
    - Subwords: fastText's skip-gram defaults (window 5, 5 negatives at power 0.5, 5 epochs, sample
      1e-4). Polyseme's rate falls later, so 0.0375 has the same mean as fastText's 0.05. Both
      start from the file of tokens.
    - Repeatable: `--repeatable` beside Polyseme's usual lock-free threads, at window 5.
    """
    corpus, tokens = prepared(data, "Slate")
    glove = ps.GloVe(window=5, epochs=30)
    published = replace(glove, x_max=100, sample=0, svd_start=False)
    glove_peer = "glove-python", peers.glove_python_run, corpus, 5, 100, 30
    measure_once = cache(measure)
    usual, _ = peers.matched(ps.SkipGram, 5, 100)
    repeatable, _ = peers.matched(ps.SkipGram, 5, 100, repeatable=True)
    for label, source, settings, peer, *call in [
        ("GloVe", corpus, glove, *glove_peer),
        ("GloVe as published", corpus, published, *glove_peer),
        ("SVD", corpus, ps.SVD(), "scikit-learn", peers.sklearn_svd_run, corpus, 10, 100),
        ("Subwords", tokens, peers.like_fasttext(), "fastText", peers.fasttext_run, tokens),
        ("Repeatable", corpus, repeatable, "lock-free", peers.polyseme_run, corpus, usual),
    ]:
        ours = measure(peers.polyseme_run, data, source, settings)
        theirs = measure_once(call[0], data, *call[1:])
        timing = versus(ours, theirs, peer) | memory(ours, theirs)
        yield {"Method": label} | timing | beside(ours.result, theirs.result)


def row(name, job, ours, theirs, peer):
    quality = beside(over_seeds([ours.result]), over_seeds([theirs.result]))
    return {"Text": name, "Job": job} | versus(ours, theirs, peer) | quality


@suite("training-untuned", "Training on other text")
def training_untuned(data):
    """Methods and peers are set as in the tables above, at window 5, but GloVe has 5 epochs and
    subwords have 2. "Continued" goes on from skip-gram vectors of the film reviews, for 2 epochs.
    Scores read Polyseme / peer; those of the small text are mostly chance.
    """
    (skipgram, skipgram_options), (cbow, cbow_options) = (
        peers.matched(kind, 5, 100) for kind in (ps.SkipGram, ps.CBOW)
    )
    glove, svd, subwords = ps.GloVe(window=5, epochs=5), ps.SVD(window=5), peers.like_fasttext(2)
    earlier_corpus, earlier_tokens = prepared(data, untuned.MEDIUM)
    start = CACHE / "start.vectors"
    ps.train(earlier_corpus, skipgram, output=start)

    for name in untuned.SMALL, untuned.LARGE:
        corpus, tokens = prepared(data, name)
        for job, source, settings, peer, run, *arguments, options in [
            ("Skip-gram", corpus, skipgram, "gensim", peers.gensim_run, tokens, skipgram_options),
            ("CBOW", corpus, cbow, "gensim", peers.gensim_run, tokens, cbow_options),
            ("GloVe", corpus, glove, "glove-python", peers.glove_python_run, corpus, 5, 100, 5, {}),
            ("SVD", corpus, svd, "scikit-learn", peers.sklearn_svd_run, corpus, 5, 100, {}),
            ("Subwords", tokens, subwords, "fastText", peers.fasttext_run, tokens, {"epoch": 2}),
        ]:
            ours = measure(peers.polyseme_run, data, source, settings)
            yield row(name, job, ours, measure(run, data, *arguments, **options), peer)
        settings, options = peers.matched(ps.SkipGram, 5, 100, epochs=2)
        ours = measure(peers.polyseme_continued, data, start, corpus, settings)
        theirs = measure(peers.gensim_continued, data, earlier_tokens, tokens, **options)
        yield row(name, "Continued", ours, theirs, "gensim")


@suite("train-command", "The train command")
def train_command(data):
    """Whole processes from raw text, beside a gensim script. With no options the two do different
    work: Polyseme makes more passes, at a wider window. Scores read Polyseme / gensim.
    """
    output = CACHE / "command.vectors"
    for name in untuned.SMALL, untuned.LARGE:
        for job, flags, sg in [
            ("`train`, skip-gram for 5 epochs", "--window 5 --negative 5 --epochs 5 --dim 100", 1),
            ("`train`, no options", "", 0),
        ]:
            text, file = untuned.text_file(name), CACHE / "command.bin"
            command = "-m", "polyseme", "train", text, "-o", output, "--threads", THREADS
            ours = best_of(1, partial(process, *command, *flags.split()))
            theirs = best_of(1, partial(process, "-c", GENSIM_SCRIPT, text, file, sg))
            ours.result, theirs.result = scores(data, output), scores(data, file)
            yield row(name, job, ours, theirs, "gensim")
