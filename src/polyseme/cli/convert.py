"""polyseme convert"""

from polyseme.cli.output import JsonFlag, show_facts
from polyseme.vectors.export import Format, check_export, export
from polyseme.vectors.formats import load_vectors


def convert(
    vectors: str,
    out: str,
    /,
    *,
    to: Format,
    encoding: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Write vectors in another tool's format, or in Polyseme's own, which opens at once.

    Parameters
    ----------
    vectors
        Saved vectors, or a word2vec, GloVe or fastText file.
    out
        A file, compressed if it ends in .gz, .bz2, .xz or .zst; a folder for projector or polyseme.
    to
        The format to write.
    encoding
        The encoding of the words in VECTORS, if it is not UTF-8.
    """
    check_export(out, to, [vectors])
    model = load_vectors(vectors, encoding)
    export(model, out, to)
    show_facts({"path": out, "format": to, "words": len(model), "dim": model.dim}, as_json)
