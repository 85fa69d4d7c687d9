"""The one way to spread work: over threads, or over the workers of a Dask client."""

import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from contextvars import copy_context
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal
from typing import Any, TypeAlias, TypeVar

from polyseme.errors import SettingError

Client: TypeAlias = Any  # A distributed.Client; Dask is optional, so it is not imported here.
Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 1024


def thread_count(threads: int | None = None) -> int:
    """The threads asked for or, by default, all the cores that this process may use."""
    if threads is not None:
        if not 1 <= threads <= MOST_THREADS:
            raise SettingError(f"threads must be from 1 to {MOST_THREADS}, not {threads}.")
        return threads
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # A container may cap CPU time below its visible cores.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores or 1, math.ceil(int(quota) / int(period)))
    return cores or 1


def worker_count(threads: int | None = None, client: Client | None = None) -> int:
    """How many calls of `ordered_map` run at once."""
    return thread_count(threads) if client is None else max(1, sum(client.nthreads().values()))


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    threads: int | None = None,
    client: Client | None = None,
    ahead: int = 2,
    processes: bool = False,
    pool: Executor | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order, with `ahead` calls a worker in flight.

    Items are drawn lazily, so memory stays bounded and Ctrl-C waits only for the running calls.
    Dask reruns the call of a worker that dies, so `function` must be safe to repeat.
    Local work that holds the GIL can ask for `processes` instead of threads. A caller that
    maps many times a second brings its own `pool`, since starting threads would take longer.

    >>> list(ordered_map(abs, [-2, 1, -3], threads=2))
    [2, 1, 3]
    """
    workers = worker_count(threads, client)
    if client is None and workers == 1:
        yield from map(function, items)
        return
    pending: deque[Any] = deque()
    with ExitStack() as stack:
        if client is None:
            pool = pool or stack.enter_context(_pool(workers, processes))
            stack.callback(lambda: wait([future for future in pending if future.running()]))
        stack.callback(lambda: [future.cancel() for future in pending])
        for item in items:
            if client is not None:
                pending.append(client.submit(_call, function, _Opaque(item), pure=False))
            elif pool is not None and processes:
                pending.append(pool.submit(function, item))
            elif pool is not None:
                pending.append(pool.submit(copy_context().run, function, item))
            if len(pending) >= ahead * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _pool(workers: int, processes: bool) -> Any:
    if not processes:
        return ThreadPoolExecutor(workers)
    # Unlike multiprocessing, loky needs no `__main__` guard in the user's script.
    from joblib.externals.loky import ProcessPoolExecutor

    # Idle workers end by themselves, so that a killed run leaves none behind.
    return ProcessPoolExecutor(workers, timeout=60, initializer=signal, initargs=(SIGINT, SIG_IGN))


class _Opaque:
    """Hides an item from Dask, which would search its lists and tuples for tasks to run."""

    def __init__(self, item: Any) -> None:
        self.item = item


def _call(function: Callable[[Any], Result], wrapped: _Opaque) -> Result:
    return function(wrapped.item)
