"""Two ways to share a word2vec course among workers."""

import math
from collections.abc import Generator
from contextlib import closing
from functools import partial
from itertools import groupby

import numpy as np

from polyseme import progress
from polyseme.parallel import ordered_map, thread_count
from polyseme.training.course import Course, Lesson
from polyseme.training.grid import Grid, Loss
from polyseme.training.job import Job
from polyseme.training.noise import Noise
from polyseme.training.pieces import Pieces
from polyseme.training.spans import Text
from polyseme.training.tables import HOT_ROWS, Model, Table
from polyseme.training.workshop import Floats

SPAN = 32_768  # The fewest tokens in one call of the kernel: a few milliseconds.
LONGEST_SPAN = 16 * SPAN
STEPS_A_THREAD = 16
WARMING = 0.15  # In this first share of a run, hot rows grow too fast to be averaged.
MOST_PARTS = 16  # Every part reads all the text, so more would gain nothing.
ROUNDS = 60  # A grid deals a run into at least this many; with 20, quality begins to fall.


def word2vec_trainer(
    job: Job, tables: list[Floats], pieces: Pieces, frozen: float = 0
) -> "SharedTrainer | BlockTrainer":
    settings, client = job.settings, job.workshop.client
    wants_grid = client is not None or (settings.repeatable and job.workshop.workers > 1)
    if wants_grid and settings.method == "skipgram" and not settings.subwords:
        return BlockTrainer(job, tables, frozen)
    threads = 1 if settings.repeatable else job.workshop.threads
    if wants_grid:  # An input that sums many rows belongs to no one part of a grid.
        place = "one thread of this machine" if settings.repeatable else "this machine"
        progress.note(f"CBOW and subwords cannot be divided race-free, so they train on {place}.")
    return SharedTrainer(job, tables, pieces, frozen, threads)


class _Trainer:
    def __init__(self, job: Job, text: Text, parts: int, span: int, frozen: float) -> None:
        noises = [
            Noise(job.vocabulary.counts[part::parts], job.settings.power) for part in range(parts)
        ]
        self.course = Course(text, job.settings, job.seed, noises, span, frozen)
        self.steps_an_epoch = self.course.steps_an_epoch

    def tables(self) -> list[Floats]:
        raise NotImplementedError

    def diverged(self, loss: float) -> bool:
        """Long vectors, and yet a loss well above that of a model that ignores the words."""
        true = 1 / (1 + self.course.settings.negative)
        blind_loss = -true * math.log(true) - (1 - true) * math.log(1 - true)
        if loss <= 1.25 * blind_loss:
            return False
        commonest = self.tables()[1][:1000].astype(float)
        return not np.linalg.norm(commonest, axis=1).max() < 8


class SharedTrainer(_Trainer):
    """Every thread updates the same two tables, without locks."""

    def __init__(
        self, job: Job, tables: list[Floats], pieces: Pieces, frozen: float, threads: int | None
    ) -> None:
        self.shared, self.pieces, self.threads = tables, pieces, thread_count(threads)
        super().__init__(job, job.text(), 1, _span(job, self.threads), frozen)
        self.hot = min(HOT_ROWS, pieces.words // 100) if self.threads > 1 else 0
        self.hot_from = WARMING * job.settings.epochs * self.steps_an_epoch

    def steps(self, done: int) -> Generator[tuple[int, Loss], None, None]:
        losses = ordered_map(self._learn, self.course.lessons(done), threads=self.threads, ahead=4)
        with closing(losses):
            yield from ((1, loss) for loss in losses)

    def tables(self) -> list[Floats]:
        return self.shared

    def _learn(self, lesson: Lesson) -> Loss:
        hot = self.hot if lesson[0] >= self.hot_from else 0
        inputs, outputs = (Table.of(table, hot, self.threads) for table in self.shared)
        pieces, dim = self.pieces, self.course.settings.dim
        return self.course.learn(Model(inputs, outputs, pieces.offsets, pieces.rows, dim), lesson)


def _span(job: Job, threads: int) -> int:
    """Each step holds the GIL for a moment, so more threads need longer steps.

    They stay short enough for Ctrl-C, and for every thread to have many.
    """
    settings = job.settings
    quick = LONGEST_SPAN * 100 // settings.dim // (4 if settings.subwords else 1)
    many = len(job.corpus.ids) * settings.epochs // (STEPS_A_THREAD * threads)
    return int(max(SPAN, min(SPAN * threads, quick, many)))


class BlockTrainer(_Trainer):
    """Skip-gram on a grid. Each round of spans is read once for every diagonal.

    Every pair of words is learnt in exactly one block, with negatives from that block's contexts,
    so the result is that of a serial run in another order. There are no replicas to merge.
    """

    def __init__(self, job: Job, tables: list[Floats], frozen: float) -> None:
        workshop = job.workshop
        cores = [1] * workshop.workers
        if workshop.client is not None and not job.settings.repeatable:
            cores = list(workshop.client.nthreads().values()) or cores
        parts = min(len(cores), MOST_PARTS, len(job.vocabulary))
        super().__init__(job, job.text(workshop.shelf()), parts, 4 * SPAN, frozen)
        self.grid, self.threads_a_block = Grid(tables, parts, workshop), min(cores)
        # Ctrl-C waits for a round, but on a cluster each round moves the tables.
        longest = 8 if job.settings.repeatable else 1024
        self.round = min(max(job.settings.epochs * self.steps_an_epoch // ROUNDS, 1), longest)

    def steps(self, done: int) -> Generator[tuple[int, Loss], None, None]:
        for (epoch, number), grouped in groupby(self.course.lessons(done), self._round_of):
            lessons = list(grouped)
            work = partial(_train_block, self.course, lessons, self.threads_a_block)
            random = np.random.default_rng([self.course.seed, epoch, number])
            shifts = random.permutation(self.grid.parts).tolist()
            yield len(lessons), _summed([self.grid.train_diagonal(s, work) for s in shifts])

    def tables(self) -> list[Floats]:
        return self.grid.tables()

    def _round_of(self, lesson: Lesson) -> tuple[int, int]:
        epoch, place = divmod(lesson[0], self.steps_an_epoch)
        return epoch, place // self.round


def _train_block(
    course: Course, lessons: list[Lesson], threads: int, i: int, j: int, *tables: Floats
) -> Loss:
    pieces = Pieces.plain(len(tables[0]))
    inputs, outputs = map(Table.of, tables)
    model = Model(inputs, outputs, pieces.offsets, pieces.rows, course.settings.dim)
    learn = partial(course.learn, model, block=(i, j))
    return _summed(list(ordered_map(learn, lessons, threads=threads)))


def _summed(losses: list[Loss]) -> Loss:
    return sum(loss for loss, _ in losses), sum(weight for _, weight in losses)
