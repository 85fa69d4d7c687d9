"""One contract for every method."""

from dataclasses import replace

import numpy as np
import pytest

import polyseme as ps
from polyseme.errors import DivergenceError

METHODS = [
    ps.SkipGram(dim=20),
    ps.SkipGram(dim=20, svd_start=False),
    ps.SkipGram(dim=20, repeatable=True, svd_start=False),
    ps.SkipGram(dim=20, subwords=True),
    ps.CBOW(dim=20),
    ps.CBOW(dim=20, subwords=True),
    ps.GloVe(dim=20),
    ps.GloVe(dim=20, svd_start=False, epochs=30, rate=0.2),
    ps.SVD(dim=20),
]
every_method = pytest.mark.parametrize("settings", METHODS)


@every_method
def test_learns_topics_and_records_how(topical, purity, settings):
    vectors = ps.train(topical, settings, threads=2)
    assert vectors.matrix.shape == (100, 20)
    assert purity(vectors) > 0.95
    assert None not in vectors.provenance["settings"].values()
    if settings.method != "svd":
        losses = vectors.provenance["losses"]
        assert len(losses) == vectors.provenance["settings"]["epochs"]
        assert losses[-1] < losses[0]


@every_method
def test_one_thread_gives_the_same_bytes_for_a_seed(topical, settings):
    first, again, other = (ps.train(topical, settings, seed=s, threads=1).matrix for s in (1, 1, 2))
    assert first.tobytes() == again.tobytes() != other.tobytes()


@pytest.mark.parametrize("settings", [ps.GloVe(dim=20), ps.SVD(dim=20)])
def test_counting_methods_ignore_threads_and_memory(sentences, settings):
    corpus = ps.prepare(sentences(20_000))
    runs = [{"threads": 1}, {"threads": 3}, {"threads": 2, "memory": 0}]
    assert len({ps.train(corpus, settings, **run).matrix.tobytes() for run in runs}) == 1


@pytest.mark.parametrize("kind", [ps.SkipGram, ps.CBOW])
def test_repeatable_threads_give_the_same_bytes(sentences, kind):
    corpus, settings = ps.prepare(sentences(40_000)), kind(dim=20, epochs=2, repeatable=True)
    assert len({ps.train(corpus, settings, threads=3).matrix.tobytes() for _ in range(3)}) == 1


@pytest.mark.parametrize("settings", [ps.SkipGram(), ps.CBOW(), ps.SkipGram(repeatable=True)])
def test_every_token_of_a_long_sentence_is_trained(settings):
    plain = {"add_context": False, "center": False, "svd_start": False, "sample": 0, "epochs": 3}
    settings = replace(settings, dim=8, min_count=1, **plain)
    corpus = ps.prepare([[f"w{n}" for n in range(140_003)]])
    trained, untrained = (
        ps.train(corpus, replace(settings, rate=r), threads=2) for r in (0.05, 1e-9)
    )
    assert (abs(trained.matrix - untrained.matrix).max(axis=1) > 1e-8).all()


@every_method
@pytest.mark.parametrize("words", [1, 2, 5])
def test_tiny_vocabularies_give_finite_vectors(settings, words):
    text = [[f"w{n % words}" for n in range(30)]] * 500
    vectors = ps.train(text, replace(settings, sample=0), threads=2)
    assert len(vectors) == words
    assert abs(vectors.matrix).max() < 100


def test_subwords_place_an_unseen_word(topical, tmp_path):
    ps.train(topical, ps.SkipGram(dim=20, subwords=True, shortest=2), output=tmp_path / "v")
    assert {found.word[0] for found in ps.load(tmp_path / "v").similar("b99", k=5)} == {"b"}


@pytest.mark.parametrize("kind", [ps.SkipGram, ps.CBOW, ps.GloVe])
def test_divergence_stops_with_advice(topical, tmp_path, kind):
    with pytest.raises(DivergenceError, match="try --rate"):
        ps.train(topical, kind(rate=50), output=tmp_path / "v")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("subwords", [False, True])
def test_continuing_adds_words_to_the_same_space(topical, sentences, purity, subwords):
    old = ps.train(topical, ps.SkipGram(dim=20, subwords=subwords), threads=1)
    text = [[word.replace("1", "x") for word in words] for words in sentences(topics="abc", seed=1)]
    grown = ps.train(text, start=old, threads=1)
    assert set(grown) == set(old) | {word for words in text for word in words}
    assert purity(grown) > 0.95
    assert grown.similarity("ax", "a1") > grown.similarity("ax", "b1") + 0.3  # They never met.
    np.testing.assert_array_equal(grown["d3"], old["d3"])
    assert (np.diff(grown.vocabulary.counts) <= 0).all()
    assert (grown.subwords is not None) == subwords


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--dim 0", "dim must be a whole number from 1 to 10,000"),
        ("--dim 99999999", "dim must be"),
        ("--rate nan", "rate must be"),
        ("--sample=-1", "sample must be"),
        ("--threads 0", "threads must be"),
        ("--seed=-1", "seed must be"),
        ("--method svd --epochs 3", "svd has no setting epochs"),
        ("--method glove --subwords", "glove has no setting subwords"),
        ("--method lsa", "lsa"),
        ("", "missing.txt"),
    ],
)
def test_mistakes_are_named_before_the_input_is_read(cli, tmp_path, flags, message):
    outcome = cli("train", tmp_path / "missing.txt", "-o", tmp_path / "v", *flags.split())
    assert outcome.status != 0
    assert message in outcome.err
    assert outcome.err.count("\n") == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), ("seven quiet herons", "minimum count of 5"), ("otter\n\n" * 9, "two words")],
)
def test_text_with_nothing_to_learn_is_refused(cli, tmp_path, text, message):
    (tmp_path / "text.txt").write_text(text)
    outcome = cli("train", tmp_path / "text.txt", "-o", tmp_path / "v")
    assert outcome.status == 1
    assert message in outcome.err


def test_the_command_says_what_it_picked(cli, topical, tmp_path):
    outcome = cli("train", topical.path, "-o", tmp_path / "v", "--dim", 7, "--no-center", "--json")
    assert "--dim 7 --window 10" in outcome.err
    assert "Epoch 30 of 30: loss" in outcome.err
    assert outcome.json["settings"]["center"] is False
    assert ps.load(tmp_path / "v").dim == 7


def test_a_block_with_no_contexts_is_harmless():
    text = [["a", "b"] * 40_000, *[["c", "d", "e", "f"] * 5] * 2600]
    settings = ps.SkipGram(dim=4, epochs=1, sample=0, repeatable=True, svd_start=False)
    assert len(ps.train(text, settings, threads=6)) == 6


def test_words_seen_once_are_not_mistaken_for_divergence(sentences):
    loners = [[f"x{n}", f"y{n}", f"z{n}"] for n in range(40)]
    assert "x0" in ps.train([*sentences(), *loners], ps.SkipGram(min_count=1, epochs=2))


def test_glove_blends_in_real_svd_vectors(topical, purity):
    assert purity(ps.train(topical, ps.GloVe(dim=9, epochs=1, svd_start=False, blend=1))) > 0.95


def test_subsampling_everything_away_is_refused(topical):
    with pytest.raises(ps.SettingError, match="Raise --sample"):
        ps.train(topical, ps.CBOW(sample=1e-15, epochs=1))


def test_continuing_keeps_its_input_and_its_phrases(tmp_path):
    text = [f"We saw New York {word}." for word in ("today", "again", "once", "twice")] * 9
    old = ps.train(ps.prepare(text, phrases=True), output=tmp_path / "v")
    phrase = next(word for word in old if "new_york" in word)
    grown = ps.train(text, start=old)
    assert grown.tokenizer.phrases == old.tokenizer.phrases
    before, after = (v.vocabulary.counts[v.vocabulary.index[phrase]] for v in (old, grown))
    assert after == 2 * before
    with pytest.raises(ps.StoreError, match="replace the input"):
        ps.train(text, start=tmp_path / "v", output=tmp_path / "v")
