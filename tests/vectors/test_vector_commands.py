import subprocess
import sys

import pytest

import polyseme as ps


@pytest.fixture
def saved(tmp_path):
    words = ["man", "woman", "king", "queen", "run|VERB", "run|NOUN", "new_york", "[b]\x1b[2J"]
    matrix = [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [2, 0, -1], [0, 2, -1], [-1, -1, 0]]
    vectors = ps.Vectors(ps.Vocabulary(words, range(80, 0, -10)), [*matrix, [-1, -1, -1]])
    vectors.provenance = {"method": "skipgram", "losses": [2.5, 2.0]}
    vectors.save(tmp_path / "people.vectors")
    return tmp_path / "people.vectors"


def test_similar_gives_one_flat_list(cli, saved):
    assert cli("similar", saved, "Man", "-k", 1, "--json").json == [
        {"word": "run|VERB", "score": pytest.approx(2 / 5**0.5)}
    ]
    rows = cli("similar", saved, "man", "woman", "-k", 2, "--json").json
    assert [(row["query"], row["word"]) for row in rows] == [
        ("man", "run|VERB"),
        ("man", "king"),
        ("woman", "run|NOUN"),
        ("woman", "queen"),
    ]


def test_similar_shows_each_sense_with_its_count(cli, saved):
    out = cli("similar", saved, "run").out
    assert "run|VERB (40 uses)" in out and "run|NOUN (30 uses)" in out
    rows = cli("similar", saved, "run", "-k", 1, "--json").json
    assert [(row["query_count"], row["word"]) for row in rows] == [(40, "man"), (30, "woman")]
    rows = cli("similar", saved, "man", "--tag", "NOUN", "--json").json
    assert [row["word"] for row in rows] == ["run|NOUN"]


def test_phrases_are_found_and_words_stay_text(cli, saved):
    assert "[b]\\x1b[2J" in cli("similar", saved, "New York", "-k", 1).out


def test_arithmetic_and_analogy(cli, saved):
    summed = cli("similar", saved, "king", "--plus", "woman", "--minus", "man", "--json").json
    assert summed == cli("analogy", saved, "man", "woman", "king", "--json").json
    assert summed[0]["word"] == "queen"
    assert "queen" in cli("analogy", saved, "man", "woman", "king", "-k", 1, "--method", "mul").out


def test_convert_then_info(cli, saved, tmp_path):
    facts = cli("info", saved, "--json").json
    assert (facts["kind"], facts["method"], facts["losses"]) == ("vectors", "skipgram", [2.5, 2])
    assert cli("convert", saved, tmp_path / "out.gz", "--to", "word2vec-binary").status == 0
    facts = cli("info", tmp_path / "out.gz", "--json").json
    assert (facts["format"], facts["words"], facts["dim"]) == ("word2vec-binary", 8, 3)


def test_info_describes_and_checks_a_corpus(cli, tmp_path):
    ps.prepare(["Otters swim. Otters play."]).save(path := tmp_path / "corpus")
    facts = cli("info", path, "--json").json
    assert (facts["kind"], facts["tokens"], facts["first_words"][0]) == ("corpus", 4, "otters")
    file = next(path.glob("ids.*"))
    file.write_bytes(file.read_bytes()[:-1] + b"\x7f")
    assert "damaged" in cli("info", path).err


def test_evaluate_side_by_side(cli, saved, tmp_path):
    (pairs := tmp_path / "pairs.txt").write_text("man king 9\nman woman 5\nman new_york 1\na b 1\n")
    ps.export(ps.load(saved), other := tmp_path / "other.txt")
    rows = cli("evaluate", saved, pairs, "--against", other, "--json").json
    assert [(row["model"], row["score"], row["coverage"]) for row in rows] == [
        (str(saved), 1, 0.75),
        (str(other), 1, 0.75),
    ]
    assert "75%" in cli("evaluate", saved, pairs).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "{}", "man", "womn"], "Did you mean woman?"),
        (["similar", "{}"], "Name a word"),
        (["similar", "{}", "man", "-k", "0"], "k must be at least 1"),
        (["similar", "{}.missing", "man"], "does not exist"),
        (["evaluate", "{}"], "at least one file"),
        (["convert", "{}", "{}", "--to", "polyseme"], "would replace the input"),
    ],
)
def test_mistakes_get_one_message(cli, saved, arguments, message):
    outcome = cli(*(argument.format(saved) for argument in arguments))
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert message in outcome.err


def test_a_query_imports_no_heavy_library(saved):
    script = (
        "import sys; from polyseme.cli import main; main(['similar', sys.argv[1], 'New York']); "
        "sys.exit(' '.join({'numba', 'polars', 'scipy', 'sklearn'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, saved], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
