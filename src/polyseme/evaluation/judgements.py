"""Files of human judgements: scored word pairs, and analogy questions."""

import math
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from polyseme.errors import InputError
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name
from polyseme.vectors.wordlists import Row, read_rows

SCORE_COLUMNS = ("score", "similarity", "simlex999", "human (mean)", "mean", "rating")


@dataclass(frozen=True)
class Pairs:
    """Word pairs, each with a score."""

    name: str
    words: list[tuple[str, str]]
    scores: list[float]


@dataclass(frozen=True)
class Analogies:
    """Questions `a b c d`, read as "a is to b as c is to d", each with its section's name."""

    name: str
    words: list[tuple[str, ...]]
    sections: list[str]


def read_judgements(path: PathLike, encoding: str | None = None) -> Pairs | Analogies:
    """Read word pairs or analogies, whichever the file holds."""
    rows, file = read_rows(path, encoding), display_name(path)
    name = Path(file).name.partition(".")[0] or file
    (_, first), (_, last) = rows[0], rows[-1]
    headed = first[0].startswith(":") and len(first) < 3
    unscored = not any(_numeric_columns(rows)) and len(last) > 3
    return _analogies(rows, name, file) if headed or unscored else _pairs(rows, name, file)


def _analogies(rows: list[Row], name: str, file: str) -> Analogies:
    questions, sections, section = [], [], ""
    for line, cells in rows:
        if cells[0].startswith(":"):
            section = " ".join(cells).lstrip(": ")
        elif len(cells) == 4:
            questions.append(tuple(cells))
            sections.append(section)
        else:
            raise InputError(f"{file}, line {line}: an analogy has 4 words, not {len(cells)}.")
    if not questions:
        raise InputError(f"{file} has no analogies.")
    return Analogies(name, questions, sections)


def _pairs(rows: list[Row], name: str, file: str) -> Pairs:
    """The words are the first two columns of text. The score is named, or else follows them."""
    numeric = _numeric_columns(rows)
    texts = [at for at, is_number in enumerate(numeric) if not is_number]
    first, second = texts[:2] if len(texts) > 1 else (0, 1)  # Words can be numbers, in a graph.
    others = [*range(second + 1, len(numeric)), *range(second - 1, -1, -1)]
    column = next((at for at in others if numeric[at : at + 1] == [True] and at != first), 2)
    while len(rows) > 1 and len(rows[0][1]) == 1:  # A title.
        rows = rows[1:]
    names = [cell.lower() for cell in rows[0][1]]
    if len(rows) > 1 and column < len(names) and _number(names[column]) is None:
        column = next((names.index(known) for known in SCORE_COLUMNS if known in names), column)
        rows = rows[1:]
    words, scores = [], []
    for line, cells in rows:
        fits = max(second, column) < len(cells) and cells[first] and cells[second]
        if not fits or (score := _number(cells[column])) is None:
            raise InputError(
                f"{file}, line {line}: expected two words and a score, "
                f"and found '{' '.join(cells)[:80]}'."
            )
        words.append((cells[first], cells[second]))
        scores.append(score)
    return Pairs(name, words, scores)


def _numeric_columns(rows: list[Row]) -> list[bool]:
    """Whether each column mostly holds numbers, judged by the last rows, far from any header."""
    sample = [cells for _, cells in (rows[1:] or rows)[-50:]]
    columns = ([cell for cell in column if cell] for column in zip_longest(*sample))
    return [2 * sum(_number(cell) is not None for cell in cells) >= len(cells) for cells in columns]


def _number(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
