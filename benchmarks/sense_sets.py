"""The labelled sense sets, split as their tables say."""

import warnings
from functools import cache

import numpy as np

import polyseme as ps
from polyseme.encoders.encoder import Encoder, TargetVectors

ENCODER = "Xenova/all-MiniLM-L6-v2"
FOUR_WORDS, COARSE, CLINICAL = "line, hard, serve, interest", "CoarseWSD-20", "Clinical"
FILES = {
    FOUR_WORDS: "line-hard-serve-interest.tsv.xz",
    COARSE: "coarsewsd-20.tsv.xz",
    CLINICAL: "clinical.tsv",
}


@cache
def rows(data, name, split):
    warnings.simplefilter("ignore", ps.PolysemeWarning)
    table = ps.senses.read_senses(data / "senses" / FILES[name], where={"split": split})
    return table.contexts, table.senses


class RememberingEncoder(Encoder):
    """Encodes each use once, for the many fits that see the same texts."""

    def __init__(self):
        super().__init__(ENCODER)
        self.known = {}

    def encode_targets(self, texts, spans, rarity=None):
        known = self.known.setdefault(rarity.tobytes(), {})
        keys = list(zip(texts, spans, strict=True))
        if new := [key for key in keys if key not in known]:
            found = super().encode_targets(*zip(*new, strict=True), rarity)
            known |= zip(new, np.stack(found, axis=1), strict=True)
        return TargetVectors(*np.stack([known[key] for key in keys], axis=1))


@cache
def encoder():
    return RememberingEncoder()


@cache
def space(data, name, encoded):
    """What a model would learn from the training texts by default. No label is seen."""
    from polyseme.senses.space import ContextSpace

    uses = rows(data, name, "train")[0]
    return ContextSpace.learn(uses, None, encoder() if encoded else None, seed=1)
