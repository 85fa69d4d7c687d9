"""polyseme senses evaluate"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from polyseme.cli.output import JsonFlag, show_facts, show_json, show_rows
from polyseme.cli.senses import flags
from polyseme.corpus.options import TextOptions
from polyseme.errors import SettingError, warn

if TYPE_CHECKING:
    from polyseme.evaluation.senses import SenseScores

Method = Literal["linear", "sparse", "decision-list", "spread", "yarowsky", "clusters", "hyperlex"]
CONFUSIONS_SHOWN = 15


def evaluate(
    table: flags.Table,
    /,
    *,
    model_path: flags.OptionalModel = None,
    method: Method | None = None,
    folds: int = 5,
    text_column: flags.TextColumn = None,
    encoding: flags.Encoding = None,
    learning: flags.MethodFlags = flags.DEFAULT_METHOD,
    uses: flags.UseFlags = flags.DEFAULT_USES,
    as_json: JsonFlag = False,
) -> None:
    """Score a model on a labelled table or, with no model, cross-validate a method on it.

    Parameters
    ----------
    model_path
        A saved sense model, or a rule table, to score.
    method
        The method to cross-validate. The default is linear.
    folds
        Parts to cut the table into. A document's rows stay together.
    """
    from polyseme.cli.senses.reading import open_table
    from polyseme.evaluation.senses import cross_validate, evaluate_senses
    from polyseme.senses import load_model

    text = TextOptions(encoding=encoding, text_column=[text_column] if text_column else ())
    if model_path is None:
        model = flags.estimator(method or "linear", learning)
        rows = open_table(table, uses, text)
        scores = cross_validate(model, rows.contexts, rows.senses, folds)
    else:
        if method or learning.vectors or learning.window or learning.ngram is not None:
            raise SettingError("A saved model has its own method, vectors, window and n-grams.")
        model = load_model(model_path, encoder=learning.encoder)
        if learning.threshold is not None:
            model.set_params(threshold=learning.threshold)
        rows = open_table(table, uses, text, model)
        if unknown := model.unknown_rows(rows.contexts):
            warn(rows.describe(unknown, "have a word that the model does not know"))
        scores = evaluate_senses(model, rows.contexts, rows.senses)
    return show_json(scores) if as_json else _show(scores)


def _show(scores: SenseScores) -> None:
    baseline = "one cluster" if scores.measure == "ARI" else "most frequent sense"
    show_rows(
        {
            "word": score.word,
            "uses": score.uses,
            scores.measure: score.score,
            "95% interval": f"{score.low:.3f} to {score.high:.3f}",
            baseline: score.baseline,
            "coverage": score.coverage,
        }
        for score in [*scores.words, scores.overall]
    )
    print()
    show_rows(scores.senses)
    print()
    if scores.confusions:
        show_rows(
            vars(confusion) | {"predicted": confusion.predicted or "(no answer)"}
            for confusion in scores.confusions[:CONFUSIONS_SHOWN]
        )
        print()
    names = ("mean_per_word", "mean_sense_recall", "accuracy_when_answered")
    show_facts({name: getattr(scores, name) for name in names})
