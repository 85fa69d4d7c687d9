"""Write each suite's rows into its section of docs/benchmarks.md."""

import fcntl
import inspect
import itertools
import re
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


def cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value).replace("|", "\\|")


def tables(rows):
    """Neighbouring rows with the same columns share a table."""
    for columns, group in itertools.groupby(rows, key=tuple):
        lines = [columns, ["---"] * len(columns), *(map(cell, row.values()) for row in group)]
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)


def publish(suite, rows):
    start, end = f"<!-- {suite.name} -->", f"<!-- /{suite.name} -->"
    command = f"`python -m benchmarks DATA {suite.name}`"
    parts = [start, f"## {suite.title}", inspect.getdoc(suite.rows), command, *tables(rows), end]
    section = "\n\n".join(parts)
    with PAGE.open("r+", encoding="utf-8") as page:
        fcntl.flock(page, fcntl.LOCK_EX)
        old = page.read()
        new, found = re.subn(f"{start}.*{end}", lambda _: section, old, flags=re.DOTALL)
        page.seek(0)
        page.write(new if found else f"{old}\n{section}\n")
        page.truncate()
