"""Work in progress, saved now and then and on Ctrl-C, so that a run can be resumed."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from polyseme import progress
from polyseme.errors import SettingError
from polyseme.storage.drafts import drafting
from polyseme.storage.files import PathLike
from polyseme.storage.stores import Store, check_store_output, kind_of, writing_store
from polyseme.training.workshop import Floats

KIND = "checkpoint"
LEAST_SECONDS_BETWEEN = 30
GREATEST_OVERHEAD = 0.03


@dataclass
class Position:
    """How far a run has come. `running` sums the loss and weight of the epoch under way."""

    epochs: float = 0
    losses: list[float] = field(default_factory=list)
    running: list[float] = field(default_factory=lambda: [0.0, 0.0])


class Checkpoint:
    """`run` names all that decides the result, so that no other run can take this work up."""

    def __init__(self, path: PathLike, run: dict[str, Any]) -> None:
        self.path, self.run = Path(path), run
        self._next = time.monotonic() + LEAST_SECONDS_BETWEEN

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next

    def save(self, tables: list[Floats], position: Position) -> None:
        began = time.monotonic()
        with writing_store(self.path, KIND) as draft:
            draft.details |= {"run": self.run, "position": vars(position)}
            draft.array("words", tables[0])
            draft.array("contexts", tables[1])
        took = time.monotonic() - began
        self._next = began + max(LEAST_SECONDS_BETWEEN, took / GREATEST_OVERHEAD)

    def keep(self, tables: list[Floats], position: Position) -> None:
        """Save on Ctrl-C, and say how to go on."""
        self.save(tables, position)
        progress.note(f"The work so far is in {self.path}. Continue with --resume.")

    def restore(self, tables: list[Floats]) -> Position:
        """Overwrite `tables` with the saved ones, if there are any."""
        if not self.path.exists():
            progress.note(
                f"There is no {self.path} to resume, so training starts from the beginning."
            )
            return Position()
        store = Store(self.path, KIND)
        saved = store.details["run"]
        if changed := [name for name in self.run if self.run[name] != saved.get(name)]:
            raise SettingError(
                f"{self.path} is from a run with a different {', '.join(changed)}. Repeat that "
                "run's input and settings, or delete the checkpoint to start afresh."
            )
        for name, table in zip(("words", "contexts"), tables, strict=True):
            table[:] = store.array(name, np.float32, table.shape)
        position = Position(**store.details["position"])
        progress.note(f"Resuming after {position.epochs:.2f} epochs.")
        return position

    def remove(self) -> None:
        if kind_of(self.path) == KIND:
            with drafting(self.path) as aside:  # Moved first, so that a kill leaves no half of it.
                self.path.rename(aside)


def checkpoint_beside(output: PathLike, resume: bool) -> Path:
    path = Path(f"{Path(output)}.{KIND}")
    check_store_output(path, KIND)
    if kind_of(path) and not resume:
        raise SettingError(
            f"{path} holds an unfinished run. Continue it with --resume, or delete it."
        )
    return path


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into an event, so that the caller can stop between two steps."""
    pressed = threading.Event()
    ours_to_handle = threading.current_thread() is threading.main_thread()
    if not ours_to_handle or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return

    def note_press(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note_press)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
