"""Open any saved result without knowing its kind."""

from pkgutil import resolve_name
from typing import Any

from polyseme.storage.files import PathLike
from polyseme.storage.stores import kind_of

LOADERS = {
    "corpus": "polyseme.corpus.corpus:Corpus.load",
    "vectors": "polyseme.vectors.formats:load_vectors",
    "senses": "polyseme.senses.store:load_model",
}


def load(path: PathLike) -> Any:
    """Open a saved corpus, vectors or sense model, or a vector file written by another tool."""
    return resolve_name(LOADERS.get(kind_of(path) or "", LOADERS["vectors"]))(path)
