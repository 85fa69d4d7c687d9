"""How a token is written: a tagged word `run|VERB`, a phrase `new_york`, a sense `bank#river`.

A label follows the last mark, so bars and underscores inside a word are safe. A word with both
labels is written `bank#river|NOUN` or `bank|NOUN#river`; `bare` takes off either.
"""

from collections.abc import Iterable

TAG_MARK, SENSE_MARK, PHRASE_MARK = "|", "#", "_"
UNKNOWN = "<unk>"


def join_tag(word: str, tag: str) -> str:
    return f"{word}{TAG_MARK}{tag}"


def split_tag(token: str) -> tuple[str, str | None]:
    """
    >>> split_tag("run|VERB"), split_tag("a|b|NOUN"), split_tag("run")
    (('run', 'VERB'), ('a|b', 'NOUN'), ('run', None))
    """
    return _split(token, TAG_MARK)


def join_sense(word: str, sense: str) -> str:
    return f"{word}{SENSE_MARK}{PHRASE_MARK.join(sense.split())}"


def split_sense(token: str) -> tuple[str, str | None]:
    """
    >>> split_sense("bank#river"), split_sense("c#"), split_sense("#hashtag")
    (('bank', 'river'), ('c#', None), ('#hashtag', None))
    """
    return _split(token, SENSE_MARK)


def bare(token: str) -> str:
    """A token without its tag and its sense."""
    return split_sense(split_tag(token)[0])[0]


def labelled_forms(word: str, tokens: Iterable[str]) -> list[int]:
    """The places among `tokens` of `word` with a tag or a sense added.

    >>> labelled_forms("run", ["run|VERB", "runner|NOUN", "run", "run#ski"])
    [0, 3]
    """
    prefixes = (word + TAG_MARK, word + SENSE_MARK)
    return [
        place
        for place, token in enumerate(tokens)
        if token.startswith(prefixes)
        and word in (bare(token), split_tag(token)[0], split_sense(token)[0])
    ]


def _split(token: str, mark: str) -> tuple[str, str | None]:
    word, _, label = token.rpartition(mark)
    return (word, label) if word and label else (token, None)
