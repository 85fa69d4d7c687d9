"""Files of human judgements: scored word pairs, and analogy questions."""

import math
from dataclasses import dataclass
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
    headed = any(row.cells[0].startswith(":") and len(row.cells) < 3 for row in rows[:1])
    numbers = sum(any(_number(cell) is not None for cell in row.cells[2:]) for row in rows[:50])
    unscored = 2 * numbers < len(rows[:50]) and len(rows[-1].cells) > 3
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
    """The score is the column that is named as one or, failing that, the first with numbers."""
    sample = max(rows[-3:], key=lambda row: len(row.cells)).cells
    numeric = [at for at in range(2, len(sample)) if _number(sample[at]) is not None] or [2]
    column = numeric[0]
    while len(rows) > 1 and _is_heading(rows[0].cells, column):
        names = [cell.lower() for cell in rows[0].cells]
        column = next((names.index(known) for known in SCORE_COLUMNS if known in names), column)
        rows = rows[1:]
        if len(names) > 2:
            break
    words, scores = [], []
    for line, cells in rows:
        score = _number(cells[column]) if column < len(cells) <= len(sample) else None
        if score is None or not (cells[0] and cells[1]):
            raise InputError(
                f"{file}, line {line}: expected two words and a score, "
                f"and found '{' '.join(cells)[:80]}'."
            )
        words.append((cells[0], cells[1]))
        scores.append(score)
    return Pairs(name, words, scores)


def _is_heading(cells: list[str], column: int) -> bool:
    return _number(cells[column]) is None if column < len(cells) else len(cells) == 1


def _number(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
