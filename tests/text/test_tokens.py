import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme import InputError, SettingError, Tokenizer
from polyseme.text import interning, layout, scanner

texts = st.text(
    st.sampled_from("abİI é\u0301ß.,'’-_9\n\tनदी😀\u00ad") | st.characters(), max_size=60
)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t say don't", ["don't", "say", "don't"]),
        ("नदी में पानी है।", ["नदी", "में", "पानी", "है"]),
        ("İzmir ılık izmir", ["izmir", "ılık", "izmir"]),
        (unicodedata.normalize("NFD", "Café crème"), ["café", "crème"]),
        ("The U.S. paid 1,000.50 in 1999.", ["the", "u.s", "paid", "1,000.50", "in", "1999"]),
        ("COVID-19 is well-known", ["covid-19", "is", "well", "known"]),
        ("_stress_ snake_case 'quoted'", ["stress", "snake_case", "quoted"]),
        ("ef\u00adﬁcient no\u00a0break", ["efficient", "no", "break"]),
        ("می\u200cروم", ["می\u200cروم"]),
        ("ΟΔΟΣ οδος", ["οδος", "οδος"]),
        ("... 😀 !", []),
    ],
)
def test_default_tokens(text, tokens):
    assert Tokenizer().tokenize(text) == tokens


@pytest.mark.parametrize(
    ("settings", "text", "tokens"),
    [
        ({"lowercase": False}, "The Otter", ["The", "Otter"]),
        ({"tokenized": True}, "A, 10\u00a0km\tb’", ["A,", "10\u00a0km", "b’"]),
        ({"stop_words": ("THE",)}, "The otter", ["otter"]),
        ({"stem": True}, "running otters", ["run", "otter"]),
        ({"contractions": True}, "We can't, it's Al's", ["we", "can", "not", "it", "is", "al's"]),
        ({"language": "fr"}, "L’eau d'aujourd'hui", ["l'", "eau", "d'", "aujourd'hui"]),
        ({"language": "tr"}, "ILIK İzmir", ["ılık", "izmir"]),
    ],
)
def test_options_apply_and_survive_json(settings, text, tokens):
    assert Tokenizer.from_json(Tokenizer(**settings).to_json()).tokenize(text) == tokens


@pytest.mark.parametrize(
    ("query", "spelling"),
    [
        (" New  York ", "new_york"),
        ("U.S.", "u.s"),
        ("Bank#River", "bank#River"),
        ("Run|verb", "run|VERB"),
        ("C++", "c++"),
        ("<unk>", "<unk>"),
    ],
)
def test_queries_are_spelt_as_the_corpus_is(query, spelling):
    assert Tokenizer().normalize(query) == spelling


@given(st.lists(texts, max_size=4))
def test_spans_lead_back_to_each_token(batch):
    tokenizer = Tokenizer()
    scan = tokenizer.scan(batch)
    words = [scan.words[word] for word in scan.ids]
    written = [batch[t][a:b] for t, a, b in zip(scan.text, scan.starts, scan.ends, strict=True)]
    assert tokenizer.fold(written) == words
    assert [words[a:b] for a, b in pairwise(scan.offsets)] == list(map(tokenizer.tokenize, batch))


@given(texts)
def test_no_letter_or_digit_is_lost(text):
    def content(characters):
        return [c for c in characters if unicodedata.category(c)[0] in "LN" and c != "\u02bc"]

    assert content("".join(scanner.scan_words(text).tolist())) == content(text)


# In a text of kinds: a is a letter, 9 a digit and m a combining mark.
JOINER = r"_(?=[a9])|'(?=a)|(?<=9)[.,](?=9)|(?<!9)-(?=9)"
WORD = re.compile(rf"(?:[a9][am9]*+(?:{JOINER})|(?<!')a\.(?=a(?![am9])))*[a9][am9]*")


@given(st.text("aaa9m_'.,- ", max_size=30))
def test_the_scanner_follows_its_grammar(kinds):
    tokens = scanner.scan_words(kinds.replace("m", "\u0301"))
    spans = list(zip(tokens.starts, tokens.ends, strict=True))
    assert spans == [found.span() for found in WORD.finditer(kinds)]


@settings(max_examples=1000)
@given(st.text("aaB9_'...,- \n", max_size=20))
def test_short_ascii_text_follows_the_same_rules(text):
    assert scanner.ASCII_WORD.findall(text) == scanner.scan_words(text).tolist()


@given(st.lists(st.text("ab", max_size=3).map("\0é😀abc".join) | st.text("ab", max_size=18)))
def test_arrays_number_words_as_a_dict_does(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(interning, "FEW_SPANS", 1)
        tokens = scanner.scan_words(" ".join(words * 2), split_on_spaces=True)
    distinct, ids = interning.intern(filter(None, words * 2))
    assert (tokens.words, tokens.ids.tolist()) == (distinct, ids.tolist())


@given(texts, st.booleans(), st.booleans())
def test_the_readable_copy_keeps_every_offset(text, wrapped, markdown):
    assert len(layout.readable(text, wrapped, markdown)) == len(text)


def test_limits_and_nonsense_are_refused():
    with pytest.raises(InputError, match="limit is 10,000"):
        Tokenizer().tokenize("a" * 10_001)
    with pytest.raises(SettingError, match="language"):
        Tokenizer(language="English")
    with pytest.raises(SettingError, match="Stemming"):
        Tokenizer(language="zu", stem=True)
