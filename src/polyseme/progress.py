"""Progress reports. The library only announces; a listener decides whether to show anything."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Task:
    """One long step. This base class ignores what it is told."""

    def advance(self, amount: float = 1) -> None:
        pass


class Listener:
    """Receives progress. This base class is silent."""

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Task]:
        yield Task()

    def note(self, message: str) -> None:
        pass


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send the progress of the calls inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Task]:
    with _listener.get().task(description, total) as started:
        yield started


def note(message: str) -> None:
    _listener.get().note(message)
