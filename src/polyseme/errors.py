"""What can go wrong, in words meant for the user."""

import importlib
import warnings
from collections.abc import Iterable
from typing import Any

LISTED = 10


class PolysemeError(Exception):
    """A problem that the user can mend. The message names the cause."""


class InputError(PolysemeError, ValueError):
    """Text, a table or a vector file cannot be used as it is."""


class SettingError(PolysemeError, ValueError):
    """A setting is out of range or contradicts another."""


class StoreError(PolysemeError):
    """A saved result cannot be opened, or cannot be written where it was asked for."""


class DivergenceError(PolysemeError):
    """Training went astray, and would have given meaningless vectors."""


class MissingExtraError(PolysemeError, ImportError):
    """An optional dependency is not installed."""


class PolysemeWarning(UserWarning):
    """The work went on, but the user should know how their input was read."""


def listing(names: Iterable[object]) -> str:
    """
    >>> listing(range(12))
    '0, 1, 2, 3, 4, 5, 6, 7, 8, 9 and 2 more'
    """
    listed = list(map(str, names))
    rest = f" and {len(listed) - LISTED:,} more" if len(listed) > LISTED else ""
    return ", ".join(listed[:LISTED]) + rest


def warn(message: str) -> None:
    warnings.warn(message, PolysemeWarning, stacklevel=3)


def require(module: str, extra: str) -> Any:
    """Import an optional module, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In a clone of Polyseme, run: pip install ".[{extra}]"'
        ) from error
