"""Documents that are Python objects: strings, lists of tokens, and missing values."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from polyseme.errors import InputError
from polyseme.text.pieces import RUN_CHARACTERS


def text_runs(items: Iterable[Any], first: int) -> Iterator[list[str]]:
    """The items' texts, a few thousand characters at a time."""
    run, size = [], 0
    for number, item in enumerate(items, first):
        run.append(text := _as_text(item, number))
        size += len(text) + 1
        if size > RUN_CHARACTERS:
            yield run
            run, size = [], 0
    if run:
        yield run


def _as_text(item: Any, number: int) -> str:
    if isinstance(item, str):
        return item
    tokens = item if type(item) is list else _as_tokens(item, number)
    try:
        text = " ".join(tokens)
    except TypeError:
        stray = next(token for token in tokens if not isinstance(token, str))
        raise _wrong_type(f"Item {number} holds a token", stray) from None
    if text.count(" ") < len(tokens) and text.isprintable():
        return text
    return " ".join(re.sub(r"[ \t-\r]+", "_", token) for token in tokens)


def _as_tokens(item: Any, number: int) -> list[Any]:
    if is_token_list(item):
        return list(item)
    is_nan = isinstance(item, float) and item != item
    if item is None or is_nan or type(item).__name__ == "NAType":
        return []
    raise _wrong_type(f"Item {number} is", item)


def _wrong_type(subject: str, value: Any) -> InputError:
    return InputError(
        f"{subject} of type {type(value).__name__}: expected a string or a list of strings."
    )


def is_token_list(item: Any) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes | dict)


def peek(source: Any) -> tuple[Any, Iterator[Any]]:
    """The first item that is not None, and all the items. A one-shot iterator is read once."""
    if isinstance(source, bytes | dict) or not isinstance(source, Iterable):
        raise InputError(
            f"Cannot read text from {type(source).__name__}. Pass a path, a data frame, or an "
            "iterable of strings or of token lists."
        )
    items, seen = iter(source), []
    for item in items:
        seen.append(item)
        if item is not None:
            break
    return seen[-1] if seen else None, chain(seen, items)
