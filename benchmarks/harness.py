"""Run a product and its peer in turn, each in a fresh process, and tabulate the results.

A suite is a generator in `benchmarks/suites/` that takes the data folder and yields rows as
dicts. Its docstring states the method and credits the data; the page prints it above the rows.
"""

import multiprocessing
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

THREADS = 2
CACHE = Path(tempfile.gettempdir()) / "polyseme-benchmarks"
SUITES = {}
_laps = []


@dataclass
class Suite:
    name: str
    title: str
    rows: Callable


@dataclass
class Run:
    seconds: float
    peak_mb: float
    result: Any


def suite(name, title):
    def register(rows):
        SUITES[name] = Suite(name, title, rows)
        return rows

    return register


@contextmanager
def stopwatch():
    """Inside a measured function, count only this block: not imports, loading or scoring."""
    start = time.perf_counter()
    yield
    _laps.append((time.perf_counter() - start, _peak_mb()))


def measure(function, *arguments, **options):
    """Call a module-level function in a fresh process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_timed, function, arguments, options).result()


def best_of(repeats, function):
    """Time a quick call in this process."""
    runs = [_timed(function, (), {}) for _ in range(repeats)]
    return min(runs, key=lambda run: run.seconds)


def process(*arguments):
    """Run Python with these arguments: `-m polyseme ...` for a command, `-c CODE` for a peer's."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def versus(ours, theirs, peer):
    """The timing columns of a row."""
    return {
        "Polyseme, s": ours.seconds,
        "Peer": peer,
        "Peer, s": theirs.seconds,
        "Speed-up": f"{theirs.seconds / ours.seconds:.1f}x",
    }


def _timed(function, arguments, options):
    _laps.clear()
    start = time.perf_counter()
    result = function(*arguments, **options)
    laps = _laps or [(time.perf_counter() - start, _peak_mb())]
    return Run(sum(seconds for seconds, _ in laps), laps[-1][1], result)


def _peak_mb():
    # ru_maxrss would inherit the parent's peak; Linux resets VmHWM for a new program.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
