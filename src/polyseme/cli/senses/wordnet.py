"""polyseme senses wordnet"""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_facts, show_rows
from polyseme.errors import InputError, SettingError
from polyseme.progress import note
from polyseme.storage.files import check_file_output
from polyseme.storage.stores import kind_of
from polyseme.text.files import format_suffix
from polyseme.text.records import TABLE_SUFFIXES
from polyseme.text.tables import check_table_output, write_table

if TYPE_CHECKING:
    from polyseme.corpus.corpus import Corpus
    from polyseme.lexicon.labelling import WordNetLabeller
    from polyseme.lexicon.wordnet import WordNet

_FILE_NAME = re.compile(r"-|\S*[/\\]\S*|.*\S\.\w{1,8}")
_SHOWN = ("word", "key", "confidence", "gloss")


def wordnet(
    inputs: Annotated[list[str], Parameter(name="TEXT|INPUT", allow_leading_hyphen=False)],
    /,
    *,
    output: Annotated[str | None, Parameter(name=["--output", "-o"])] = None,
    encoder: str | None = None,
    semcor: str | None = None,
    gold: str | None = None,
    list_senses: Annotated[bool, Parameter(name="--list")] = False,
    rank: bool = False,
    glosses: bool = False,
    k: Annotated[int, Parameter(name="-k")] = 30,
    wordnet_folder: str | None = None,
    download: bool = False,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Label every content word with its WordNet sense; or list, count and match senses.

    Parameters
    ----------
    inputs
        A text in quotes; or files, folders or a corpus; or an all-words .xml file.
    output
        Write a table here (.tsv, .csv, .jsonl, .parquet) or, under any other name, a key file.
    encoder
        Choose senses by context with this ONNX encoder. With none, each word gets its first sense.
    semcor
        SemCor's folder, whose examples make the encoder more accurate.
    gold
        Score the labels against this key file.
    list_senses
        List the senses of the words given.
    rank
        Rank the words of INPUT, or of saved vectors, by their number of senses.
    glosses
        Give the closest gloss to each sense in a table that `senses induce` wrote.
    k
        How many words --rank lists.
    wordnet_folder
        Where WordNet is, if not in NLTK's data.
    download
        Fetch WordNet into NLTK's data if it is missing.
    """
    from polyseme.lexicon import annotated, labelling
    from polyseme.lexicon.wordnet import WordNet

    labels = not (list_senses or rank or glosses)
    if list_senses + rank + glosses > 1 or (gold and not labels):
        raise SettingError("Choose one of --list, --rank, --glosses and --gold.")
    if k < 1:
        raise SettingError(f"k must be at least 1, not {k}.")
    labelling.check_semcor(semcor, encoder)
    as_keys = labels and output is not None and format_suffix(output) not in TABLE_SUFFIXES
    if output is not None:
        (check_file_output if as_keys else check_table_output)(
            output, [*inputs, *filter(None, [gold])]
        )
    answers = annotated.read_keys(gold) if gold else None
    lexicon = WordNet(wordnet_folder, download=download)
    if list_senses:
        return _deliver(_listed(lexicon, inputs), output, as_json)
    if rank:
        return _deliver(_ranked(lexicon, inputs, text)[:k], output, as_json)
    labeller = labelling.WordNetLabeller(lexicon, encoder, semcor)
    if glosses:
        return _deliver(_matched(labeller, inputs, text.encoding), output, as_json)

    if all(format_suffix(name) == ".xml" for name in inputs):
        table = labeller.table([t for name in inputs for t in annotated.read_all_words(name)])
    else:
        table = labeller.table(_corpus(inputs, text))
    if table.is_empty():
        raise InputError("The text has no noun, verb, adjective or adverb that WordNet knows.")
    table = table.with_columns(table["confidence"].round(4))
    known = table.select("id", "key").drop_nulls()
    facts: dict[str, Any] = {"words": len(table), "labelled": known["id"].n_unique()}
    if answers:
        facts |= vars(annotated.score_keys(dict(known.iter_rows()), answers))
    if output and as_keys:
        if table["id"].n_unique() < len(table):
            raise InputError("A key file needs distinct ids. Label one XML file at a time.")
        annotated.write_keys(dict(known.iter_rows()), output)
    elif output:
        write_table(table, output)
    elif not answers:
        return show_rows((table if as_json else table.select(_SHOWN)).to_dicts(), as_json)
    return show_facts(facts | ({"output": output} if output else {}), as_json)


def _corpus(inputs: list[str], text: TextFlags) -> Corpus:
    """Arguments are the text itself, unless one is a file or looks like a mistyped one."""
    from polyseme.corpus.preparation import prepare

    if any(os.path.exists(name) or _FILE_NAME.fullmatch(name) for name in inputs):
        return read_corpus(inputs, text)
    if len(" ".join(inputs).split()) == 1:
        note(f"No file is named {inputs[0]}, so that word itself is labelled.")
    return prepare(iter([" ".join(inputs)]), **vars(text))


def _listed(lexicon: WordNet, words: list[str]) -> list[dict[str, Any]]:
    rows = []
    for word in words:
        if not (senses := lexicon.senses(word)):
            raise InputError(f"WordNet does not have '{word}'.")
        note(f"{word}: {lexicon.count(word)} senses")
        names = ("lemma", "pos", "number", "count", "key", "gloss")
        rows += [{name: getattr(sense, name) for name in names} for sense in senses]
    return rows


def _ranked(lexicon: WordNet, inputs: list[str], text: TextFlags) -> list[dict[str, Any]]:
    from polyseme.vectors.vectors import KIND, Vectors

    is_vectors = len(inputs) == 1 and kind_of(inputs[0]) == KIND
    source = Vectors.load(inputs[0]) if is_vectors else read_corpus(inputs, text)
    return [vars(entry) for entry in lexicon.rank(source.vocabulary)]


def _matched(
    labeller: WordNetLabeller, inputs: list[str], encoding: str | None
) -> list[dict[str, Any]]:
    from polyseme.lexicon.glosses import closest_glosses
    from polyseme.senses.tables import read_senses

    uses = []
    senses: list[str | None] = []
    for name in inputs:
        table = read_senses(name, encoding=encoding)
        uses += table.contexts
        predicted = table.frame.get_column("predicted", default=None)
        senses += table.senses if predicted is None else predicted.to_list()
    if not any(senses):
        raise InputError("No row has a sense or a predicted sense. Run `senses induce` first.")
    return [vars(match) for match in closest_glosses(labeller, uses, senses)]


def _deliver(rows: list[dict[str, Any]], output: str | None, as_json: bool) -> None:
    if output is None:
        return show_rows(rows, as_json)
    import polars as pl

    write_table(pl.DataFrame(rows, infer_schema_length=None), output)
    return show_facts({"rows": len(rows), "output": output}, as_json)
