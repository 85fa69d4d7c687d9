"""Document vectors as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Any, Self

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from polyseme.corpus.preparation import prepare
from polyseme.documents.embedder import Embedder, Weighting, check_weighting, given_model
from polyseme.encoders.encoder import Encoder
from polyseme.errors import InputError
from polyseme.storage.files import PathLike
from polyseme.vectors.nearest import Floats
from polyseme.vectors.vectors import Vectors


class DocumentVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts into the vectors of `document_vectors`.

    Word weights, and word vectors if none are given, are learnt in ``fit`` alone, so
    held-out texts do not leak into them. A text with no known word becomes zeros.

    >>> pets = Vectors(["cat", "trout"], [[1, 0], [0, 1]])
    >>> DocumentVectorizer(pets, weighting="mean").fit_transform(["Cat and trout", ""]).tolist()
    [[0.5, 0.5], [0.0, 0.0]]
    """

    def __init__(
        self,
        vectors: Vectors | PathLike | None = None,
        *,
        encoder: Encoder | PathLike | None = None,
        weighting: Weighting = "tfidf",
        seed: int = 1,
    ) -> None:
        self.vectors = vectors
        self.encoder = encoder
        self.weighting = weighting
        self.seed = seed

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Floats:
        check_weighting(self.weighting)
        texts, model = _texts(X), given_model(self.vectors, self.encoder)
        if model is None:
            from polyseme.documents.topic_vectors import topic_vectors

            model = topic_vectors(prepare(iter(texts)), self.seed)
        embedder = Embedder(model, self.weighting)
        matrix = embedder.fit(texts)
        self.embedder_, self._n_features_out = embedder, matrix.shape[1]
        return matrix

    def transform(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        return self.embedder_.embed(_texts(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str) or hasattr(texts, "columns"):
        raise InputError("Give a list or a column of texts, not one string or a whole table.")
    listed = list(texts)
    for row, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"Row {row} holds {type(text).__name__}, not text.")
    return listed
