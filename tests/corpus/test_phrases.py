import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import concordance, load, prepare
from polyseme.corpus import phrases, rewriting
from polyseme.text.phrase_book import PhraseBook

FIXED = [
    "New York",
    "Bank of England",
    "New York Stock Exchange",
    "salt, pepper",
    "of the",
    "has been",
]


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(0)
    filler = [a + b for a in "bcdfghjklmnp" for b in "aeiou"]
    return [
        " ".join([*draw.choices(filler, k=4), fixed, *draw.choices(filler, k=4)]) + "."
        for fixed in FIXED * 20
    ]


@pytest.fixture(scope="module")
def corpus(texts):
    return prepare(texts, phrases=True)


def test_collocations_are_joined_but_not_across_commas_nor_from_connectors(corpus):
    joined = {word for word in corpus.vocabulary if "_" in word}
    assert joined == {"new_york", "bank_of_england", "new_york_stock_exchange"}


def test_the_threshold_is_normalised_pmi():
    texts = ["x y"] * 5 + ["x"] * 15 + ["y"] * 15 + ["z"] * 960
    score = np.log(5 * 1000 / (20 * 20)) / np.log(1000 / 5)
    assert phrases.learn_phrases(prepare(texts), score - 0.001, 5) == ["x y"]
    assert phrases.learn_phrases(prepare(texts), score + 0.001, 5) == []
    assert phrases.learn_phrases(prepare(texts), 0.1, 6) == []


def test_new_text_and_queries_get_the_same_phrases(corpus, texts, tmp_path):
    tokenizer = load(prepare(corpus, tmp_path / "c").path).tokenizer
    assert list(map(tokenizer.tokenize, texts)) == list(corpus.sentences())
    assert tokenizer.tokenize("It is new. York is old, New York") == [
        *["it", "is", "new", "york", "is", "old", "new_york"]
    ]
    assert len(corpus.positions("Bank of England")) == 20


def test_a_phrase_spans_its_words_and_does_not_hide_them(corpus):
    assert concordance(corpus, "bank of england")[0].keyword == "Bank of England"
    assert concordance(corpus, "york").total == 40


def test_counting_in_passes_and_blocks_changes_nothing(corpus, texts, monkeypatch):
    monkeypatch.setattr(phrases, "_TOKENS_A_PASS", 400)
    monkeypatch.setattr(rewriting, "_BLOCK_TOKENS", 100)
    again = prepare(prepare(texts), phrases=True)
    assert again.tokenizer == corpus.tokenizer
    assert list(again.sentences()) == list(corpus.sentences())


def test_a_corpus_without_phrases_is_unchanged():
    assert list(prepare(["Just one line"], phrases=True).sentences()) == [["just", "one", "line"]]


letters = st.sampled_from("abc")


@given(
    st.sets(st.lists(letters, min_size=2, max_size=4).map(" ".join)), st.lists(letters, min_size=1)
)
def test_the_book_takes_the_leftmost_longest_phrase(known, words):
    expected, rest = [], words
    while rest:
        size = next((n for n in (4, 3, 2) if " ".join(rest[:n]) in known), 1)
        expected.append("_".join(rest[:size]))
        rest = rest[size:]
    book, ids = PhraseBook(sorted(known)), np.array(["abc".index(w) for w in words], np.int32)
    joined, _ = book.join(ids, book.look_up("abc"), np.ones(len(ids), bool))
    assert [[*"abc", *book.tokens][word] for word in joined] == expected
