"""polyseme prepare"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_facts


def prepare(
    inputs: Inputs,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    text: TextFlags = DEFAULT_TEXT,
    threads: int | None = None,
    scheduler: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Turn text into a corpus that every other command opens at once.

    Parameters
    ----------
    output
        The folder to write.
    threads
        How many cores to use. The default is all of them.
    scheduler
        The address of a Dask scheduler whose workers share the work.
    """
    from polyseme.distributed import connect

    with connect(scheduler) as client:
        corpus = read_corpus(inputs, text, output=output, threads=threads, client=client)
    show_facts({"corpus": output, **corpus.sizes()}, as_json)
