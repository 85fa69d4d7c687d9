"""A WordNet of a dozen invented synsets, in the real file layout."""

import re
import zlib
from collections import defaultdict

import numpy as np
import pytest

from polyseme.encoders.encoder import TargetVectors
from polyseme.vectors.nearest import unit_rows

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# Part of speech, lemmas, tagged count, links to other rows, gloss.
SYNSETS = [
    ("n", "bank lender", 20, [("@", 2)], 'a firm that keeps money; "the bank gave a loan"'),
    ("n", "bank", 5, [("@", 3)], 'ground beside a river; "reeds grow on the banks"'),
    ("n", "business", 3, [("~", 0)], "a company with staff and customers"),
    ("n", "slope", 1, [("~", 1)], "muddy grassy hillside"),
    ("n", "sea_otter", 0, [], "a swimming mammal"),
    ("n", "goose", 2, [], "a loud bird"),
    ("n", "in", 0, [], "a short length"),
    ("v", "bank", 1, [], 'tilt an aircraft; "the plane banked left"'),
    ("v", "give_up", 4, [], "stop trying"),
    ("a", "large big", 9, [("!", 10)], "great in size"),
    ("a", "small little", 9, [("!", 9)], "slight in size"),
    ("r", "quickly", 2, [], "at speed"),
]


def data_line(row, offsets):
    pos, lemmas, _, links, gloss = SYNSETS[row]
    words = " ".join(f"{lemma} 0" for lemma in lemmas.split())
    pointers = "".join(
        f" {mark} {offsets[to]:08} {SYNSETS[to][0]} {'0101' if mark == '!' else '0000'}"
        for mark, to in links
    )
    head = f"{offsets[row]:08} {row:02} {pos} {len(lemmas.split()):02x} {words}"
    return f"{head} {len(links):03}{pointers} | {gloss}\n"


@pytest.fixture(scope="session")
def wordnet_folder(tmp_path_factory):
    pytest.importorskip("nltk")
    licence = "  1 WordNet 0.1 Copyright nobody\n"
    files = defaultdict(str, {f"data.{name}": licence for name in FILES.values()})
    offsets, ends, senses = [], defaultdict(lambda: len(licence)), defaultdict(list)
    for row, (pos, *_) in enumerate(SYNSETS):
        offsets.append(ends[pos])
        ends[pos] += len(data_line(row, [0] * len(SYNSETS)))
    for row, (pos, lemmas, count, *_) in enumerate(SYNSETS):
        files[f"data.{FILES[pos]}"] += data_line(row, offsets)
        files["lexnames"] += f"{row:02} topic{row} 1\n"
        for lemma in lemmas.split():
            senses[lemma, pos].append(f"{offsets[row]:08}")
            key = f"{lemma}%{'nvar'.index(pos) + 1}:{row:02}:00::"
            files["index.sense"] += f"{key} {offsets[row]:08} {len(senses[lemma, pos])} {count}\n"
    for (lemma, pos), found in senses.items():
        size = len(found)
        files[f"index.{FILES[pos]}"] += f"{lemma} {pos} {size} 0 {size} 0 {' '.join(found)}\n"
    files |= {"noun.exc": "geese goose\n", "verb.exc": "gave give\n"}
    files |= {"adj.exc": "", "adv.exc": "", "cntlist.rev": ""}
    folder = tmp_path_factory.mktemp("data") / "corpora" / "wordnet"
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())
    for path in [folder.parent, folder, *folder.iterdir()]:
        path.chmod(0o755)  # NLTK refuses data that the group may write.
    return folder


@pytest.fixture(scope="session")
def wordnet(wordnet_folder):
    from polyseme.lexicon import WordNet

    return WordNet(wordnet_folder)


class BagEncoder:
    """Stands in for a model: a text is the sum of its words' random vectors."""

    dim = 256

    def __init__(self):
        self.seen = []

    def encode_targets(self, texts, spans):
        self.seen += texts
        rows = np.float32(
            [sum(map(self.word, re.findall(r"\w{4,}", t)), self.word("")) for t in texts]
        )
        return TargetVectors(unit_rows(rows), unit_rows(rows))

    def word(self, word):
        return np.random.default_rng(zlib.crc32(word.lower().encode())).normal(size=self.dim)


@pytest.fixture
def bag_encoder():
    return BagEncoder()
