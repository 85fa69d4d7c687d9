"""polyseme explore"""

import sys
from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags, as_sources
from polyseme.cli.output import JsonFlag, show_json


def explore(
    sources: Annotated[list[str], Parameter(name="INPUT|VECTORS", allow_leading_hyphen=False)],
    /,
    *,
    port: int | None = None,
    no_browser: bool = False,
    seed: int = 1,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Browse words, documents and senses in a web page that only this computer can reach.

    Parameters
    ----------
    sources
        Text or a corpus, any number of vectors, or both. Text alone gets vectors trained for it.
    port
        The port on 127.0.0.1. The default is 7659 if that is free; 0 takes any free one.
    no_browser
        Print the address without opening it.
    seed
        The seed of the maps, the clusters and the senses.
    """
    from polyseme.explorer import server

    def announce(address: str) -> None:
        if as_json:
            show_json({"address": address})
        else:
            print(f"The explorer is at {address}  (Ctrl-C stops it)")
        sys.stdout.flush()

    paths = as_sources(sources)
    server.explore(
        *paths, port=port, browser=not no_browser, ready=announce, seed=seed, **vars(text)
    )
