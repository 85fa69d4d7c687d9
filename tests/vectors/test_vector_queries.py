from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme as ps
from polyseme.vectors import nearest
from polyseme.vectors.subwords import Subwords, ngram_buckets


@pytest.fixture(scope="module")
def cloud():
    matrix = np.random.default_rng(0).normal(size=(5000, 12))
    return ps.Vectors([f"w{number}" for number in range(5000)], matrix)


@pytest.fixture(scope="module")
def keyed(cloud):
    pytest.importorskip("gensim")
    return ps.to_gensim(cloud)


@pytest.fixture
def tagged():
    words = ["run|VERB", "walk|VERB", "run|NOUN", "race|NOUN", "new_york|PROPN", "a|b|SYM"]
    words += ["bank#river", "bank#money", "c#", "c"]
    matrix = [
        [1, 0],
        [1, 0.1],
        [0, 1],
        [0.1, 1],
        [-1, 0],
        [0, -1],
        [1, 1],
        [-1, 1],
        [1, -1],
        [-1, -1],
    ]
    return ps.Vectors(ps.Vocabulary(words, range(100, 0, -10)), matrix)


def assert_same(ours, theirs, tolerance=1e-5):
    assert ours.words == [word for word, _ in theirs]
    assert [score for _, score in ours] == pytest.approx([s for _, s in theirs], rel=tolerance)


def test_queries_agree_with_gensim(cloud, keyed):
    assert_same(cloud.similar("w7", 25), keyed.most_similar("w7", topn=25))
    assert_same(cloud.similar(cloud["w7"]), keyed.similar_by_vector(keyed["w7"]))
    assert_same(cloud.similar("w7", limit=90), keyed.most_similar("w7", restrict_vocab=90))
    assert_same(
        cloud.similar(["w1", "w2"], negative="w3"), keyed.most_similar(["w1", "w2"], ["w3"])
    )
    assert_same(cloud.analogy("w1", "w2", "w3"), keyed.most_similar(["w2", "w3"], ["w1"]))
    assert_same(
        cloud.analogy("w1", "w2", "w3", method="mul"),
        keyed.most_similar_cosmul(["w2", "w3"], ["w1"]),
        1e-4,
    )
    assert cloud.similarity("w1", "w2") == pytest.approx(keyed.similarity("w1", "w2"), abs=1e-6)
    assert cloud.odd_one_out(cloud.words[:6]) == keyed.doesnt_match(cloud.words[:6])


def test_a_batch_answers_as_single_queries_do(cloud):
    words = cloud.words[::4]
    batch = cloud.similar_batch(words, 5)
    assert len(batch) == len(words)
    for place in (0, 255, 256, len(words) - 1):
        assert_same(batch[place], cloud.similar(words[place], 5))
    assert cloud.similar_batch([]) == []
    assert cloud.nearest(cloud.matrix[:1100], 1)[0][:, 0].tolist() == list(range(1100))


@given(st.integers(0, 999), st.integers(1, 300), st.integers(1, 5), st.integers(1, 40), st.data())
def test_the_search_equals_a_full_sort_even_with_ties(seed, size, queries, step, data):
    scores = np.random.default_rng(seed).integers(0, 30, (size, queries)).astype(np.float32)
    k = data.draw(st.integers(1, min(size, 12)))
    rows, _ = nearest.best_rows(np.split(scores, range(step, size, step)), queries, k)
    assert rows.tolist() == np.argsort(-scores, axis=0, kind="stable")[:k].T.tolist()


def test_a_list_of_words_may_mix_spellings():
    vectors = ps.Vectors(["cat", "dog"], [[1, 0], [0, 1]])
    assert vectors[iter(["dog", "Cat"])].tolist() == [[0, 1], [1, 0]]
    assert vectors[[]].shape == (0, 2)
    with pytest.raises(ps.UnknownWordError):
        vectors[["dog", "yak"]]


def test_a_zero_vector_scores_zero():
    vectors = ps.Vectors(["cat", "dog", "pad"], [[1, 0], [-1, 1], [0, 0]])
    assert vectors.similar("cat", 99)[0] == ("pad", 0)
    assert [score for _, score in vectors.similar("pad")] == [0, 0]
    assert vectors.similarity("pad", "cat") == 0


def test_an_unknown_word_gets_suggestions():
    vectors = ps.Vectors(["otter", "heron"], np.eye(2))
    with pytest.raises(KeyError, match=r"no vector for 'Oter'\. Did you mean otter"):
        vectors.similar("Oter")
    assert "oter" not in vectors


def test_an_exact_spelling_beats_a_normalised_one():
    vectors = ps.Vectors(["bush", "Bush", "New_York", "café"], np.eye(4))
    rows = vectors[["Bush", "BUSH", "New York", "Cafe\u0301"]].argmax(axis=1)
    assert rows.tolist() == [1, 0, 2, 3]


def test_tags_and_labels(tagged):
    assert tagged.senses("Run") == [("run|VERB", 100), ("run|NOUN", 80)]
    assert [sense.word for sense in tagged.senses("bank")] == ["bank#river", "bank#money"]
    assert tagged.senses("c") == tagged.senses("a") == []
    assert tagged.senses("a|b") == [("a|b|SYM", 50)]
    assert tagged.similar("run|NOUN", 1).words == ["race|NOUN"]
    assert tagged.similar("run|NOUN", tag="verb").words == ["walk|VERB", "run|VERB"]
    assert tagged["New York"].tolist() == [-1, 0]
    with pytest.warns(ps.PolysemeWarning, match=r"read as run\|VERB.*run\|NOUN"):
        assert tagged.similar("run", 1).words == ["walk|VERB"]
    with pytest.raises(KeyError, match=r"Did you mean run\|VERB, run\|NOUN"):
        tagged["run|ADJ"]
    with pytest.raises(ps.InputError, match="The tags are VERB, NOUN"):
        tagged.similar("c", tag="ADV")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda v: v.similar("w1", 0), "k must be"),
        (lambda v: v.similar("w1", limit=0), "limit must be"),
        (lambda v: v.similar([]), "query is empty"),
        (lambda v: v.similar(np.ones(3)), "12 finite numbers"),
        (lambda v: v.similar(np.full(12, np.nan)), "12 finite numbers"),
        (lambda v: v.analogy("w1", "w2", "w3", method="max"), "'add' or 'mul'"),
        (lambda v: v.odd_one_out(["w1", "w2"]), "three words"),
        (lambda _: ps.Vectors(["a", "a"], np.eye(2)), "'a' is listed twice"),
        (lambda _: ps.Vectors(["a", "b"], [[1], [np.inf]]), "'b' is not finite"),
        (lambda _: ps.Vectors(["a"], np.eye(2)), "a row of numbers for each word"),
    ],
)
def test_mistakes_are_named(cloud, ask, message):
    with pytest.raises(ps.PolysemeError, match=message):
        ask(cloud)


def test_neighbours_stay_text_in_a_notebook():
    vectors = ps.Vectors(["a", "<script>"], np.eye(2))
    assert "&lt;script&gt;" in vectors.similar("a")._repr_html_()


@given(st.lists(st.text(max_size=9), max_size=5), st.integers(1, 4), st.integers(0, 3))
def test_ngrams_hash_as_in_fasttext(words, shortest, extra):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    offsets, ids = ngram_buckets(words, shortest, shortest + extra, 2_000_000)
    assert [ids[a:b].tolist() for a, b in pairwise(offsets)] == [
        fasttext.ft_ngram_hashes(word, shortest, shortest + extra, 2_000_000) for word in words
    ]


def test_subwords_serve_unseen_words_and_survive_a_save(tmp_path):
    used = np.unique(ngram_buckets(["otter"], 3, 3, 10_000)[1])
    subwords = Subwords(3, 3, 10_000, used, np.tile(np.float32([1, 0]), (len(used), 1)))
    ps.Vectors(["heron", "otter"], [[0, 1], [1, 0]], subwords=subwords).save(tmp_path / "v")
    vectors = ps.load(tmp_path / "v")
    assert vectors.similar("otters", 1) == [("otter", 1)]
    assert "otters" not in vectors
    with pytest.raises(ps.UnknownWordError):
        vectors["zzz"]


def test_habits_from_gensim_work_or_are_explained(cloud, keyed):
    away = [word for word, _ in keyed.most_similar(negative=["w1"])]
    assert cloud.similar(negative=["w1"]).words == away
    with pytest.raises(ps.InputError, match=r"vectors.matrix\[3\]"):
        cloud[3]
    with pytest.raises(ps.InputError, match="a word or a vector"):
        cloud.similar([("w1", 1.0), ("w2", -0.5)])
    with pytest.raises(ps.SettingError, match="whole number"):
        cloud.similar("w1", None)
