"""polyseme senses label"""

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags
from polyseme.cli.output import JsonFlag, show_rows
from polyseme.cli.senses import flags
from polyseme.errors import warn


def label(
    model_path: flags.ModelPath,
    source: flags.Source,
    /,
    *,
    output: flags.Output,
    threshold: float | None = None,
    encoder: str | None = None,
    threads: int | None = None,
    scheduler: flags.Scheduler = None,
    uses: flags.UseFlags = flags.DEFAULT_USES,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Give each use its sense, with a confidence and the evidence.

    Parameters
    ----------
    output
        A table to write: the rows in order, with predicted, confidence and evidence added.
    threshold
        Give no answer below this confidence, from 0 to 1.
    encoder
        Where the model's encoder is now, if it has moved.
    threads
        By default, all the cores.
    """
    import polars as pl

    from polyseme.cli.senses import reading
    from polyseme.corpus.corpus import Corpus
    from polyseme.distributed import connect
    from polyseme.senses import SenseTable, load_model
    from polyseme.senses.rewriting import known_uses
    from polyseme.text.tables import check_table_output, write_table

    check_table_output(output, [source, model_path])
    model = load_model(model_path, encoder=encoder)
    if threshold is not None:
        model.set_params(threshold=threshold).check_settings()
    with connect(scheduler) as client:
        table = reading.open_source(source, uses, text, model)
        if isinstance(table, Corpus):
            found = known_uses(table, model, reading.aliases(uses), uses.inflections)
            table = SenseTable.of(found)
        labels = model.label(table.contexts, threads=threads, client=client)
    if unknown := model.unknown_rows(table.contexts):
        warn(table.describe(unknown, "have a word that the model does not know, and get no sense"))
    write_table(table.with_labels(labels), output)
    words = pl.Series([use.word for use in table.contexts])
    counts = labels.with_columns(word=words).group_by(
        "word", sense="predicted", maintain_order=True
    )
    tally = counts.agg(uses=pl.len(), mean_confidence=pl.mean("confidence").round(4))
    show_rows(tally.sort("word", -pl.col("uses").cast(int), "sense").to_dicts(), as_json)
