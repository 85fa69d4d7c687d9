"""What we write comes back unchanged, here and in other tools."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import polyseme as ps
from polyseme.text.tokens import Tokenizer
from polyseme.vectors import export

FILES = ["word2vec", "word2vec-binary", "glove"]
VERSION_1 = Path(__file__).with_name("version-1.vectors")
WORD = st.text(st.characters(exclude_categories=["Z", "Cc", "Cs", "Cf"]), min_size=1, max_size=6)


@pytest.fixture
def vectors():
    words = ["the", "café", "run|VERB", "snake_case|NOUN", "a|b|SYM", '"', "नदी", "3.5"]
    matrix = np.random.default_rng(0).normal(size=(8, 5)) * np.logspace(-9, 3, 5)
    return ps.Vectors(ps.Vocabulary(words, range(8, 0, -1)), matrix, Tokenizer(), None, {"seed": 1})


def assert_same(words, matrix, vectors):
    assert list(words) == vectors.words
    np.testing.assert_array_equal(matrix, vectors.matrix)


@pytest.mark.parametrize("to", [*FILES, "polyseme"])
@given(words=st.lists(WORD, min_size=2, max_size=5, unique=True), data=st.data())
def test_round_trips_are_exact(tmp_path_factory, to, words, data):
    shape = (len(words), data.draw(st.integers(1, 4)))
    matrix = data.draw(arrays(np.float32, shape, elements=st.floats(-(2**50), 2**50, width=32)))
    vectors, path = ps.Vectors(words, matrix), tmp_path_factory.mktemp("trip") / "out"
    ps.export(vectors, path, to)
    back = ps.load(path)
    assert_same(back.words, back.matrix, vectors)


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("to", FILES)
def test_gensim_reads_what_we_write(tmp_path, vectors, to, suffix):
    models = pytest.importorskip("gensim.models")
    ps.export(vectors, path := tmp_path / f"out{suffix}", to)
    keyed = models.KeyedVectors.load_word2vec_format(
        str(path), binary=to == "word2vec-binary", no_header=to == "glove"
    )
    assert_same(keyed.index_to_key, keyed.vectors, vectors)


@pytest.mark.parametrize("binary", [False, True])
def test_we_read_what_gensim_writes(tmp_path, vectors, binary):
    pytest.importorskip("gensim")
    keyed = ps.to_gensim(vectors)
    keyed.save_word2vec_format(str(tmp_path / "out"), binary=binary)
    for back in (ps.load(tmp_path / "out"), ps.from_gensim(keyed)):
        assert_same(back.words, back.matrix, vectors)
    assert keyed.get_vecattr("the", "count") == ps.from_gensim(keyed).vocabulary.counts[0] == 8


def test_spacy_init_vectors_reads_what_we_write(tmp_path, vectors):
    spacy = pytest.importorskip("spacy")
    from typer.testing import CliRunner

    ps.export(vectors, tmp_path / "out.txt", "word2vec")
    command = ["init", "vectors", "en", str(tmp_path / "out.txt"), str(tmp_path / "pipeline")]
    assert CliRunner().invoke(spacy.cli.app, command).exit_code == 0
    vocabulary = spacy.load(tmp_path / "pipeline").vocab
    assert_same(vectors.words, [vocabulary.get_vector(word) for word in vectors], vectors)


def test_projector_metadata_has_a_header_only_with_counts(tmp_path, vectors):
    ps.export(vectors, tmp_path / "counted", "projector")
    lines = (tmp_path / "counted/metadata.tsv").read_text("utf-8").splitlines()
    assert lines[:2] == ["word\tcount", "the\t8"]
    matrix = np.loadtxt(tmp_path / "counted/vectors.tsv", np.float32, delimiter="\t")
    assert_same([line.split("\t")[0] for line in lines[1:]], matrix, vectors)
    ps.export(ps.Vectors(vectors.words, matrix), tmp_path / "bare", "projector")
    assert (tmp_path / "bare/metadata.tsv").read_text("utf-8").splitlines() == vectors.words


def test_spaces_become_underscores_unless_words_would_merge(tmp_path):
    with pytest.warns(ps.PolysemeWarning, match="new_york"):
        ps.export(ps.Vectors(["new york", "a"], np.eye(2)), tmp_path / "out")
    with pytest.raises(ps.InputError, match="another word"):
        ps.export(ps.Vectors(["a b", "a_b"], np.eye(2)), tmp_path / "out")
    assert ps.load(tmp_path / "out").words == ["new_york", "a"]


@pytest.mark.parametrize("to", [*FILES, "projector", "polyseme"])
@pytest.mark.parametrize(
    "content", ["Chapter 1\n", "sun moon 4.5\nsun cup 1.0\n", "3 4\nmy notes\n"]
)
def test_other_files_are_never_replaced(tmp_path, vectors, to, content):
    (path := tmp_path / "notes.txt").write_text(content)
    with pytest.raises(ps.StoreError):
        ps.export(vectors, path, to)
    assert path.read_text() == content


@pytest.mark.parametrize("to", FILES)
def test_an_export_replaces_an_old_one_whole_or_not_at_all(tmp_path, vectors, to, monkeypatch):
    ps.export(ps.Vectors(["a", "b"], np.eye(2)), path := tmp_path / "out", to)
    ps.export(vectors, path, to)

    def fill_the_disk(stream, *_):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export, "write_text_vectors", fill_the_disk)
    monkeypatch.setattr(export, "write_binary_vectors", fill_the_disk)
    with pytest.raises(ps.StoreError, match="No space"):
        ps.export(ps.Vectors(["c"], [[1]]), path, to)
    assert ps.load(path).words == vectors.words
    assert list(tmp_path.iterdir()) == [path]


def test_a_store_keeps_everything_and_is_memory_mapped(tmp_path, vectors):
    vectors.save(tmp_path / "v")
    back = ps.load(tmp_path / "v")
    assert (back.tokenizer, back.provenance) == (vectors.tokenizer, {"seed": 1})
    assert back.vocabulary.counts.tolist() == vectors.vocabulary.counts.tolist()
    assert not back.matrix.flags.writeable and not back.matrix.flags.owndata


def test_version_1_stores_still_open():
    vectors = ps.load(VERSION_1)
    assert vectors["Otter"].tolist() == [1, 0.5]
    assert vectors["otters"].tolist() == [2, 1]
    assert vectors.vocabulary.counts.tolist() == [7, 3]


@pytest.mark.parametrize("part", ["matrix", "words", "counts", "subword_matrix", "manifest"])
@pytest.mark.parametrize("damage", [lambda data: data[:-4], lambda data: data[:-4] + b"1111"])
def test_a_damaged_store_is_refused(tmp_path, part, damage):
    file = next(Path(shutil.copytree(VERSION_1, tmp_path / "v")).glob(f"{part}.*"))
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ps.StoreError, match=part):
        ps.load(tmp_path / "v")
