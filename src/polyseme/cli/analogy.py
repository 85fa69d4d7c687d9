"""polyseme analogy"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.output import JsonFlag, show_rows
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.vectors import AnalogyMethod


def analogy(
    vectors: str,
    a: str,
    b: str,
    c: str,
    /,
    *,
    k: Annotated[int, Parameter(name="-k")] = 10,
    method: AnalogyMethod = "add",
    tag: str | None = None,
    limit: int | None = None,
    as_json: JsonFlag = False,
) -> None:
    """A is to B as C is to what?

    Parameters
    ----------
    vectors
        Saved vectors, or a word2vec, GloVe or fastText file.
    a
        For example, france.
    b
        For example, paris.
    c
        For example, russia.
    k
        How many answers to list.
    method
        add for 3CosAdd, mul for 3CosMul.
    tag
        List only words with this tag, such as NOUN.
    limit
        Search only this many of the commonest words.
    """
    answers = load_vectors(vectors).analogy(a, b, c, k, method=method, tag=tag, limit=limit)
    title = f"{a} is to {b} as {c} is to"
    show_rows((answer._asdict() for answer in answers), as_json, title)
