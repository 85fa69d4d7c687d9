"""The map of clustered documents."""

import numpy as np

from polyseme.documents.clustering import EMPTY, Clustering
from polyseme.documents.search import opening
from polyseme.plots.figure import Plot
from polyseme.plots.projection import STRETCH, Method, describe, project
from polyseme.plots.scene import Caption, Scene
from polyseme.vectors.nearest import Floats, Rows

MOST_DOCUMENTS = 50_000
MOST_IN_LEGEND = 30
SMALL = 60


def cluster_map(clustering: Clustering, *, method: Method = "tsne", seed: int = 1) -> Plot:
    """Map the documents, in a colour for each cluster. Over 50,000 of them, it maps a sample.

    >>> from polyseme import cluster
    >>> texts = ["otters swim in rivers", "rivers have otters", "banks lend", "banks lend money"]
    >>> cluster_map(cluster(texts, k=2)).scene.title
    '4 documents in 2 clusters'
    """
    return Plot(cluster_scene(clustering, mapped_rows(clustering), method, seed))


def mapped_rows(clustering: Clustering, most: int = MOST_DOCUMENTS) -> Rows:
    rows = np.flatnonzero(clustering.labels != EMPTY)
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def cluster_scene(
    clustering: Clustering, rows: Rows, method: Method = "tsne", seed: int = 1
) -> Scene:
    corpus, labels, clusters = clustering.corpus, clustering.labels[rows], clustering.clusters
    layout = project(clustering.points[rows], method, seed=seed)
    total = sum(cluster.size for cluster in clusters)
    return Scene(
        f"{total:,} documents in {len(clusters)} cluster" + "s" * (len(clusters) > 1),
        layout,
        subtitle=describe(method, len(rows)) + f" {len(rows):,} are drawn." * (len(rows) < total),
        notes=[f"{corpus.document_names[row]}\n{opening(corpus, row)}" for row in rows.tolist()],
        groups=labels.tolist(),
        legend=[
            f"{cluster.number} ({cluster.size:,}): {', '.join(cluster.keywords[:4])}"
            for cluster in clusters[:MOST_IN_LEGEND]
        ],
        captions=captions(layout, labels, [", ".join(c.keywords[:2]) for c in clusters]),
        stretch=STRETCH[method],
    )


def captions(layout: Floats, groups: Rows, names: list[str]) -> list[Caption]:
    """Each group's name: in its middle or, where that would hide a small group, just above it."""
    found = []
    for group, name in enumerate(names):
        members = layout[groups == group]
        if name and len(members):
            x, y = np.median(members, axis=0)
            if len(members) < SMALL:
                y = np.percentile(members[:, 1], 90) + 0.035 * np.ptp(layout[:, 1])
            found.append(Caption(float(x), float(y), name, group))
    return found
