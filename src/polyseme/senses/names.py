"""Sense labels as people type them, and lists of names in messages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from polyseme.errors import InputError, listing, warn
from polyseme.senses.context import Context
from polyseme.senses.spelling import fold


def checked_senses(contexts: Sequence[Context], senses: Iterable[Any] | None) -> list[str | None]:
    """A label or None for each use. Labels that differ only as typing does become one."""
    labels = [None] * len(contexts) if senses is None else list(map(_label, senses))
    if isinstance(senses, str) or len(labels) != len(contexts):
        raise InputError(f"Give a list of {len(contexts):,} senses, one for each use.")
    pairs = list(zip((fold(context.word) for context in contexts), labels, strict=True))
    spellings: dict[tuple[str, str], Counter[str]] = {}
    for (word, label), count in Counter(pairs).items():
        if label:
            spellings.setdefault((word, fold(label)), Counter())[label] = count
    usual: dict[tuple[str, str], str] = {}
    for (word, _), found in spellings.items():
        chosen = " ".join(found.most_common(1)[0][0].split())
        usual |= {(word, label): chosen for label in found}
        if len(found) > 1:
            merged = listing(f"'{label}'" for label in found)
            warn(f"The labels {merged} of {word} differ only as typing does: all are {chosen}.")
    return [usual.get((word, label or "")) for word, label in pairs]


def _label(sense: Any) -> str | None:
    # A missing value from pandas is unequal to itself, or refuses to say.
    missing = sense is None or str(sense != sense) != "False"
    return None if missing or not str(sense).strip() else str(sense)
