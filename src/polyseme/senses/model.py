"""What every sense method shares: fitting word by word, labelling, renaming and saving."""

import copy
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError, listing, warn
from polyseme.parallel import Client, ordered_map
from polyseme.progress import task
from polyseme.senses.answers import Answers, WordModel, answer
from polyseme.senses.collocations import Collocations
from polyseme.senses.context import Context, as_contexts, rows_by_word
from polyseme.senses.deciders import NO_ANSWER, Decider
from polyseme.senses.estimator import Estimator
from polyseme.senses.examples import UNLABELLED, Examples, numbered, split_by_word
from polyseme.senses.names import checked_senses
from polyseme.senses.space import ContextSpace
from polyseme.senses.spelling import fold, other_spellings
from polyseme.senses.surroundings import Surroundings
from polyseme.storage.files import PathLike
from polyseme.text.scripts import check_spacing
from polyseme.vectors.nearest import Floats, Rows

if TYPE_CHECKING:
    import polars as pl

CHUNK = 8192  # Fixed, so that threads and clusters do the very same sums.


class Prediction(NamedTuple):
    """A use's sense, which is None if the model abstains."""

    sense: str | None
    confidence: float
    evidence: str


@dataclass(eq=False, kw_only=True)
class SenseModel(Estimator):
    """A scikit-learn estimator over lists of `Context`. One model holds any number of words.

    A method supplies `_learn`, and every method has a `threshold`: the confidence below which
    it gives no answer.
    """

    method: ClassVar[str]
    induces: ClassVar[bool] = False
    most_unlabelled: ClassVar[int | None] = None  # A word's uses beyond these are not learnt from.
    ngram = 2

    window: int = 50
    threshold: float = 0.0
    words_: dict[str, WordModel] = field(init=False, repr=False)
    space_: ContextSpace | None = field(init=False, repr=False)

    def fit(self, contexts: Iterable[Context], senses: Iterable[Any] | None = None) -> Self:
        """Learn from uses. A sense that is None or empty means that its use is unlabelled."""
        self.check_settings()
        uses = as_contexts(contexts)
        if not uses:
            raise InputError("There are no uses to learn from.")
        labels = checked_senses(uses, None if self.induces else senses)
        labels = labels if self.induces else self._usable(uses, labels)
        rows_of = rows_by_word(uses)
        kept = _sample(uses, labels, rows_of.values(), self.most_unlabelled)
        sample = [uses[row] for row in kept]
        around = Surroundings.of(sample, self.window)
        counts = np.bincount(around.ids, minlength=len(around.tokens))
        check_spacing(around.tokens[: around.words], counts[: around.words], "the text", False)
        space = self._space(uses)
        found = Collocations.of(sample, around, self.ngram)
        words = {}
        with task("Learning senses", len(rows_of)) as bar:
            for examples in split_by_word(sample, [labels[row] for row in kept], found, space):
                if self.induces or examples.senses:
                    names, decider = self._learn(examples)
                    key = fold(examples.word)
                    every = [uses[row] for row in rows_of[key].tolist()]
                    forms = other_spellings(key, {use.target for use in every})
                    words[key] = WordModel(examples.word, names, forms, len(every), decider)
                bar.advance()
        self.space_, self.words_ = space, words
        return self

    def label(
        self,
        contexts: Iterable[Context],
        *,
        threads: int | None = None,
        client: Client | None = None,
    ) -> "pl.DataFrame":
        """A row for each use: `predicted` (null for no answer), `confidence` and `evidence`."""
        import polars as pl

        predicted, confidence, evidence = self._answers(contexts, True, threads, client)
        return pl.DataFrame(
            [
                pl.Series("predicted", predicted.tolist(), pl.String),
                pl.Series("confidence", confidence),
                pl.Series("evidence", evidence.tolist(), pl.String),
            ]
        )

    def predict(self, contexts: Iterable[Context]) -> NDArray[np.object_]:
        """Each use's sense, or None."""
        return self._answers(contexts, explains=False)[0]

    def fit_predict(self, contexts: Iterable[Context], senses: Any = None) -> NDArray[np.object_]:
        uses = as_contexts(contexts)
        return self.fit(uses, senses).predict(uses)

    def explain(self, context: Context) -> Prediction:
        """One use's sense, with the confidence and the evidence."""
        senses, confidence, evidence = self._answers([context], explains=True)
        return Prediction(senses[0], float(confidence[0]), evidence[0])

    def score(self, contexts: Iterable[Context], senses: Iterable[Any]) -> float:
        """The share of the labelled uses that get their label. No answer counts as a miss."""
        uses = as_contexts(contexts)
        pairs = zip(self.predict(uses), checked_senses(uses, senses), strict=True)
        return float(np.mean([fold(got or "") == fold(sense) for got, sense in pairs if sense]))

    @property
    def classes_(self) -> NDArray[np.object_]:
        """Every word's senses, which scikit-learn's named scorers ask for."""
        return np.array(sorted({s for word in self.words_.values() for s in word.senses}), object)

    def unknown_rows(self, contexts: Sequence[Context]) -> list[int]:
        """The places of the uses whose word the model has never seen."""
        return [row for row, use in enumerate(contexts) if fold(use.word) not in self.words_]

    def embed(self, contexts: Iterable[Context]) -> Floats:
        """The unit context vectors that this model works with, a row for each use."""
        self._check_fitted()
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
        self._check_fitted()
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

        self._check_fitted()
        save_model(self, path)

    def _answers(
        self,
        contexts: Iterable[Context],
        explains: bool,
        threads: int | None = None,
        client: Client | None = None,
    ) -> Answers:
        self._check_fitted()
        self.check_settings()
        uses = as_contexts(contexts)
        order = np.concatenate([np.zeros(0, np.intp), *rows_by_word(uses).values()])
        chunks = [order[start : start + CHUNK] for start in range(0, len(uses), CHUNK)]
        # The encoder spreads each chunk over the cores by itself.
        if threads is None and (len(chunks) == 1 or (self.space_ and self.space_.encoder)):
            threads = 1
        work = partial(answer, self.words_, self.space_, self.window, self.ngram, explains)
        parts = ([uses[row] for row in rows.tolist()] for rows in chunks)
        results = ordered_map(work, parts, threads=threads, client=client)
        (predicted, evidence), confidence = np.empty((2, len(uses)), object), np.empty(len(uses))
        with task("Labelling", len(uses)) as bar:
            for rows, result in zip(chunks, results, strict=True):
                predicted[rows], confidence[rows], evidence[rows] = result
                bar.advance(len(rows))
        predicted[confidence < self.threshold] = None
        return predicted, confidence, evidence

    def _check_fitted(self) -> None:
        if not hasattr(self, "words_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _usable(self, contexts: list[Context], senses: list[str | None]) -> list[str | None]:
        """The labels that this method learns from. Each word needs some."""
        if not any(senses):
            raise InputError("No use has a sense. Label some, or induce senses instead.")
        tally = {
            contexts[rows[0]].word: len({senses[row] for row in rows.tolist()} - {None})
            for rows in rows_by_word(contexts).values()
        }
        if single := [word for word, count in tally.items() if count == 1]:
            warn(f"Only one sense is labelled for {listing(single)}, so every use will get it.")
        if bare := [word for word, count in tally.items() if not count]:
            warn(f"No use of {listing(bare)} is labelled, so the model will not know it.")
        return senses

    def _space(self, contexts: list[Context]) -> ContextSpace | None:
        return None

    def _learn(self, examples: Examples) -> tuple[list[str], Decider]:
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class VectorModel(SenseModel):
    """A method that works with context vectors."""

    vectors: Any = None
    encoder: Any = None
    seed: int = 1

    def _space(self, contexts: list[Context]) -> ContextSpace | None:
        return ContextSpace.learn(contexts, self.vectors, self.encoder, self.seed)


def _sample(
    contexts: list[Context], senses: list[str | None], groups: Iterable[Rows], most: int | None
) -> list[int]:
    """Each group's rows to learn from, shuffled by content so that their order has no effect."""
    texts = [zlib.crc32(c.text.encode("utf-8", "replace"), c.start or 0) for c in contexts]
    labels = numbered(senses)[1]
    keys = np.array(texts) << 24 | labels + 1
    kept = []
    for rows in groups:
        shuffled = rows[keys[rows].argsort()]
        given = labels[shuffled] != UNLABELLED
        kept += [*shuffled[given].tolist(), *shuffled[~given][:most].tolist()]
    return kept
