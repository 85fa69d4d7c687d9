import os
import signal
import socket
from contextlib import contextmanager

import pytest

import polyseme as ps
from polyseme.progress import Listener, Task, reporting_to


@pytest.mark.parametrize(
    "settings",
    [ps.GloVe(dim=9, epochs=1), ps.SVD(dim=9), ps.SkipGram(dim=9, epochs=3, repeatable=True)],
)
def test_a_cluster_gives_the_same_bytes_as_one_machine(topical, dask_client, settings):
    dask_client.wait_for_workers(2, timeout=60)
    spread = ps.train(topical, settings, client=dask_client)
    assert spread.matrix.tobytes() == ps.train(topical, settings, threads=2).matrix.tobytes()


def test_a_worker_killed_mid_run_loses_nothing(topical, dask_client):
    dask_client.wait_for_workers(2, timeout=60)
    victims = list(dask_client.run(os.getpid).values())[:1]

    class Killer(Listener, Task):
        @contextmanager
        def task(self, description, total):
            yield self if description == "Training" else Task()

        def advance(self, amount=1):
            while victims:
                os.kill(victims.pop(), signal.SIGKILL)

    settings = ps.GloVe(dim=9, epochs=2, svd_start=False)
    with reporting_to(Killer()):
        survived = ps.train(topical, settings, client=dask_client)
    assert not victims
    assert survived.matrix.tobytes() == ps.train(topical, settings).matrix.tobytes()
    dask_client.wait_for_workers(2, timeout=60)


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_the_command_takes_a_scheduler(cli, topical, purity, dask_client, tmp_path, method):
    flags = "--scheduler", dask_client.scheduler.address, "--method", method, "--no-svd-start"
    outcome = cli("train", topical.path, "-o", tmp_path / "v", *flags)
    assert ("train on this machine" in outcome.err) == (method == "cbow")
    assert purity(ps.load(tmp_path / "v")) > 0.95
    assert [path.name for path in tmp_path.iterdir()] == ["v"]


def test_a_silent_address_is_named(cli, topical, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("polyseme.distributed.PATIENCE_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        outcome = cli("train", topical.path, "-o", tmp_path / "v", "--scheduler", address)
    assert f"No Dask scheduler answers at {address}" in outcome.err
