"""polyseme senses train"""

from collections import Counter
from typing import Literal

from polyseme.cli.output import JsonFlag, show_rows
from polyseme.cli.senses import flags
from polyseme.corpus.options import TextOptions


def train(
    table: flags.Table,
    /,
    *,
    output: flags.Output,
    method: Literal["linear", "sparse", "decision-list"] = "linear",
    text_column: flags.TextColumn = None,
    encoding: flags.Encoding = None,
    learning: flags.MethodFlags = flags.DEFAULT_METHOD,
    uses: flags.UseFlags = flags.DEFAULT_USES,
    as_json: JsonFlag = False,
) -> None:
    """Learn each word's senses from a table of labelled uses.

    Parameters
    ----------
    output
        The folder to save the model in.
    method
        linear is the most accurate; sparse leaves out its context vectors; decision-list gives
        rules that can be read and edited.
    """
    from polyseme.cli.senses.reading import open_table
    from polyseme.senses.spelling import fold
    from polyseme.senses.store import KIND
    from polyseme.storage.stores import check_store_output

    model = flags.estimator(method, learning)
    check_store_output(output, KIND, [table])
    text = TextOptions(encoding=encoding, text_column=[text_column] if text_column else ())
    rows = open_table(table, uses, text)
    model.fit(rows.contexts, rows.senses).save(output)
    counts = Counter(zip((fold(use.word) for use in rows.contexts), rows.senses, strict=True))
    show_rows(
        (
            {"word": known.word, "sense": sense, "uses": counts[key, sense]}
            for key, known in model.words_.items()
            for sense in known.senses
        ),
        as_json,
    )
