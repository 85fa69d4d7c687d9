"""polyseme report"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.documents import VectorsFlag
from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, as_sources
from polyseme.cli.output import JsonFlag, show_facts

Words = Annotated[tuple[str, ...], Parameter(consume_multiple=True, show_default=False)]


def report(
    inputs: Inputs,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    vectors: VectorsFlag = None,
    words: Words = (),
    senses: Words = (),
    k: Annotated[int | None, Parameter(name="-k")] = None,
    title: str | None = None,
    seed: int = 1,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Write statistics, neighbours, maps, clusters and senses as one HTML file.

    Parameters
    ----------
    output
        The .html file to write. It needs no network, and it quotes lines of the text.
    words
        Words whose neighbours to list. By default, a varied dozen.
    senses
        Words whose senses to show. By default, the most ambiguous.
    k
        The number of document clusters. By default it is chosen.
    title
        The heading. By default, the input's name.
    seed
        The seed of training, maps, clusters and senses.
    """
    from polyseme.explorer import report as reports

    reports.report(
        as_sources(inputs),
        output,
        vectors,
        words=words,
        senses=senses,
        k=k,
        title=title,
        seed=seed,
        **vars(text),
    )
    show_facts({"report": output}, as_json)
