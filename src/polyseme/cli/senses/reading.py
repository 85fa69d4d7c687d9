"""Turn a command's TABLE or INPUT into uses."""

from collections.abc import Iterable

from polyseme.cli.inputs import read_corpus
from polyseme.cli.senses.flags import UseOptions, pairs
from polyseme.corpus.corpus import Corpus
from polyseme.corpus.options import TextOptions
from polyseme.errors import SettingError
from polyseme.senses.model import SenseModel
from polyseme.senses.occurrences import contexts
from polyseme.senses.spelling import fold
from polyseme.senses.tables import SenseTable, is_sense_table, read_senses
from polyseme.text.files import format_suffix
from polyseme.text.records import TABLE_SUFFIXES


def open_source(
    source: str, uses: UseOptions, text: TextOptions, model: SenseModel | None = None
) -> SenseTable | Corpus:
    is_piped_table = source == "-" and text.format in ("csv", "tsv", "jsonl")
    is_word_table = uses.word and format_suffix(source) in TABLE_SUFFIXES
    if (
        is_piped_table
        or is_word_table
        or is_sense_table(source, _columns(uses, text), text.encoding)
    ):
        return open_table(source, uses, text, model)
    if uses.word or uses.where or uses.document_column:
        raise SettingError(
            f"{source} is text, and --word, --where and --document-column are for a table of uses."
        )
    return read_corpus([source], text)


def open_table(
    source: str, uses: UseOptions, text: TextOptions, model: SenseModel | None = None
) -> SenseTable:
    """Read a table, knowing the spellings that `model` learnt."""
    if text != TextOptions(
        encoding=text.encoding, text_column=text.text_column, format=text.format
    ):
        raise SettingError(
            "A sense table is read as it is: only --encoding and --text-column apply."
        )
    return read_senses(
        source,
        word=uses.word,
        columns=_columns(uses, text),
        aliases=aliases(uses, model),
        where=dict(pairs(uses.where, "COLUMN=VALUE")),
        encoding=text.encoding,
    )


def find_uses(corpus: Corpus, words: Iterable[str], uses: UseOptions) -> SenseTable:
    others = aliases(uses)
    return SenseTable.of(
        use
        for key, word in {fold(word): word for word in words}.items()
        for use in contexts(corpus, word, aliases=others.get(key, ()), inflections=uses.inflections)
    )


def aliases(uses: UseOptions, model: SenseModel | None = None) -> dict[str, list[str]]:
    found = {key: list(known.forms) for key, known in model.words_.items()} if model else {}
    for word, others in pairs(uses.alias, "WORD=OTHER,OTHER"):
        found.setdefault(fold(word), []).extend(filter(None, map(str.strip, others.split(","))))
    return found


def learn_vectors_from(corpus: Corpus, model: SenseModel) -> None:
    """A whole corpus gives better vectors than the sentences of one word."""
    if model.get_params().get("vectors", False) is None:
        model.set_params(vectors=corpus)


def _columns(uses: UseOptions, text: TextOptions) -> dict[str, str]:
    named = {
        "word": uses.word_column,
        "sense": uses.sense_column,
        "document": uses.document_column,
        "text": next(iter(text.text_column), None),
    }
    return {role: header for role, header in named.items() if header}
