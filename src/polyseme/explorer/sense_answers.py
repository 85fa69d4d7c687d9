"""The explorer's questions about senses. Edits come with each question, so none is stored."""

import math
from typing import Any

import numpy as np
import polars as pl

from polyseme.corpus.corpus import Corpus
from polyseme.errors import InputError
from polyseme.explorer.labelling import MOST_USES, Labelling, parse_edits
from polyseme.explorer.study import Study
from polyseme.plots.scene import group_colour
from polyseme.senses.context import Context
from polyseme.senses.summaries import summarize
from polyseme.text.tables import delimited_text

LINES_A_PAGE = 40
SIDE_CHARACTERS = 90


def ambiguous(study: Study) -> list[str]:
    return [found.word for found in study.ambiguous_words]


def senses(
    study: Study, q: str, edits: str = "[]", sense: str = "", order: str = "typical", page: int = 1
) -> dict[str, Any]:
    induced = study.labelling(q)
    labelling = induced.edited(parse_edits(edits))
    uses, labels = labelling.uses, labelling.labels.with_row_index("row")
    summaries = summarize(uses, labels["sense"], lines=0)
    # Lines keep the order that they had before any edit, so that a correction moves nothing.
    lines = labels[_order(induced, order)]
    sense = sense if sense in labels["sense"] else ""
    lines = lines.filter(pl.col("sense") == sense) if sense else lines
    pages = math.ceil(len(lines) / LINES_A_PAGE)
    page = min(max(page, 1), pages)
    shown = lines.slice((page - 1) * LINES_A_PAGE, LINES_A_PAGE).iter_rows(named=True)
    return {
        "word": uses[0].word,
        "uses": len(uses),
        "status": _status(labelling),
        "senses": [
            {
                "name": s.sense,
                "uses": s.uses,
                "share": s.share,
                "words": s.words,
                "colour": group_colour(n),
            }
            for n, s in enumerate(summaries)
        ],
        "lines": [line | _line(study.corpus, uses[line["row"]]) for line in shown],
        "sense": sense,
        "page": page,
        "pages": pages,
    }


def download(study: Study, q: str, edits: str = "[]") -> str:
    return delimited_text(study.labelling(q).edited(parse_edits(edits)).table())


def sides(use: Context, width: int = SIDE_CHARACTERS) -> tuple[str, str, str]:
    """The text before the word, the word, and the text after it."""
    start, end = use.span or (0, 0)
    return use.text[:start][-width:], use.target, use.text[end:][:width]


def _line(corpus: Corpus, use: Context) -> dict[str, Any]:
    document = (
        corpus.document_names.index(use.document or "")
        if use.position is None
        else int(corpus.locate([use.position]).document[0])
    )
    text = dict(zip(("before", "match", "after"), sides(use), strict=True))
    return text | {"text": use.text, "source": use.document, "document": document}


def _order(labelling: Labelling, order: str) -> list[int]:
    labels = labelling.labels.with_row_index("row").with_columns(typicality=labelling.typicality())
    # The senses take turns, so that the first page shows them all.
    turn = pl.col("typicality").rank("ordinal", descending=True).over("sense")
    keys = {"typical": turn, "doubtful": pl.col("confidence"), "text": pl.col("row")}
    if order not in keys:
        raise InputError(f"Lines cannot be ordered by '{order}'.")
    return labels.sort(keys[order], "row")["row"].to_list()


def _status(labelling: Labelling) -> str:
    if corrected := np.count_nonzero(labelling.labels["corrected"]):
        return f"{corrected:,} corrected, and {labelling.moved:,} more relabelled to match."
    if len(labelling.uses) == MOST_USES:
        return f"A sample of {MOST_USES:,} uses, spread over the corpus."
    return "Correct a line, and those like it follow."
