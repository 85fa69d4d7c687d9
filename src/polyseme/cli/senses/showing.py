"""Print senses."""

from collections.abc import Sequence

from polyseme.cli.output import show_rows
from polyseme.cli.terminal import printable
from polyseme.senses.summaries import SenseSummary


def show_senses(summaries: Sequence[SenseSummary], as_json: bool) -> None:
    """Each sense with its share and its distinctive words, above its typical lines."""
    if as_json:
        return show_rows(summaries, as_json)
    for place, found in enumerate(summaries):
        if place and found.word != summaries[place - 1].word:
            print()
        head = f"{found.word}#{found.sense}  {found.share:.0%} ({found.uses:,})"
        print(printable(f"{head}  {', '.join(found.words)}".rstrip()))
        for line in found.lines:
            print(printable(f"    {line}"))
    return None
