import pytest

from polyseme import SettingError, concordance, prepare, stats
from polyseme.text.tables import read_table

TEXTS = [
    "Zebras cross the Bank at dawn. The bank shut.",
    "",
    "An   old\n\nbank, café-side, is by the. Bank on =it \x1b[31m",
]


@pytest.fixture(scope="module")
def corpus():
    return prepare(TEXTS)


def test_lines_show_the_original_text_and_stay_within_their_document(corpus):
    lines = concordance(corpus, "BANK", width=12)
    assert [(line.document, line.left, line.keyword, line.right) for line in lines[:3]] == [
        ("0", "s cross the ", "Bank", " at dawn. Th"),
        ("0", "t dawn. The ", "bank", " shut."),
        ("2", "An old ", "bank", ", café-side,"),
    ]


def test_a_phrase_stays_within_its_sentence(corpus):
    assert [line.keyword for line in concordance(corpus, "the bank")] == ["the Bank", "The bank"]
    assert concordance(corpus, "café-side")[0].keyword == "café-side"
    assert concordance(corpus, "the otter").total == 0


def test_all_the_uses_are_sorted_before_the_limit(corpus):
    lines = concordance(corpus, "bank", sort="right", limit=3, width=5)
    assert ([line.right for line in lines], lines.total) == ([" at d", ", caf", " on ="], 4)
    assert [line.position for line in concordance(corpus, "bank", sort="left")[:2]] == [3, 7]
    assert {line.position for line in concordance(corpus, "bank", sort="random")} == {3, 7, 11, 17}


def test_senses_are_found_apart_and_together(corpus):
    labelled = corpus.relabel([3, 7], ["bank#river", "bank#money"])
    assert [line.position for line in concordance(labelled, "Bank#money")] == [7]
    assert concordance(labelled, "bank").total == 4
    assert concordance(labelled, "the bank#river").total == 1


@pytest.mark.parametrize("options", [{"sort": "size"}, {"width": -1}, {"limit": -1}])
def test_nonsense_is_refused(corpus, options):
    with pytest.raises(SettingError):
        concordance(corpus, "bank", **options)


def test_the_concordance_command(cli, corpus, tmp_path):
    shown = cli("concordance", corpus.path, "bank")
    assert len({line.lower().index("[bank]") for line in shown.out.splitlines()}) == 1
    assert "\x1b" not in shown.out
    assert cli("concordance", corpus.path, "bank", "-n", 1, "--json").json[0]["keyword"] == "Bank"
    assert "Did you mean bank" in cli("concordance", corpus.path, "bnak").err
    cli("concordance", corpus.path, "bank", "-n", 1, "-o", tmp_path / "lines.csv")
    assert read_table(tmp_path / "lines.csv")["position"].to_list() == ["3", "7", "11", "17"]


def test_statistics(cli, corpus):
    assert stats(corpus).document_lengths.tolist() == [9, 0, 11]
    facts = cli("stats", corpus.path, "--top", 1, "--json").json
    assert (facts["documents"], facts["tokens"], facts["empty_documents"]) == (3, 20, 1)
    assert [(word["word"], word["count"]) for word in facts["commonest"]] == [("bank", 4)]
    assert sum(row["count"] for row in facts["sentence_lengths"]) == facts["sentences"]
    assert "Commonest words" in cli("stats", corpus.path).out
    assert (
        cli("stats", corpus.path, "--collocates", "shut", "--window", 1, "--json").json[0]["word"]
        == "bank"
    )
