"""Connect to a Dask cluster that the user runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from polyseme.errors import SettingError, require
from polyseme.parallel import Client

PATIENCE_SECONDS = 10


@contextmanager
def connect(address: str | None) -> Iterator[Client | None]:
    """Yield a client of the scheduler at `address`, or None, meaning this machine, without one."""
    if address is None:
        yield None
        return
    distributed = require("distributed", "dask")
    if not address:  # Dask would start a cluster of its own, listening on every interface.
        raise SettingError("The scheduler's address is empty.")
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError as error:
            raise SettingError(f"The Dask scheduler at {address} has no workers.") from error
        yield client
