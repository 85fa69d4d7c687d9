"""polyseme senses induce"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags
from polyseme.cli.output import JsonFlag
from polyseme.cli.senses import flags
from polyseme.errors import InputError, SettingError

if TYPE_CHECKING:
    from polyseme.senses import SenseTable

Words = Annotated[
    tuple[str, ...],
    Parameter(name="WORD", help="By default, all of a table's, or a corpus's most ambiguous."),
]


def induce(
    source: flags.Source,
    words: Words = (),
    /,
    *,
    output: flags.OptionalOutput = None,
    model_path: flags.OptionalModel = None,
    method: Literal["clusters", "hyperlex"] = "clusters",
    k: flags.SenseCount = None,
    top: int = 10,
    lines: Annotated[int, Parameter(name="--show")] = 3,
    learning: flags.MethodFlags = flags.DEFAULT_METHOD,
    uses: flags.UseFlags = flags.DEFAULT_USES,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Find senses with no labels, and show each with its share, its words and typical lines.

    Parameters
    ----------
    output
        A table to write: every use, with predicted, confidence and evidence.
    model_path
        A folder to save the model in, to rename its senses or to label other text.
    method
        clusters groups context vectors; hyperlex finds the hubs of a co-occurrence graph.
    k
        The number of senses of each word. By default it is chosen, and may be one.
    top
        How many of a corpus's most ambiguous words to take when none is named.
    lines
        Typical lines to show for each sense.
    """
    from polyseme.cli.senses import reading
    from polyseme.cli.senses.showing import show_senses
    from polyseme.corpus.corpus import Corpus
    from polyseme.senses import summarize
    from polyseme.senses.rewriting import words_to_split
    from polyseme.senses.store import KIND
    from polyseme.storage.stores import check_store_output
    from polyseme.text.tables import check_table_output, write_table

    model = flags.estimator(method, learning, k=k)
    if top < 1 or lines < 0:
        raise SettingError("--top must be at least 1, and --show at least 0.")
    if output:
        check_table_output(output, [source, *filter(None, [learning.vectors])])
    if model_path:
        check_store_output(model_path, KIND, [source])
        if output and os.path.realpath(output) == os.path.realpath(model_path):
            raise SettingError("The table and the model need different paths.")
    table = reading.open_source(source, uses, text)
    if isinstance(table, Corpus):
        reading.learn_vectors_from(table, model)
        table = reading.find_uses(table, words or words_to_split(table, model, top), uses)
    model.fit(table.contexts[row] for row in _rows_of(table, words))
    labels = model.label(table.contexts)
    if output:
        write_table(table.with_labels(labels), output)
    if model_path:
        model.save(model_path)
    show_senses(summarize(table.contexts, labels["predicted"], lines=lines), as_json)


def _rows_of(table: SenseTable, words: tuple[str, ...]) -> list[int]:
    from polyseme.errors import listing
    from polyseme.senses.context import rows_by_word
    from polyseme.senses.spelling import fold

    rows = rows_by_word(table.contexts)
    if absent := [word for word in words if fold(word) not in rows]:
        raise InputError(f"The table has no row for {listing(absent)}. It has {listing(rows)}.")
    return [row for word in dict.fromkeys(map(fold, words)) or rows for row in rows[word]]
