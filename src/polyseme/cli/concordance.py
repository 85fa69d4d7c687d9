"""polyseme concordance"""

from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter
from rich.cells import cell_len

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_json
from polyseme.cli.terminal import printable
from polyseme.corpus import keywords
from polyseme.progress import note
from polyseme.text import labels


def concordance(
    source: Annotated[str, Parameter(name="INPUT")],
    word: str,
    /,
    *,
    limit: Annotated[int, Parameter(name=["--limit", "-n"])] = 25,
    everything: Annotated[bool, Parameter(name="--all")] = False,
    width: int = 40,
    sort: keywords.Order = "corpus",
    output: Annotated[str | None, Parameter(name=["--output", "-o"])] = None,
    text: TextFlags = DEFAULT_TEXT,
    threads: int | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a word in its contexts.

    Parameters
    ----------
    source
        A file, a folder, an archive, - for standard input, or a prepared corpus.
    word
        A word, a "phrase in quotes", a tagged word (run|VERB) or a sense (bank#river).
    limit
        How many lines to show.
    everything
        Show every line.
    width
        Characters of context on each side.
    sort
        Left and right sort by the neighbouring words; random is a repeatable sample.
    output
        Write every line to this table (.tsv, .csv, .jsonl or .parquet).
    threads
        How many cores to use. The default is all of them.
    """
    from polyseme.text.tables import check_table_output, write_table

    if output:
        check_table_output(output, [source])
    corpus = read_corpus([source], text, threads=threads)
    most = None if everything or output else limit
    found = keywords.concordance(corpus, word, limit=most, width=width, sort=sort)
    if not found.total:
        note(corpus.absence(word))
    elif output:
        import polars as pl

        write_table(pl.DataFrame(list(map(asdict, found))), output)
        note(f"Wrote {found.total:,} lines to {output}.")
    else:
        note(f"{len(found):,} of {found.total:,} uses.")
    if as_json:
        show_json(found.lines)
    elif not output:
        _show(found.lines)


def _show(lines: list[keywords.Line]) -> None:
    """Keywords stand in a column. A token with a tag or a sense is shown beside its line."""
    rows = [[printable(cell.replace("\n", " ")) for cell in _cells(line)] for line in lines]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        label = f"{row[2]}{gaps[2]}  " if widths[2] else ""
        print(f"{gaps[0]}{row[0]}{row[1]}{gaps[1]}  {label}{row[3]}")


def _cells(line: keywords.Line) -> list[str]:
    label = line.token if labels.bare(line.token) != line.token else ""
    return [line.left, f"[{line.keyword}]{line.right}", label, line.document]
