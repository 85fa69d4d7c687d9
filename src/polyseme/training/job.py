"""One training run: its corpus, its settings, and what several of its stages share."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from polyseme.corpus.corpus import Corpus
from polyseme.text.tokens import Tokenizer
from polyseme.training.cooccurrence import Cooccurrence, count
from polyseme.training.spans import Text, derived_seed
from polyseme.training.svd import factorise
from polyseme.training.workshop import Floats, Workshop
from polyseme.vectors.vectors import Vectors
from polyseme.vocabulary import Vocabulary


@dataclass
class Job:
    corpus: Corpus
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    settings: Any  # With nothing left to pick.
    seed: int
    workshop: Workshop

    def text(self, shelf: Path | None = None) -> Text:
        return Text.of(self.corpus, len(self.vocabulary), self.settings.sample, shelf)

    @cached_property
    def counts(self) -> Cooccurrence:
        # Subsampling would only lose data here, but GloVe needs it to see past function words.
        sample = self.settings.sample if self.settings.method in ("glove", "svd") else 0
        text = Text.of(self.corpus, len(self.vocabulary), sample, self.workshop.shelf())
        return count(text, self.settings.window, self.workshop, derived_seed(self.seed))

    @cached_property
    def svd(self) -> list[Floats]:
        """Word and context vectors whose products approximate positive PMI."""
        smoothing = getattr(self.settings, "smoothing", 0.75)
        left, values, right = factorise(
            self.counts, self.settings.dim, smoothing, self.seed, self.workshop
        )
        if self.settings.method != "glove":
            self.counts.discard()
        return [left * np.sqrt(values), right * np.sqrt(values)]

    def identity(self, start: Vectors | None) -> dict[str, Any]:
        """All that decides the result, for a checkpoint to be matched with."""
        text = xxhash.xxh3_64("\n".join(self.vocabulary.words).encode())
        text.update(self.corpus.ids.data)
        text.update(self.corpus.sentence_offsets.data)
        facts: dict[str, Any] = {
            "text": text.hexdigest(),
            "method": self.settings.method,
            "seed": self.seed,
        }
        facts["start"] = None if start is None else xxhash.xxh3_64_hexdigest(start.matrix.data)
        return facts | asdict(self.settings)
