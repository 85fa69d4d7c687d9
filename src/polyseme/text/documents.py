"""The documents of a table: which column is the text, and which names a row."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from polyseme.errors import InputError, warn
from polyseme.text.pieces import Piece, string_pieces
from polyseme.text.records import Record, Records

TEXT_COLUMNS = ("text", "content", "contents", "body", "sentence", "abstract", "review", "message")
NAME_COLUMNS = ("id", "doc_id", "document_id", "name", "filename")
_SAMPLE_ROWS = 1000


def table_pieces(
    records: Records, name: str, columns: Sequence[str], wrapped: bool | None, in_file: bool = True
) -> Iterator[Piece]:
    """A document a row, with its other cells as metadata.

    In a file, a row whose text is null is skipped. A data frame's rows all keep their place.
    """
    sample = list(islice(records, _SAMPLE_ROWS))
    if not sample:
        return
    columns = _text_columns([record for _, record in sample], name, columns)
    name_column = _name_column([record for _, record in sample], columns)
    skipped = []
    for place, (line, record) in enumerate(chain(sample, records)):
        texts = [text for column in columns if (text := record.pop(column, None)) is not None]
        if in_file and not texts:
            skipped.append(line)
            continue
        title = record.get(name_column) or (f"{name}:{line}" if in_file else str(place))
        yield from string_pieces("\n\n".join(texts), title, record, wrapped)
    if skipped:
        warn(
            f"{name}: skipped {len(skipped):,} rows with null text, the first on line {skipped[0]}."
        )


def _text_columns(sample: list[Record], name: str, wanted: Sequence[str]) -> list[str]:
    present = list(dict.fromkeys(column for record in sample for column in record))
    listing = ", ".join(present[:30])
    if wanted:
        by_number = {str(number): column for number, column in enumerate(present, 1)}
        chosen = [column if column in present else by_number.get(column) for column in wanted]
        if None in chosen:
            absent = wanted[chosen.index(None)]
            raise InputError(f"{name} has no column '{absent}'. Its columns are: {listing}.")
        return list(filter(None, chosen))
    if "text" in present or len(present) == 1:
        return ["text"] if "text" in present else present
    words = {
        column: sum(len((record.get(column) or "").split()) for record in sample) / len(sample)
        for column in present
    }
    ranked = sorted(present, key=words.__getitem__, reverse=True)
    if ranked:
        margin = 1.2 if ranked[0] in TEXT_COLUMNS else 2.5
        if words[ranked[0]] >= margin * max(1, words[ranked[1]]):
            if words[ranked[1]] > 3:
                warn(f"{name}: only the column '{ranked[0]}' is read; --text-column changes that.")
            return ranked[:1]
    raise InputError(
        f"{name}: which column holds the text? Name it with --text-column (text_column= in "
        f"Python). The columns are: {listing}."
    )


def _name_column(sample: list[Record], text_columns: Sequence[str]) -> str:
    for column in NAME_COLUMNS:
        names = {record.get(column) for record in sample}
        if column not in text_columns and len(names) == len(sample) and all(names):
            return column
    return ""
