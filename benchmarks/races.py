"""Rows that time one job on one input: calls in this process, and whole commands."""

import time
from functools import partial

import polyseme as ps
from benchmarks import untuned
from benchmarks.corpora import prepared
from benchmarks.harness import CACHE, best_of, process, versus

PATIENCE = 0.6  # A call is repeated until it has had about this many seconds, five times at most.


def command(*arguments):
    return partial(process, "-m", "polyseme", *arguments)


def script(code, *arguments):
    return partial(process, "-c", code, *arguments)


def timed(function):
    runs, start = [], time.perf_counter()
    while not runs or (len(runs) < 5 and time.perf_counter() - start < PATIENCE):
        runs.append(best_of(1, function))
    return min(runs, key=lambda run: run.seconds)


def race(job, given, ours, theirs, peer, compare=None):
    """`compare` makes more columns from the two results."""
    mine, other = timed(ours), timed(theirs)
    more = compare(mine.result, other.result) if compare else {}
    return {"Job": job, "Input": given} | versus(mine, other, peer) | more


def alone(job, given, ours):
    return {"Job": job, "Input": given, "Polyseme, s": timed(ours).seconds}


def default_vectors(data, name):
    """The folder of the vectors that `train` makes of a benchmark corpus with no options."""
    folder = CACHE / f"{name}.vectors"
    if not folder.exists():
        ps.train(prepared(data, name)[0], output=folder)
    return folder


def gensim_file(name):
    """The default vectors of an untuned text in gensim's own format, which it maps into memory."""
    file = CACHE / f"{name}.kv"
    ps.to_gensim(ps.load(untuned.trained(name))).save(str(file), sep_limit=0)
    return file
