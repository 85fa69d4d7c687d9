import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

import polyseme as ps
from polyseme.progress import Listener, Task, reporting_to


class CtrlC(Listener, Task):
    """Presses Ctrl-C after some steps of training."""

    def __init__(self, steps):
        self.steps = steps

    @contextmanager
    def task(self, description, total):
        yield self if description == "Training" else Task()

    def advance(self, amount=1):
        self.steps -= 1
        if self.steps == 0:
            os.kill(os.getpid(), signal.SIGINT)


@pytest.fixture(autouse=True)
def _ctrl_c_is_heard():
    """A shell's background job starts with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt(corpus, settings, **options):
    with reporting_to(CtrlC(7)), pytest.raises(KeyboardInterrupt):
        ps.train(corpus, settings, **options)


@pytest.mark.parametrize(
    ("settings", "threads"),
    [
        (ps.SkipGram(dim=9, epochs=4), 1),
        (ps.CBOW(dim=9, epochs=4, subwords=True), 1),
        (ps.SkipGram(dim=9, epochs=6, repeatable=True), 2),
        (ps.GloVe(dim=9, epochs=2), 2),
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(sentences, tmp_path, settings, threads):
    corpus, output = ps.prepare(sentences(20_000)), tmp_path / "v"
    interrupt(corpus, settings, output=output, threads=threads)
    assert [path.name for path in tmp_path.iterdir()] == ["v.checkpoint"]
    resumed = ps.train(corpus, settings, output=output, threads=threads, resume=True)
    unbroken = ps.train(corpus, settings, threads=threads)
    assert resumed.matrix.tobytes() == unbroken.matrix.tobytes()
    assert resumed.provenance == unbroken.provenance
    assert [path.name for path in tmp_path.iterdir()] == ["v"]


def test_a_checkpoint_is_kept_from_other_runs(topical, sentences, tmp_path):
    output = tmp_path / "v"
    interrupt(topical, ps.CBOW(dim=9), output=output)
    with pytest.raises(ps.SettingError, match="unfinished run"):
        ps.train(topical, ps.CBOW(dim=9), output=output)
    with pytest.raises(ps.SettingError, match="different dim"):
        ps.train(topical, ps.CBOW(dim=8), output=output, resume=True)
    with pytest.raises(ps.SettingError, match="different text"):
        ps.train(sentences(seed=1), ps.CBOW(dim=9), output=output, resume=True)
    assert (tmp_path / "v.checkpoint").exists()


def test_a_killed_run_resumes_from_its_last_checkpoint(cli, topical, purity, tmp_path):
    command = ["train", str(topical.path), "-o", str(tmp_path / "v"), "--epochs", "300"]
    eager = (
        "import sys, polyseme.cli, polyseme.training.checkpoints as c;"
        "c.LEAST_SECONDS_BETWEEN = 0; polyseme.cli.main(sys.argv[1:])"
    )
    with subprocess.Popen([sys.executable, "-c", eager, *command], stderr=subprocess.PIPE) as run:
        next(line for line in run.stderr if line.startswith(b"Epoch"))
        run.kill()
    assert "Resuming after" in cli(*command, "--resume").err
    assert purity(ps.load(tmp_path / "v")) > 0.95
    assert [path.name for path in tmp_path.iterdir()] == ["v"]
