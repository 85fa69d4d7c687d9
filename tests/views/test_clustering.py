import numpy as np
import polars as pl
import pytest

import polyseme as ps
from polyseme.documents import clustering, topics
from polyseme.text.tables import read_table


def test_k_is_chosen_and_folders_score_the_result(corpus):
    found = ps.cluster(corpus)
    assert [group.size for group in found.clusters] == [50, 40, 30]
    assert (found.agreement.source, found.agreement.nmi) == ("the folder names", pytest.approx(1))
    river = found.clusters[0]
    assert {"otter", "heron", "trout", "reeds"} & set(river.keywords)
    assert not {"the", "of", "loan"} & set(river.keywords)
    assert all(match.document.startswith("river/") for match in river.typical)


@pytest.mark.parametrize("k", [None, 7])
def test_the_order_of_the_documents_does_not_matter(articles, k):
    texts = [text for _, text in articles]
    order = np.random.default_rng(0).permutation(len(texts))
    straight, shuffled = ps.cluster(texts, k=k), ps.cluster([texts[i] for i in order], k=k)
    assert shuffled.labels.tolist() == straight.labels[order].tolist()
    assert [c.keywords for c in shuffled.clusters] == [c.keywords for c in straight.clusters]
    assert len(straight.clusters) == (k or 3)


def test_labels_only_score(articles, vectors):
    texts, nonsense = [text for _, text in articles], [0, 1, None] * 40
    scored = ps.cluster(texts, vectors, 3, labels=nonsense)
    assert scored.labels.tolist() == ps.cluster(texts, vectors, 3).labels.tolist()
    assert scored.agreement.documents == 80
    assert scored.agreement.nmi < 0.05


def test_empty_documents_keep_their_rows_and_copies_stay_together(articles, vectors):
    texts = ["", "?!", "xyzzy", *(text for _, text in articles), *[articles[-1][1]] * 25]
    with pytest.warns(ps.PolysemeWarning, match="Found 3"):
        found = ps.cluster(texts, vectors, 3)
    assert found.labels[:3].tolist() == [-1, -1, -1]
    assert set(found.labels[-55:]) == {0}
    assert found.clusters[0].size == 55
    assert np.isfinite(found.points).all()


def test_documents_beyond_the_sample_join_its_clusters(corpus, vectors, monkeypatch):
    monkeypatch.setattr(topics, "MOST_TO_GROUP", 40)
    assert ps.cluster(corpus, vectors, 3).agreement.ari == 1


@pytest.mark.parametrize("k", [None, 1, 2, 3])
def test_a_handful_of_documents(k):
    found = ps.cluster(["otters swim", "banks lend", "otters play"], k=k)
    assert len(found.clusters) == (k or 2)
    assert (found.labels[0] == found.labels[2]) == (k != 3)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["a b", "a b", ""], {}, "there are 1"),
        (["a b", "c d"], {"k": 3}, "3 clusters need"),
        (["a b", "c d"], {"k": 0}, "k must be"),
        (["a b", "c d"], {"seed": -1}, "seed must be"),
        (["a b", "c d"], {"labels": "kind"}, "no column 'kind'"),
        (["a b", "c d"], {"labels": [1]}, "1 labels for 2"),
    ],
)
def test_mistakes_are_named(texts, options, message):
    with pytest.raises(ps.PolysemeError, match=message):
        ps.cluster(texts, **options)


def test_the_command_writes_rows_in_input_order(cli, articles, tmp_path):
    names = ["=1+1", *(f"doc {number}" for number in range(119, 0, -1))]
    source, table, picture = tmp_path / "in.csv", tmp_path / "out.tsv", tmp_path / "map.svg"
    frame = pl.DataFrame(articles, ["Category", "text"], orient="row")
    frame.with_columns(id=pl.Series(names)).write_csv(source)
    result = cli("cluster", source, "-o", table, "-k", 3, "--map", picture, "--json").json
    assert (result["nmi"], result["ari"]) == (pytest.approx(1), 1)
    written = read_table(table)
    assert written["document"].to_list() == names
    assert written["cluster"].to_list() == ["0"] * 50 + ["1"] * 40 + ["2"] * 30
    assert "\n'=1+1\t" in table.read_text()
    assert "120 documents in 3 clusters" in picture.read_text()
    assert "NMI" in cli("cluster", source, "-k", 3).out
    assert "replace the input" in cli("cluster", source, "-o", source).err


def test_a_headline_that_shares_no_word_still_gets_a_cluster():
    texts = [f"{topic} story{n}" for topic in ("otter river", "bank loan") for n in range(25)]
    assert ps.cluster([*texts, "Comet sighted"], k=2).empty == []


def test_function_words_do_not_join_a_few_short_texts():
    pets = ["the cat sat on the mat", "a dog and a cat are pets", "my cat likes the dog"]
    shares = ["stocks fell on monday", "the market and stocks rose", "shares and a market"]
    assert ps.cluster(pets + shares, k=2, labels=[*"pppsss"]).agreement.ari == 1


@pytest.mark.parametrize(("length", "trains"), [(12, True), (60, False)])
def test_many_topics_are_found_and_only_sentences_need_training(length, trains, monkeypatch):
    random, trained = np.random.default_rng(0), []
    labels = np.repeat(np.arange(14), 40)
    texts = [" ".join(f"t{t}w{w}" for w in random.integers(50, size=length)) for t in labels]
    train = clustering.topic_model
    monkeypatch.setattr(clustering, "topic_model", lambda *a: trained.append(1) or train(*a))
    assert ps.cluster(texts, labels=labels).agreement.ari == 1
    assert bool(trained) == trains


def test_two_plain_groups_are_not_cut_up():
    texts = [f"{text} {n}" for n, text in enumerate(["otters swim far", "banks lend money"] * 30)]
    assert len(ps.cluster(texts).clusters) == 2
