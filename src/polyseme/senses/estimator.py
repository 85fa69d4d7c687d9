"""scikit-learn's protocol for settings, without the second that it takes to import."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from polyseme.errors import SettingError, listing
from polyseme.senses.collocations import LONGEST_NGRAM
from polyseme.training.settings import checked

LIMITS: dict[str, tuple[float, float]] = {
    "threshold": (0.0, 1.0),
    "window": (1, 10_000),
    "ngram": (0, LONGEST_NGRAM),
    "smoothing": (1e-6, 100.0),
    "strength": (1e-6, 1e6),
    "rounds": (0, 10_000),
    "k": (1, 100),
    "seed": (0, 2**32 - 1),
}


@dataclass(eq=False)
class Estimator:
    """A dataclass whose settings are the fields that its constructor takes."""

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.init}

    def set_params(self, **settings: Any) -> Self:
        if strangers := settings.keys() - self.get_params().keys():
            raise SettingError(
                f"{type(self).__name__} has no setting {listing(sorted(strangers))}."
            )
        vars(self).update(settings)
        return self

    def check_settings(self) -> None:
        for name, value in self.get_params().items():
            if name in LIMITS and not (name == "k" and value is None):
                checked(name, value, *LIMITS[name])

    def __sklearn_clone__(self) -> Self:
        """Settings are shared and not cloned, so a fitted model that gives the seeds stays so."""
        return replace(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
