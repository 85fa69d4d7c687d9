"""polyseme info"""

from pathlib import Path
from typing import Any

from polyseme.cli.output import JsonFlag, show_facts
from polyseme.loading import LOADERS, load
from polyseme.storage.stores import Store
from polyseme.vectors.vectors import Vectors

WORDS_SHOWN = 10


def info(path: str, /, *, as_json: JsonFlag = False) -> None:
    """Describe a corpus, vectors or a sense model, and check that it is whole.

    Parameters
    ----------
    path
        Anything that Polyseme saved, or a word2vec, GloVe or fastText file.
    """
    facts: dict[str, Any] = {"path": path, "kind": "vectors"}
    if Path(path).is_dir():
        store = Store(path)
        store.check()
        facts |= {"kind": store.kind, **store.details}
    if facts["kind"] in LOADERS:
        facts = _described(load(path), facts)
    show_facts(facts, as_json)


def _described(result: Any, facts: dict[str, Any]) -> dict[str, Any]:
    """Add what only the opened result knows to what its manifest says."""
    head = {"path": facts.pop("path"), "kind": facts.pop("kind")}
    if isinstance(result, Vectors):
        head |= {"words": len(result), "dim": result.dim}
        facts = dict(result.provenance)
        if result.subwords is not None:
            facts["subwords"] = result.subwords.sizes()
    elif head["kind"] == "corpus":
        head |= result.sizes()
    else:
        return head | facts
    if result.tokenizer is not None:
        facts["tokenizer"] = result.tokenizer.summary()
    return head | facts | {"first_words": result.vocabulary.words[:WORDS_SHOWN]}
