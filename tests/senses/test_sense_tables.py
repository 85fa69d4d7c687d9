"""Sense tables, Senseval files, rule tables and corpora as sources of uses."""

import gzip
import warnings

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme as ps
from polyseme.senses import Context, DecisionList, contexts, read_rules, read_seeds, read_senses
from polyseme.senses.senseval import _instances

HEAD = "word\tsense\ttext\n"
BANKS = "bank\triver\treeds line the bank\nbank\tmoney\tthe bank raised its fees\n"
SENSEVAL = """<corpus lang=en><lexelt item="line-n">
<instance id="1" docsrc="a"><answer senseid="cord"/><answer senseid="other"/>
<context> <wf pos="DT">a</wf> <wf pos="CC">&</wf> <head> <wf pos="NNS">lines</wf></head>
</context></instance></lexelt>
<lexelt item='hard.a'><instance id="2"><context>
x < y &amp; it's <p="VBZ"/> <head>harder</head> <p="JJR"/></context></instance>"""


def test_labels_that_differ_in_case_or_spaces_are_merged(sheet):
    more = "bank\t River\tmud slid down the bank\nbank\tMONEY \tthe bank lent it\n"
    with pytest.warns(ps.PolysemeWarning) as caught:
        table = read_senses(sheet(HEAD + BANKS + more))
    assert table.senses == ["river", "money", "river", "money"]
    assert "' River'" in str(caught[0].message)
    assert "'MONEY '" in str(caught[1].message)


def test_a_word_with_one_sense_always_gets_it(sheet):
    table = read_senses(sheet(HEAD + BANKS + "crane\tbird\ta crane flew by\n"))
    with pytest.warns(ps.PolysemeWarning, match="one sense is labelled for crane"):
        model = ps.senses.LinearSenses().fit(table.contexts, table.senses)
    assert model.senses_ == {"bank": ["money", "river"], "crane": ["bird"]}
    assert model.explain(Context("the crane lifts steel", "crane")).sense == "bird"


def test_a_missing_target_is_reported_by_row_and_its_whole_text_is_used(sheet):
    with pytest.warns(ps.PolysemeWarning, match=r"1 of 3 rows never spell .*\(bank\): line 4"):
        table = read_senses(sheet(HEAD + BANKS + "bank\triver\tthe tide rose\n"))
    model = DecisionList(ngram=0).fit(table.contexts, table.senses)
    assert model.explain(Context("tide bank", "bank")).evidence == "tide (1 of 1)"


def test_null_and_na_are_data(sheet):
    rows = (
        "null\tNA\tthe field is null\nnull\tlaw\tit is null\nnan\tbread\twarm nan\nnan\tnull\tnan\n"
    )
    table = read_senses(sheet(HEAD + rows))
    model = DecisionList().fit(table.contexts, table.senses)
    assert model.senses_ == {"null": ["law", "NA"], "nan": ["bread", "null"]}


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (HEAD + BANKS, "uses.txt", "utf-16"),
        ((HEAD + BANKS).replace("\t", ";").replace("\n", "\r\n"), "uses.csv", "utf-8-sig"),
        ("Uses of bank\n\nAbbreviation \tMeaning\tSentence\n" + BANKS + "\n\n", "u.tsv", "utf-8"),
    ],
)
def test_a_table_as_spreadsheets_save_it(sheet, text, name, encoding):
    clean, saved = read_senses(sheet(HEAD + BANKS)), read_senses(sheet(text, name, encoding))
    assert (saved.contexts, saved.senses) == (clean.contexts, clean.senses)


def test_compressed_files_frames_and_bare_quote_marks(tmp_path):
    rows = 'bank\triver\t"the bank\nbank\t\tbank" he said\n'
    (tmp_path / "uses.tsv.gz").write_bytes(gzip.compress((HEAD + rows).encode()))
    assert read_senses(tmp_path / "uses.tsv.gz").senses == ["river", None]
    frame = pd.DataFrame({"note": ["MS or MS", "an MS"], "start": [6, None], "end": [8, None]})
    table = read_senses(frame, word="MS", columns={"text": "note"})
    assert [use.span for use in table.contexts] == [(6, 8), (3, 5)]


def test_missing_values_from_pandas_mean_unlabelled():
    uses = [Context(f"{word} bank", "bank") for word in "abcd"]
    assert DecisionList().fit(uses, ["x", float("nan"), pd.NA, 0]).senses_ == {"bank": ["0", "x"]}


@pytest.mark.parametrize(
    ("offsets", "message"),
    [
        ("5\t9", "mark 'ank ', not 'bank', which is at 4 to 8"),
        ("4\t7", "mark 'ban'"),
        ("0\t3", "mark 'the'"),
        ("4\t99", "mark nothing"),
        ("8\t4", "mark nothing"),
        ("4\t", "both start and end"),
        ("four\t8", "not a whole number"),
        ("-4\t8", "not a whole number"),
    ],
)
def test_wrong_offsets_name_their_row(sheet, offsets, message):
    table = f"word\ttext\tstart\tend\nbank\ta bank\t2\t6\nbank\tthe bank lent\t{offsets}\n"
    with pytest.raises(ps.InputError, match=f"line 3: .*{message}"):
        read_senses(sheet(table))


def test_one_slip_in_a_large_table_is_mended_aloud(sheet):
    table = "word\ttext\tstart\tend\n" + "bank\ta bank\t2\t6\n" * 1000
    with pytest.warns(ps.PolysemeWarning, match="another token.*line 1002"):
        uses = read_senses(sheet(table + "bank\tbank by a bank\t8\t9\n")).contexts
    assert uses[-1].span == (10, 14)


def test_irregular_forms_and_aliases(sheet):
    head, both = "word\ttext\tstart\tend\n", "run\tran a run\t0\t3\n"
    with pytest.warns(ps.PolysemeWarning, match="'ran' for run"):
        assert len(read_senses(sheet(head + "run\the ran\t3\t6\n" + both))) == 2
    with warnings.catch_warnings(action="error"):
        table = read_senses(sheet(head + both + "run\tI ran\t\t\n"), aliases={"Run": ["ran"]})
    assert [use.target for use in table.contexts] == ["ran", "ran"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word\tsense\tbody\nbank\tx\ta bank\n", "no column named 'text'.*--text-column"),
        ("item\tsense\ttext\nbank\tx\ta bank\n", "no column named 'word'.*--word-column"),
        (HEAD + "\triver\ta bank\n", "line 2: The word is empty"),
        ("word\ttext\ttags\nbank\ta bank\tDT\n", "line 2: There are 1 tags for 2 words"),
        (HEAD, "empty"),
    ],
)
def test_unusable_tables(sheet, text, message):
    with pytest.raises(ps.InputError, match=message):
        read_senses(sheet(text))


def test_senseval_need_not_be_well_formed(sheet):
    table = read_senses(sheet(SENSEVAL, "uses.xml"))
    assert table.senses == ["cord", None]
    assert table.contexts == [
        Context("a & lines", "line", 4, 9, "a", ("DT", "CC", "NNS")),
        Context("x < y & it's harder", "hard", 13, 19, None, ("X", "X", "X", "X", "VBZ", "JJR")),
    ]
    with pytest.raises(ps.InputError, match=r"line 5: .*never closed"):
        read_senses(sheet(SENSEVAL[:-25], "cut.xml"))


@given(st.lists(st.sampled_from(SENSEVAL.replace("<", "\0<").split("\0")), max_size=30))
def test_shuffled_senseval_is_read_or_refused(pieces):
    try:
        rows = list(_instances("".join(pieces), "uses.xml"))
    except ps.InputError as error:
        assert "never closed" in str(error)
    else:
        assert all(not row["end"] or int(row["end"]) <= len(row["text"]) for row in rows)


def test_a_person_can_write_rules(sheet):
    rules = "word,pattern,sense\nMS,Mitral,valve\nms,_ Contin,drug\nMS,relapsing * _,sclerosis\n"
    texts = ["mitral MS Contin", "MS contin", "relapsing remitting MS", "MS"]
    labels = read_rules(sheet(rules, "rules.csv")).label(Context(text, "MS") for text in texts)
    assert labels["predicted"].to_list() == ["valve", "drug", "sclerosis", None]
    assert labels["confidence"].to_list() == [1, 1, 1, 0]
    with pytest.raises(ps.InputError, match="line 5: 'two words' is not a pattern"):
        read_rules(sheet(rules + "MS,two words,x\n", "rules.csv"))


def test_rule_counts_may_have_grouped_digits(sheet):
    rules = sheet("word;pattern;sense;score;hits;uses\nMS;*;valve;2,5;1.200;1 300\n", "rules.csv")
    assert ps.senses.rule_table(read_rules(rules)).row(0) == ("MS", "*", "valve", 2.5, 1200, 1300)


def test_an_abbreviation_with_and_without_its_last_point_is_one_word(sheet):
    rows = "word\ttext\tstart\tend\npt.\tthe pt is well\tNA\tNA\npt\tPt. left\t0\t3\n"
    uses = read_senses(sheet(rows)).contexts
    assert [use.target for use in uses] == ["pt", "Pt."]
    assert len(DecisionList().fit(uses, ["patient", "therapy"]).senses_) == 1


def test_seed_tables(sheet):
    seeds = sheet("Word\tSense\tSeeds\nbass\tfish\tlake, sea\nbass\tfish\tbait\n")
    assert read_seeds(seeds) == {"bass": {"fish": ["lake", "sea", "bait"]}}
    with pytest.raises(ps.InputError, match="word, sense and seed"):
        read_seeds(sheet("lake\nguitar\n"))


def test_uses_in_a_corpus():
    corpus = ps.prepare(
        ["Café: all had ALL. Acute lymphoblastic\u00a0leukemia is rare.", "No ALL."]
    )
    found = contexts(corpus, "ALL", aliases=["acute lymphoblastic leukemia"])
    assert [use.line() for use in found] == [
        "Café: all had [ALL].",
        "[Acute lymphoblastic leukemia] is rare.",
        "No [ALL].",
    ]
    assert found[0].document == found[1].document != found[2].document
    assert len(contexts(corpus, "all")) == 3
    assert len(contexts(corpus, "all", limit=2)) == 2
    with pytest.raises(ps.InputError, match="Did you mean leukemia"):
        contexts(corpus, "leukaemia")


def test_a_tagged_corpus_gives_tags(sheet):
    corpus = ps.prepare(sheet("The/at café/nn runs/vbz well/rb\n", "t.txt"), format="tagged")
    (use,) = contexts(corpus, "runs")
    assert [tag.lower() for tag in use.tags] == ["at", "nn", "vbz", "rb"]
