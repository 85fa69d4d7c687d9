import csv
import gzip

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import InputError, SettingError
from polyseme.text.files import read_lines, read_text
from polyseme.text.tables import LINE, read_table, read_words, write_table

ROWS = [("bank", "NA", 'the "bank", shut'), ("null", "", "café")]
CLEAN = 'word,sense,text\nbank,NA,"the ""bank"", shut"\nnull,,café\n'
BARE = 'word\tsense\ttext\nbank\tNA\tthe "bank", shut\nnull\t\tcafé\n'
SAVED = {
    "clean.csv": CLEAN.encode(),
    "bom-crlf.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac.csv": CLEAN.replace("\n", "\r").encode(),
    "semicolons.csv": 'word;sense;text\nbank;NA;"the ""bank"", shut"\nnull;;café'.encode(),
    "hint.csv": 'sep=|\nword|sense|text\nbank|NA|"the ""bank"", shut"\nnull||café'.encode(),
    "title.csv": ("My senses,,\n,,\n" + CLEAN + "\n,,\n").encode(),
    "capitals.csv": CLEAN.replace("word,sense,text", " Word, SENSE,Text ").encode(),
    "joined.csv": CLEAN.replace("null,", "word,sense,text\nnull,").encode(),
    "bare.tsv": BARE.encode(),
    "unicode.txt": BARE.encode("utf-16"),
    "excel.tsv": BARE.replace('the "bank", shut', '"the ""bank"", shut"').encode(),
    "misnamed.csv": BARE.encode(),
    "packed.tsv.gz": gzip.compress(BARE.encode()),
    "lines.jsonl": (
        b'{"word": "bank", "sense": "NA", "text": "the \\"bank\\", shut"}\n\n'
        b'{"word": "null", "sense": null, "text": "caf\\u00e9"}'
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    table = read_table(tmp_path / name, columns=["word", "sense", "text"])
    assert table.select("word", "sense", "text").rows() == ROWS


def test_workbooks_parquet_and_frames(tmp_path):
    frame = pl.DataFrame(ROWS, ["word", "sense", "text"], orient="row")
    frame.write_excel(tmp_path / "t.xlsx", position="A3")
    frame.write_parquet(tmp_path / "t[1].parquet")
    pandas = pytest.importorskip("pandas").DataFrame(frame.to_dict(as_series=False))
    for source in (tmp_path / "t.xlsx", tmp_path / "t[1].parquet", frame, pandas):
        assert read_table(source, columns=["word"]).drop(LINE).rows() == ROWS
    assert read_table(tmp_path / "t.xlsx", columns=["word"])[LINE].to_list() == [4, 5]


def test_bare_quote_marks_never_swallow_rows(tmp_path):
    texts = ['"Stop', "he said", 'go on"', '"Whole"', '"Half" of it']
    for count in (3, 4, 5):
        (tmp_path / "t.tsv").write_text("id\ttext\n" + "".join(f"1\t{t}\n" for t in texts[:count]))
        assert read_table(tmp_path / "t.tsv")["text"].to_list() == texts[:count]


def test_rows_know_their_lines_and_headerless_columns_their_numbers(tmp_path):
    (tmp_path / "t.csv").write_text('1,"two\nlines"\n\n2,one line\n')
    table = read_table(tmp_path / "t.csv")
    assert table.to_dict(as_series=False) == {
        "1": ["1", "2"],
        "2": ["two\nlines", "one line"],
        LINE: [1, 4],
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"id,text\n1,a\n2,b\n3,c,d\n", "line 4: 3 cells"),
        ("t.csv", b'id,text\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell is not closed"),
        ("t.csv", b"id,text\n1,caf\xe9\n", r"t\.csv, line 2.*--encoding"),
        ("t.csv", b"\n\n", "is empty"),
        ("t.jsonl", b'{"a": 1}\n{"a": \n', "line 2: not valid JSON"),
        ("t.jsonl", b"[" * 100_000, "not valid JSON"),
        ("t.parquet", b"PAR1 not really", "as Parquet"),
        ("t.xlsx", b"not a workbook", "as a workbook"),
        ("t.csv.gz", gzip.compress(b"id,text\n1,a\n" * 50)[:-12], "damaged"),
    ],
    ids=range(9),
)
def test_a_broken_table_names_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


def test_headers_can_keep_their_own_spelling(tmp_path):
    (tmp_path / "t.csv").write_text("Exported today\nWORD,Note\nbank,shut\n")
    assert read_table(tmp_path / "t.csv", columns=["word"]).columns == ["word", "Note", LINE]
    kept = read_table(tmp_path / "t.csv", columns=["word"], keep_headers=True)
    assert kept.columns == ["WORD", "Note", LINE]


def test_parquet_is_read_in_slices_and_damage_gives_one_message(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("polyseme.text.parquet.FIRST_ROWS", 2)
    file, frame = tmp_path / "t.parquet", pl.DataFrame({"id": [1, 2, 3], "text": ["a", "b", None]})
    frame.write_parquet(file, compression="uncompressed")
    assert read_table(file).rows() == [("1", "a", 1), ("2", "b", 2), ("3", "", 3)]
    whole, messages = file.read_bytes(), []
    for place in range(40, 80):  # Page headers, some of which make Polars panic.
        file.write_bytes(whole[:place] + b"\0" + whole[place + 1 :])
        try:
            assert read_table(file).height == 3
        except InputError as error:
            messages.append(str(error))
    assert messages
    assert all("as Parquet" in message and "\n" not in message for message in messages)
    assert capfd.readouterr().err == ""


cells = st.text("ab \t\n\",;'=-@1é#", max_size=8)


@given(
    st.lists(st.tuples(cells, cells), min_size=1), st.sampled_from([".tsv", ".csv.gz", ".jsonl"])
)
def test_a_written_table_reads_back_unchanged(tmp_path_factory, rows, suffix):
    path = tmp_path_factory.mktemp("table") / f"t{suffix}"
    frame = pl.DataFrame([(a, "x", b) for a, b in rows], ["word", "sense", "text"], orient="row")
    write_table(frame, path)
    assert read_table(path, columns=["word"]).drop(LINE).rows() == frame.rows()


def test_exported_cells_are_not_formulas(tmp_path):
    write_table(pl.DataFrame({"=a": ["=1+1", "@SUM(A1)", "-x", "+y", "-0.5"]}), tmp_path / "t.csv")
    written = [row[0] for row in csv.reader((tmp_path / "t.csv").read_text().splitlines())]
    assert written == ["'=a", "'=1+1", "'@SUM(A1)", "'-x", "'+y", "-0.5"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.txt", "\ufeff# mine\r\nnull \r\n\r\nNew York\r\nnull"),
        ("w.csv", "Word\nnull\nNew York\n"),
        ("w.tsv", "count\tterm\n1\tnull\n2\tNew York\n"),
    ],
)
def test_word_lists(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_words(tmp_path / name) == ["null", "New York"]


def test_decoding_errors_name_their_line_far_into_a_file(tmp_path):
    (tmp_path / "t.txt").write_bytes(b"a long enough line\r\n" * 50_000 + b"caf\xe9\n")
    with pytest.raises(InputError, match="line 50001:"):
        read_text(tmp_path / "t.txt")
    assert list(read_lines(tmp_path / "t.txt", "cp1252"))[-2:] == ["a long enough line", "café"]
    with pytest.raises(SettingError, match="not a known text encoding"):
        read_text(tmp_path / "t.txt", "base64")


def test_a_workbook_with_a_stray_far_cell_is_refused_at_once(tmp_path):
    with pytest.importorskip("xlsxwriter").Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD10000", "stray")
    with pytest.raises(InputError, match="reaches cell XFD10000"):
        read_table(tmp_path / "t.xlsx")


def test_a_workbook_with_an_odd_zip_version_is_still_read(tmp_path):
    pl.DataFrame({"text": ["otters"]}).write_excel(tmp_path / "t.xlsx")
    content = (tmp_path / "t.xlsx").read_bytes()
    at = content.index(b"PK\x01\x02") + 6  # The zip version that the first part needs.
    (tmp_path / "t.xlsx").write_bytes(content[:at] + b"\xe4" + content[at + 1 :])
    assert read_table(tmp_path / "t.xlsx", columns=["text"])["text"].to_list() == ["otters"]


def test_csv_beyond_ascii_is_marked_for_excel_and_reads_back(tmp_path):
    write_table(pl.DataFrame({"text": ["5 µg"], "sense": ["dose"]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbftext")
    assert read_table(tmp_path / "t.csv", columns=["text"])["text"].to_list() == ["5 µg"]
