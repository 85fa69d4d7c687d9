"""polyseme documents"""

from typing import Annotated, Literal

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, as_sources
from polyseme.cli.output import JsonFlag, show_facts, show_rows
from polyseme.errors import SettingError

VectorsFlag = Annotated[
    str | None, Parameter(help="Word vectors to use. By default they are trained on the input.")
]
EncoderFlag = Annotated[
    str | None, Parameter(help="An ONNX encoder to use instead, by Hub name or folder.")
]


def documents(
    inputs: Inputs,
    /,
    *,
    query: str | None = None,
    like: str | None = None,
    k: Annotated[int, Parameter(name="-k")] = 10,
    output: Annotated[str | None, Parameter(name=["--output", "-o"])] = None,
    vectors: VectorsFlag = None,
    encoder: EncoderFlag = None,
    weighting: Literal["tfidf", "mean"] = "tfidf",
    seed: int = 1,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Find the documents most like a query or a document, or write every document's vector.

    Parameters
    ----------
    query
        Text to search for, by meaning.
    like
        The name of a document whose closest others to list.
    k
        How many documents to list.
    output
        A table to write, with a row for each document: its name, then its vector.
    weighting
        tfidf weighs rare words more; mean is the plain mean of the word vectors.
    seed
        The seed of the vectors that are trained when none are given.
    """
    import polars as pl

    from polyseme.documents.search import document_vectors
    from polyseme.text.tables import check_table_output, write_table

    if (query and like) or not (query or like or output):
        raise SettingError("Give --query TEXT or --like DOCUMENT, or write the vectors with -o.")
    if k < 1:
        raise SettingError(f"k must be at least 1, not {k}.")
    if output:
        check_table_output(output, [*inputs, *filter(None, [vectors])])
    found = document_vectors(
        as_sources(inputs), vectors, encoder=encoder, weighting=weighting, seed=seed, **vars(text)
    )
    count, dim = found.matrix.shape
    if output:
        numbers = pl.DataFrame(found.matrix, [f"v{i}" for i in range(dim)], orient="row")
        write_table(numbers.insert_column(0, pl.Series("document", found.names)), output)
    if query:
        show_rows(found.search(query, k), as_json)
    elif like:
        show_rows(found.similar(like, k), as_json)
    else:
        show_facts({"documents": count, "dimensions": dim, "empty": len(found.empty)}, as_json)
