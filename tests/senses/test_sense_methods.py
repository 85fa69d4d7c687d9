"""What is particular to each sense method."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

import polyseme as ps
from polyseme.senses import (
    Context,
    DecisionList,
    HyperLex,
    InducedSenses,
    LinearSenses,
    SeededSenses,
    Yarowsky,
    rule_table,
    summarize,
    svm,
)
from polyseme.senses.collocations import Collocations, read_pattern
from polyseme.senses.features import Features
from polyseme.senses.induction import find_senses
from polyseme.senses.surroundings import Surroundings
from polyseme.vectors.nearest import unit_rows

SEEDS = {"fish": ["lake"], "music": ["guitar"]}


def features(use, window=50, ngram=2):
    found = Collocations.of([use], Surroundings.of([use], window), ngram)
    return set(found.names.take(found.entries).tolist())


def of_word(data, word):
    pairs = [pair for pair in zip(*data, strict=True) if pair[0].word == word]
    return [use for use, _ in pairs], [sense for _, sense in pairs]


def test_features_are_the_documented_patterns():
    use = Context("Far down the River Banks, fast", "bank")
    assert features(use, window=3, ngram=2) == {
        *("down", "the", "river", "fast", "[Banks]"),
        *("near:down", "near:the", "near:river", "near:,", "near:fast"),
        *("river _", "_ ,", "the * _", "_ * fast", "the river _", "river _ ,", "_ , fast"),
    }
    assert "down the river _" in features(use, ngram=3)
    assert features(Context("The tide rose.", "bank"), window=1) == {"the", "tide", "rose"}


def test_tags_and_lemmas_are_features():
    tags, lemmas = ("PRP", "VBD", "IN"), ("he", "run", "off")
    found = features(Context("he ran off", "run", 3, 6, tags=tags, lemmas=lemmas))
    assert {"tag:_=VBD", "tag:PRP _", "tag:_ IN", "lemma:he _", "lemma:off"} <= found


@given(*[st.text("aÉ9 _*'.,:[]<>=İ-\n", max_size=12)] * 2)
def test_every_feature_reads_back_as_itself(left, right):
    use = Context(f"{left}bank{right}", "bank", len(left), len(left) + 4)
    for name in features(use, ngram=3):
        assert read_pattern(name) == name


def test_the_strongest_rule_decides_alone():
    texts = ["the river bank"] * 6 + ["a bank loan", "a bank fee", "a bank debt"] * 2
    senses = ["shore"] * 6 + ["money"] * 6
    model = DecisionList(ngram=0).fit([Context(text, "bank") for text in texts], senses)
    answer = model.explain(Context("loan fee debt river bank", "bank"))
    assert (answer.sense, answer.evidence) == ("shore", "near:river (6 of 6)")
    assert rule_table(model)["score"].is_sorted(descending=True)
    # The senses are equally common, so the alphabet settles the last rule.
    assert model.explain(Context("bank", "bank"))[::2] == ("money", "no rule matches (6 of 12)")


def test_the_linear_model_does_not_neglect_a_rare_sense(training, held_out):
    uses, senses = of_word(training, "bass")
    kept = [row for row, s in enumerate(senses) if s == "fish" or senses[:row].count(s) < 3]
    model = LinearSenses().fit([uses[row] for row in kept], [senses[row] for row in kept])
    assert model.score(*of_word(held_out, "bass")) > 0.95


def test_in_a_tiny_table_a_stop_word_does_not_outweigh_a_content_word():
    uses = [Context(text, "bank") for text in ("of the muddy old bank", "bank gave her a loan")]
    model = LinearSenses(sparse=True, ngram=0).fit(uses, ["shore", "money"])
    assert model.explain(Context("bank is now ever so muddy for her a", "bank")).sense == "shore"


def test_given_vectors_speak_for_words_that_no_label_had():
    words = ["river", "stream", "loan", "credit"]
    matrix = np.float32([[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    uses = [Context(f"{word} bank", "bank") for word in words]
    model = LinearSenses(vectors=ps.Vectors(ps.Vocabulary(words), matrix))
    labels = model.fit(uses[::2], ["shore", "money"]).label(uses[1::2])
    assert labels["predicted"].to_list() == ["shore", "money"]
    assert labels["evidence"].str.contains("context vector").all()


@pytest.mark.parametrize("method", [Yarowsky, SeededSenses])
def test_seed_words_are_enough(method, training, held_out):
    model = method(SEEDS).fit(of_word(training, "bass")[0])
    assert model.score(*of_word(held_out, "bass")) > 0.95


def test_bootstrapping_beats_its_seeds_and_reports_its_rounds(training):
    uses, senses = of_word(training, "bass")
    given = [sense if senses.index(sense) == row else None for row, sense in enumerate(senses)]
    model, seeds_alone = Yarowsky().fit(uses, given), Yarowsky(rounds=0).fit(uses, given)
    assert model.score(uses, senses) > seeds_alone.score(uses, senses) + 0.1
    first, *_, last = model.rounds_
    assert first.coverage < 0.3 < 0.6 < last.coverage
    assert first.rules < last.rules


def test_gold_labels_of_unlabelled_rows_cannot_reach_bootstrapping(training, cli, tmp_path):
    """Only the sense column is read: true or scrambled answers beside it change nothing."""
    uses, senses = of_word(training, "bass")
    given = [sense if senses.index(sense) == row else "" for row, sense in enumerate(senses)]
    exports = []
    for name, hidden in (("true", senses), ("wrong", senses[::-1])):
        rows = zip(uses, given, hidden, strict=True)
        lines = [f"bass\t{use.text}\t{seed}\t{gold}\t{gold}" for use, seed, gold in rows]
        table = tmp_path / f"{name}.tsv"
        table.write_text("\n".join(["word\ttext\tsense\tlabel\tpredicted", *lines]))
        cli("senses", "bootstrap", table, "-o", tmp_path / name, "--method", "yarowsky")
        exports.append(cli("senses", "rules", tmp_path / name, "-k", 9999, "--json").json)
    assert exports[0] == exports[1]
    # It follows its seeds even against the truth.
    swapped = [{"fish": "music", "music": "fish"}.get(sense) for sense in given]
    assert Yarowsky().fit(uses, swapped).score(uses, senses) < 0.1


def test_a_stall_is_said_aloud():
    uses = [Context(f"w{number} bass", "bass") for number in range(40)]
    with pytest.warns(ps.PolysemeWarning, match="stalled for bass"):
        Yarowsky().fit(uses, ["fish", "music", *[None] * 38])


def test_one_sense_per_discourse_reaches_uses_with_no_clue(training):
    uses, senses = of_word(training, "bass")
    uses = [replace(use, document=sense) for use, sense in zip(uses, senses, strict=True)]
    uses += [Context(f"{clue} bass", "bass", document="music") for clue in ["fretless"] * 3]
    for discourse, learnt in ((True, ["music"]), (False, [])):
        rules = rule_table(Yarowsky(SEEDS, discourse=discourse).fit(uses))
        assert rules.filter(pattern="fretless", hits=3)["sense"].to_list() == learnt


def test_seeds_that_match_nothing_are_named(training):
    uses = of_word(training, "bass")[0]
    with pytest.warns(ps.PolysemeWarning, match="'zither'"):
        Yarowsky(SEEDS | {"music": ["guitar", "zither"]}).fit(uses)
    with pytest.warns(ps.PolysemeWarning), pytest.raises(ps.InputError, match="seed of music"):
        Yarowsky(SEEDS | {"music": ["zither"]}).fit(uses)
    with pytest.raises(ps.SettingError, match="several words"):
        Yarowsky(SEEDS).fit(training[0])


def test_hyperlex_keeps_edges_of_weight_zero_and_scores_by_distance():
    fish = ["lake boat rod net bass"] * 10 + ["lake boat pier bass"] * 4 + ["pier gull bass"] * 4
    texts = fish + ["bass drums band song tune"] * 12
    model = HyperLex().fit(Context(text, "bass") for text in texts)
    tree = {branch.word: branch for branch in model.tree()}
    assert model.senses_ == {"bass": ["boat", "band"]}
    assert (tree["boat"].parent, tree["lake"].sense, tree["lake"].distance) == ("bass", "boat", 0)
    assert (tree["gull"].parent, tree["gull"].distance) == ("pier", 0.5)
    answer = model.explain(Context("gull lake bass song", "bass"))
    assert answer.sense == "boat"
    assert answer.confidence == pytest.approx(1 - 1 / (1 + 1 / 1.5), abs=1e-4)
    assert model.explain(Context("an unrelated bass", "bass")).sense is None


def test_induction_can_answer_one(training):
    uses = [replace(use, word="perch") if s == "fish" else use for use, s in zip(*training)]  # noqa: B905
    senses = InducedSenses().fit(uses).senses_
    assert [len(senses[word]) for word in ("perch", "bass", "crane")] == [1, 1, 3]
    assert len(InducedSenses(k=2).fit(uses).senses_["perch"]) == 2


def test_a_rare_sense_far_from_the_rest_is_not_lost():
    centres = np.repeat(np.eye(3, 40), [500, 500, 15], axis=0)
    noise = np.random.default_rng(0).normal(0, 0.1, centres.shape)
    points = unit_rows(np.float32(centres + noise))
    labels = find_senses(points, points, None, seed=1)
    assert np.bincount(labels).tolist() == [500, 500, 15]


def test_summaries_show_what_each_sense_is_about(training, topics):
    for found in summarize(*training):
        assert set(found.words) <= set(topics[found.sense])
        assert len(found.lines) == 3
        assert all(f"[{found.word}]" in line.lower() for line in found.lines)
    assert sum(found.share for found in summarize(*training)) == pytest.approx(2)


def test_induced_senses_seed_another_method(training):
    induced = InducedSenses().fit(training[0])
    agreement = Yarowsky(induced).fit_predict(training[0]) == induced.predict(training[0])
    assert agreement.mean() > 0.95


def test_a_few_corrections_split_a_sense(training):
    uses, senses = of_word(training, "crane")
    lumped = LinearSenses().fit(uses, [sense.replace("paper", "bird") for sense in senses])
    rows = [row for row, sense in enumerate(senses) if sense == "paper"][:2]
    assert lumped.corrected(uses, dict.fromkeys(rows, "paper")).score(uses, senses) > 0.9


def test_a_word_common_to_two_senses_does_not_cost_hyperlex_a_hub():
    texts = ["lake boat rod bait net bass", "bass drums band song tune amp"] * 10
    texts += [f"{text} zone" for text in texts[:6]]
    model = ps.senses.HyperLex().fit(Context(text, "bass") for text in texts)
    assert model.senses_ == {"bass": ["amp", "bait"]}


def test_in_a_tiny_table_the_edge_of_the_text_does_not_decide():
    uses = [Context(text, "bank") for text in ("the bank lent us money", "down by the bank of mud")]
    model = DecisionList().fit(uses, ["money", "shore"])
    assert model.explain(Context("a bank with deep soft mud", "bank"))[::2] == (
        "shore",
        "mud (1 of 1)",
    )


@pytest.mark.parametrize(("cosine", "senses"), [(0.85, 1), (0.2, 2)])
def test_two_topics_are_one_sense_if_they_are_close(cosine, senses):
    centres = np.zeros((2, 40))
    centres[0, 0], centres[1, :2] = 1, (cosine, np.sqrt(1 - cosine**2))
    noise = np.random.default_rng(0).normal(0, 0.18, (400, 40))
    points = unit_rows(np.float32(np.repeat(centres, 200, axis=0) + noise))
    assert find_senses(points, points, None, seed=1).max() + 1 == senses


def test_the_machine_agrees_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(svm, "TOLERANCE", 1e-5)
    random = np.random.default_rng(0)
    sparse = csr_array(np.float32(random.random((60, 30)) < 0.2)) / np.float32(3)
    dense, labels = np.float32(random.normal(0, 0.3, (60, 4))), random.integers(3, size=60)
    costs = random.uniform(0.5, 2, 60)
    ours = np.column_stack(svm.fit_machines(sparse, sparse.data, dense, labels, costs))
    theirs = LinearSVC(tol=1e-7).fit(np.c_[sparse.toarray(), dense], labels, costs)
    assert ours == pytest.approx(np.c_[theirs.coef_, theirs.intercept_], abs=1e-3)


@given(*[st.lists(st.text("aé _\U0001f600", max_size=3), max_size=20)] * 2)
def test_features_are_found_as_in_a_list(names, wanted):
    known = Features.of(names)
    assert known.tolist() == names
    places = [names.index(name) if name in names else -1 for name in wanted]
    assert known.find(Features.of(wanted).keys).tolist() == places
