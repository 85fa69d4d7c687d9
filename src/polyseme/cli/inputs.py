"""The input and the reading options that every command on text shares."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from polyseme.corpus.options import TextOptions

if TYPE_CHECKING:
    from polyseme.corpus.corpus import Corpus

Inputs = Annotated[
    list[str],
    Parameter(
        name="INPUT",
        help="Files, folders, archives, - for standard input, or a prepared corpus.",
        allow_leading_hyphen=False,
    ),
]
TextFlags = Annotated[TextOptions, Parameter(name="*", group="Reading text")]
DEFAULT_TEXT = TextOptions()


def read_corpus(inputs: list[str], text: TextOptions = DEFAULT_TEXT, **more: Any) -> Corpus:
    """Prepare or open a command's input. `more` is `output`, `threads` or `client`."""
    from polyseme.corpus.preparation import prepare

    return prepare(as_sources(inputs), **vars(text), **more)


def as_sources(inputs: list[str]) -> list[str | Path]:
    """Arguments as paths, so that the library never takes a misspelt name for text."""
    return [name if name == "-" else Path(name) for name in inputs]
