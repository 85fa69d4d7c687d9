"""Sense labels as people type them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from polyseme.errors import InputError, listing, warn
from polyseme.senses.context import Context
from polyseme.senses.spelling import fold


def checked_senses(contexts: Sequence[Context], senses: Iterable[Any] | None) -> list[str | None]:
    """A label or None for each use. Labels that differ only as typing does become one."""
    given = [None] * len(contexts) if senses is None else senses
    labels = [sense if sense is None or type(sense) is str else _label(sense) for sense in given]
    if isinstance(senses, str) or len(labels) != len(contexts):
        raise InputError(f"Give a list of {len(contexts):,} senses, one for each use.")
    words = [context.word for context in contexts]
    pairs = Counter(zip(words, labels, strict=True))
    spellings: dict[tuple[str, str], Counter[str]] = {}
    for (word, label), count in pairs.items():
        if label and label.strip():
            spellings.setdefault((fold(word), fold(label)), Counter())[label] += count
    usual: dict[tuple[str, str | None], str] = {}
    for (word, _), found in spellings.items():
        chosen = " ".join(found.most_common(1)[0][0].split())
        usual |= {(word, label): chosen for label in found}
        if len(found) > 1:
            merged = listing(f"'{label}'" for label in found)
            warn(f"The labels {merged} of {word} differ only as typing does: all are {chosen}.")
    mended = {(word, label): usual.get((fold(word), label)) for word, label in pairs}
    if all(label == after for (_, label), after in mended.items()):
        return labels
    return [mended[pair] for pair in zip(words, labels, strict=True)]


def _label(sense: Any) -> str | None:
    # A missing value from pandas is unequal to itself, or refuses to say.
    return str(sense) if str(sense != sense) == "False" else None
