"""polyseme stats"""

from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_facts, show_json, show_rows
from polyseme.corpus import statistics

BAR_WIDTH = 30


def stats(
    inputs: Inputs,
    /,
    *,
    top: Annotated[int, Parameter(name=["--top", "-k"])] = 20,
    collocates: str | None = None,
    window: int = 5,
    text: TextFlags = DEFAULT_TEXT,
    threads: int | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Count documents, sentences and words; list collocates.

    Parameters
    ----------
    top
        How many words or collocates to list.
    collocates
        List the collocates of this word instead.
    window
        How many words on each side count as near, for collocates.
    threads
        How many cores to use. The default is all of them.
    """
    corpus = read_corpus(inputs, text, threads=threads)
    if collocates is not None:
        from polyseme.training.collocates import collocates as find_collocates

        show_rows(find_collocates(corpus, collocates, top, window=window, threads=threads), as_json)
        return
    counted = statistics.stats(corpus, top)
    histograms = {
        "document_lengths": statistics.histogram(counted.document_lengths),
        "sentence_lengths": statistics.histogram(counted.sentence_lengths),
    }
    if as_json:
        show_json({**counted.summary(), **histograms, "commonest": counted.commonest})
        return
    show_facts(counted.summary())
    for name, bins in histograms.items():
        show_rows(_bars(bins), title=f"\n{name.replace('_', ' ').capitalize()}, in tokens")
    rows = (asdict(word) | {"per_million": round(word.per_million)} for word in counted.commonest)
    show_rows(rows, title="\nCommonest words")


def _bars(bins: list[statistics.Bin]) -> list[dict[str, Any]]:
    most = max(bin.count for bin in bins)
    return [asdict(bin) | {"": "#" * round(BAR_WIDTH * bin.count / most)} for bin in bins]
