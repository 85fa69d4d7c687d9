"""The labelled sense sets, split as their tables say."""

import re
import warnings
from collections import Counter
from functools import cache

import numpy as np

import polyseme as ps
from benchmarks import untuned
from benchmarks.harness import CACHE
from polyseme.encoders.encoder import Encoder, TargetVectors
from polyseme.text.tables import write_table

ENCODER = "Xenova/all-MiniLM-L6-v2"
FOUR_WORDS, COARSE, CLINICAL = "line, hard, serve, interest", "CoarseWSD-20", "Clinical"
FILES = {
    FOUR_WORDS: "line-hard-serve-interest.tsv.xz",
    COARSE: "coarsewsd-20.tsv.xz",
    CLINICAL: "clinical.tsv",
}
SEMCOR = {
    "small": lambda word, uses: word in ("plant", "board", "film"),
    "large": lambda word, uses: 400 <= uses <= 2000,
}


@cache
def rows(data, name, split):
    warnings.simplefilter("ignore", ps.PolysemeWarning)
    table = ps.senses.read_senses(data / "senses" / FILES[name], where={"split": split})
    return table.contexts, table.senses


def semcor_table(size, every=1):
    """A file of some words' uses in SemCor, in which one of `every` has its WordNet sense."""
    file = CACHE / f"semcor {size} {every}.tsv"
    if not file.exists():
        tagged = list(_semcor())
        counts = Counter(use.word for use, _ in tagged)
        kept = [pair for pair in tagged if SEMCOR[size](pair[0].word, counts[pair[0].word])]
        senses = [None if row % every else sense for row, (_, sense) in enumerate(kept)]
        CACHE.mkdir(exist_ok=True)
        write_table(ps.senses.SenseTable.of([use for use, _ in kept], senses).frame, file)
    return file


def _semcor():
    for file in sorted(untuned.nltk_corpus("semcor").glob("brown[12]/tagfiles/*.xml")):
        for sentence in file.read_text("latin-1").split("<s ")[1:]:
            tokens = re.findall(r"<(?:wf|punc)([^>]*)>([^<]*)<", sentence)
            text, start = " ".join(token for _, token in tokens), 0
            for tags, token in tokens:
                tagged = re.search(r'lemma="([a-z]+)".* lexsn="([^";]+)"', tags)
                if tagged and "pn=" not in tags and token.isalpha():
                    span = start, start + len(token)
                    yield (
                        ps.senses.Context(text, tagged[1], *span, file.stem),
                        "%".join(tagged.groups()),
                    )
                start += len(token) + 1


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
