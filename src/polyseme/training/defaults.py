"""Settings picked from the size of the corpus."""

from dataclasses import replace
from typing import Any

from polyseme.training.settings import Settings


def completed(settings: Settings, tokens: int) -> Any:
    picks = dict(window=10, min_count=5, sample=1e-4, epochs=10, rate=0.025, svd_start=False, x_max=10.)
    return replace(settings, **{k: v for k, v in picks.items() if getattr(settings, k, 0) is None})
