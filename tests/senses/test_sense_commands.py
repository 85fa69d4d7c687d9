"""The sense commands from end to end, with evaluation and sense vectors."""

import subprocess
import sys
from dataclasses import replace

import pytest
from sklearn.metrics import adjusted_rand_score

import polyseme as ps
from polyseme.evaluation.senses import score_labels
from polyseme.senses import Context, DecisionList, SenseTable, ambiguous_words, with_senses
from polyseme.text.tables import read_table, write_table


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, training, held_out):
    monkeypatch.chdir(tmp_path)
    write_table(SenseTable.of(*training).frame, "train.tsv")
    write_table(SenseTable.of(*held_out).frame, "test.tsv")
    (tmp_path / "text.txt").write_text("\n\n".join(use.text for use in training[0]))


@pytest.mark.parametrize("method", ["linear", "sparse", "decision-list"])
def test_train_label_and_evaluate(cli, method, held_out):
    learnt = cli("senses", "train", "train.tsv", "-o", "model", "--method", method, "--json").json
    assert {"word": "bass", "sense": "fish", "uses": 60} in learnt
    assert cli("senses", "label", "model", "test.tsv", "-o", "out.csv").status == 0
    out = read_table("out.csv")
    assert out.columns[-4:-1] == ["predicted", "confidence", "evidence"]
    assert out["text"].to_list() == [use.text for use in held_out[0]]
    scores = cli("senses", "evaluate", "test.tsv", "--model", "model", "--json").json
    assert scores["overall"]["score"] == (out["predicted"] == out["sense"]).mean() > 0.95
    assert cli("senses", "rules", "model", "bass", "-k", 1, "--json").json[0]["word"] == "bass"
    assert "senses" in cli("info", "model").out


def test_exported_rules_label_as_the_model_does_and_can_be_edited(cli, tmp_path):
    cli("senses", "train", "train.tsv", "-o", "model", "--method", "decision-list", "--window", 4)
    cli("senses", "rules", "model", "-o", "rules.tsv")
    for source in ("model", "rules.tsv"):
        cli("senses", "label", source, "test.tsv", "-o", f"{source}.out.tsv")
    assert read_table("model.out.tsv").equals(read_table("rules.tsv.out.tsv"))
    head, *rules = (tmp_path / "rules.tsv").read_text().splitlines()
    (tmp_path / "edited.tsv").write_text("\n".join([head, "bass\t[bass]\tale\t\t\t\t", *rules]))
    tally = cli("senses", "label", "edited.tsv", "test.tsv", "-o", "out.tsv", "--json").json
    assert (tally[0]["word"], tally[0]["sense"]) == ("bass", "ale")


def test_unknown_words_are_reported_by_row_and_formulas_stay_text(cli, sheet, tmp_path):
    cli("senses", "train", "train.tsv", "-o", "model", "--method", "decision-list")
    table = sheet("word\ttext\tnote\nbass\t=1+1 lake bass\t@x\nbank\ta bank\t\n")
    outcome = cli("senses", "label", "model", table, "-o", "out.tsv")
    assert "does not know, and get no sense (bank): line 3" in outcome.err
    assert "\t'=1+1 lake bass\t'@x\tfish" in (tmp_path / "out.tsv").read_text()
    assert read_table("out.tsv")["predicted"].to_list() == ["fish", ""]


def test_exported_rules_find_the_spellings_that_the_model_does(cli, sheet, tmp_path):
    table = sheet("word\ttext\tsense\nbank\triver banks\tshore\nbank\tbank loan\tmoney\n")
    (tmp_path / "new.txt").write_text("The river banks flood. A bank loan.")
    cli("senses", "train", table, "-o", "model", "--method", "decision-list")
    cli("senses", "rules", "model", "-o", "rules.csv")
    cli("senses", "label", "rules.csv", "new.txt", "-o", "out.tsv")
    assert read_table("out.tsv")["predicted"].to_list() == ["shore", "money"]


@pytest.mark.parametrize("header", ["Meaning", "Remark"])
def test_a_sheet_about_one_word_keeps_its_rows_and_columns(cli, tmp_path, header):
    (tmp_path / "rules.csv").write_text("word,pattern,sense\nMS,valve,stenosis\nMS,*,sclerosis\n")
    (tmp_path / "ms.csv").write_text(f"Sentence;{header};evidence\nMS. MS.;;chart\nA valve;;echo\n")
    command = "senses", "label", "rules.csv", "ms.csv", "-o", "out.tsv"
    if header == "Meaning":
        assert "name it with --word" in cli(*command).err
    assert cli(*command, "--word", "MS").status == 0
    rows = read_table("out.tsv").select("input_evidence", "predicted").rows()
    assert rows == [("chart", "sclerosis"), ("echo", "stenosis")]


def test_word_chooses_rows_of_a_table_and_is_refused_for_text(cli, sheet):
    table = sheet("word\ttext\tsense\nMS\tMS\ta\nMS\tan MS\tb\nPE\tPE\tc\nPE\ta PE\td\n")
    command = "senses", "train", table, "-o", "model", "--method", "decision-list", "--json"
    assert {row["word"] for row in cli(*command, "--word", "pe").json} == {"PE"}
    assert "no row for RA" in cli(*command, "--word", "RA").err
    assert (
        "is text" in cli("senses", "label", "model", "text.txt", "-o", "o.tsv", "--word", "PE").err
    )
    assert "Only one" not in cli("senses", "evaluate", table, "--method", "decision-list").err


def test_labelling_on_a_cluster(cli, dask_client):
    cli("senses", "train", "train.tsv", "-o", "model")
    cli("senses", "label", "model", "text.txt", "-o", "local.tsv")
    address = dask_client.scheduler.address
    cli("senses", "label", "model", "text.txt", "-o", "spread.tsv", "--scheduler", address)
    assert read_table("local.tsv").equals(read_table("spread.tsv"))


def test_induce_rename_and_use_as_seeds(cli, training, topics):
    found = cli(
        "senses", "induce", "text.txt", "bass", "-o", "o.tsv", "--model", "m", "--json"
    ).json
    names = [f"{s['sense']}={'fish' if s['sense'] in topics['fish'] else 'music'}" for s in found]
    assert cli("senses", "rename", "m", "bass", *names, "-o", "m").status == 0
    cli("senses", "bootstrap", "text.txt", "--seeds", "m", "--method", "yarowsky", "-o", "list")
    command = ("senses", "evaluate", "test.tsv", "--model", "list", "--where", "word=bass")
    assert cli(*command, "--json").json["overall"]["score"] > 0.95
    assert len(read_table("o.tsv")) == sum(use.word == "bass" for use in training[0])


def test_bootstrap_on_a_corpus_reports_each_round(cli, sheet):
    seeds = sheet("word,sense,seed\nbass,fish,lake\nbass,music,guitar\n", "seeds.csv")
    outcome = cli(
        "senses", "bootstrap", "text.txt", "--seeds", seeds, "-o", "m", "--method=yarowsky"
    )
    assert "bass, round 2:" in outcome.err
    assert "bass#fish" in outcome.out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train train.tsv -o train.tsv", "would replace the input"),
        ("train train.tsv -o m --method decision-list --encoder x", "no use for --encoder"),
        ("train train.tsv -o m --where split", "COLUMN=VALUE"),
        ("train train.tsv -o m --encoder ./nowhere", "does not exist"),
        ("train missing.tsv -o m", "missing.tsv"),
        ("bootstrap text.txt -o m", "needs --seeds"),
        ("induce text.txt bas", "Did you mean"),
        ("induce train.tsv bank", "no row for bank"),
        ("induce text.txt bass -k 0", "k must be"),
        ("label train.tsv test.tsv -o out.tsv", "neither a saved sense model"),
        ("evaluate train.tsv --folds 1", "folds"),
        ("vectors text.txt bass", "Give -o"),
    ],
)
def test_mistakes_get_one_message(cli, command, message):
    outcome = cli("senses", *command.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    ("method", "baseline"), [("sparse", "most frequent"), ("hyperlex", "one c")]
)
def test_cross_validation_always_shows_its_baseline(cli, method, baseline):
    shown = cli("senses", "evaluate", "train.tsv", "--method", method).out
    assert all(heading in shown for heading in (baseline, "95% interval", "coverage", "recall"))


def test_cross_validation_never_splits_a_document():
    """Here only a document's own name predicts its sense, so honest folds cannot beat chance."""
    uses = [Context(f"d{row // 5} bank w{row}", "bank") for row in range(100)]
    senses = ["ab"[row // 5 % 2] for row in range(100)]
    named = [replace(use, document=use.text.split()[0]) for use in uses]
    assert ps.cross_validate(DecisionList(), uses, senses).overall.score > 0.95
    assert ps.cross_validate(DecisionList(), named, senses).overall.score <= 0.5


def test_scores_worked_by_hand():
    uses = [Context(f"bank {row}", "bank") for row in range(10)]
    true, given = list("aaaaaaabbb"), [*"AAAAAb", None, *"bba"]
    scores = score_labels(uses, true, given)
    overall = scores.overall
    assert (overall.score, overall.baseline, overall.coverage) == (0.7, 0.7, 0.9)
    assert (overall.low, overall.high) == pytest.approx((0.397, 0.892), abs=1e-3)
    assert [sense.recall for sense in scores.senses] == [5 / 7, 2 / 3]
    assert {(c.sense, c.predicted) for c in scores.confusions} == {
        ("a", "b"),
        ("a", None),
        ("b", "a"),
    }
    clusters = list("xxxxyyyzzz")
    induced = score_labels(uses, true, clusters, induced=True)
    assert induced.overall.score == pytest.approx(adjusted_rand_score(true, clusters))
    assert induced.mean_sense_recall == 1


def test_the_ambiguous_words_are_found(training):
    found = ambiguous_words([use.text for use in training[0]], k=2, min_count=10)
    assert {entry.word for entry in found} == {"bass", "crane"}


@pytest.mark.parametrize("words", [["bass"], ["--top", 2]])
def test_each_sense_gets_its_own_neighbours(cli, topics, words):
    rows = cli("senses", "vectors", "text.txt", *words, "-o", "v", "--corpus", "c", "--json").json
    rows = [row for row in rows if row["sense"].startswith("bass#")]
    assert len(rows) == 2
    for row in rows:
        (topic,) = [words for words in topics.values() if row["sense"][5:] in words]
        assert set(row["neighbours"][:3]) <= set(topic)
        assert len(ps.load("c").positions(row["sense"])) == row["uses"]


def test_rewriting_keeps_abstentions_and_gathers_inflections():
    uses = [Context(text, "bank") for text in ["river banks"] * 9 + ["bank loan"] * 9]
    model = DecisionList(threshold=0.8, ngram=0).fit(uses, ["the shore"] * 9 + ["a#b"] * 9)
    rewritten = with_senses(["River banks", "Bank loan", "Some bank"], model)
    assert [max(tokens, key=len) for tokens in rewritten.sentences()] == [
        "bank#the_shore",
        "bank#a_b",
        "some",
    ]


def test_labelled_rows_keep_their_headers(cli, sheet):
    cli("senses", "train", "train.tsv", "-o", "model", "--method", "decision-list")
    table = sheet("Term\tSENTENCE\tSplit\nbass\tlake bass\tnew\nbass\tjazz bass\told\n")
    cli("senses", "label", "model", table, "-o", "out.tsv", "--where", "split=new")
    out = read_table("out.tsv")
    assert out.columns[:4] == ["Term", "SENTENCE", "Split", "predicted"]
    assert out["predicted"].to_list() == ["fish"]


def test_the_encoding_of_the_uses_does_not_garble_a_rule_table(cli, sheet):
    typed = sheet("word;pattern;sense;hits;uses\nbar;café;bistró;7.0;8.0\n", "typed.csv", "cp1252")
    uses = sheet("word\ttext\nbar\tun café au bar\n", encoding="cp1252")
    cli("senses", "rules", typed, "--encoding", "cp1252", "-o", "exported.tsv")
    plain = sheet("word;pattern;sense;hits;uses\nbar;café;bistró;7;8\n", "plain.csv", "utf-8")
    for rules in (plain, "exported.tsv"):
        cli("senses", "label", rules, uses, "--encoding", "cp1252", "-o", "out.tsv")
        assert read_table("out.tsv").row(0)[2:5] == ("bistró", "0.8", "café (7 of 8)")


def test_the_commands_do_not_wait_for_scikit_learn_to_import():
    command = ["-m", "polyseme", "senses", "evaluate", "train.tsv", "--method", "sparse"]
    run = subprocess.run(
        [sys.executable, "-Ximporttime", *command], capture_output=True, check=True
    )
    assert b"polyseme.senses.svm" in run.stderr
    assert b"sklearn" not in run.stderr
