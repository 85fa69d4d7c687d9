"""The command line as a whole process."""

import os
import subprocess
import sys

import polyseme as ps


def test_a_pipe_gets_utf8_whatever_the_locale(tmp_path):
    ps.Vectors(["cat", "кошка"], [[1, 0], [1, 1]]).save(tmp_path / "pets")
    command = [sys.executable, "-m", "polyseme", "similar", tmp_path / "pets", "cat"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "кошка" in subprocess.check_output(command, env=windows).decode()


def test_a_path_that_is_not_utf8_is_printed_with_escapes(tmp_path):
    ps.prepare(["Otters swim."], path := tmp_path / os.fsdecode(b"caf\xe9"))
    assert b"caf\\udce9" in subprocess.check_output(
        [sys.executable, "-m", "polyseme", "info", path]
    )
