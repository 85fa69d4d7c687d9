"""polyseme similar"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.output import JsonFlag, show_json, show_rows
from polyseme.errors import SettingError
from polyseme.text.labels import bare
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.lookup import Sense
from polyseme.vectors.neighbours import Neighbours
from polyseme.vectors.vectors import Vectors


def similar(
    vectors: str,
    /,
    *words: str,
    k: Annotated[int, Parameter(name="-k")] = 10,
    plus: list[str] | None = None,
    minus: list[str] | None = None,
    tag: str | None = None,
    limit: int | None = None,
    as_json: JsonFlag = False,
) -> None:
    """List each word's nearest neighbours. A tagged or labelled word gets a list for each sense.

    Parameters
    ----------
    vectors
        Saved vectors, or a word2vec, GloVe or fastText file.
    words
        Words or phrases, such as bank, "new york", "run|NOUN" or "bank#river".
    k
        How many neighbours to list.
    plus
        A word to add to each query. May be repeated.
    minus
        A word to subtract from each query. May be repeated.
    tag
        List only words with this tag, such as NOUN.
    limit
        Search only this many of the commonest words.
    """
    if not words:
        raise SettingError("Name a word after the vectors: polyseme similar VECTORS WORD")
    model, plus, minus = load_vectors(vectors), plus or [], minus or []
    answers = [
        (query, model.similar([query.word, *plus], k, negative=minus, tag=tag, limit=limit))
        for word in words
        for query in _queries(model, word)
    ]
    if as_json:
        return show_json(_flat(answers))
    for number, (query, neighbours) in enumerate(answers):
        title = " - ".join([" + ".join([query.word, *plus]), *minus])
        if query.word not in model:
            title += " (not in the vocabulary; built from its subwords)"
        elif query.occurrences and not (plus or minus):
            title += f" ({query.occurrences:,} uses)"
        show_rows((found._asdict() for found in neighbours), title="\n" * (number > 0) + title)
    return None


def _queries(model: Vectors, word: str) -> list[Sense]:
    """The word as the vocabulary spells it, and then each of its senses."""
    row = model.lookup.find(word)
    own = [] if row is None else [Sense(model.words[row], int(model.vocabulary.counts[row]))]
    return own + model.senses(word) or [Sense(word, 0)]


def _flat(answers: list[tuple[Sense, Neighbours]]) -> list[dict[str, object]]:
    """One list of words and scores. Where several queries share it, each entry names its own."""
    rows = []
    for query, neighbours in answers:
        source: dict[str, object] = {"query": query.word} if len(answers) > 1 else {}
        if source and bare(query.word) != query.word:
            source["query_count"] = query.occurrences
        rows += [found._asdict() | source for found in neighbours]
    return rows
