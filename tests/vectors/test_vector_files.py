"""Reading other tools' files, tidy or not."""

import gzip
import lzma
import pickle
import struct
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme as ps
from polyseme.vectors import binary_format, formats, text_format
from polyseme.vectors.subwords import Subwords

ROWS = "owl 1 0.5 -2\nelk 0.25 2 1\neel -1 0.75 4\n"
WORDS = ["owl", "elk", "eel"]
MATRIX = [[1, 0.5, -2], [0.25, 2, 1], [-1, 0.75, 4]]
BOM = "\ufeff"


def binary(words=(b"owl", b"elk", b"eel"), end=b"", matrix=MATRIX):
    rows = (w + b" " + struct.pack("<3f", *row) + end for w, row in zip(words, matrix, strict=True))
    return b"3 3\n" + b"".join(rows)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "sample"

    def load(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return formats.load_vectors(path, **options)

    return load


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        BOM + ROWS,
        ROWS.rstrip(),
        "3 3\n" + ROWS,
        BOM + "3 3\n" + ROWS,
        ("3 3\n" + ROWS).replace("\n", " \r\n"),
        ("\n3 3\n" + ROWS).replace("\n", "\n\n"),
        ("3 3\n" + ROWS).replace(" ", "\t"),
        ROWS.replace(" ", "  ").replace("\n", "\n  "),
        ROWS.replace("0.5", "+5.0E-1").replace("0.25", ".25"),
        gzip.compress(ROWS.encode(), mtime=0),
        lzma.compress(binary()),
        binary(),
        binary(end=b"\n"),
    ],
)
def test_every_layout_gives_the_same_vectors(read, content):
    vectors = read(content)
    assert (vectors.words, vectors.matrix.tolist()) == (WORDS, MATRIX)


@pytest.mark.parametrize("header", ["", "3 3\n"])
@pytest.mark.parametrize(
    "word", ["2", "new york", ". . .", "10\u00a0km", '"', "#", "nan", "a\x85b"]
)
def test_unusual_words_are_kept(read, header, word):
    vectors = read(header + ROWS.replace("owl", word))
    assert (vectors.words, vectors.matrix.tolist()) == ([word, "elk", "eel"], MATRIX)


@pytest.mark.parametrize(
    ("content", "message", "words"),
    [
        (ROWS + "owl 9 9 9\n", "repeats 'owl'", WORDS),
        (binary([b"owl", b"caf\xc3", b"eel"]), "word 2 ends inside", ["owl", "caf\ufffd", "eel"]),
        (ROWS.replace("elk", "route 66"), "line 2: 'route 66'", ["owl", "route 66", "eel"]),
    ],
)
def test_mended_files_warn(read, content, message, words):
    with pytest.warns(ps.PolysemeWarning, match=message):
        vectors = read(content)
    assert (vectors.words, vectors.matrix.tolist()) == (words, MATRIX)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("2 3\n" + ROWS, "declares 2 words, and 3 were found"),
        ("5 3\n" + ROWS, "declares 5 words, and 3 were found"),
        ("5 3\n", "declares 5 words, and 0 were found"),
        ("3 2\n" + ROWS, "declares 2 dimensions, and its rows have 3"),
        ("3 4\n" + ROWS, "line 2: expected 4 numbers"),
        ("3 3\n" + ROWS[:-8], "line 4: expected 3 numbers"),
        ("3 3\n" + ROWS.replace("2 1", "nan 1"), "line 3: the vector of 'elk' holds 'nan'"),
        ("3 3\n" + ROWS.replace("0.5", "0,5"), "line 2: the vector of 'owl' holds '0,5'"),
        (ROWS.replace("0.75", "1e99"), "line 3: the vector of 'eel' holds '1e99'"),
        (ROWS.replace("elk", "elk 0.1"), "line 2: there are more than 3 numbers"),
        (ROWS.replace("elk", "élan").encode("cp1252"), "word 2 .*--encoding"),
        (ROWS.encode("utf-16"), "UTF-16"),
        (ROWS.replace("\n", "\r"), "carriage returns"),
        ("0.1\t0.2\n0.3\t0.4\n", "not a vector file"),
        ("Otters swim past the mill.\n", "not a vector file"),
        (binary()[:-3], "declares 3 words, and 2 were found"),
        (b"2" + binary()[1:], "declares 2 words, and 3 were found"),
        (b"2000000000 60000" + binary()[3:], "declares 2,000,000,000 words"),
        (binary() + b"more", "4 bytes follow"),
        (binary(matrix=[[1, 1, 1], [1, np.nan, 1], [1, 1, 1]]), "'elk' is not finite"),
        (gzip.compress(ROWS.encode(), mtime=0)[:-9], "damaged"),
        (pickle.dumps({}), "is a pickle"),
        ("2000000000 60000\n", "declares 2,000,000,000 words, and 0"),
        ("99999999999 3\n" + ROWS, "declares 99,999,999,999 words"),
        ("3 999999999\n" + ROWS, "999,999,999 dimensions"),
        pytest.param("x" * 20_000 + " 1\n", "more than 10,000 bytes", id="long word"),
        pytest.param("x" * 5_000_000, "a line of more than", id="long line"),
    ],
)
def test_damage_is_named(read, content, message):
    with pytest.raises(ps.InputError, match=message):
        read(content)


def test_another_encoding_can_be_named(read):
    assert read(ROWS.replace("elk", "élan").encode("cp1252"), encoding="cp1252").words[1] == "élan"


def test_rows_and_line_numbers_survive_chunking(read, monkeypatch):
    monkeypatch.setattr(text_format, "CHUNK_BYTES", 20)
    monkeypatch.setattr(binary_format, "CHUNK_BYTES", 16 * 5)
    assert read(ROWS).matrix.tolist() == read(binary(end=b"\n")).matrix.tolist() == MATRIX
    with pytest.raises(ps.InputError, match="line 5"):
        read(ROWS + "\nyak 1\n")


@pytest.fixture(scope="module")
def fasttext_model(tmp_path_factory):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    sentences = [["otters", "swim", "past", "the", "café", "नदी"]] * 20
    model = fasttext.FastText(sentences, vector_size=4, bucket=50, workers=1, sample=0)
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    fasttext.save_facebook_model(model, str(path))
    return model.wv, path.read_bytes()


def test_fasttext_models_keep_their_subwords(read, fasttext_model):
    keyed, content = fasttext_model
    for vectors in (read(content), read(gzip.compress(content, mtime=0)), ps.from_gensim(keyed)):
        assert vectors.words == keyed.index_to_key
        assert vectors.vocabulary.counts.tolist() == [20] * 6
        np.testing.assert_allclose(vectors.matrix, keyed.vectors, atol=1e-6)
        np.testing.assert_allclose(vectors["Cafés"], keyed["Cafés"], atol=1e-6)
    with pytest.raises(ps.InputError, match="incomplete"):
        read(content[:500])


def test_a_damaged_subword_row_is_refused_when_it_is_used():
    subwords = Subwords(3, 3, 1, np.arange(1), np.float32([[np.nan]]))
    with pytest.raises(ps.InputError, match="subword of 'yak' is not finite"):
        ps.Vectors(["owl"], [[1]], subwords=subwords).similar("yak")


@given(st.data())
def test_corrupt_bytes_give_vectors_or_a_message(read, fasttext_model, data):
    samples = [ROWS.encode(), b"3 3\n" + ROWS.encode(), binary(), fasttext_model[1]]
    content = bytearray(data.draw(st.sampled_from(samples)))
    at = data.draw(st.integers(0, min(len(content), 200)))
    content[at : at + data.draw(st.integers(0, 4))] = data.draw(st.binary(max_size=4))
    with warnings.catch_warnings(action="ignore", category=ps.PolysemeWarning):
        try:
            assert np.isfinite(read(bytes(content)).matrix).all()
        except ps.InputError as error:
            assert "sample" in str(error)
