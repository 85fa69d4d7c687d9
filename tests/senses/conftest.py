import random

import pytest

from polyseme.senses import Context

TOPICS = {
    "bass": {
        "fish": "lake boat caught river bait trout pond angler reeds water hook net",
        "music": "guitar band drums song album played amplifier solo chord jazz stage tune",
    },
    "crane": {
        "bird": "wings nest feathers marsh flew beak heron eggs flock migrate chick wetland",
        "machine": "steel lift tower cargo hoist cable dock tons operator boom site winch",
        "paper": "origami fold square crease craft thousand wish sheet colour gift child art",
    },
}
FILLER = "the a of and in was with on it that we they then near very one day new".split()  # noqa: SIM905


def _made_uses(seed, size):
    draw = random.Random(seed)
    uses, senses = [], []
    for word, topics in TOPICS.items():
        for place, (sense, topic) in enumerate(topics.items()):
            for _ in range(size - place * size // 5):
                words = [*draw.sample(topic.split(), 4), *draw.sample(FILLER, 6), word]
                draw.shuffle(words)
                uses.append(Context(" ".join(words).capitalize() + ".", word))
                senses.append(sense)
    order = draw.sample(range(len(uses)), len(uses))
    return [uses[row] for row in order], [senses[row] for row in order]


@pytest.fixture(scope="session")
def topics():
    return {sense: words.split() for known in TOPICS.values() for sense, words in known.items()}


@pytest.fixture(scope="session")
def training():
    """Made-up uses of bass (two senses) and crane (three), with their senses."""
    return _made_uses(1, 60)


@pytest.fixture(scope="session")
def held_out():
    return _made_uses(2, 20)


@pytest.fixture(scope="session")
def encoder():
    import polyseme as ps
    from polyseme.encoders.encoder import Encoder

    try:
        return Encoder("Xenova/all-MiniLM-L6-v2")
    except ps.PolysemeError as error:
        pytest.skip(str(error))


@pytest.fixture
def sheet(tmp_path):
    """Write a file, and return its path."""

    def write(text, name="uses.tsv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write
