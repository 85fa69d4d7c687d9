"""polyseme senses ambiguous"""

from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_rows
from polyseme.cli.senses import flags
from polyseme.progress import note


def ambiguous(
    inputs: Inputs,
    /,
    *,
    k: flags.Count = 30,
    min_count: int = 50,
    vectors: str | None = None,
    seed: int = 1,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """List the frequent words whose uses part most clearly into two unrelated groups.

    Parameters
    ----------
    k
        How many words to list.
    min_count
        Pass over words that occur fewer times.
    vectors
        Word vectors to use. By default they are trained on the input.
    seed
        The same seed gives the same list.
    """
    from polyseme.senses import ambiguous_words

    found = ambiguous_words(read_corpus(inputs, text), vectors, k, min_count=min_count, seed=seed)
    if not found:
        note("No word's uses part into two groups.")
    show_rows(found, as_json)
