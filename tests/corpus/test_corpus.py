import gc
import pickle
import textwrap
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from polyseme import Corpus, SettingError, StoreError, load, prepare
from polyseme.corpus import preparation, rewriting
from polyseme.corpus.writing import TokenWriter
from polyseme.storage.arrays import GrowingArray
from polyseme.storage.stores import Draft
from polyseme.text import files, pieces

TEXTS = ["İzmir’s café is shut.  The bank is not!", "", "नदी 😀 bank. By the BANK."]


@pytest.fixture
def corpus():
    return prepare(TEXTS)


def contents(corpus):
    sentences = map(corpus.sentence_text, range(len(corpus.sentence_offsets) - 1))
    documents = map(corpus.document_text, range(len(corpus.document_names)))
    where = corpus.locate(np.arange(len(corpus.ids)))
    return [
        corpus.vocabulary.words,
        corpus.document_names,
        *map(list, (corpus.sentences(), sentences, documents, corpus.document_offsets)),
        *map(list, (where.start, where.end, where.document)),
    ]


def test_ids_go_by_falling_count(corpus):
    assert corpus.vocabulary.words[:3] == ["bank", "is", "the"]
    assert np.array_equal(np.bincount(corpus.ids), corpus.vocabulary.counts)


def test_a_word_leads_back_to_what_was_written(corpus):
    where = corpus.locate(corpus.positions("Bank"))
    places = zip(where.sentence, where.start, where.end, strict=True)
    assert [corpus.sentence_text(s)[a:b] for s, a, b in places] == ["bank", "bank", "BANK"]
    assert where.document.tolist() == [0, 2, 2]
    assert len(corpus.locate(corpus.positions("absent")).start) == 0


@given(st.lists(st.text("aİé😀 .!?\"(\n\t\x1c\u2028'न", max_size=30), max_size=5), st.booleans())
@example(["\u2028"], True)
def test_any_text_is_kept_and_every_token_is_found_in_it(texts, tokenized):
    texts = ["First word", *texts]
    corpus = prepare(texts, tokenized=tokenized, threads=1)
    assert [corpus.document_text(d) for d in range(len(texts))] == texts
    where = corpus.locate(np.arange(len(corpus.ids)))
    places = zip(where.sentence, where.start, where.end, strict=True)
    written = corpus.tokenizer.fold([corpus.sentence_text(s)[a:b] for s, a, b in places])
    expected = [(d, t) for d, text in enumerate(texts) for t in corpus.tokenizer.tokenize(text)]
    assert list(zip(where.document, written, strict=True)) == expected


PARAGRAPH = "Ötters swim past the old mill every morning. Herons wait for them by the weir all day."
LAYOUTS = {
    "wrapped": (textwrap.fill(PARAGRAPH, 30) + "\n\n") * 9,
    "lines": f"{PARAGRAPH}\n{PARAGRAPH}\n\n{PARAGRAPH}\n" * 4,
    "long lines": ("ötter heron " * 70 + "\n") * 3 + "\n" + "weir " * 90,
}


@pytest.mark.parametrize("unit", ["file", "block", "line"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [97, 128, 200])
def test_where_a_stream_is_cut_changes_nothing(tmp_path, monkeypatch, layout, unit, size):
    (tmp_path / "a.txt").write_text(LAYOUTS[layout], "utf-8")
    options = {"documents": unit, "lines": "wrapped" if layout == "wrapped" else "separate"}
    whole = contents(prepare(tmp_path / "a.txt", **options))
    monkeypatch.setattr(files, "BLOCK_BYTES", size)
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", size)
    monkeypatch.setattr(preparation, "BATCH_CHARACTERS", size)
    monkeypatch.setattr("polyseme.corpus.writing.WAITING_TOKENS", 0)
    assert contents(prepare(tmp_path / "a.txt", threads=2, **options)) == whole


def test_lines_that_share_a_piece_stay_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "RUN_CHARACTERS", 12)
    file = tmp_path / 'say "a".md'
    file.write_text("\n```\nÖtters swim\n \t\n\nherons\n```\nwait\n\n", "utf-8")
    corpus = prepare(file, documents="line")
    assert corpus.document_names == [f"{file.name}:{line}" for line in range(1, 9)]
    texts = ["", "```", "Ötters swim", "", "", "herons", "```", "wait"]
    assert list(map(corpus.document_text, range(8))) == texts
    assert list(corpus.sentences()) == [["ötters", "swim"], ["herons"], ["wait"]]


def test_items_keep_their_places_among_their_neighbours():
    items = ["a", " ", None, "b\nc", "d\r\n", "e " * 9000, "f", "g"]
    corpus = prepare(items)
    assert corpus.document_names == list("01234567")
    expected = [(item or "").replace("\r", "") for item in items]
    assert list(map(corpus.document_text, range(8))) == expected


def test_one_line_of_200_000_tokens_is_one_sentence(tmp_path):
    (tmp_path / "a.txt").write_text("ba be bi bo bu " * 39_980 + "otter heron " * 50 + "\n")
    corpus = prepare(tmp_path / "a.txt")
    assert corpus.sentence_offsets.tolist() == [0, 200_000]
    assert len(corpus.positions("heron")) == 50


def test_memory_does_not_follow_the_text(monkeypatch):
    monkeypatch.setattr(preparation, "BATCH_CHARACTERS", 1 << 15)
    monkeypatch.setattr("polyseme.storage.arrays.BLOCK", 1 << 12)
    monkeypatch.setattr("polyseme.corpus.writing.WAITING_TOKENS", 1 << 12)
    peaks = []
    for documents in (50, 500):
        tracemalloc.start()
        prepare((PARAGRAPH * 50 for _ in range(documents)), threads=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


def test_offsets_pass_two_to_the_31(tmp_path, monkeypatch):
    monkeypatch.setattr(GrowingArray, "__len__", lambda _: 2**31)
    far = np.array([2**33, 2**33 + 2])
    with TokenWriter(Draft(tmp_path)) as writer:
        writer.add_places(far, far + 1, np.array([0, 1]))
    assert np.load(tmp_path / "sentence_offsets.npy").tolist() == [2**31, 2**31 + 1]
    assert np.load(tmp_path / "token_starts.npy").tolist() == far.tolist()


def test_dask_workers_give_the_local_result(dask_client, monkeypatch):
    monkeypatch.setattr(preparation, "BATCH_CHARACTERS", 100)
    texts = [f"{text} Number {n}." for n in range(10) for text in TEXTS]
    spread = prepare(texts, stem=True, client=dask_client)
    assert contents(spread) == contents(prepare(texts, stem=True))


def test_the_scheduler_flag(cli, dask_client, tmp_path):
    (tmp_path / "a.txt").write_text(PARAGRAPH, "utf-8")
    flags = ["--scheduler", dask_client.scheduler.address, "--json"]
    assert cli("prepare", tmp_path / "a.txt", "-o", tmp_path / "c", *flags).json["tokens"] == 17


def test_saving_loading_and_passing_through(corpus, tmp_path):
    before, temporary = contents(corpus), corpus.path
    corpus.save(tmp_path / "c")
    corpus.save(tmp_path / "c")
    gc.collect()
    assert not temporary.exists()
    assert prepare(corpus) is corpus
    for opened in (
        load(tmp_path / "c"),
        prepare(tmp_path / "c"),
        pickle.loads(pickle.dumps(corpus)),
    ):
        assert contents(opened) == before
    with pytest.raises(SettingError, match="already prepared, so --stem"):
        prepare(tmp_path / "c", stem=True)


def test_a_version_1_corpus_still_opens():
    corpus = Corpus.load(Path(__file__).with_name("version-1.corpus"))
    assert list(corpus.sentences()) == [["otters", "swim"], ["the", "café", "is", "shut"]]
    assert corpus.sentence_text(1) == "The café is shut."
    assert corpus.metadata.rows() == [("a", "1999"), ("b", "2001")]
    assert corpus.locate(corpus.positions("shut")).start.tolist() == [12]


def test_relabelling_keeps_the_text(corpus, monkeypatch):
    monkeypatch.setattr(rewriting, "_BLOCK_TOKENS", 3)
    labelled = corpus.relabel(corpus.positions("bank")[::-1], ["bank#river"] * 2 + ["bank#money"])
    assert "bank" not in labelled.vocabulary
    assert labelled.positions("bank#money").tolist() == [5]
    assert np.array_equal(labelled.positions("bank"), corpus.positions("bank"))
    assert contents(labelled)[3:] == contents(corpus)[3:]


def test_rare_words_become_one_token(corpus):
    for result in (corpus.with_unknown(3), prepare(TEXTS, unknown_below=3)):
        assert result.vocabulary.words == ["<unk>", "bank"]
        assert result.vocabulary.counts.tolist() == [10, 3]


def test_stop_words_by_name_file_or_list(tmp_path):
    (tmp_path / "stop.txt").write_text("The\nis\n")
    for stop_words in ("english", tmp_path / "stop.txt", ["the", "IS"]):
        assert prepare(["The otter is wet"], stop_words=stop_words).vocabulary.words == [
            "otter",
            "wet",
        ]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("ids", lambda ids: ids + 1),
        ("ids", lambda ids: ids - 1),
        ("ids", lambda ids: ids[:-1]),
        ("ids", lambda ids: ids.astype(np.int64)),
        ("counts", lambda counts: counts[::-1]),
        ("sentence_offsets", lambda offsets: offsets * 2),
        ("sentence_offsets", lambda offsets: offsets[[0, 2, 1, 3, 4]]),
        ("document_offsets", lambda offsets: offsets + 1),
    ],
)
def test_arrays_that_disagree_are_refused_even_with_right_checksums(corpus, name, change):
    def write(draft):
        draft.array(name, change(np.load(corpus.store.file(f"{name}.npy"))))
        corpus.store.copy_into(draft)

    with pytest.raises(StoreError, match="is damaged"):
        contents(Corpus.written(write))


def test_a_corpus_without_its_manifest_is_not_read_as_a_folder_of_text(corpus):
    (corpus.path / "manifest.json").write_text("{")
    with pytest.raises(StoreError, match="no valid manifest"):
        prepare(corpus.path)
