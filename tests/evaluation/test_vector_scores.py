import numpy as np
import pytest
from scipy import stats

import polyseme as ps
from polyseme.evaluation import analogies
from polyseme.evaluation.judgements import Analogies, Pairs, read_judgements

PAIRS = "owl\telk\t8.5\nowl\teel\t3\nelk\teel\t4.25\n"


@pytest.fixture
def write(tmp_path):
    def file(content, name="judged.txt"):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return file


@pytest.fixture(scope="module")
def cloud():
    """Some words come in two letter cases, as in most published vectors."""
    words = [f"w{number}" for number in range(300)] + [f"W{number}" for number in range(0, 60, 3)]
    return ps.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 6)))


@pytest.mark.parametrize("name", ["judged.txt", "judged.csv", "judged.tsv"])
@pytest.mark.parametrize(
    "content",
    [
        PAIRS,
        "\ufeff" + PAIRS,
        "# out of ten\nw1\tw2\tscore\n\n" + PAIRS,
        "w1,w2,score\n" + PAIRS.replace("\t", ","),
        PAIRS.replace("\t", ";").replace(".", ",").replace("\n", "\r\n"),
        "# a comment\n" + PAIRS.replace("\t", " "),
        "My pairs\n\nw1\tw2\tscore\n" + PAIRS,
        ",a,b,mean\n0,owl,elk,8.5\n1,owl,eel,3\n2,elk,eel,4.25\n",
        "score,a,,b\n8.5,owl,,elk\n3,owl,,eel\n4.25,elk,,eel\n",
        "a,b,POS,n,SimLex999\nowl,elk,N,1,8.5\nowl,eel,N,2,3\nelk,eel,N,3,4.25\n",
    ],
)
def test_pair_files_as_people_save_them(write, content, name):
    words = [("owl", "elk"), ("owl", "eel"), ("elk", "eel")]
    assert read_judgements(write(content, name)) == Pairs("judged", words, [8.5, 3, 4.25])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (PAIRS.replace("3", "high"), "line 2: expected two words and a score"),
        (PAIRS.replace("3", "nan"), "line 2"),
        (PAIRS + "owl\tyak\n", "line 4"),
        (": pets\na b c d\na b c\n", "line 3: an analogy has 4 words, not 3"),
        (": pets\n", "no analogies"),
    ],
)
def test_damaged_files_are_named_by_line(write, content, message):
    with pytest.raises(ps.InputError, match=message):
        read_judgements(write(content))


def test_pairs_agree_with_scipy(cloud):
    pairs = [(f"w{number}", f"w{number + 1}") for number in range(200)]
    cosines = np.array([cloud.similarity(*pair) for pair in pairs])
    scores = np.round(cosines * 3 + np.random.default_rng(1).normal(size=200))
    found = ps.evaluate(cloud, Pairs("p", [*pairs, ("w1", "yak")], [*scores, 1]))["p"]
    assert found.score == pytest.approx(stats.spearmanr(cosines, scores).statistic)
    assert (found.used, found.total) == (200, 201)
    resampled = stats.bootstrap(
        (cosines, scores), lambda *xy: stats.spearmanr(*xy)[0], paired=True, n_resamples=300, rng=0
    )
    assert (found.low, found.high) == pytest.approx(resampled.confidence_interval, abs=0.02)


def questions_for(vectors, method):
    """Questions whose last word is the first or second answer, so that about half are right."""
    rng = np.random.default_rng(2)
    terms = [[f"w{n}" for n in rng.choice(12, 3, replace=False)] for _ in range(300)]
    return [(*t, vectors.analogy(*t, 2, method=method)[n % 2].word) for n, t in enumerate(terms)]


def test_analogies_agree_with_gensim(cloud, write, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setattr(analogies, "CANDIDATES_AT_ONCE", 50)
    lines = [" ".join(question) for question in questions_for(cloud, "add")]
    path = write("\n".join([": one", *lines[:100], "w1 w2 w3 yak", ": two", *lines[100:]]))
    _, sections = ps.to_gensim(cloud).evaluate_word_analogies(str(path))
    found = ps.evaluate(cloud, path).scores
    assert [(s.section, s.total) for s in found] == [("one", 101), ("two", 200), (None, 301)]
    assert [(round(s.score * s.used), s.used) for s in found] == [
        (len(s["correct"]), len(s["correct"]) + len(s["incorrect"])) for s in sections
    ]
    whole = found[-1]
    wilson = stats.binomtest(round(whole.score * 300), 300).proportion_ci(method="wilson")
    assert (whole.low, whole.high) == pytest.approx(wilson, abs=1e-5)


@pytest.mark.parametrize("method", ["add", "mul"])
def test_analogy_scores_agree_with_single_queries(cloud, method):
    lower = ps.Vectors(cloud.words[:300], cloud.matrix[:300])
    test = Analogies("a", questions_for(lower, method), [""] * 300)
    assert ps.evaluate(lower, test, method=method)["a"].score == 0.5


def test_models_are_compared_on_the_words_they_share(cloud):
    large = ps.Vectors(cloud.words[:300], cloud.matrix[:300])
    small = ps.Vectors(cloud.words[:150], cloud.matrix[:150])
    pairs = Pairs("p", [(f"w{n}", f"w{n + 1}") for n in range(200)], list(range(200)))
    questions = Analogies("a", questions_for(small, "add"), [""] * 300)
    found = ps.evaluate({"large": large, "small": small}, [pairs, questions])
    assert found["p", "large"].used == 149
    assert found["p", "large"].score == found["p", "small"].score
    assert found["a", "large"].score == found["a", "small"].score == 0.5


def test_no_coverage_gives_no_score(cloud, write):
    for content in (PAIRS, "owl elk eel yak\n"):
        with pytest.warns(ps.PolysemeWarning, match="no score"):
            found = ps.evaluate(cloud, write(content))["judged"]
        assert (found.score, found.coverage) == (None, 0)


def test_tagged_vectors_answer_with_their_commonest_sense(write):
    words = ["owl|NOUN", "elk|NOUN", "eel|NOUN", "owl|VERB"]
    tagged = ps.Vectors(words, [[1, 0], [1, 0.2], [0, 1], [0, 1]])
    assert ps.evaluate(tagged, write(PAIRS))["judged"].score == 1
