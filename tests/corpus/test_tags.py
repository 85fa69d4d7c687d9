import pytest

from polyseme import InputError, PolysemeWarning, SettingError, concordance, load, prepare
from polyseme.corpus import preparation
from polyseme.text.labels import split_tag

MODEL = "en_core_web_sm"
SENTENCES = [
    "They run every day.",
    "It was a long run, which we have to admit.",
    "I have an otter.",
]


def conllu(*rows):
    return "".join(f"{i}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n" for i, form, tag, misc in rows)


@pytest.fixture(scope="module")
def pipeline():
    spacy = pytest.importorskip("spacy")
    if not spacy.util.is_package(MODEL):
        pytest.skip(f"{MODEL} is not installed")
    return spacy.load(MODEL)


def test_conllu(tmp_path):
    first = conllu(
        ("1-2", "Don't", "_", "_"),
        (1, "Do", "AUX", "_"),
        (2, "n't", "PART", "_"),
        ("2.1", "go", "VERB", "_"),
        (3, "run", "VERB", "SpaceAfter=No"),
        (4, "!", "PUNCT", "_"),
    )
    second = conllu((1, "a|b_c", "NOUN", "_"), (2, "Run", "NOUN", "_"))
    (tmp_path / "a.conllu").write_text(f"# newdoc id = one\n{first}\n# newdoc id = two\n{second}")
    corpus = load(prepare(tmp_path / "a.conllu", tmp_path / "c").path)
    assert list(corpus.sentences()) == [
        ["do|AUX", "n't|PART", "run|VERB"],
        ["a|b_c|NOUN", "run|NOUN"],
    ]
    assert (corpus.document_names, corpus.sentence_text(0)) == (["one", "two"], "Don't run!")
    assert split_tag(corpus.tokenizer.normalize("A|b_c|noun")) == ("a|b_c", "NOUN")
    assert [line.token for line in concordance(corpus, "run")] == ["run|VERB", "run|NOUN"]
    assert [line.keyword for line in concordance(corpus, "run|noun")] == ["Run"]


def test_word_slash_tag_is_recognised_and_a_read_me_left_out(tmp_path):
    (tmp_path / "a").write_text("\tThe/at 1/2/cd run/nn ./.\n\nWe/ppss run/vb\n")
    (tmp_path / "README").write_text("About this corpus.")
    with pytest.warns(PolysemeWarning, match="1 untagged file: README"):
        corpus = prepare(tmp_path)
    assert list(corpus.sentences()) == [["the|AT", "1/2|CD", "run|NN"], ["we|PPSS", "run|VB"]]
    assert "run/nn" in prepare(tmp_path / "a", tokenized=True).vocabulary


@pytest.mark.parametrize(
    ("form", "content"), [("conllu", "# a\n1\tshort\n"), ("tagged", "a/at\nb/nn bare\n")]
)
def test_a_malformed_line_is_named(tmp_path, form, content):
    (tmp_path / "a").write_text(content)
    with pytest.raises(InputError, match="line 2"):
        prepare(tmp_path / "a", format=form)


def test_tags_are_spacys_own_however_the_text_is_laid_out(pipeline):
    expected = [[f"{t.lower_}|{t.pos_}" for t in pipeline(s) if not t.is_punct] for s in SENTENCES]
    text = " ".join(SENTENCES).replace("long ", "long\n   ")
    corpus = prepare([text], tag=MODEL, lines="wrapped")
    assert list(corpus.sentences()) == expected
    assert {"run|VERB", "run|NOUN", "have|VERB"} <= set(corpus.vocabulary)
    assert concordance(corpus, "run|NOUN", width=5)[0].left == "long "


def test_entities_and_noun_chunks_merge(pipeline):
    text = ["She left New York with the old dog."]
    corpus = prepare(text, tag=MODEL, merge_entities=True, merge_noun_chunks=True)
    assert {"new_york|GPE", "old_dog|NOUN", "the|DET"} <= set(corpus.vocabulary)
    assert concordance(corpus, "New York")[0].keyword == "New York"


def test_processes_and_dask_workers_tag_alike(pipeline, dask_client, monkeypatch):
    alone = list(prepare(SENTENCES * 3, tag=MODEL).sentences())
    monkeypatch.setattr(preparation, "TAGGED_BATCH_CHARACTERS", 1)
    for spread in ({"threads": 2}, {"client": dask_client}):
        assert list(prepare(SENTENCES * 3, tag=MODEL, **spread).sentences()) == alone


def test_a_missing_model_names_its_install_command():
    pytest.importorskip("spacy")
    with pytest.raises(SettingError, match="python -m spacy download xx_absent"):
        prepare(SENTENCES, tag="xx_absent")
