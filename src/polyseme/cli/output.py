"""Results on standard output, as aligned tables or as JSON."""

import dataclasses
import json
import sys
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from cyclopts import Parameter
from rich.cells import cell_len

from polyseme.cli.terminal import printable

JsonFlag = Annotated[bool, Parameter(name="--json", help="Print JSON instead of a table.")]


def show_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=1, default=_plain))


def show_rows(rows: Iterable[Any], as_json: bool = False, title: str | None = None) -> None:
    """Print mappings or dataclasses, one a line. Nothing is wrapped or cut short."""
    records = [row if isinstance(row, Mapping) else _plain(row) for row in rows]
    if as_json:
        return show_json(records)
    if title:
        print(printable(title))
    names = dict.fromkeys(name for record in records for name in record)
    columns = [_column(name, [record.get(name) for record in records]) for name in names]
    for number, cells in enumerate(zip(*columns, strict=True)):
        line = "  ".join(cells).rstrip()
        print(f"\x1b[1m{line}\x1b[0m" if number == 0 and sys.stdout.isatty() else line)
    return None


def show_facts(facts: Mapping[str, Any], as_json: bool = False) -> None:
    """Print one name and value a line."""
    if as_json:
        return show_json(facts)
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name.replace('_', ' '):{width}}  {_cell(value)}".rstrip())
    return None


def _column(name: str, values: list[Any]) -> list[str]:
    cells = [printable(name), *map(_cell, values)]
    width = max(map(cell_len, cells))
    numeric = all(isinstance(value, int | float | None) for value in values)
    padded = ((cell, " " * (width - cell_len(cell))) for cell in cells)
    return [gap + cell if numeric else cell + gap for cell, gap in padded]


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
        case list() | tuple():
            return ", ".join(map(_cell, value))
        case Mapping():
            return ", ".join(f"{_cell(name)}={_cell(part)}" for name, part in value.items())
    return printable(str(value).replace("\n", " "))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.tolist() if hasattr(value, "tolist") else str(value)
