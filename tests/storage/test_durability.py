"""A save that fails at any moment leaves the old result whole or the new one whole."""

import errno
import json
import os
import random
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from polyseme import StoreError, prepare
from polyseme.storage.files import check_file_output, writing_file
from polyseme.storage.stores import Store, check_store_output, writing_store

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals and modes")


def save(folder, value):
    with writing_store(folder / "store", "test") as draft:
        draft.details["value"] = value
        for name in "ab":
            draft.array(name, np.full(5000, value))
    with writing_file(folder / "file.txt") as path:
        path.write_text(f"{value} " * 5000)


def saved_value(folder):
    """Fails unless the store and the file are each whole."""
    store = Store(folder / "store")
    for name in "ab":
        assert (store.array(name, np.int64, (5000,)) == store.details["value"]).all()
    words = (folder / "file.txt").read_text().split()
    assert words == words[:1] * 5000
    return store.details["value"]


def assert_tidy(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["file.txt", "store"]
    assert len(list((folder / "store").iterdir())) == 3


def kill_saves(folder, kills):
    """Run in a process of its own, which has no threads and so can fork."""
    moments, values = random.Random(0), set()
    started = time.perf_counter()
    save(folder, 0)
    duration = min(time.perf_counter() - started, 0.02)
    for kill in range(kills):
        if (child := os.fork()) == 0:
            try:
                for value in count(1000 * kill):
                    save(folder, value)
            finally:
                os._exit(1)
        time.sleep(moments.uniform(0, 3 * duration))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "a save failed after an earlier kill"
        values.add(saved_value(folder))
    assert len(values) > 1, "no save was ever finished"


@posix_only
def test_200_kills_at_random_moments_lose_nothing(tmp_path):
    subprocess.run([sys.executable, __file__, tmp_path], check=True)
    save(tmp_path, 1)
    assert_tidy(tmp_path)


@pytest.mark.parametrize("call", ["fsync", "rename", "replace", "mkdir"])
def test_a_full_disk_at_each_step_loses_nothing(tmp_path, monkeypatch, call):
    real, failures = getattr(os, call), 0
    for step in count():
        save(tmp_path, 1)
        assert_tidy(tmp_path)
        calls = count()

        def failing(*arguments, calls=calls, step=step):
            if next(calls) == step:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(os, call, failing)
            try:
                save(tmp_path, 2)
                break
            except StoreError as error:
                failures += "No space left" in str(error)
        assert saved_value(tmp_path) in (1, 2)
    assert failures == step > 0


@posix_only
def test_a_write_that_the_system_refuses_midway_keeps_the_old_corpus(tmp_path):
    import resource

    prepare(["The old text."], tmp_path / "c")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(StoreError, match="Cannot write"):
            prepare(["New text. " * 5000], tmp_path / "c")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert prepare(tmp_path / "c").document_text(0) == "The old text."
    assert [path.name for path in tmp_path.iterdir()] == ["c"]


@posix_only
def test_a_save_leaves_the_draft_of_a_running_one_alone(tmp_path):
    with writing_file(tmp_path / "file.txt") as slow:
        slow.write_text("slow")
        save(tmp_path, 1)
    assert (tmp_path / "file.txt").read_text() == "slow"


def test_only_our_own_unedited_results_are_replaced(tmp_path):
    save(tmp_path, 1)
    (tmp_path / "store/notes.20240101.txt").write_text("mine")
    save(tmp_path, 2)
    assert (tmp_path / "store/notes.20240101.txt").read_text() == "mine"
    for path, kind in [
        (tmp_path, "test"),
        (tmp_path / "file.txt", "test"),
        (tmp_path / "store", "x"),
    ]:
        with pytest.raises(StoreError, match="left alone"):
            check_store_output(path, kind)
    (tmp_path / "file.txt").write_text("corrected by hand")
    with pytest.raises(StoreError, match="left alone"):
        save(tmp_path, 3)
    assert (tmp_path / "file.txt").read_text() == "corrected by hand"


def test_an_input_is_never_replaced(tmp_path):
    save(tmp_path, 1)
    (tmp_path / "link").symlink_to(tmp_path / "file.txt")
    with pytest.raises(StoreError, match="would replace the input"):
        check_file_output(tmp_path / "link", [tmp_path / "file.txt"])
    with pytest.raises(StoreError, match="would replace the input"):
        check_store_output(tmp_path / "store", "test", [tmp_path / "store/manifest.json"])


def test_an_unwritable_output_is_found_before_any_text_is_read(tmp_path):
    texts = iter(["Still unread."])
    with pytest.raises(StoreError, match="Cannot write"):
        prepare(texts, tmp_path / "absent/c")
    assert list(texts) == ["Still unread."]


@posix_only
def test_a_private_file_stays_private(tmp_path):
    save(tmp_path, 1)
    (tmp_path / "file.txt").chmod(0o600)
    save(tmp_path, 2)
    assert (tmp_path / "file.txt").stat().st_mode & 0o777 == 0o600


def edit_manifest(store, **changes):
    manifest = store / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda array: array.unlink(), "missing"),
        (lambda array: array.write_bytes(array.read_bytes()[:-8]), "truncated"),
        (lambda array: array.write_bytes(array.read_bytes()[:-1] + b"x"), "has changed"),
        (lambda array: edit_manifest(array.parent, details={"value": 2}), "was edited"),
        (lambda array: edit_manifest(array.parent, version=2), "version 2"),
    ],
)
def test_a_damaged_store_is_refused_with_the_cause(tmp_path, damage, cause):
    save(tmp_path, 1)
    damage(next((tmp_path / "store").glob("a.*")))
    with pytest.raises(StoreError, match=cause):
        saved_value(tmp_path)


if __name__ == "__main__":
    kill_saves(Path(sys.argv[1]), kills=200)
