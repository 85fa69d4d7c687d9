"""Ten times the text on one machine, and one text on many workers."""

import resource
import shutil
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import psutil

import polyseme as ps
from benchmarks import peers
from benchmarks.corpora import prepared, scores, shown
from benchmarks.harness import CACHE, THREADS, best_of, suite

LIMIT = 2_000 << 20
METHODS = {
    "skipgram": "--epochs 1 --no-svd-start",
    "cbow": "--epochs 1",
    "skipgram --subwords": "--epochs 1",
    "glove": "--epochs 1 --no-svd-start",
    "svd": "",
}


def grown_text(corpus, copies):
    """Each further copy respells a third of the rarer words, so that the vocabulary grows."""
    corpus, path = ps.load(corpus), CACHE / f"grown-{copies}.txt"
    words = np.array(corpus.vocabulary.words, object)
    breaks = np.zeros(len(corpus.ids), bool)
    breaks[corpus.sentence_offsets[1:] - 1] = True
    with path.open("w", encoding="utf-8") as text:
        for copy in range(copies):
            respelt = np.random.default_rng(copy).random(len(words)) < (1 / 3 if copy else 0)
            respelt[:20_000] = False
            spelling = np.where(respelt, words + "abcdefghij"[copy], words)
            forms = np.concatenate([spelling + " ", spelling + ".\n"])
            text.write("".join(forms[corpus.ids + breaks * len(words)]))
    return path


def watched(*arguments):
    """A command's seconds, and the peak of its own memory: mapped files can be dropped."""
    began, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "polyseme", *map(str, arguments), "--threads", str(THREADS)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        process.rlimit(resource.RLIMIT_DATA, (LIMIT, LIMIT))
        while (usage := process.memory_info()).rss:
            peak = max(peak, usage.rss - usage.shared)
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, peak / 2**20


@suite("scale", "Ten times the text")
def scale(data):
    """The Wikipedia sample, and ten copies of it in which a third of the rarer words are respelt
    each time. Whole commands on 2 threads, with one epoch, window 5, minimum count 5 and a random
    start. Every command runs under a limit of 2,000 MB (`ulimit -d`), which counts all that it
    allocates but not mapped files. Memory is the peak of its own pages, sampled every 20 ms.
    """
    results, sizes = {}, []
    for copies in 1, 10:
        text, corpus = grown_text(prepared(data, "Wikipedia")[0], copies), CACHE / "grown.corpus"
        results.setdefault("prepare", []).append(watched("prepare", text, "-o", corpus))
        made = ps.load(corpus)
        sizes.append(f"{len(made.ids):,} tokens, {len(made.vocabulary.frequent(5)):,} words")
        for method, flags in METHODS.items():
            flags = f"--method {method} {flags} --window 5 --min-count 5".split()
            run = watched("train", corpus, "-o", CACHE / "grown.vectors", *flags)
            results.setdefault(f"train --method {method}", []).append(run)
        text.unlink()
        shutil.rmtree(corpus)
    yield dict(zip(["1x", "10x"], sizes, strict=True))
    for command, ((short, small), (long, large)) in results.items():
        times = {"1x, s": short, "10x, s": long, "Ratio": long / short}
        yield {"Command": f"`{command}`"} | times | {"1x, MB": small, "10x, MB": large}


@suite("cluster", "Skip-gram on a Dask cluster")
def cluster(data):
    """The Wikipedia sample at window 5, with the settings of the skip-gram table. The workers are
    one-thread processes on this one machine, so the table shows quality and the total cost in
    CPU time, not a speed-up. Traffic is the tables' bytes read and written on shared storage.

    The second table is a MODEL, not a measurement: 10 billion words, 2 epochs, a vocabulary of 2
    million, and machines with 16 cores and 10 Gbit/s each. It takes the CPU time a token from the
    first table, assumes that cores scale perfectly and that a larger vocabulary costs nothing, and
    adds the time to move the tables once for every diagonal of every round.
    """
    from distributed import Client, LocalCluster

    from polyseme.kernels.simd import padded
    from polyseme.training import grid
    from polyseme.training.word2vec import SPAN

    corpus, (settings, _) = (
        ps.load(prepared(data, "Wikipedia")[0]),
        peers.matched(ps.SkipGram, 5, 100),
    )
    peers.warm_up(settings)
    alone = best_of(1, lambda: ps.train(corpus, settings, threads=1))
    yield {"Workers": "none", "CPU, s": alone.seconds, "Traffic, GB": 0} | shown(
        scores(data, alone.result)
    )
    costs = {1: alone.seconds}
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    for workers in 2, 8:
        with (
            LocalCluster(
                n_workers=workers, threads_per_worker=1, processes=True, **loopback
            ) as pool,
            Client(pool) as client,
            mock.patch.object(
                grid.Grid, "train_diagonal", autospec=True, side_effect=grid.Grid.train_diagonal
            ) as diagonals,
        ):
            client.run(peers.warm_up, settings)
            before = sum(client.run(time.process_time).values())
            vectors = ps.train(corpus, settings, client=client)
            spent = sum(client.run(time.process_time).values()) - before
        costs[workers] = spent
        traffic = diagonals.call_count * 4 * len(vectors) * padded(vectors.dim) * 4 / 1e9
        yield {"Workers": workers, "CPU, s": spent, "Traffic, GB": traffic} | shown(
            scores(data, vectors)
        )
    for machines, cost in costs.items():
        compute = cost / (settings.epochs * len(corpus.ids)) * 2e10 / (16 * machines)
        diagonals = 0 if machines == 1 else machines * 2e10 / (1024 * 4 * SPAN)
        moving = diagonals * 4 * 2e6 * padded(settings.dim) * 4 / (1.25e9 * machines)
        yield {"Machines (model)": machines, "Compute, s": compute, "Moving tables, s": moving}
