"""Sense tables: a use a row, with its word, its text and perhaps its sense."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import polars as pl

from polyseme.errors import InputError, listing, warn
from polyseme.senses import senseval
from polyseme.senses.context import Context, as_contexts
from polyseme.senses.names import checked_senses
from polyseme.senses.spelling import find_target, fold, is_form
from polyseme.storage.files import PathLike
from polyseme.text import files, records
from polyseme.text.tables import LINE, read_table

# The headers that are understood for each role, in order of preference.
HEADERS = {
    "word": ("word", "abbreviation", "acronym", "term"),
    "text": ("text", "sentence", "context"),
    "sense": ("sense", "meaning", "expansion", "label"),
    **{role: (role,) for role in ("start", "end", "document", "tags", "lemmas")},
}
SLIPS = 0.001  # Published sets have a few offsets one token out. More than this share is a fault.
_MISSING = ("", "na", "n/a", "nan", "null", "none")
_OFFSET = re.compile(r"(\d{1,12})(?:[.,]0+)?", re.ASCII)


@dataclass(frozen=True)
class SenseTable:
    """A table's rows as they were read, with the context and the sense (or None) of each."""

    frame: pl.DataFrame
    contexts: list[Context]
    senses: list[str | None]

    def __len__(self) -> int:
        return len(self.contexts)

    def __repr__(self) -> str:
        return f"SenseTable({len(self):,} rows, {sum(map(bool, self.senses)):,} labelled)"

    @classmethod
    def of(cls, contexts: Iterable[Context], senses: Iterable[Any] | None = None) -> "SenseTable":
        """The table of some uses, such as those found in a corpus."""
        uses = as_contexts(contexts)
        labels = checked_senses(uses, senses)
        rows = [
            (use.word, sense, use.start, use.end, use.text, use.document, " ".join(use.tags or ()))
            for use, sense in zip(uses, labels, strict=True)
        ]
        names = ("word", "sense", "start", "end", "text", "document", "tags")
        schema = {name: pl.Int64 if name in ("start", "end") else pl.String for name in names}
        frame = pl.DataFrame(rows, schema, orient="row")
        return cls(frame if any(use.tags for use in uses) else frame.drop("tags"), uses, labels)

    def with_labels(self, labels: pl.DataFrame) -> pl.DataFrame:
        """The rows with a model's `label` columns added, in place of those from an earlier run.

        A column of the user's own that is named, say, `evidence` is kept as `input_evidence`.
        """
        frame = self.frame.drop(LINE, strict=False)
        if set(labels.columns) <= set(frame.columns):
            return frame.drop(labels.columns).hstack(labels)
        taken = [name for name in labels.columns if name in frame.columns]
        return frame.rename({name: f"input_{name}" for name in taken}).hstack(labels)

    def describe(self, rows: list[int], fact: str) -> str:
        """State a fact about some rows, naming their words and their lines in the file."""
        words = listing(dict.fromkeys(self.contexts[row].word for row in rows))
        lines = f"line{'s' * (len(rows) > 1)} {listing(self.frame[LINE].gather(rows))}"
        return f"{len(rows):,} of {len(self):,} rows {fact} ({words}): {lines}."


def read_senses(
    source: Any,
    *,
    word: str | None = None,
    columns: Mapping[str, str] | None = None,
    aliases: Mapping[str, Sequence[str]] | None = None,
    where: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> SenseTable:
    """Read a sense table from a file or a data frame, or a Senseval XML file.

    `word` keeps that word's rows, or is the word of a table that has no column for it. `columns`
    maps a role (word, text, sense, document) to an unusual header. `aliases` lists other spellings
    of each word, and `where` keeps the rows that have the given values.

    >>> table = read_senses(pl.DataFrame({"Term": ["MS"], "Sentence": ["She has MS."]}))
    >>> table, table.contexts[0].span
    (SenseTable(1 rows, 0 labelled), (8, 10))
    """
    name = "The table" if records.is_frame(source) else files.display_name(source)
    headers = HEADERS | {role: (header,) for role, header in (columns or {}).items()}
    if _is_senseval(source):
        frame = senseval.read_senseval(source, encoding)
    else:
        frame = read_table(
            source, encoding, columns=[*_flat(headers), *(where or ())], keep_headers=True
        )
    roles = _roles(frame.columns, headers)
    for role in dict.fromkeys([*([] if word else ["word"]), "text", *(columns or ())]):
        if role not in roles:
            raise InputError(
                f"{name} has no column named '{headers[role][0]}'; its columns are "
                f"{listing(frame.columns[:-1])}. Rename one, or use --{role}-column."
                + " If every row is about one word, name it with --word."
                * (role == "word")
            )
    for column, value in (where or {}).items():
        if not (found := _roles(frame.columns, {column: [column]})):
            raise InputError(f"{name} has no column named '{column}' to choose rows by.")
        frame = frame.filter(frame[found[column]].str.strip_chars() == value)
        if frame.is_empty():
            raise InputError(f"{name} has no row whose {column} is '{value}'.")
    if word and "word" in roles:
        frame = frame.filter(pl.Series([fold(cell) == fold(word) for cell in frame[roles["word"]]]))
        if frame.is_empty():
            raise InputError(f"{name} has no row for {word}.")
    cells = {r: frame[roles[r]].to_list() if r in roles else [""] * len(frame) for r in HEADERS}
    cells["word"] = cells["word"] if "word" in roles else [word] * len(frame)
    senses = cells.pop("sense")
    others = {fold(key): tuple(names) for key, names in (aliases or {}).items()}
    contexts: list[Context] = []
    try:
        contexts.extend(map(partial(_context, others), *cells.values()))
    except InputError as error:
        raise InputError(f"{name}, line {frame[LINE][len(contexts)]}: {error}") from error
    table = SenseTable(frame, contexts, checked_senses(contexts, senses))
    _check_targets(table, others, name)
    return table


def is_sense_table(
    path: PathLike, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> bool:
    """Whether a file holds uses of words, and not just text to look for them in."""
    if _is_senseval(path) or {"word", "sense"} & set(columns or ()):
        return True
    if not os.path.isfile(path):
        return False
    known = [*_flat(HEADERS), *(columns or {}).values()]
    with suppress(InputError, StopIteration), files.open_binary(path) as stream:
        first = next(records.read_records(stream, files.display_name(path), encoding, known))[1]
        # A column named label is more often a document's class.
        return bool(first.keys() & {*HEADERS["word"], *HEADERS["sense"]} - {"label"})
    return False


def _is_senseval(source: Any) -> bool:
    return not records.is_frame(source) and files.format_suffix(source) in senseval.SUFFIXES


def _flat(headers: Mapping[str, Sequence[str]]) -> list[str]:
    return [header for choices in headers.values() for header in choices]


def _roles(found: Iterable[str], headers: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The header, as the table spells it, of each role that it has a column for."""
    spelt = {header.casefold(): header for header in reversed(list(found))}
    choices = {
        role: [spelt[key] for key in map(str.casefold, names) if key in spelt]
        for role, names in headers.items()
    }
    return {role: names[0] for role, names in choices.items() if names}


def _context(
    aliases: dict[str, tuple[str, ...]],
    word: str,
    text: str,
    first: str,
    last: str,
    document: str,
    tags: str,
    lemmas: str,
) -> Context:
    word, start, end = word.strip(), _offset(first), _offset(last)
    if start is None and end is None and fold(word) in aliases:
        start, end = find_target(text, word, aliases[fold(word)]) or (None, None)
    return Context(text, word, start, end, document.strip() or None, _items(tags), _items(lemmas))


def _items(cell: str) -> tuple[str, ...] | None:
    return (tuple(cell.split()) or None) if cell else None


@lru_cache(maxsize=4096)
def _offset(cell: str) -> int | None:
    if (cell := cell.strip()).lower() in _MISSING:
        return None
    if whole := _OFFSET.fullmatch(cell):
        return int(whole[1])
    raise InputError(f"The offset '{cell}' is not a whole number from 0 up.")


def _check_targets(table: SenseTable, aliases: dict[str, tuple[str, ...]], name: str) -> None:
    """Refuse offsets that miss the word. An irregular form, such as "ran" for run, is accepted."""
    absent, strange = [], []
    forms: dict[tuple[str, str], None] = {}
    for row, use in enumerate(table.contexts):
        if use.start is None:
            absent.append(row)
        elif not is_form(target := use.target, use.word, aliases.get(fold(use.word), ())):
            form = use.word, fold(target)
            strange.append((row, use, use.start, form))
            # A spelling is believed if it is all that some text has to offer.
            if form not in forms and find_target(use.text, use.word) is None:
                forms[form] = None
    wrong = [
        (row, use, find_target(use.text, use.word, near=start))
        for row, use, start, form in strange
        if form not in forms or _cuts_a_word(use)
    ]
    for row, use, span in wrong:
        if span is None or _cuts_a_word(use) or len(wrong) > SLIPS * len(table):
            hint = f", which is at {span[0]} to {span[1]}" if span else ""
            raise InputError(
                f"{name}, line {table.frame[LINE][row]}: the offsets {use.start} to {use.end} mark "
                f"'{use.target[:40]}', not '{use.word}'{hint}. Offsets count characters from 0 "
                "and the end is exclusive. Mend or empty them, or declare an --alias."
            )
        table.contexts[row] = replace(use, start=span[0], end=span[1])
    if wrong:
        fact = "have offsets that mark another token, so the nearest use of the word is taken"
        warn(table.describe([row for row, _, _ in wrong], fact))
    if forms:
        spellings = listing(f"'{form[:40]}' for {word}" for word, form in forms)
        warn(f"{name}: the offsets mark other spellings, which are taken as meant: {spellings}.")
    if absent:
        warn(table.describe(absent, "never spell their word, so the whole text is used"))


def _cuts_a_word(use: Context) -> bool:
    before, after = use.text[: use.start][-1:], use.text[use.end :][:1]
    target = use.target
    return (
        target != target.strip()
        or (before.isalnum() and target[0].isalnum())
        or (after.isalnum() and target[-1].isalnum())
    )
