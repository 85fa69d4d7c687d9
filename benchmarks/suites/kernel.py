"""The skip-gram kernel at other shapes, on other instruction sets, and against the peak."""

import os
import tempfile
import time
from functools import partial
from unittest import mock

import numpy as np

import polyseme as ps
from benchmarks import peers
from benchmarks.corpora import prepared, scores, shown
from benchmarks.harness import CACHE, best_of, measure, process, suite, versus
from polyseme.parallel import thread_count

INSTRUCTION_SETS = {
    "This processor": {},
    "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"},
    "SSE2 alone": {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""},
}


def peak_gflops():
    from polyseme.kernels.jit import inline
    from polyseme.kernels.products import BLOCK, set_product
    from polyseme.kernels.simd import aligned_zeros

    @inline
    def spin(out, left, right, repeats):
        for _ in range(repeats):
            set_product((out, 96), (left, 96), (right, 96), 0, ((0, 64),), 96)

    matrices = [aligned_zeros(64, 96) for _ in range(3)]
    return 2 * BLOCK * 64 * 96 * 2e5 / best_of(4, lambda: spin(*matrices, 200_000)).seconds / 1e9


def kernel_rate(corpus, settings):
    """Seconds for one thread, the GFLOP/s of its three products, and the measured peak."""
    from polyseme.training import course
    from polyseme.training.links import TILE
    from polyseme.training.tiles import ROUND

    plans, train_tiles = [], course.train_tiles

    def recorded(model, span, plan, *rest):
        plans.append((span, plan))
        return train_tiles(model, span, plan, *rest)

    peers.warm_up(settings)
    corpus = ps.load(corpus)
    seconds = best_of(2, lambda: ps.train(corpus, settings, threads=1)).seconds
    with mock.patch.object(course, "train_tiles", recorded):
        ps.train(corpus, settings, threads=1)
    pairs = 0
    for span, plan in plans:
        radii, sentences = (
            plan.radii.repeat(TILE)[: len(plan.centres)],
            span.sentences[plan.centres],
        )
        lows = np.maximum(plan.centres - radii, span.opens[sentences])
        highs = np.minimum(plan.centres + radii, span.opens[sentences + 1] - 1)
        pairs += (highs - lows + plan.shared[radii] + (ROUND - 1) / 2).sum()
    return seconds, 6 * settings.dim * pairs / seconds / 1e9, peak_gflops()


def million_words():
    """Eight million tokens in which each of a million words occurs, with Zipf's frequencies."""
    random = np.random.default_rng(0)
    ranks = np.concatenate([np.exp(random.uniform(0, np.log(1e6), 7_000_000)), np.arange(1e6)])
    sentences = random.permutation(ranks.astype(int)).reshape(-1, 20).tolist()
    tokens = CACHE / "million.txt"
    tokens.write_text("".join(" ".join(map(str, words)) + "\n" for words in sentences))
    return ps.prepare(tokens, CACHE / "million.corpus", tokenized=True).path, tokens


@suite("kernel", "The skip-gram kernel")
def kernel(data):
    """One epoch, with the other settings of the skip-gram table. The first table has 2 threads;
    its million-word text is synthetic. The second has one thread, on Slate at window 10, compiled
    for each instruction set. Its GFLOP/s count only the multiply-adds of real pairs of words over
    the whole run's time, and its peak is that of the same product routine on data in cache.
    """
    slate = prepared(data, "Slate")
    for name, (corpus, tokens), window, dim, least in [
        ("Slate", slate, 10, 50, 5),
        ("Slate", slate, 10, 300, 5),
        ("A million words", million_words(), 5, 100, 1),
    ]:
        settings, options = peers.matched(ps.SkipGram, window, dim, epochs=1, min_count=least)
        ours = measure(peers.polyseme_run, None, corpus, settings)
        theirs = measure(peers.gensim_run, None, tokens, min_count=least, **options)
        case = {"Corpus": name, "Window, negatives": window, "Dim": dim}
        yield case | versus(ours, theirs, "gensim")
    settings, _ = peers.matched(ps.SkipGram, 10, 100, epochs=1)
    for name, environment in INSTRUCTION_SETS.items():
        with mock.patch.dict(os.environ, environment):
            seconds, reached, peak = measure(kernel_rate, slate[0], settings).result
        rates = {"GFLOP/s": reached, "Peak": peak, "Share": f"{reached / peak:.0%}"}
        yield {"Compiled for": name, "Seconds": seconds} | rates


@suite("threads", "Threads")
def threads(data):
    """On Slate, with the defaults for 5 epochs. "Serial" is the share of the processor time that
    one thread spends outside the parallel work. Threads beyond the cores gain no speed, but they
    take the longer steps and the averaging of hot rows that so many cores would, so those rows show
    what that does to the scores. They cannot show the effect of truly simultaneous writes.
    """
    corpus = prepared(data, "Slate")[0]
    for settings in ps.SkipGram(epochs=5), ps.CBOW(epochs=5), ps.GloVe(epochs=5):
        peers.warm_up(settings)
        for count in sorted({1, 2, 16, thread_count()}):
            before = time.thread_time(), time.process_time()
            run = best_of(1, partial(ps.train, corpus, settings, threads=count))
            serial = (time.thread_time() - before[0]) / (time.process_time() - before[1])
            timing = {"Seconds": run.seconds, "Serial": f"{serial:.1%}" if count > 1 else ""}
            case = {"Method": settings.method, "Threads": count}
            yield case | timing | shown(scores(data, run.result))


@suite("start-up", "Start-up")
def start_up(data):
    """Whole processes. Compiling is the gap between a first and a second default run on a small
    text, with an empty cache.
    """

    def seconds(*arguments, **environment):
        with mock.patch.dict(os.environ, environment):
            return best_of(1, lambda: process("-m", "polyseme", *arguments)).seconds

    with tempfile.TemporaryDirectory() as folder:
        small = ps.prepare(["one two three four"] * 3000)
        run = "train", small.path, "-o", f"{folder}/v"
        first, second = (seconds(*run, NUMBA_CACHE_DIR=f"{folder}/cache") for _ in range(2))
        yield {"Command": "`train`: compiling, once", "Seconds": first - second}
        yield {"Command": "`train` on 12,000 words", "Seconds": second}
        ps.train(prepared(data, "Slate")[0], ps.CBOW(epochs=1), output=f"{folder}/v")
        for label, *arguments in [
            ("`--help`", "--help"),
            ("`similar` on Slate's vectors", "similar", f"{folder}/v", "man", "book", "bank"),
        ]:
            yield {"Command": label, "Seconds": min(seconds(*arguments) for _ in range(3))}
        demo = min(seconds("demo", "-o", f"{folder}/demo-{run}") for run in range(2))
        yield {"Command": "`demo`, which has no peer", "Seconds": demo}
