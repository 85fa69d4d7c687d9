"""The loop that every gradient method runs in: progress, loss, divergence and checkpoints."""

from collections.abc import Generator
from contextlib import closing, nullcontext
from threading import Event
from typing import Any, Protocol

from polyseme import progress
from polyseme.errors import DivergenceError, SettingError
from polyseme.training.checkpoints import Checkpoint, Position, deferred_interrupt
from polyseme.training.grid import Loss
from polyseme.training.workshop import Floats


class Trainer(Protocol):
    steps_an_epoch: int

    def steps(self, done: int) -> Generator[tuple[int, Loss], None, None]:
        """Train on from step `done`, yielding after each piece of work how many steps it was."""

    def tables(self) -> list[Floats]:
        """The word table and the context table, as they are now."""

    def diverged(self, loss: float) -> bool:
        """Whether an epoch's mean loss shows that training has gone astray."""


def descend(
    trainer: Trainer, settings: Any, position: Position, checkpoint: Checkpoint | None
) -> list[float]:
    """Train from `position` to the end, and return the mean loss of each epoch."""
    # A run may resume on other workers, whose steps have another length.
    done = int(position.epochs * trainer.steps_an_epoch + 1e-4)
    with (
        progress.task("Training", settings.epochs * trainer.steps_an_epoch - done) as bar,
        deferred_interrupt() if checkpoint else nullcontext(Event()) as interrupted,
        closing(trainer.steps(done)) as steps,
    ):
        for advanced, (loss, weight) in steps:
            done += advanced
            position.epochs = done / trainer.steps_an_epoch
            position.running = [position.running[0] + loss, position.running[1] + weight]
            bar.advance(advanced)
            if done % trainer.steps_an_epoch == 0:
                _close_epoch(trainer, settings, position, checkpoint)
            if checkpoint and interrupted.is_set():
                steps.close()
                checkpoint.keep(trainer.tables(), position)
                raise KeyboardInterrupt
            if checkpoint and checkpoint.due:
                checkpoint.save(trainer.tables(), position)
    if not any(position.losses):
        raise SettingError("Subsampling left no pair of words to learn from. Raise --sample.")
    return position.losses


def _close_epoch(
    trainer: Trainer, settings: Any, position: Position, checkpoint: Checkpoint | None
) -> None:
    loss, weight = position.running
    # Subsampling can leave an epoch of a tiny text with nothing to measure.
    mean = float(loss / weight) if weight else (position.losses or [0.0])[-1]
    position.losses.append(mean)
    position.running = [0.0, 0.0]
    epoch = len(position.losses)
    if weight and trainer.diverged(mean):
        if checkpoint:
            checkpoint.remove()  # It could only be resumed at the same rate.
        raise DivergenceError(
            f"Training diverged in epoch {epoch}: the loss is {mean:.3g}. The rate "
            f"{settings.rate:g} is too high for this text; try --rate {settings.rate / 4:.2g}."
        )
    if epoch % -(-settings.epochs // 30) == 0 or epoch == settings.epochs:
        progress.note(f"Epoch {epoch} of {settings.epochs}: loss {mean:.4f}")
