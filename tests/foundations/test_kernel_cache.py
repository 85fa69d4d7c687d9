import os
import subprocess
import sys

CALLER = """
from helper import value
from polyseme.kernels.jit import kernel
from polyseme.progress import Listener, reporting_to

@kernel
def answer():
    return value()

class Printer(Listener):
    note = staticmethod(print)

with reporting_to(Printer()):
    print(answer())
"""


def run(folder, value, **environment):
    helper = f"from polyseme.kernels.jit import inline\n@inline\ndef value(): return {value}\n"
    (folder / "helper.py").write_text(helper)
    (folder / "caller.py").write_text(CALLER)
    command = [sys.executable, "-B", "caller.py"]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True)


def test_compiles_once_and_again_when_a_helper_in_another_file_changes(tmp_path):
    assert run(tmp_path, 1).startswith("Compiling")
    assert run(tmp_path, 1) == "1\n"
    assert run(tmp_path, 2).endswith("once.\n2\n")


def test_runs_with_no_writable_cache_folder(tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("")
    folders = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocked / "cache"))
    assert run(tmp_path, 3, **folders) == "3\n"
