"""What a person types in the search box."""

import re
from itertools import islice
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.vectors.vectors import Vectors

SUGGESTIONS = 8
_OPERATOR = re.compile(r"(?:^|\s+)([+-])\s*(?=\S)")
_TIGHT_OPERATOR = re.compile(r"\s*([+-])\s*")


class Sum(NamedTuple):
    added: list[str]
    taken: list[str]

    def __str__(self) -> str:
        return " − ".join([" + ".join(self.added), *self.taken]).strip()


def parse_sum(query: str, vectors: Vectors) -> Sum:
    """Read words joined by + and -. A sign inside a known word is part of that word.

    >>> vectors = Vectors(["king", "man", "woman", "c++"], [[1], [2], [3], [4]])
    >>> parse_sum("king-man+woman", vectors), parse_sum("c++ - man", vectors)
    (Sum(added=['king', 'woman'], taken=['man']), Sum(added=['c++'], taken=['man']))
    """
    query = query.strip().replace("−", "-")
    if query in vectors.vocabulary:
        return Sum([query], [])
    parts = _OPERATOR.split(query)
    if any("+" in term and term not in vectors.vocabulary for term in parts[::2]):
        tight = _TIGHT_OPERATOR.split(query)
        parts = tight if all(tight[2::2]) else parts
    terms = [
        (sign, term) for sign, term in zip(["+", *parts[1::2]], parts[::2], strict=True) if term
    ]
    if not terms:
        raise InputError("Type a word to look up.")
    return Sum(*([term for sign, term in terms if sign == wanted] for wanted in "+-"))


class Suggester:
    """Completes words, commonest first."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        # One search through one string is quick even over millions of words.
        self._listing = "\n" + "\n".join(vectors.words)

    def suggest(self, typed: str) -> list[str]:
        """Words that begin with what was typed or, if there is none, that are spelt like it.

        >>> Suggester(Vectors(["bank", "bass", "banker"], [[1], [2], [3]])).suggest("Ban")
        ['bank', 'banker']
        """
        typed = typed.strip()
        spellings = dict.fromkeys([typed, typed.lower().replace(" ", "_")] if typed else [])
        found = [word for word in spellings if word in self.vectors.vocabulary]
        for prefix in spellings:
            matches = re.finditer(f"\n{re.escape(prefix)}.*", self._listing)
            found += [match[0][1:] for match in islice(matches, SUGGESTIONS)]
        if not found and len(typed) > 2:
            found = self.vectors.vocabulary.suggestions(typed.lower())
        return list(dict.fromkeys(found))[:SUGGESTIONS]
