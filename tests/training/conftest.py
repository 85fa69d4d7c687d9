import numpy as np
import pytest

import polyseme as ps


def topical_sentences(count=3000, topics="abcd", seed=0):
    """Each sentence draws mostly on one topic's words, which share their first letter."""
    random = np.random.default_rng(seed)
    return [
        [
            f"{topic if random.random() < 0.9 else topics[random.integers(len(topics))]}{word}"
            for word in random.integers(0, 25, random.integers(1, 14))
        ]
        for topic in random.choice(list(topics), count)
    ]


@pytest.fixture(scope="session")
def sentences():
    return topical_sentences


@pytest.fixture(scope="session")
def topical():
    return ps.prepare(topical_sentences())


@pytest.fixture(scope="session")
def purity():
    """The share of words whose nearest neighbour is of their own topic. Chance gives a quarter."""
    return lambda vectors: np.mean([vectors.similar(w, k=1)[0].word[0] == w[0] for w in vectors])
