"""What every sense method promises."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV

import polyseme as ps
from polyseme.senses import Context, DecisionList, LinearSenses
from polyseme.senses import model as base
from polyseme.senses.methods import METHODS
from polyseme.storage.stores import Store, writing_store

pytestmark = pytest.mark.filterwarnings("ignore::polyseme.PolysemeWarning")
FIXTURE = Path(__file__).with_name("version-1.senses")


def visible(method, senses):
    """Methods for few labels get three of each sense."""
    if method not in ("spread", "yarowsky"):
        return senses
    return [sense if senses[:row].count(sense) < 3 else None for row, sense in enumerate(senses)]


@pytest.fixture(scope="module", params=METHODS)
def model(request, training):
    return METHODS[request.param]().fit(training[0], visible(request.param, training[1]))


def test_new_uses_get_their_senses(model, held_out):
    uses, senses = held_out
    assert [len(model.senses_[word]) for word in ("bass", "crane")] == [2, 3]
    if model.induces:
        assert adjusted_rand_score(senses, model.predict(uses).astype(str)) > 0.9
    else:
        assert model.score(uses, senses) > 0.9


def test_every_label_has_confidence_and_evidence(model, held_out):
    labels = model.label(held_out[0])
    assert labels["confidence"].is_between(0, 1).all()
    assert (labels["evidence"].str.len_chars() > 0).all()
    assert tuple(model.explain(held_out[0][5])) == labels.row(5)


def test_a_threshold_withholds_exactly_the_doubtful_answers(model, held_out):
    uses = [*held_out[0], Context("the bass", "bass")]
    labels = model.label(uses)
    threshold = labels["confidence"].max()
    careful = model.renamed({}, "bass").set_params(threshold=threshold).label(uses)
    assert careful["predicted"].is_null().equals(labels["confidence"] < threshold)
    assert 0 < careful["predicted"].null_count() < len(uses)


def test_an_unknown_word_gets_no_sense_and_says_why(model, held_out):
    uses = [held_out[0][0], Context("a river bank", "bank"), Context("BASS guitar band", " Bass")]
    labels = model.label(uses)
    assert labels["predicted"].is_null().to_list() == [False, True, False]
    assert "does not know" in labels["evidence"][1]


def test_odd_uses_are_labelled(model):
    uses = [Context("", "bass"), Context("bass", "bass"), Context("lake boat trout bait", "bass")]
    assert len(model.label(uses)) == 3
    assert model.predict(uses)[2] == model.predict([Context("lake boat bass trout", "bass")])[0]
    assert len(model.label([])) == 0


def test_saving_changes_nothing_and_uses_no_pickle(model, held_out, tmp_path):
    model.save(tmp_path / "model")
    loaded = ps.load(tmp_path / "model")
    assert type(loaded) is type(model)
    assert loaded.label(held_out[0]).equals(model.label(held_out[0]))
    assert {file.suffix for file in (tmp_path / "model").iterdir()} == {".json", ".npy"}


def test_the_order_of_the_rows_does_not_matter(model, training, held_out):
    again = clone(model).fit(training[0][::-1], visible(model.method, training[1])[::-1])
    assert again.label(held_out[0]).equals(model.label(held_out[0]))


def test_chunks_threads_and_a_cluster_agree(model, held_out, dask_client, monkeypatch):
    whole = model.label(held_out[0], threads=1)
    monkeypatch.setattr(base, "CHUNK", 17)
    local = model.label(held_out[0], threads=2)
    assert local["predicted"].equals(whole["predicted"])
    assert np.allclose(local["confidence"], whole["confidence"], atol=2e-4)
    assert model.label(held_out[0], client=dask_client).equals(local)


def test_senses_are_renamed_and_merged(model, held_out):
    first, second, third = model.senses_["crane"]
    merged = model.renamed({first: "one", second: "One"}, "crane")
    cranes = [use for use in held_out[0] if use.word == "crane"]
    expected = ["One" if sense != third else third for sense in model.predict(cranes)]
    assert merged.predict(cranes).tolist() == expected
    assert len(model.senses_["crane"]) == 3
    with pytest.raises(ps.InputError, match="no sense nothing"):
        model.renamed({"nothing": "x"}, "crane")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [["bank"], ["bank", "bank"], ["", "a bank"], ["bank !"] * 40])
def test_next_to_no_text_still_fits(method, texts):
    uses = [Context(text, "bank") for text in texts]
    senses = (["a", "b", None] * 20)[: len(uses)]
    assert None not in METHODS[method]().fit_predict(uses, senses)


@pytest.mark.parametrize("scoring", [None, "accuracy", "f1_macro"])
def test_scikit_learn_can_tune_a_method(training, scoring):
    search = GridSearchCV(DecisionList(), {"window": [1, 20]}, scoring=scoring, cv=3)
    assert search.fit(*training).best_params_ == {"window": 20}


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda u, s: DecisionList().predict(u), NotFittedError, "not fitted"),
        (lambda u, s: DecisionList().fit([]), ps.InputError, "no uses"),
        (lambda u, s: DecisionList().fit(u), ps.InputError, "No use has a sense"),
        (lambda u, s: DecisionList().fit(u, s[1:]), ps.InputError, "one for each"),
        (lambda u, s: DecisionList().fit(["a bass"], ["x"]), ps.InputError, "Context"),
        (lambda u, s: DecisionList(window=0).fit(u, s), ps.SettingError, "window"),
        (lambda u, s: DecisionList(threshold=80).fit(u, s), ps.SettingError, "threshold"),
        (lambda u, s: LinearSenses(sparse=True, vectors="v").fit(u, s), ps.SettingError, "sparse"),
    ],
)
def test_mistakes_are_named(training, attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(*training)


def test_text_without_spaces_is_refused():
    uses = [Context("他们沿着长满芦苇的河岸走到了银行门口等待开门", "银行", 14, 16)] * 3
    with pytest.raises(ps.InputError, match="without spaces"):
        DecisionList().fit(uses, ["a", "b", "a"])


def test_a_version_1_model_still_opens():
    model = ps.load(FIXTURE)
    uses = [Context("mud and reeds on the bank", "bank"), Context("a loan from the bank", "bank")]
    assert model.predict(uses).tolist() == ["river", "money"]
    assert model.predict([Context("a crane", "crane")]).tolist() == ["bird"]


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    for number, name in enumerate(sorted(file.name for file in FIXTURE.iterdir())):
        copy = shutil.copytree(FIXTURE, tmp_path / str(number))
        (copy / name).write_bytes((copy / name).read_bytes()[:-3] + b"777")
        with pytest.raises(ps.StoreError):
            ps.senses.load_model(copy)
    manifest = shutil.copytree(FIXTURE, tmp_path / "newer") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 2}))
    with pytest.raises(ps.StoreError, match="newer release"):
        ps.load(manifest.parent)


@pytest.mark.parametrize("field", ["senses", "features"])
def test_a_model_whose_parts_disagree_is_refused(tmp_path, field):
    store = Store(FIXTURE)
    words = store.json("words")
    words[0][field].pop()
    with writing_store(tmp_path / "model", "senses") as draft:
        draft.details |= store.details
        for name in ("integers.npy", "reals.npy", "space.json", "word_vectors.npy"):
            shutil.copy(store.file(name), draft.file(name))
        draft.json("words", words)
    with pytest.raises(ps.StoreError, match="do not fit together"):
        ps.load(tmp_path / "model")
