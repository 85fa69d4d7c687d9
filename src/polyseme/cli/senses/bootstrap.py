"""polyseme senses bootstrap"""

import os
from typing import Any, Literal

from polyseme.cli.inputs import DEFAULT_TEXT, TextFlags
from polyseme.cli.output import JsonFlag
from polyseme.cli.senses import flags
from polyseme.errors import SettingError


def bootstrap(
    source: flags.Source,
    /,
    *,
    output: flags.Output,
    seeds: str | None = None,
    method: Literal["spread", "yarowsky"] = "spread",
    rounds: int | None = None,
    learning: flags.MethodFlags = flags.DEFAULT_METHOD,
    uses: flags.UseFlags = flags.DEFAULT_USES,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Learn senses from a few labelled rows or from seed words, and from all the other uses.

    Parameters
    ----------
    output
        The folder to save the model in.
    seeds
        A table with the columns word, sense and seed; or a sense model, such as an induced one.
    method
        spread passes labels between similar context vectors; yarowsky grows a decision list.
    rounds
        The most rounds for yarowsky.
    """
    from polyseme.cli.senses import reading
    from polyseme.cli.senses.showing import show_senses
    from polyseme.corpus.corpus import Corpus
    from polyseme.senses import SenseModel, load_model, read_seeds, summarize
    from polyseme.senses.store import KIND
    from polyseme.storage.stores import check_store_output

    check_store_output(output, KIND, filter(None, [source, seeds]))
    given: Any = None
    if seeds:
        given = load_model(seeds) if os.path.isdir(seeds) else read_seeds(seeds, text.encoding)
    model = flags.estimator(method, learning, seeds=given, rounds=rounds)
    table = reading.open_source(source, uses, text)
    if isinstance(table, Corpus):
        if given is None:
            raise SettingError(f"{source} is plain text with no labels, so it needs --seeds.")
        reading.learn_vectors_from(table, model)
        words = given.senses_ if isinstance(given, SenseModel) else given
        table = reading.find_uses(table, words, uses)
    model.fit(table.contexts, table.senses).save(output)
    show_senses(summarize(table.contexts, model.predict(table.contexts)), as_json)
