"""polyseme senses vectors"""

import os
from typing import Annotated, Literal

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_rows
from polyseme.cli.senses import flags
from polyseme.cli.train import DEFAULT_FLAGS, TrainingFlags
from polyseme.errors import SettingError

NEIGHBOURS = 8


def vectors(
    source: Annotated[str, Parameter(name="INPUT", help="Text in any form, or a prepared corpus.")],
    words: Annotated[
        tuple[str, ...], Parameter(name="WORD", help="By default, the most ambiguous words.")
    ] = (),
    /,
    *,
    output: flags.OptionalOutput = None,
    corpus_path: Annotated[str | None, Parameter(name="--corpus")] = None,
    model_path: flags.OptionalModel = None,
    k: flags.SenseCount = None,
    top: int = 50,
    encoder: str | None = None,
    method: Literal["skipgram", "cbow", "glove", "svd"] = "skipgram",
    training: TrainingFlags = DEFAULT_FLAGS,
    seed: int = 1,
    threads: int | None = None,
    scheduler: flags.Scheduler = None,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Write senses into a corpus as word#sense, and train a vector for each.

    Parameters
    ----------
    output
        The folder to save the vectors in.
    corpus_path
        A folder to save the rewritten corpus in, for concordances or for more training.
    model_path
        A sense model to label with. By default, senses are induced.
    k
        The number of senses to induce for each word. By default it is chosen.
    top
        How many of the most ambiguous words to take when none is named.
    encoder
        An ONNX encoder to induce senses with, by Hub name or folder.
    method
        How to learn the vectors.
    seed
        The same seed gives the same senses.
    threads
        By default, all the cores.
    """
    from polyseme.corpus.corpus import KIND as CORPUS
    from polyseme.distributed import connect
    from polyseme.senses import InducedSenses, load_model, with_senses
    from polyseme.senses.rewriting import induce_in, sense_counts
    from polyseme.storage.stores import check_store_output
    from polyseme.training.api import train
    from polyseme.vectors.vectors import KIND as VECTORS

    settings = training.for_method(method)
    if os.path.realpath(output or ".") == os.path.realpath(corpus_path or "."):
        raise SettingError("Give -o for the vectors, --corpus for the text, or a path for each.")
    if model_path and (words or k is not None):
        raise SettingError("--model brings its own words and senses.")
    for path, kind in ((output, VECTORS), (corpus_path, CORPUS)):
        if path:
            check_store_output(path, kind, [source])
    inducer = InducedSenses(k, encoder=encoder, seed=seed)
    inducer.check_settings()
    given = load_model(model_path, encoder=encoder) if model_path else None
    with connect(scheduler) as client:
        corpus = read_corpus([source], text, threads=threads, client=client)
        model = given or induce_in(corpus, words, inducer, top)
        corpus = with_senses(corpus, model, threads=threads, client=client)
        if corpus_path:
            corpus.save(corpus_path)
        if output:
            trained = train(corpus, settings, seed=seed, threads=threads, client=client)
            trained.save(output)
    rows = [{"sense": sense, "uses": uses} for sense, uses in sense_counts(corpus).items()]
    if output:
        for row in rows:
            sense = str(row["sense"])
            found = trained.similar(sense, NEIGHBOURS) if sense in trained else []
            row["neighbours"] = [neighbour.word for neighbour in found]
    show_rows(rows, as_json)
