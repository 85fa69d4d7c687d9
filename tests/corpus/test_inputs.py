"""Text as people keep it."""

import io
import json
import sys
import tarfile
import textwrap
import unicodedata
import zipfile

import polars as pl
import pytest
from xopen import xopen

from polyseme import InputError, PolysemeWarning, SettingError, prepare

PLAIN = "otters swim past the mill\n" * 6
PLAIN_COUNTS = dict.fromkeys(PLAIN.split(), 6)
ACCENTS = "the café serves crème\n" * 6
ARTICLE = (
    "The otter came down to the weir a little before dawn, as Dr. Lutra had said it would, and "
    "slid into the pool below the old mill without a sound. Nobody saw it again that day. The "
    "herons, which had waited all night on the far bank of the river, went home hungry."
)


def counts(corpus):
    return dict(zip(corpus.vocabulary.words, corpus.vocabulary.counts.tolist(), strict=True))


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [PLAIN, PLAIN.replace("\n", "\r\n"), PLAIN.encode("utf-8-sig"), PLAIN.encode("utf-16")],
    ids=["plain", "crlf", "bom", "utf-16"],
)
def test_a_sentence_a_line(saved, content):
    corpus = prepare(saved("a.txt", content))
    assert counts(corpus) == PLAIN_COUNTS
    assert corpus.sizes() == {"documents": 6, "sentences": 6, "tokens": 30, "words": 5}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (ACCENTS + unicodedata.normalize("NFD", ACCENTS), dict.fromkeys(ACCENTS.split(), 12)),
        ("we don't\nwe don’t\n" * 6, {"we": 12, "don't": 12}),
        ("नदी में\nİzmir ılık\nizmir ılık\n" * 6, {"नदी": 6, "में": 6, "izmir": 12, "ılık": 12}),
    ],
    ids=["accents", "apostrophes", "scripts"],
)
def test_spellings_of_one_word_count_together(saved, content, expected):
    assert counts(prepare(saved("a.txt", content))) == expected


def test_another_encoding_is_asked_for_and_never_guessed(saved):
    path = saved("old.txt", ACCENTS.encode("cp1252"))
    with pytest.raises(InputError, match=r"old\.txt, line 1:.*--encoding"):
        prepare(path)
    assert counts(prepare(path, encoding="cp1252"))["crème"] == 6


def test_wrapped_lines_are_joined(saved):
    corpus = prepare(saved("a.txt", "otters swim past the old\nmill every morning\n\n" * 6))
    assert [len(sentence) for sentence in corpus.sentences()] == [8] * 6


@pytest.mark.parametrize("width", [40, 72, 100])
@pytest.mark.parametrize("between", ["\n\n", "\n    "])
def test_a_wrapped_article_has_the_sentences_of_the_unwrapped_one(saved, width, between):
    corpus = prepare(saved("a.txt", between.join([textwrap.fill(ARTICLE, width)] * 3)))
    assert list(corpus.sentences()) == list(prepare([ARTICLE] * 3).sentences())
    assert corpus.document_names == ["a.txt"]


@pytest.mark.parametrize(
    ("content", "options", "names"),
    [
        ("One doc\nTwo docs\n\nFour docs\nFive\n\n\n", {}, [1, 2, 3, 4, 5]),
        (f"Otters\n{ARTICLE}\n{ARTICLE}\n\nHerons\n{ARTICLE}\n", {}, [1, 5]),
        (f"{ARTICLE}\n\n{ARTICLE}\n\n{ARTICLE}\n", {}, [1, 3, 5]),
        ("A b\nC d\n\nE f\nG h", {"documents": "block"}, [1, 4]),
    ],
    ids=["lines", "titled", "spaced", "asked"],
)
def test_the_documents_of_one_file(saved, content, options, names):
    assert prepare(saved("a.txt", content), **options).document_names == [
        f"a.txt:{n}" for n in names
    ]


def test_markdown_loses_its_markup_but_not_its_text(saved):
    text = "---\nx: y\n---\n# Otters\nThey *swim* [here](http://a.b/c).\n\n"
    text += "```\ncode\n```\n- one\n- two\n"
    corpus = prepare(saved("a.md", text))
    assert list(corpus.sentences()) == [["otters"], ["they", "swim", "here"], ["one"], ["two"]]
    assert corpus.document_text(0) == text


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_whole_and_cut(tmp_path, suffix):
    path = tmp_path / f"a.txt.{suffix}"
    with xopen(path, "wt", threads=0) as stream:
        stream.write(PLAIN)
    assert counts(prepare(path)) == PLAIN_COUNTS
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="damaged"):
        prepare(path)


def test_folders_and_archives_skip_and_count_what_is_not_text(saved, tmp_path):
    members = {
        "b/2.txt": "Two.",
        "a/1.txt": "One.",
        "a/3.txt": "",
        ".git/x": "no",
        "p.png": b"\x89\0",
    }
    for name, content in members.items():
        saved(f"texts/{name}", content)
    (tmp_path / "texts/a/loop").symlink_to(tmp_path / "texts")
    with tarfile.open(tmp_path / "t.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "texts", ".")
    for source in (tmp_path / "texts", tmp_path / "t.tar.gz", saved("t.zip", zipped(members))):
        with pytest.warns(PolysemeWarning) as warnings:
            corpus = prepare(source)
        assert corpus.document_names == ["a/1.txt", "a/3.txt", "b/2.txt"]
        assert corpus.document_offsets.tolist() == [0, 1, 1, 2]
        said = sorted(str(warning.message).split(":")[0] for warning in warnings)
        assert said == ["Skipped 1 binary file", "Skipped 1 hidden file"]


def test_an_archive_of_one_file_reads_as_that_file(saved):
    assert prepare(saved("t.zip", zipped({"a.txt": PLAIN}))).sizes()["documents"] == 6


def test_archives_nest_only_so_deep(saved):
    nested = zipped({"a.zip": zipped({"b.zip": zipped({"c.txt": PLAIN})})})
    assert counts(prepare(saved("t.zip", nested))) == PLAIN_COUNTS
    with pytest.raises(InputError, match="nest more than 3"):
        prepare(saved("u.zip", zipped({"t.zip": nested})))


def test_a_table_gives_documents_and_metadata(saved):
    rows = "".join(f'n{i};"otters swim; herons\nwait by the ""mill"""\r\n' for i in range(6))
    corpus = prepare(saved("a.csv", "id;text\r\n" + rows))
    assert counts(corpus) == dict.fromkeys(
        ["otters", "swim", "herons", "wait", "by", "the", "mill"], 6
    )
    assert corpus.document_names == corpus.metadata["id"].to_list() == [f"n{i}" for i in range(6)]


def test_null_text_is_skipped_and_reported(saved):
    rows = [{"text": "otters visit"}, {"text": None}] * 6
    with pytest.warns(PolysemeWarning, match="skipped 6 rows"):
        corpus = prepare(saved("a.jsonl", "\n".join(map(json.dumps, rows))))
    assert (len(corpus.document_names), counts(corpus)) == (6, {"otters": 6, "visit": 6})


def test_the_text_column_is_found_or_asked_for(saved):
    assert counts(prepare(saved("a.csv", "7,otters swim past the mill\n" * 6))) == PLAIN_COUNTS
    path = saved("b.csv", "n,question,answer\n1,who swims past here,otters swim past here\n")
    with pytest.raises(InputError, match=r"--text-column.*n, question, answer"):
        prepare(path)
    with pytest.raises(InputError, match="no column 'reply'"):
        prepare(path, text_column="reply")
    assert [s[0] for s in prepare(path, text_column=["Answer", 2]).sentences()] == ["otters", "who"]


def test_python_objects_keep_their_rows_in_place(tmp_path):
    pandas = pytest.importorskip("pandas")
    texts = ["Otters swim.", None, "Herons wait."]
    columns = [pl.Series(texts), pandas.Series(texts), pandas.Series(texts, dtype="string")]
    frames = [pl.DataFrame({"text": texts}), pandas.DataFrame({"text": texts})]
    for source in [texts, iter(texts), *columns, *frames]:
        assert prepare(source).document_offsets.tolist() == [0, 1, 1, 2]


def test_token_lists_are_taken_as_they_are():
    corpus = prepare(tokens for tokens in [["The", "U.S.", ","], [], ["New York", "a\u00a0b"]])
    assert list(corpus.sentences()) == [["The", "U.S.", ","], ["New_York", "a\u00a0b"]]


def test_a_list_of_words_is_text_even_if_one_names_a_file(saved, tmp_path, monkeypatch):
    saved("otter", "secret")
    monkeypatch.chdir(tmp_path)
    assert counts(prepare(["otter", "heron"])) == {"otter": 1, "heron": 1}


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PLAIN.encode())))
    assert cli("stats", "-", "--json").json["tokens"] == 30


@pytest.mark.parametrize("text", ["水獭在河里游泳。它们喜欢吃鱼。", "นากว่ายน้ำอยู่ในแม่น้ำทุกเช้า"])
def test_text_without_spaces_is_refused(text):
    with pytest.raises(InputError, match="without spaces"):
        prepare([text])


def test_segmented_text_passes():
    assert prepare(["水獭 在 河里 游泳。"]).sizes()["tokens"] == 4


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        ("Otters swim past the mill.", {}, InputError, "put it in a list"),
        ("absent.txt", {}, InputError, "absent.txt does not exist"),
        (["absent.txt", "gone.txt"], {}, InputError, "absent.txt does not exist"),
        ([], {}, InputError, "is empty"),
        (["..."], {}, InputError, "holds no words"),
        ([1, 2], {}, InputError, "type int"),
        ({"a": "b"}, {}, InputError, "from dict"),
        (["a b"], {"lower": True}, SettingError, "no option 'lower'"),
        (["a b"], {"documents": "page"}, SettingError, "one of auto"),
        (["a b"], {"phrase_threshold": 10}, SettingError, "phrase_threshold"),
        (["a b"], {"merge_entities": True}, SettingError, "needs a tagger"),
    ],
)
def test_mistakes_are_named(source, options, error, message):
    with pytest.raises(error, match=message):
        prepare(source, **options)


def test_an_empty_or_binary_file_is_named(cli, saved, tmp_path):
    for name, content, cause in [("e.txt", "", "is empty"), ("b.txt", b"\0\1", "is a binary file")]:
        outcome = cli("prepare", saved(name, content), "-o", tmp_path / "out")
        assert outcome.status == 1
        assert f"{name} {cause}" in outcome.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.txt", "e.txt"]


def tarred(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def test_a_zip_inside_a_tar(saved):
    corpus = prepare(saved("t.tar", tarred({"a.zip": zipped({"b.txt": PLAIN})})))
    assert (corpus.document_names, counts(corpus)) == (["a.zip/b.txt"], PLAIN_COUNTS)


@pytest.mark.parametrize("length", [1024, 1100, 1540])
def test_a_tar_that_is_cut_short_is_refused(saved, length):
    with pytest.raises(InputError, match="damaged"):
        prepare(saved("t.tar", tarred({"a.txt": b"One.", "b.txt": b"Second one."})[:length]))


def test_half_a_surrogate_pair_is_replaced(saved):
    corpus = prepare(saved("a.jsonl", r'{"id": "\ud800a", "\ud83d": 1, "text": "cut \ud83d"}'))
    assert (corpus.document_text(0), corpus.metadata.rows()) == ("cut ?", [("?a", "1")])


def test_stray_markup_and_padding_are_not_words(saved):
    text = 'Otters<br />swim&nbsp;past <a href="x">the</a> \x1b[32mmill\x1b[0m\0\n' * 6
    assert counts(prepare(saved("a.txt", text))) == PLAIN_COUNTS
    assert "<b>" in prepare(["a <b> c"], tokenized=True).vocabulary


def test_a_table_with_an_endless_line_is_refused(saved, monkeypatch):
    monkeypatch.setattr("polyseme.text.files.LONGEST_LINE", 1000)
    with pytest.raises(InputError, match="line of more than 1,000"):
        prepare(saved("a.csv", "text\n" + "a " * 1000))
