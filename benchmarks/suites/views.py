"""Maps, the report and the explorer."""

import inspect
import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.corpora import CORPORA, prepared
from benchmarks.harness import best_of, stopwatch, suite
from benchmarks.races import alone, command, default_vectors, gensim_file, race, script
from benchmarks.suites.vectors import OPEN
from benchmarks.untuned import LARGE, MEDIUM, SMALL, text_file, trained
from polyseme.documents.neighbours import nearest_others

POLYSEME = [sys.executable, "-m", "polyseme"]
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
TIME_SUGGESTIONS = """async (typed) => {
  const start = performance.now();
  await (await fetch(`api/suggestions?q=${encodeURIComponent(typed)}`)).json();
  return performance.now() - start;
}"""
# From a new address to the frame after the list of neighbours is replaced.
TIME_SEARCH = """async (word) => {
  const start = performance.now();
  location.hash = `q=${encodeURIComponent(word)}`;
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector("h2").textContent.startsWith(`${word} `));
  return performance.now() - start;
}"""
# Frames while the whole map is dragged, and then zoomed into.
TIME_FRAMES = """async () => {
  const { viewer } = document.querySelector("canvas");
  viewer.camera.reset();
  const times = [];
  for (let frame = 0; frame < 120; frame++) {
    viewer.move((camera) => (frame < 60 ? camera.pan(frame % 2 ? 9 : -8, 0) : camera.zoomBy(1.05)));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, i) => time - times[i]);
}"""


def neighbours_kept(points, layout):
    from scipy.spatial import KDTree

    true, drawn = nearest_others(points, 10)[0], KDTree(layout).query(layout, 11)[1][:, 1:]
    return float((true[:, :, None] == drawn[:, None]).any(axis=2).mean())


def peer_map(points, labels, path):
    from matplotlib.figure import Figure
    from sklearn.manifold import TSNE

    layout = TSNE(perplexity=20, random_state=1).fit_transform(points)
    axes = Figure((14, 11) if len(labels) > 100 else (7.5, 6)).subplots()
    axes.scatter(*layout.T)
    for label, point in zip(labels, layout, strict=False):
        axes.annotate(label, point)
    axes.figure.savefig(path, dpi=200)


def peer_chart(values, path, bars=False, log=False):
    from matplotlib.figure import Figure

    axes = Figure((6.4, 4)).subplots()
    (axes.hist if bars else axes.loglog if log else axes.plot)(values)
    axes.figure.savefig(path, dpi=200)


@suite("maps", "Maps and charts")
def maps(data):
    """t-SNE runs at perplexity 20 on both sides. "Kept" is the share of each word's ten nearest
    neighbours that are among its ten nearest on the map.

    Figures are drawn and saved as PNG. The peer is scikit-learn's t-SNE and plain Matplotlib, whose
    labels overlap. Both sides spend the time of a chart or a small map inside Matplotlib, so
    those are no faster. Commands are whole processes.
    """
    from sklearn.manifold import TSNE

    for name, size in (SMALL, 300), (LARGE, 3000):
        points = ps.load(trained(name)).unit[:size]

        def kept(*layouts, points=points):
            shares = (neighbours_kept(points, layout) for layout in layouts)
            return dict(zip(["Kept", "Peer's kept"], shares, strict=True))

        ours = partial(ps.plots.project, points)
        theirs = partial(TSNE(perplexity=20, random_state=1).fit_transform, points)
        yield race(f"t-SNE of {size:,} words", name, ours, theirs, "scikit-learn", kept)
    with tempfile.TemporaryDirectory() as folder:
        path, other, lonely = Path(folder, "ours.png"), Path(folder, "theirs.png"), []
        for name in SMALL, MEDIUM:
            for job, (draw, peer) in _figures(data, name, other).items():
                ours = partial(lambda draw: draw().save(path), draw)
                if peer:
                    yield race(job, name, ours, peer, "Matplotlib")
                else:
                    lonely.append(alone(job, name, ours))
        code = f"{OPEN}\n{inspect.getsource(peer_map)}words = keyed.index_to_key[100:400]\n"
        code += "peer_map(keyed[words], words, sys.argv[2])"
        for name in SMALL, LARGE:
            ours, theirs = (
                command("plot", trained(name), "-o", path),
                script(code, gensim_file(name), other),
            )
            yield race("`plot`", name, ours, theirs, "Matplotlib")
        yield from lonely


def _figures(data, name, path):
    corpus, vectors = ps.load(prepared(data, name)[0]), ps.load(trained(name))
    plots, facts, clusters = ps.plots, ps.stats(corpus), ps.cluster(corpus, k=5)
    common, near = vectors.words[100:400], ["war", *vectors.similar("war", 20).words]
    uses = ps.senses.contexts(corpus, "power")
    tree = ps.senses.HyperLex().fit(uses)
    chart, scatter = partial(peer_chart, path=path), partial(peer_map, path=path)
    return {
        "Map of 300 words": (
            partial(plots.word_map, vectors),
            partial(scatter, vectors[common], common),
        ),
        "Map of neighbours": (
            partial(plots.neighbourhood_map, vectors, "war"),
            partial(scatter, vectors[near], near),
        ),
        "Map of clusters": (
            partial(plots.cluster_map, clusters),
            partial(scatter, clusters.points, []),
        ),
        "Document lengths": (
            partial(plots.document_lengths, corpus),
            partial(chart, facts.document_lengths, bars=True),
        ),
        "Sentence lengths": (
            partial(plots.sentence_lengths, corpus),
            partial(chart, facts.sentence_lengths, bars=True),
        ),
        "Frequency by rank": (
            partial(plots.rank_frequency, corpus),
            partial(chart, corpus.vocabulary.counts, log=True),
        ),
        "Loss curve": (
            partial(plots.loss_curve, vectors),
            partial(chart, vectors.provenance["losses"]),
        ),
        "Map of analogies": (
            partial(plots.analogy_map, vectors, [("he", "his"), ("we", "our")]),
            None,
        ),
        "Map of senses": (partial(plots.sense_map, uses), None),
        "HyperLex tree": (partial(plots.hyperlex_tree, tree), None),
    }


@suite("report", "The report")
def report(data):
    """Whole processes, from raw text, training included. No peer makes such a report."""
    inputs = {
        SMALL: [text_file(SMALL), "--documents", "line"],
        "Slate": [data / "corpora" / CORPORA["Slate"]],
    }
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "report.html")
        for name, arguments in inputs.items():
            row = alone("`report`", name, command("report", *arguments, "-o", output))
            yield row | {"File, MB": output.stat().st_size / 1e6}


@contextmanager
def exploring(vectors):
    arguments = [*POLYSEME, "explore", vectors, "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield json.loads("".join(server.stdout.readline() for _ in range(3)))["address"]
        finally:
            server.terminate()


def start_exploring(vectors):
    with ExitStack() as stack, stopwatch():
        stack.enter_context(exploring(vectors))


@suite("explorer", "The explorer")
def explorer(data):
    """Wikipedia vectors in headless Chromium with no GPU, in a window of 1360 by 800, on the same
    cores as the server. A search is timed from the change of address until its neighbours are on
    the page. Frames are timed while the map of 50,000 words is dragged and zoomed; 16.7 ms is the
    display's limit.
    """
    from playwright.sync_api import sync_playwright

    for name in SMALL, LARGE:
        yield alone("`explore`, until it listens", name, partial(start_exploring, trained(name)))
    vectors = ps.load(folder := default_vectors(data, "Wikipedia"))
    with exploring(folder) as address, sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        page = browser.new_page(viewport={"width": 1360, "height": 800})
        page.goto(address)
        layout = best_of(1, partial(page.wait_for_selector, "canvas", timeout=300_000))
        words = vectors.words[200:40_000:1000]
        timings = {
            "Suggestions": [page.evaluate(TIME_SUGGESTIONS, word[:3]) for word in words],
            "A search": [page.evaluate(TIME_SEARCH, word) for word in words],
            "A frame": page.evaluate(TIME_FRAMES),
        }
        for name, times in timings.items():
            median, slow = np.percentile(times, [50, 95]).tolist()
            yield {"Action": name, "Median, ms": median, "95th percentile, ms": slow}
        points = page.evaluate("document.querySelector('canvas').viewer.scene.x.length")
        yield {"Words": len(vectors), "Points": points, "Wait for the first map, s": layout.seconds}
