"""Progress bars and notes on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from polyseme.progress import Listener, Task

if TYPE_CHECKING:
    from rich.progress import Progress

# Control characters in a user's text would be obeyed by the terminal, so they are shown instead.
_VISIBLE = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if code != 10}


def printable(text: str) -> str:
    return text.translate(_VISIBLE | {9: " "})


class Terminal(Listener):
    """Draws bars on a terminal. In a pipe or a log it writes the notes alone."""

    @cached_property
    def _bars(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        return progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Task]:
        if not sys.stderr.isatty():
            yield Task()
            return
        bar = _Bar(self._bars, printable(description), total)
        self._bars.start()
        try:
            yield bar
        finally:
            self._bars.remove_task(bar.id)
            if not self._bars.tasks:
                self._bars.stop()

    def note(self, message: str) -> None:
        print(printable(message), file=sys.stderr)  # Rich keeps this above any live bars.


class _Bar(Task):
    def __init__(self, bars: "Progress", description: str, total: float | None) -> None:
        self.bars = bars
        self.id = bars.add_task(description, total=total)

    def advance(self, amount: float = 1) -> None:
        self.bars.advance(self.id, amount)
