"""What every sense method shares: fitting word by word, labelling, renaming and saving."""

import copy
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from polyseme.errors import InputError, SettingError, listing, warn
from polyseme.parallel import Client, ordered_map
from polyseme.progress import task
from polyseme.senses.collocations import LONGEST_NGRAM, Collocations
from polyseme.senses.context import Context, as_contexts, rows_by_word
from polyseme.senses.deciders import NO_ANSWER, Decider
from polyseme.senses.examples import Examples, split_by_word
from polyseme.senses.names import checked_senses
from polyseme.senses.space import ContextSpace
from polyseme.senses.spelling import fold, other_spellings
from polyseme.senses.surroundings import Surroundings
from polyseme.storage.files import PathLike
from polyseme.text.scripts import check_spacing
from polyseme.vectors.nearest import Floats

CHUNK = 8192  # Fixed, so that threads and clusters do the very same sums.
UNKNOWN_WORD = "the model does not know this word"
LABELS = {"predicted": pl.String, "confidence": pl.Float64, "evidence": pl.String}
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


class Prediction(NamedTuple):
    """A use's sense, which is None if the model abstains."""

    sense: str | None
    confidence: float
    evidence: str


@dataclass(frozen=True)
class WordModel:
    """What is known about one word. `forms` are its other spellings in the `uses` learnt from."""

    word: str
    senses: list[str]
    forms: list[str]
    uses: int
    decider: Decider


class SenseModel(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator over lists of `Context`. One model holds any number of words.

    A method supplies `_learn`, and every method has a `threshold`: the confidence below which
    it gives no answer.
    """

    method: ClassVar[str]
    induces: ClassVar[bool] = False
    most_unlabelled: ClassVar[int | None] = None  # A word's uses beyond these are not learnt from.
    threshold: float
    window: int
    ngram: int = 2
    words_: dict[str, WordModel]
    space_: ContextSpace | None

    def fit(self, contexts: Iterable[Context], senses: Iterable[Any] | None = None) -> Self:
        """Learn from uses. A sense that is None or empty means that its use is unlabelled."""
        self.check_settings()
        uses = as_contexts(contexts)
        if not uses:
            raise InputError("There are no uses to learn from.")
        labels = checked_senses(uses, None if self.induces else senses)
        labels = labels if self.induces else self._usable(uses, labels)
        kept = _sample(uses, labels, self.most_unlabelled)
        sample = [uses[row] for row in kept]
        around = Surroundings.of(sample, self.window)
        counts = np.bincount(around.ids, minlength=len(around.tokens))
        check_spacing(around.tokens[: around.words], counts[: around.words], "the text", False)
        space = self._space(uses)
        found = Collocations.of(sample, around, self.ngram)
        vectors = _embedded(space, sample, around)
        words, rows_of = {}, rows_by_word(uses)
        with task("Learning senses", len(rows_of)) as bar:
            for examples in split_by_word(sample, [labels[row] for row in kept], found, vectors):
                if learnt := self._learn(examples):
                    rows = rows_of[key := fold(examples.word)]
                    forms = other_spellings(key, {uses[row].target for row in rows})
                    words[key] = WordModel(examples.word, learnt[0], forms, len(rows), learnt[1])
                bar.advance()
        self.space_, self.words_ = space, {key: words[key] for key in rows_of if key in words}
        return self

    def label(
        self,
        contexts: Iterable[Context],
        *,
        threads: int | None = None,
        client: Client | None = None,
    ) -> pl.DataFrame:
        """A row for each use: `predicted` (null for no answer), `confidence` and `evidence`."""
        check_is_fitted(self)
        self.check_settings()
        uses = as_contexts(contexts)
        chunks = (uses[start : start + CHUNK] for start in range(0, len(uses), CHUNK))
        if self.space_ and self.space_.encoder and threads is None:
            threads = 1  # The encoder spreads each chunk over the cores by itself.
        work = partial(_label, self.words_, self.space_, self.window, self.ngram)
        frames = [pl.DataFrame(schema=LABELS)]
        with task("Labelling", len(uses)) as bar:
            for frame in ordered_map(work, chunks, threads=threads, client=client):
                frames.append(frame)
                bar.advance(len(frame))
        sure = pl.when(pl.col("confidence") >= self.threshold).then("predicted")
        return pl.concat(frames, rechunk=True).with_columns(predicted=sure)

    def predict(self, contexts: Iterable[Context]) -> NDArray[np.object_]:
        """Each use's sense, or None."""
        return np.array(self.label(contexts)["predicted"].to_list(), object)

    def fit_predict(self, contexts: Iterable[Context], senses: Any = None) -> NDArray[np.object_]:
        uses = as_contexts(contexts)
        return self.fit(uses, senses).predict(uses)

    def explain(self, context: Context) -> Prediction:
        """One use's sense, with the confidence and the evidence."""
        return Prediction(*self.label([context]).row(0))

    def score(self, contexts: Iterable[Context], senses: Iterable[Any]) -> float:
        """The share of the labelled uses that get their label. No answer counts as a miss."""
        uses = as_contexts(contexts)
        pairs = zip(self.predict(uses), checked_senses(uses, senses), strict=True)
        return float(np.mean([fold(got or "") == fold(sense) for got, sense in pairs if sense]))

    def unknown_rows(self, contexts: Sequence[Context]) -> list[int]:
        """The places of the uses whose word the model has never seen."""
        return [row for row, use in enumerate(contexts) if fold(use.word) not in self.words_]

    def embed(self, contexts: Iterable[Context]) -> Floats:
        """The unit context vectors that this model works with, a row for each use."""
        check_is_fitted(self)
        if self.space_ is None:
            raise InputError(f"A {self.method} model has no context vectors.")
        uses = as_contexts(contexts)
        return self.space_.embed(uses, Surroundings.of(uses, self.window))

    @property
    def senses_(self) -> dict[str, list[str]]:
        """Each word's senses."""
        return {known.word: known.senses for known in self.words_.values()}

    def word(self, word: str | None = None) -> WordModel:
        """What was learnt about a word, which need not be named if it is the only one."""
        check_is_fitted(self)
        if word is None and len(self.words_) == 1:
            return next(iter(self.words_.values()))
        if word is None or fold(word) not in self.words_:
            problem = "Name a word" if word is None else f"The model does not know '{word}'"
            raise InputError(f"{problem}. Its words are {listing(self.senses_)}.")
        return self.words_[fold(word)]

    def renamed(self, names: Mapping[str, str], word: str | None = None) -> Self:
        """A copy with new names for some senses of a word. Senses given one name are merged."""
        known = self.word(word)
        wanted = {fold(old): " ".join(new.split()) for old, new in names.items()}
        if strangers := wanted.keys() - set(map(fold, known.senses)):
            raise InputError(
                f"'{known.word}' has no sense {listing(sorted(strangers))}. "
                f"Its senses are {listing(known.senses)}."
            )
        if not all(wanted.values()):
            raise InputError("A sense's new name is empty.")
        after = [wanted.get(fold(sense), sense) for sense in known.senses]
        spellings = {fold(name): name for name in after}
        places = np.array([*(list(spellings).index(fold(name)) for name in after), NO_ANSWER])
        decider = replace(known.decider, sense=places[known.decider.sense])
        model = copy.copy(self)
        changed = replace(known, senses=list(spellings.values()), decider=decider)
        model.words_ = self.words_ | {fold(known.word): changed}
        return model

    def corrected(self, contexts: Iterable[Context], senses: Mapping[int, str]) -> "SenseModel":
        """A model that keeps these senses but follows the labels given for some rows of `contexts`.

        A label may name a new sense. Uses like a corrected one tend to change with it.
        """
        from polyseme.senses.seeded import SeededSenses

        uses = as_contexts(contexts)
        if strays := [row for row in senses if not 0 <= row < len(uses)]:
            raise InputError(f"There is no row {listing(strays)} among {len(uses):,} uses.")
        model = SeededSenses(self, vectors=self.space_, window=self.window)
        return model.fit(uses, [senses.get(row) for row in range(len(uses))])

    def save(self, path: PathLike) -> None:
        """Write a folder that `polyseme.load` opens. It holds no pickle and no whole text."""
        from polyseme.senses.store import save_model

        check_is_fitted(self)
        save_model(self, path)

    def check_settings(self) -> None:
        for name, value in self.get_params(deep=False).items():
            if name in LIMITS and not (name == "k" and value is None):
                least, most = LIMITS[name]
                kind, noun = (Integral, "whole number") if type(most) is int else (Real, "number")
                if not isinstance(value, kind) or not least <= float(value) <= most:
                    raise SettingError(
                        f"{name} must be a {noun} from {least:,} to {most:,}, not {value!r}."
                    )

    def _usable(self, contexts: list[Context], senses: list[str | None]) -> list[str | None]:
        """The labels that this method learns from. Each word needs some."""
        if not any(senses):
            raise InputError("No use has a sense. Label some, or induce senses instead.")
        pairs = {(fold(c.word), sense) for c, sense in zip(contexts, senses, strict=True) if sense}
        tally = Counter(word for word, _ in pairs)
        words = {fold(context.word): context.word for context in contexts}
        if single := [word for key, word in words.items() if tally[key] == 1]:
            warn(f"Only one sense is labelled for {listing(single)}, so every use will get it.")
        if bare := [word for key, word in words.items() if not tally[key]]:
            warn(f"No use of {listing(bare)} is labelled, so the model will not know it.")
        return senses

    def _space(self, contexts: list[Context]) -> ContextSpace | None:
        return None

    def _learn(self, examples: Examples) -> tuple[list[str], Decider] | None:
        raise NotImplementedError


def _label(
    words: dict[str, WordModel],
    space: ContextSpace | None,
    window: int,
    ngram: int,
    contexts: list[Context],
) -> pl.DataFrame:
    around = Surroundings.of(contexts, window)
    found = Collocations.of(contexts, around, ngram)
    vectors = _embedded(space, contexts, around)
    confidence = np.zeros(len(contexts))
    senses, evidence, order = [], [], []
    for word, rows in rows_by_word(contexts).items():
        order.append(rows)
        if (known := words.get(word)) is None:
            senses.append(pl.repeat(None, len(rows), dtype=pl.String, eager=True))
            evidence.append(pl.repeat(UNKNOWN_WORD, len(rows), eager=True))
            continue
        decided = known.decider.decide(found.among(known.decider.features, rows), vectors[rows])
        places = np.where(decided.sense == NO_ANSWER, len(known.senses), decided.sense)
        senses.append(pl.Series([*known.senses, None]).gather(places))
        evidence.append(decided.evidence)
        confidence[rows] = decided.confidence
    back = np.argsort(np.concatenate(order))
    columns = pl.concat(senses).gather(back), confidence.round(4), pl.concat(evidence)[back]
    return pl.DataFrame(dict(zip(LABELS, columns, strict=True)))


def _embedded(space: ContextSpace | None, uses: Sequence[Context], around: Surroundings) -> Floats:
    return space.embed(uses, around) if space else np.zeros((len(uses), 0), np.float32)


def _sample(contexts: list[Context], senses: list[str | None], most: int | None) -> list[int]:
    """The rows to learn from, shuffled by content so that the input's order has no effect."""
    keys = [zlib.crc32(c.text.encode(errors="replace"), c.start or 0) for c in contexts]
    kept = []
    for rows in rows_by_word(contexts).values():
        shuffled = sorted(rows.tolist(), key=lambda row: (keys[row], senses[row] or ""))
        kept += [row for row in shuffled if senses[row]]
        kept += [row for row in shuffled if not senses[row]][:most]
    return kept
