"""One frozen settings class for each method. It serves the API, the flags and the manifest."""

import math
from dataclasses import asdict, dataclass, fields
from numbers import Integral, Real
from typing import Any, ClassVar

from polyseme.errors import SettingError

POWER = 0.75
MEMORY_MB = 256  # For co-occurrence counts; more than this waits on disk.

# The least and greatest value of each number. Whole-number limits mark whole-number settings.
LIMITS: dict[str, tuple[float, float]] = {
    "dim": (1, 10_000),
    "window": (1, 1_000),
    "min_count": (1, 10**12),
    "epochs": (1, 100_000),
    "negative": (1, 1_000),
    "sample": (0.0, 1.0),
    "rate": (1e-9, 100.0),
    "x_max": (1e-9, 1e12),
    "blend": (0.0, 1.0),
    "power": (0.0, 2.0),
    "alpha": (0.0, 2.0),
    "smoothing": (0.01, 1.0),
    "shortest": (1, 50),
    "longest": (1, 50),
    "buckets": (1, 2**31 - 1),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What every method has. A setting left as None is picked from the size of the corpus.

    Attributes
    ----------
    dim
        Numbers in each vector.
    window
        How many words on each side are context.
    min_count
        Words seen fewer times get no vector.
    sample
        Thin out words more frequent than this share of the text; 0 keeps them all.
    add_context
        Add each word's context vector to its word vector.
    center
        Subtract from each vector the mean of all, weighted by frequency.
    """

    method: ClassVar[str]

    dim: int | None = None
    window: int | None = None
    min_count: int | None = None
    sample: float | None = None
    add_context: bool = True
    center: bool | None = None

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if name in LIMITS and value is not None:
                object.__setattr__(self, name, checked(name, value, *LIMITS[name]))


@dataclass(frozen=True, kw_only=True)
class Descent(Settings):
    """What the methods that learn by gradient descent have.

    Attributes
    ----------
    epochs
        Passes over the text.
    rate
        The learning rate at the start.
    svd_start
        Start from SVD vectors instead of random ones.
    blend
        The share, from 0 to 1, of SVD vectors in the result.
    """

    epochs: int | None = None
    rate: float | None = None
    svd_start: bool | None = None
    blend: float | None = None


@dataclass(frozen=True, kw_only=True)
class Word2Vec(Descent):
    """What skip-gram and CBOW have.

    Attributes
    ----------
    negative
        Noise words for each true example.
    power
        Noise words are drawn in proportion to their counts to this power.
    repeatable
        Give the same bytes for the same seed and number of threads, at some cost in speed.
    subwords
        Learn character n-grams too, so that misspelt and unseen words get vectors.
    shortest
        Characters in the shortest n-gram.
    longest
        Characters in the longest n-gram.
    buckets
        N-grams are hashed into this many rows.
    """

    negative: int = 10
    power: float = POWER
    repeatable: bool = False
    subwords: bool = False
    shortest: int = 3
    longest: int = 6
    buckets: int = 2_000_000

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shortest > self.longest:
            raise SettingError(f"shortest ({self.shortest}) is more than longest ({self.longest}).")
        if self.subwords and self.blend:
            raise SettingError("blend cannot be used with subwords: n-grams have no SVD vectors.")


@dataclass(frozen=True, kw_only=True)
class SkipGram(Word2Vec):
    """Each word predicts its neighbours (Mikolov et al., 2013). The default method.

    >>> SkipGram(dim=300).dim
    300
    """

    method: ClassVar[str] = "skipgram"


@dataclass(frozen=True, kw_only=True)
class CBOW(Word2Vec):
    """The mean of a word's neighbours predicts the word (Mikolov et al., 2013)."""

    method: ClassVar[str] = "cbow"


@dataclass(frozen=True, kw_only=True)
class GloVe(Descent):
    """Weighted least squares on log co-occurrence counts (Pennington et al., 2014).

    Attributes
    ----------
    x_max
        Counts above this all get full weight.
    alpha
        The power by which weight grows with the count.
    """

    method: ClassVar[str] = "glove"

    x_max: float | None = None
    alpha: float = 0.75


@dataclass(frozen=True, kw_only=True)
class SVD(Settings):
    """A truncated SVD of positive pointwise mutual information (Levy et al., 2015).

    Attributes
    ----------
    smoothing
        Context counts are raised to this power, which damps the scores of rare contexts.
    """

    method: ClassVar[str] = "svd"

    smoothing: float = 0.75


METHODS: dict[str, type[Settings]] = {kind.method: kind for kind in (SkipGram, CBOW, GloVe, SVD)}


def settings_for(method: str, **values: Any) -> Settings:
    """A method's settings by name. A setting that the method does not have is refused."""
    if method not in METHODS:
        raise SettingError(f"method must be one of {', '.join(METHODS)}, not '{method}'.")
    if foreign := values.keys() - {field.name for field in fields(METHODS[method])}:
        raise SettingError(f"The method {method} has no setting {', '.join(sorted(foreign))}.")
    return METHODS[method](**values)


def checked(name: str, value: Any, least: float, most: float) -> Any:
    """`value` as a plain int or float, or an error that gives its range."""
    whole = isinstance(least, int)
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not is_number or math.isnan(value) or not least <= value <= most:
        kind = (
            f"a whole number from {least} to {most:,}" if whole else f"from {least:g} to {most:g}"
        )
        raise SettingError(f"{name} must be {kind}, not {value!r}.")
    return int(value) if whole else float(value)
