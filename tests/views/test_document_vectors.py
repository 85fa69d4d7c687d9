import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import polyseme as ps
from polyseme.documents import counting
from polyseme.text.tables import read_table


def test_the_mean_is_gensims(corpus, vectors, articles, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setattr(counting, "TOKENS_AT_ONCE", 500)
    keyed, found = ps.to_gensim(vectors), ps.document_vectors(corpus, vectors, weighting="mean")
    tokens = (corpus.tokenizer.tokenize(text) for text in counting.document_texts(corpus))
    wanted = [keyed.get_mean_vector(words, pre_normalize=False) for words in tokens]
    np.testing.assert_allclose(found.matrix, wanted, atol=1e-5)


def test_a_query_lands_where_the_same_document_does(corpus, vectors):
    best = ps.document_vectors(corpus, vectors).search(corpus.document_text(7), k=1)[0]
    assert (best.row, best.score) == (7, pytest.approx(1, abs=1e-4))


def test_similar_documents_share_a_topic_and_leave_the_document_out(corpus):
    found = ps.document_vectors(corpus).similar("music/100.txt", k=20)
    assert {match.document[:5] for match in found} == {"music"}
    assert "music/100.txt" not in [match.document for match in found]


def test_empty_documents_are_reported_as_zeros_and_never_match(vectors):
    with pytest.warns(ps.PolysemeWarning, match="Found 2"):
        found = ps.document_vectors(["otter reeds", "", "loan cash", "zzz"], vectors)
    assert found.empty.tolist() == [1, 3]
    assert np.isfinite(found.matrix).all()
    assert [match.row for match in found.search("heron")] == [0, 2]
    for ask in (lambda: found.search("zzz"), lambda: found.similar(1), lambda: found.similar("x")):
        with pytest.raises(ps.InputError):
            ask()


def test_text_is_read_the_way_the_vectors_were():
    stems = ps.Vectors(["otter", "swim"], np.eye(2), ps.Tokenizer(stem=True))
    cased = ps.Vectors(["Paris", "run|VERB"], np.eye(2))
    for model, text in [(stems, "Otters swimming"), (cased, "Run, Paris!")]:
        assert ps.document_vectors([text], model, weighting="mean").matrix.tolist() == [[0.5, 0.5]]


def test_vectors_that_do_not_fit_the_text_are_noticed(vectors):
    with pytest.raises(ps.InputError, match="None of"):
        ps.document_vectors(["le chat dort"], vectors)
    with pytest.warns(ps.PolysemeWarning, match="Only 25%"):
        ps.document_vectors(["le chat dort a"], vectors)


@pytest.mark.parametrize("trained", [True, False])
def test_the_transformer_works_in_a_pipeline(articles, vectors, trained):
    topics, texts = zip(*articles, strict=True)
    steps = make_pipeline(ps.DocumentVectorizer(vectors if trained else None), LogisticRegression())
    assert cross_val_score(steps, list(texts), topics, cv=2).min() == 1


def test_the_transformer_treats_each_text_alone_and_refuses_other_things(articles, vectors):
    texts = [text for _, text in articles]
    vectorizer = ps.DocumentVectorizer(vectors)
    fitted = vectorizer.fit_transform(pl.Series(texts))
    np.testing.assert_allclose(vectorizer.transform(texts[:1]), fitted[:1], atol=1e-5)
    assert len(vectorizer.get_feature_names_out()) == vectors.dim
    for wrong in ("one string", [None], pl.DataFrame({"text": texts})):
        with pytest.raises(ps.InputError):
            vectorizer.transform(wrong)


def test_the_command_searches_and_writes(cli, folder, saved, tmp_path):
    table = tmp_path / "documents.csv"
    found = cli("documents", folder, "--vectors", saved, "--query", "piano", "-o", table, "--json")
    assert {match["document"][:5] for match in found.json} == {"music"}
    assert read_table(table).select(pl.col("^document|v.*$")).shape == (120, 25)
    assert "river/" in cli("documents", folder, "--vectors", saved, "--like", "river/001.txt").out
    assert "--query" in cli("documents", folder).err


@pytest.mark.parametrize("call", [ps.cluster, ps.document_vectors])
def test_vectors_and_encoder_are_named_as_on_the_command_line(corpus, vectors, call):
    assert call(corpus, vectors=vectors).corpus is corpus
    with pytest.raises(ps.SettingError, match="not both"):
        call(corpus, vectors=vectors, encoder="some/name")
