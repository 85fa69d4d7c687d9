import os
import shutil
import subprocess
import sys

import pytest

import polyseme as ps
from polyseme.lexicon import (
    WordNet,
    WordNetLabeller,
    closest_glosses,
    read_all_words,
    read_keys,
    score_keys,
)
from polyseme.senses import Context
from polyseme.text.tables import read_table

MONEY, RIVER, TILT = "bank%1:00:00::", "bank%1:01:00::", "bank%2:07:00::"
ALL_WORDS = """<corpus><text id="d0"><sentence id="s0">
<wf lemma="the" pos="DET">The</wf><instance id="t0" lemma="bank" pos="NOUN">banks</instance>
<instance id="t1" lemma="bank" pos="VERB">banked</instance>
<instance id="t2" lemma="zorb" pos="NOUN">zorbs</instance></sentence></text></corpus>"""


def keys(labelled):
    return [found.sense and found.sense.key for found in labelled]


def test_senses_are_listed_and_counted(wordnet):
    first, *_ = senses = wordnet.senses("Banks")
    assert [sense.key for sense in senses] == [MONEY, RIVER, TILT]
    assert (first.gloss, first.count, first.synonyms) == (
        "a firm that keeps money",
        20,
        ("lender",),
    )
    words = ["bank|VERB", "bank|DET", "bank#2", "geese", "sea otters", "gave up", "zorb"]
    assert [wordnet.count(word) for word in words] == [1, 0, 3, 1, 1, 1, 0]
    ranked = wordnet.rank(ps.Vocabulary(["the", "goose", "banks"], [9, 5, 2]))
    assert [(e.word, e.senses, e.occurrences) for e in ranked] == [("banks", 3, 2), ("goose", 1, 5)]


def test_content_words_get_their_first_sense(wordnet):
    text = "Café geese quickly gave up in the bank's sea otters."
    labelled = WordNetLabeller(wordnet).label(text)
    words = ["geese", "quickly", "gave up", "bank", "sea otters"]
    assert [found.target.word for found in labelled] == words
    assert (labelled[3].sense.key, labelled[3].confidence) == (MONEY, 21 / 29)


@pytest.mark.parametrize("encoded", [False, True])
def test_the_table_has_the_same_labels(wordnet, bag_encoder, tmp_path, encoded):
    labeller = WordNetLabeller(wordnet, bag_encoder if encoded else None, cache=tmp_path)
    corpus = ps.prepare(["The bank keeps money. Geese gave up.", "Reeds grow by the river bank."])
    table = labeller.table(corpus)
    assert table["id"].to_list() == [
        f"d00{d}.s00{s}.t00{t}" for d, s, t in ["000", "010", "011", "100"]
    ]
    assert table.select("word", "key", "confidence", "evidence").rows() == [
        (found.target.word, found.sense.key, found.confidence, found.evidence)
        for found in labeller.label(corpus)
    ]
    assert labeller.table("the zorb").is_empty() and labeller.table([]).is_empty()


def test_lemmas_and_glosses_agree_with_nltk(wordnet):
    for word in ["banks", "banked", "geese", "larger", "businesses", "sea_otters", "quickly", "s"]:
        found = [(sense.offset, sense.gloss) for sense in wordnet.senses(word)]
        assert found == [(s.offset(), s.definition()) for s in wordnet.reader.synsets(word)]
    assert wordnet.version == wordnet.reader.get_version()


def test_a_zipped_copy_is_found_and_nltk_waits_for_a_synset(wordnet_folder, tmp_path):
    shutil.make_archive(tmp_path / "corpora" / "wordnet", "zip", wordnet_folder.parent)
    for path in tmp_path.rglob("*"):
        path.chmod(0o755)
    code = """
import sys
from polyseme.lexicon import WordNet, WordNetLabeller
[found] = WordNetLabeller(WordNet()).label("the banks")
print(found.sense.gloss, "nltk" in sys.modules, found.sense.synonyms)
"""
    settings = os.environ | {"NLTK_DATA": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=settings, text=True)
    assert printed.strip() == "a firm that keeps money False ('lender',)"


def test_only_the_start_of_an_entry_begins_a_phrase(wordnet):
    words = ["Sea", "gave", "sea otter", "bank"]
    assert [wordnet.begins_phrase(start) for start in words] == [True, True, False, False]


def test_tags_fix_the_part_of_speech(wordnet, tmp_path):
    (path := tmp_path / "tagged.txt").write_text("We/PRON bank/VERB in/ADP the/DET bank/NOUN\n")
    assert keys(WordNetLabeller(wordnet).label(ps.prepare(path))) == [TILT, MONEY]


def test_an_encoder_reads_glosses_examples_and_related_synsets(wordnet, bag_encoder, tmp_path):
    labeller = WordNetLabeller(wordnet, bag_encoder, cache=tmp_path)
    texts = [
        "The bank keeps money.",
        "Reeds grow by the river bank.",
        "A muddy grassy hillside bank.",
    ]
    found = [labeller.label(text)[0] for text in [*texts, "Planes bank: tilt aircraft left."]]
    assert keys(found) == [MONEY, RIVER, RIVER, TILT]
    assert all(1 / 3 < one.confidence <= 1 and "next best bank%" in one.evidence for one in found)


def test_semcor_adds_examples_and_embeddings_are_cached(wordnet, bag_encoder, tmp_path):
    (semcor := tmp_path / "semcor").mkdir()
    (semcor / "a.xml").write_text(
        "<contextfile><s><wf>herons</wf><wf>fishing</wf>"
        '<wf lemma="bank" lexsn="1:01:00::">bank</wf></s></contextfile>'
    )

    def label(*sources):
        bag_encoder.seen.clear()
        labeller = WordNetLabeller(wordnet, bag_encoder, *sources, cache=tmp_path)
        return labeller.label("Herons fishing by the bank.")

    assert keys(label()) == [MONEY]
    first = label(semcor)
    assert keys(first) == [RIVER] and "herons fishing bank" in bag_encoder.seen
    assert label(semcor) == first and "herons fishing bank" not in bag_encoder.seen
    for file in tmp_path.glob("*.sqlite"):
        file.write_bytes(b"damaged" * 100)
    with pytest.warns(ps.PolysemeWarning, match="cannot be kept"):
        assert label(semcor) == first


@pytest.mark.parametrize("encoded", [False, True])
def test_induced_senses_get_their_closest_gloss(wordnet, bag_encoder, tmp_path, encoded):
    texts = ["a loan of money from the bank", "reeds by the river bank", "the bank keeps money"]
    uses = [*(Context(text, "bank") for text in texts), Context("a zorb", "zorb")]
    labeller = WordNetLabeller(wordnet, bag_encoder if encoded else None, cache=tmp_path)
    found = closest_glosses(labeller, uses, ["1", "2", "1", "1"])
    assert [(m.sense, m.uses, m.key) for m in found] == [
        ("1", 2, MONEY),
        ("2", 1, RIVER),
        ("1", 1, None),
    ]


@pytest.fixture
def command(cli, wordnet_folder):
    return lambda *more: cli("senses", "wordnet", *more, "--wordnet-folder", wordnet_folder)


def test_all_words_xml_becomes_a_key_file(command, tmp_path):
    (xml := tmp_path / "test.data.xml").write_text(ALL_WORDS)
    (gold := tmp_path / "gold.txt").write_text(f"t0 {RIVER} {MONEY}\nt1 {RIVER}\nt2 zorb%1\n")
    assert [target.word for target in read_all_words(xml)] == ["banks", "banked", "zorbs"]
    facts = command(xml, "-o", tmp_path / "out.key", "--gold", gold, "--json").json
    assert (facts["precision"], facts["recall"], facts["f1"]) == (0.5, 1 / 3, 0.4)
    assert read_keys(tmp_path / "out.key") == {"t0": [MONEY], "t1": [TILT]}


def test_the_command_takes_text_or_files(command, tmp_path):
    assert "a firm that keeps money" in command("We saw the bank.").out
    (path := tmp_path / "notes.txt").write_text("We saw the bank.\n")
    assert command(path, "-o", tmp_path / "out.tsv").status == 0
    row = read_table(tmp_path / "out.tsv").row(0, named=True)
    assert (row["key"], row["text"][int(row["start"]) : int(row["end"])]) == (MONEY, "bank")
    assert command(path, "--rank", "--json").json == [
        {"word": "bank", "senses": 3, "occurrences": 1}
    ]
    assert [row["key"] for row in command("bank", "--list", "--json").json] == [MONEY, RIVER, TILT]


def test_the_command_names_induced_senses(command, tmp_path):
    (table := tmp_path / "induced.tsv").write_text("word\ttext\tpredicted\nbank\triver bank\twet\n")
    [row] = command(table, "--glosses", "--json").json
    assert (row["sense"], row["key"], row["evidence"]) == ("wet", RIVER, "shares river")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["my bank notes.txt"], "does not exist"),
        (["zorb", "--list"], "does not have 'zorb'"),
        (["the zorb"], "no noun, verb"),
        (["bank", "--semcor", "semcor"], "need an encoder"),
        (["bank", "--list", "--rank"], "Choose one"),
    ],
)
def test_mistakes_get_one_message(command, arguments, message):
    outcome = command(*arguments)
    assert outcome.status == 1 and message in outcome.err


def test_damaged_files_are_named(tmp_path):
    (path := tmp_path / "test.xml").write_text(ALL_WORDS[:-4])
    with pytest.raises(ps.InputError, match=r"not well-formed.*line 4"):
        read_all_words(path)
    with pytest.raises(ps.InputError, match="line 1: expected an id"):
        read_keys(path)
    with pytest.raises(ps.InputError, match="none of the ids"):
        score_keys({"a": MONEY}, {"b": [MONEY]})


def test_a_wrong_folder_is_explained(wordnet_folder, tmp_path):
    with pytest.raises(ps.InputError, match=r"no data\.noun"):
        WordNet(tmp_path)
    copy = shutil.copytree(wordnet_folder, tmp_path / "dict")
    (copy / "data.noun").write_text("")
    with pytest.raises(ps.InputError, match="no synset at byte"):
        _ = WordNet(tmp_path).senses("bank")[0].gloss
    (copy / "index.noun").write_text("bank n many\n")
    with pytest.raises(ps.InputError, match="damaged"):
        WordNet(tmp_path)
    (copy / "lexnames").unlink()
    with pytest.raises(ps.InputError, match="lacks lexnames"):
        WordNet(tmp_path)


def test_wordnet_is_downloaded_only_on_request(wordnet_folder, monkeypatch):
    import nltk

    def download(name, **_):
        nltk.data.path.append(str(wordnet_folder.parent.parent))
        return name == "wordnet"

    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk, "download", download)
    with pytest.raises(ps.InputError, match="--download"):
        WordNet()
    assert nltk.data.path == []
    assert WordNet(download=True).count("bank") == 3
