"""polyseme senses rules"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.output import JsonFlag, show_rows
from polyseme.cli.senses import flags
from polyseme.errors import SettingError


def rules(
    model_path: flags.ModelPath,
    word: Annotated[str | None, Parameter(name="WORD", help="By default, every word.")] = None,
    /,
    *,
    k: flags.Count = 20,
    output: flags.OptionalOutput = None,
    encoding: flags.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a decision list's rules with their counts, or what another model goes by.

    Parameters
    ----------
    k
        How many rules to show for each word.
    output
        A table to write all the rules to. Edit a decision list's, and give it wherever a MODEL
        is asked for.
    """
    import polars as pl

    from polyseme.senses import load_model, rule_table
    from polyseme.senses.deciders import OTHERWISE
    from polyseme.text.tables import check_table_output, write_table

    if k < 1:
        raise SettingError(f"k must be at least 1, not {k}.")
    if output:
        check_table_output(output, [model_path])
    table = rule_table(load_model(model_path, encoding=encoding), word)
    if output:
        write_table(table, output)
    shown = pl.int_range(pl.len()).over("word") < k
    if "pattern" in table.columns:
        shown |= pl.col("pattern") == OTHERWISE
    show_rows(table.filter(shown).to_dicts(), as_json)
