"""polyseme plot"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_facts
from polyseme.cli.report import Words
from polyseme.errors import SettingError

if TYPE_CHECKING:
    from polyseme.corpus.corpus import Corpus
    from polyseme.plots.figure import Plot
    from polyseme.plots.projection import Method

Chart = Literal["document-lengths", "sentence-lengths", "rank-frequency"]


def plot(
    sources: Annotated[list[str], Parameter(name="VECTORS|INPUT", allow_leading_hyphen=False)],
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    words: Words = (),
    word_list: str | None = None,
    ranks: tuple[int, int] | None = None,
    near: Words = (),
    k: Annotated[int, Parameter(name="-k")] = 20,
    pairs: Words = (),
    loss: bool = False,
    chart: Chart | None = None,
    senses: str | None = None,
    model_path: Annotated[str | None, Parameter(name="--model")] = None,
    hyperlex: str | None = None,
    method: Literal["tsne", "pca"] = "tsne",
    seed: int = 1,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Draw a map of common words, or the one other figure that an option asks for.

    Parameters
    ----------
    sources
        Vectors. For --chart, --senses and --hyperlex, text or a corpus.
    output
        The file to write: .png, .svg, .pdf or interactive .html.
    words
        Map these words.
    word_list
        Map the words in this file.
    ranks
        Map the words from one frequency rank to another, such as 100 400.
    near
        Map these words with their neighbours.
    k
        How many neighbours each word of --near gets.
    pairs
        Draw an arrow for each two words, such as: man woman king queen.
    loss
        Draw the training loss of one or more models.
    chart
        Draw a chart of the text.
    senses
        Map this word's uses in the text, coloured by sense.
    model_path
        A sense model, or a rule table, to label the uses of --senses. By default they are induced.
    hyperlex
        Draw this word's HyperLex tree.
    method
        How maps are projected.
    seed
        The same seed gives the same map.
    """
    from polyseme import plots
    from polyseme.plots.figure import check_plot_output
    from polyseme.storage.stores import kind_of
    from polyseme.text.tables import read_words

    of_text = [chart, senses, hyperlex]
    if sum(map(bool, [words, word_list, ranks, near, pairs, loss, *of_text])) > 1:
        raise SettingError("Ask for one figure at a time.")
    if len(sources) > 1 and not (loss or any(of_text)):
        raise SettingError("A map shows one set of vectors. Words to map go after --words.")
    if model_path and not senses:
        raise SettingError("--model labels the uses of a word. Name the word with --senses.")
    if len(pairs) % 2:
        raise SettingError(f"--pairs needs an even number of words; {pairs[-1]} has no partner.")
    if not any(of_text) and Path(sources[0]).is_dir() and kind_of(sources[0]) in (None, "corpus"):
        raise SettingError(
            f"{sources[0]} holds no vectors. Make some with `polyseme train`, or draw the text "
            "itself with --chart, --senses or --hyperlex."
        )
    if not any(of_text) and replace(text, encoding=None) != DEFAULT_TEXT:
        raise SettingError("The options for reading text do not apply to vectors.")
    check_plot_output(output, [*sources, *filter(None, [word_list, model_path])])
    figure: Plot
    if chart:
        figure = getattr(plots, chart.replace("-", "_"))(read_corpus(sources, text))
    elif senses:
        figure = _sense_map(read_corpus(sources, text), senses, model_path, method, seed)
    elif hyperlex:
        from polyseme.senses import HyperLex, contexts

        figure = plots.hyperlex_tree(HyperLex().fit(contexts(read_corpus(sources, text), hyperlex)))
    elif loss:
        figure = plots.loss_curve({source: source for source in sources})
    elif pairs:
        figure = plots.analogy_map(sources[0], zip(pairs[::2], pairs[1::2], strict=True))
    elif near:
        figure = plots.neighbourhood_map(sources[0], near, k, method=method, seed=seed)
    else:
        chosen = read_words(word_list, text.encoding) if word_list else words or None
        figure = plots.word_map(sources[0], chosen, ranks=ranks, method=method, seed=seed)
    figure.save(output)
    show_facts({"plot": output, "title": figure.scene.title}, as_json)


def _sense_map(
    corpus: Corpus, word: str, model_path: str | None, method: Method, seed: int
) -> Plot:
    from polyseme.plots.senses import sense_map
    from polyseme.senses import contexts, load_model

    model = load_model(model_path) if model_path else None
    uses = contexts(corpus, word, aliases=model.word(word).forms if model else ())
    labels = model.predict(uses) if model else None
    return sense_map(uses, labels, vectors=corpus, method=method, seed=seed)
