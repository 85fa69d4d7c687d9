"""Charts of a corpus's shape and of training."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.preparation import prepare
from polyseme.corpus.statistics import stats
from polyseme.errors import InputError
from polyseme.plots.figure import Plot
from polyseme.plots.scene import Axis, Scene
from polyseme.storage.files import PathLike
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.vectors import Vectors

MOST_BARS = 40
RANKS_DRAWN = 400


def document_lengths(source: Any, **options: Any) -> Plot:
    """A histogram of tokens a document, for anything that `prepare` reads.

    >>> document_lengths(["Otters swim.", "Herons wait.", "Go."]).scene.notes
    ['1 token: 1', '2 tokens: 2']
    """
    return _histogram(stats(source, **options).document_lengths, "document")


def sentence_lengths(source: Any, **options: Any) -> Plot:
    """A histogram of tokens a sentence, for anything that `prepare` reads.

    >>> sentence_lengths(["Otters swim. Herons wait."]).scene.notes
    ['2 tokens: 2']
    """
    return _histogram(stats(source, **options).sentence_lengths, "sentence")


def rank_frequency(source: Any, **options: Any) -> Plot:
    """Each word's count against its rank, on logarithmic axes, where Zipf's law is a line.

    >>> rank_frequency(["to be or not to be"]).scene.points[:, 1].tolist()
    [2.0, 2.0, 1.0, 1.0]
    """
    vocabulary = prepare(source, **options).vocabulary
    ranks = np.unique(np.geomspace(1, len(vocabulary), RANKS_DRAWN).round().astype(int))
    counts = vocabulary.counts[ranks - 1]
    once = np.mean(vocabulary.counts == 1)
    words = [vocabulary.words[rank - 1] for rank in ranks]
    named = np.searchsorted(ranks, [10**power for power in range(len(str(ranks[-1])))]).tolist()
    return Plot(
        Scene(
            "Word frequency by rank",
            np.column_stack([ranks, counts]).astype(float),
            mark="line",
            subtitle=f"{once:.0%} of {len(vocabulary):,} words occur once.",
            labels=[word if at in named else "" for at, word in enumerate(words)],
            notes=[
                f"{w}: rank {r:,}, {n:,} uses" for w, r, n in zip(words, ranks, counts, strict=True)
            ],
            axes=(Axis("Rank", log=True), Axis("Uses", log=True)),
        )
    )


def loss_curve(vectors: Vectors | PathLike | Mapping[str, Vectors | PathLike]) -> Plot:
    """The loss of each epoch, for one model or for several by name.

    >>> loss_curve(Vectors(["a"], [[1]], provenance={"losses": [3.0, 2.5]})).scene.points.tolist()
    [[1.0, 3.0], [2.0, 2.5]]
    """
    named = vectors if isinstance(vectors, Mapping) else {"These vectors": vectors}
    points, groups = [], []
    for group, (name, model) in enumerate(named.items()):
        if not (losses := load_vectors(model).provenance.get("losses")):
            raise InputError(
                f"{name}: no losses are recorded, as SVD and imported vectors have none."
            )
        points += list(enumerate(losses, 1))
        groups += [group] * len(losses)
    several = len(named) > 1
    return Plot(
        Scene(
            "Training loss",
            np.array(points, float),
            mark="line",
            subtitle="Losses compare only between runs of one method and settings."
            if several
            else "Each epoch's own mean loss.",
            notes=[f"epoch {epoch}: {loss:.4g}" for epoch, loss in points],
            groups=groups,
            legend=list(named) if several else (),
            axes=(Axis("Epoch"), Axis("Loss")),
        )
    )


def _histogram(lengths: NDArray[np.int64], unit: str) -> Plot:
    # One runaway length would squeeze all the others into a single bar.
    reach = min(int(lengths.max()), int(1.25 * np.percentile(lengths, 99, method="higher")))
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    bars = min(MOST_BARS, 8 + math.isqrt(len(lengths)))
    width = next(width for width in widths if (reach - lengths.min()) // width < bars)
    edges = np.arange(lengths.min() // width, reach // width + 2) * width
    counts = np.bincount((lengths[lengths < edges[-1]] - edges[0]) // width, minlength=len(edges))
    beyond = len(lengths) - counts.sum()
    spans = [f"{low:,} to {low + width - 1:,}" if width > 1 else f"{low:,}" for low in edges[:-1]]
    return Plot(
        Scene(
            f"{unit.capitalize()} length",
            np.column_stack([edges, counts]).astype(float),
            mark="bars",
            subtitle=f"Median {np.median(lengths):,.0f} tokens, maximum {lengths.max():,}."
            + f" The longest {beyond:,} are off the chart." * bool(beyond),
            notes=[
                f"{s} token{'s' * (s != '1')}: {n:,}" for s, n in zip(spans, counts, strict=False)
            ],
            axes=(Axis(f"Tokens in a {unit}"), Axis(f"{unit.capitalize()}s")),
        )
    )
