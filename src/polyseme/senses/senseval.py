"""Senseval lexical-sample files. They are seldom well-formed XML, so tags are just matched."""

import html
import re
from collections.abc import Iterator

import polars as pl

from polyseme.errors import InputError
from polyseme.storage.files import PathLike
from polyseme.text.files import display_name, read_text
from polyseme.text.tables import LINE

SUFFIXES = (".xml", ".pos", ".sgml", ".sgm")
_TAG = re.compile(r"<(/?)([A-Za-z]+)([^<>]*)>")
_ATTRIBUTE = re.compile(r"""(\w*)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_PART_OF_SPEECH = re.compile(r"[.-][nvar]$")
_NO_TAG = "X"


def read_senseval(path: PathLike, encoding: str | None = None) -> pl.DataFrame:
    """A sense table with a row for each instance. Of several answers, the first is kept."""
    name = display_name(path)
    rows = list(_instances(read_text(path, encoding), name))
    if not rows:
        raise InputError(f"{name} is not a Senseval file: it has no instance with a context.")
    frame = pl.DataFrame(rows, infer_schema_length=None)
    unused = [column for column in ("document", "tags") if (frame[column] == "").all()]
    return frame.select(pl.exclude(*unused, LINE), LINE)


def _instances(source: str, name: str) -> Iterator[dict[str, str | int]]:
    word, line, at = "", 1, 0
    row: dict[str, str | int] = {}
    words: list[str] | None = None  # None outside a context.
    tags: dict[int, str] = {}
    head: list[int] = []
    for match in _TAG.finditer(source):
        line += source.count("\n", at, match.end())
        if words is not None:
            words += html.unescape(source[at : match.start()]).split()
        at, closing, tag = match.end(), bool(match[1]), match[2].lower()
        values = {key: html.unescape(a or b) for key, a, b in _ATTRIBUTE.findall(match[3])}
        if tag == "lexelt" and not closing:
            word = _PART_OF_SPEECH.sub("", values.get("item", ""))
        elif tag == "instance" and not closing:
            if words is not None:
                break
            row = {"id": values.get("id", ""), "word": word, "sense": "", LINE: line}
            row["document"] = values.get("docsrc", "")
        elif tag == "answer" and row and not row["sense"]:
            row["sense"] = values.get("senseid", "")
        elif tag == "context" and row and not closing:
            words, tags, head = [], {}, []
        elif words is None:
            continue
        elif tag == "context":
            yield row | _text(words, tags, head)
            row, words = {}, None
        elif tag == "head":
            head.append(len(words))
        elif not closing and tag in ("wf", "p"):  # <wf pos="NN">bank</wf>, or bank <p="NN"/>
            label = "".join(values.get("pos", values.get("", "")).split())
            tags |= {len(words) - (tag == "p"): label} if label else {}
    if words is not None:
        raise InputError(f"{name}, line {row[LINE]}: this instance's context is never closed.")


def _text(words: list[str], tags: dict[int, str], head: list[int]) -> dict[str, str | int]:
    start = end = ""
    if len(head) > 1 and head[0] < head[1]:
        start = str(sum(map(len, words[: head[0]])) + head[0])
        end = str(sum(map(len, words[: head[1]])) + head[1] - 1)
    listed = " ".join(tags.get(at, _NO_TAG) for at in range(len(words))) if tags else ""
    return {"start": start, "end": end, "text": " ".join(words), "tags": listed}
