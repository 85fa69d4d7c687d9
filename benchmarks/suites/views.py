"""Maps, the report and the explorer."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.corpora import CORPORA, prepared
from benchmarks.harness import best_of, suite, versus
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


def quick_vectors(data, name):
    return ps.train(prepared(data, name)[0], ps.SkipGram(epochs=2, svd_start=False))


def neighbours_kept(points, layout):
    from scipy.spatial import KDTree

    true, drawn = nearest_others(points, 10)[0], KDTree(layout).query(layout, 11)[1][:, 1:]
    return float((true[:, :, None] == drawn[:, None]).any(axis=2).mean())


@suite("maps", "Maps")
def maps(data):
    """t-SNE of the commonest Slate words, at perplexity 20 on both sides. "Kept" is the share of
    each word's ten nearest neighbours that are among its ten nearest on the map.
    """
    from sklearn.manifold import TSNE

    vectors = quick_vectors(data, "Slate")
    ps.plots.project(vectors.unit[:20])
    for size in (300, 3000):
        points = vectors.unit[:size]
        ours = best_of(2, partial(ps.plots.project, points))
        theirs = best_of(1, partial(TSNE(perplexity=20, random_state=1).fit_transform, points))
        kept = {"Kept": neighbours_kept(points, ours.result)}
        kept["Peer's kept"] = neighbours_kept(points, theirs.result)
        yield {"Words": size} | versus(ours, theirs, "scikit-learn's TSNE") | kept


@suite("report", "The report")
def report(data):
    """`polyseme report` on the Slate archive, as a whole process, training included. No peer makes
    such a report.
    """
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "slate.html")
        command = [*POLYSEME, "report", data / "corpora" / CORPORA["Slate"], "-o", output]
        run = best_of(1, partial(subprocess.run, command, check=True, capture_output=True))
        yield {"Input": "Slate", "Seconds": run.seconds, "File, MB": output.stat().st_size / 1e6}


@contextmanager
def exploring(vectors):
    with tempfile.TemporaryDirectory() as folder:
        vectors.save(path := Path(folder, "model"))
        command = [*POLYSEME, "explore", path, "--port", "0", "--no-browser", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield json.loads("".join(server.stdout.readline() for _ in range(3)))["address"]
            finally:
                server.terminate()


@suite("explorer", "The explorer")
def explorer(data):
    """Wikipedia vectors in headless Chromium with no GPU, in a window of 1360 by 800, on the same
    cores as the server. A search is timed from the change of address until its neighbours are on
    the page. Frames are timed while the map of 50,000 words is dragged and zoomed; 16.7 ms is the
    display's limit.
    """
    from playwright.sync_api import sync_playwright

    vectors = quick_vectors(data, "Wikipedia")
    with exploring(vectors) as address, sync_playwright() as playwright:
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
