"""The answer to a query."""

from html import escape
from typing import NamedTuple


class Neighbour(NamedTuple):
    word: str
    score: float


class Neighbours(list[Neighbour]):
    """Words with their scores, best first."""

    @property
    def words(self) -> list[str]:
        return [word for word, _ in self]

    def __repr__(self) -> str:
        return "\n".join(f"{score:6.3f}  {word}" for word, score in self) or "(no neighbours)"

    def _repr_html_(self) -> str:
        rows = (f"<tr><td>{escape(word)}</td><td>{score:.3f}</td></tr>" for word, score in self)
        return f"<table><tr><th>word</th><th>score</th></tr>{''.join(rows)}</table>"
