"""Text that is not English, in the files that people have."""

import pytest

from polyseme import InputError, PolysemeWarning, SettingError, Tokenizer, concordance, prepare

FRENCH = ["L’eau de la rivière est froide, et l'homme boit de l'eau."]


def test_elisions_are_parted_even_with_contractions():
    tokenizer = Tokenizer(language="fr", contractions=True)
    assert tokenizer.tokenize("l'eau don't") == ["l'", "eau", "do", "not"]


def test_a_stop_list_need_not_write_the_apostrophe():
    corpus = prepare(FRENCH, language="fr", stop_words=["L", "De", "La"])
    assert next(corpus.sentences())[:2] == ["eau", "rivière"]
    assert concordance(corpus, "eau de la rivière").total == 1


def test_only_english_stop_words_are_built_in():
    with pytest.raises(SettingError, match="only built-in list is 'english'"):
        prepare(FRENCH, language="fr", stop_words="french")


def test_french_read_as_english_draws_a_warning(recwarn):
    prepare(FRENCH, language="fr")
    prepare(["All's well, c'mon, it's five o'clock."])
    assert not recwarn
    with pytest.warns(PolysemeWarning, match="like l'eau.*--language"):
        prepare(FRENCH)


def test_hebrew_and_arabic_words_stay_whole():
    hebrew = ["\u05e6\u05d4\u05f4\u05dc", "\u05d2\u05f3\u05d5\u05df"]
    assert Tokenizer().tokenize(" ".join(hebrew)) == hebrew
    stretched = "\u0639\u0640\u0640\u0644\u0645 \u0640\u0640"
    assert Tokenizer().tokenize(stretched) == ["\u0639\u0644\u0645"]


@pytest.mark.parametrize("suffix", [".html", ".xml", ".rtf"])
def test_markup_is_not_taken_for_words(tmp_path, suffix):
    (tmp_path / "plain.txt").write_text("Bonjour.")
    page = tmp_path / f"page{suffix}"
    page.write_text("<html>&eacute;t&eacute;</html>")
    with pytest.warns(PolysemeWarning, match=f"Skipped 1 {suffix} file"):
        assert prepare(tmp_path).vocabulary.words == ["bonjour"]
    with pytest.raises(InputError, match="not plain text"):
        prepare(page)
    assert "html" in prepare(page, format="txt").vocabulary
