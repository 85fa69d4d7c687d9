"""Settings picked from the size of the corpus.

Each table gives values at some sizes, in tokens. Between them the value follows the log of the
size, and beyond the ends it stays level. docs/training.md says how they were chosen.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from polyseme.training.settings import Settings

WORD2VEC_EPOCHS = {1e5: 30, 1e6: 15, 4e6: 15, 1.5e7: 8, 1e8: 6, 1e9: 4, 1e10: 2}
GLOVE_EPOCHS = {1e6: 8, 2e7: 15, 1e9: 25}
X_MAX = {2e7: 30, 1e9: 100}
MIN_COUNT = {5e7: 5, 1e9: 20, 1e10: 100}
WINDOW = {4e6: 10, 1.5e7: 6, 1e8: 5}
SKIPGRAM_DIM = {4e6: 100, 1.5e7: 250}
BLEND = {4e6: 0.4, 1.5e7: 0.15, 5e7: 0.0}
MOST_FOR_SVD = 5e7  # Beyond this, descent does as well from a random start.
LEAST_FOR_SVD = 1e4


def completed(settings: Settings, tokens: int) -> Any:
    """`settings` with a value for everything that was left as None.

    >>> from polyseme import SkipGram
    >>> [completed(SkipGram(), tokens).epochs for tokens in (10**5, 10**7, 10**9)]
    [30, 10, 4]
    """

    def at_this_size(table: dict[float, Any]) -> float:
        return float(np.interp(np.log(tokens), np.log(list(table)), list(table.values())))

    method, subwords = settings.method, getattr(settings, "subwords", False)
    svd_helps = method != "cbow" and not subwords and LEAST_FOR_SVD <= tokens <= MOST_FOR_SVD
    svd_start = getattr(settings, "svd_start", None)
    blends = method == "skipgram" and svd_helps and svd_start is not False
    grows = method == "skipgram" and not subwords
    picks = {
        "dim": 50 * round(at_this_size(SKIPGRAM_DIM) / 50) if grows else 100,
        "center": method != "svd",
        "window": 10 if method in ("glove", "svd") else round(at_this_size(WINDOW)),
        "min_count": round(at_this_size(MIN_COUNT)),
        # A word seen 30 times is never thinned, however small the text.
        "sample": 0.0 if method == "svd" else min(float(f"{max(1e-4, 20 / tokens):.1g}"), 1.0),
        "epochs": round(at_this_size(GLOVE_EPOCHS if method == "glove" else WORD2VEC_EPOCHS)),
        "rate": 0.025 if method == "skipgram" else 0.05,
        "svd_start": svd_helps,
        "blend": round(at_this_size(BLEND), 2) if blends else 0.0,
        "x_max": round(at_this_size(X_MAX)),
    }
    missing: dict[str, Any] = {n: v for n, v in picks.items() if getattr(settings, n, 0) is None}
    return replace(settings, **missing)
