"""The flags that the sense commands share, and the estimator that they describe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from polyseme.errors import SettingError

if TYPE_CHECKING:
    from polyseme.senses.model import SenseModel

Output = Annotated[str, Parameter(name=["--output", "-o"])]
OptionalOutput = Annotated[str | None, Parameter(name=["--output", "-o"])]
Count = Annotated[int, Parameter(name="-k")]
SenseCount = Annotated[int | None, Parameter(name="-k")]
OptionalModel = Annotated[str | None, Parameter(name="--model")]
Source = Annotated[
    str,
    Parameter(name="TABLE|INPUT", help="A sense table, or text in any form, or a prepared corpus."),
]
Table = Annotated[
    str, Parameter(name="TABLE", help="Columns word, text and sense; or a Senseval XML file.")
]
ModelPath = Annotated[str, Parameter(name="MODEL", help="A saved sense model, or a rule table.")]
Encoding = Annotated[str | None, Parameter(help="The input's encoding, if it is not UTF-8.")]
TextColumn = Annotated[
    str | None,
    Parameter(help="The header of the texts' column, if it is not text, sentence or context."),
]
Scheduler = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, whose workers do the labelling.")
]


@dataclass(frozen=True, kw_only=True)
class UseOptions:
    """Which uses to read.

    Parameters
    ----------
    word
        Read only this word's rows; or the word of a table that has no column for it.
    word_column
        The header of the words' column, if it is not word, abbreviation, acronym or term.
    sense_column
        The header of the senses' column, if it is not sense, meaning, expansion or label.
    document_column
        The header of the column that names each row's document.
    where
        COLUMN=VALUE: read only those rows of a table.
    alias
        WORD=OTHER,OTHER: other spellings of a word. Repeat it for each word.
    inflections
        In a corpus, find the regular English forms of a word too: banks, banked, banking.
    """

    word: str | None = None
    word_column: str | None = None
    sense_column: str | None = None
    document_column: str | None = None
    where: Sequence[str] = ()
    alias: Sequence[str] = ()
    inflections: bool = False


@dataclass(frozen=True, kw_only=True)
class MethodOptions:
    """How to learn.

    Parameters
    ----------
    encoder
        An ONNX encoder for context vectors, by Hub name or folder.
    vectors
        Word vectors for context vectors. By default they are trained on the input.
    window
        Tokens of context on each side. The default is 50.
    ngram
        The longest run of tokens beside the target that is one feature. The default is 2.
    threshold
        Give no answer below this confidence, from 0 to 1.
    seed
        The same seed gives the same model.
    """

    encoder: str | None = None
    vectors: str | None = None
    window: int | None = None
    ngram: int | None = None
    threshold: float | None = None
    seed: int | None = None


UseFlags = Annotated[UseOptions, Parameter(name="*", group="Reading uses")]
MethodFlags = Annotated[MethodOptions, Parameter(name="*", group="Learning")]
DEFAULT_USES, DEFAULT_METHOD = UseOptions(), MethodOptions()


def estimator(method: str, options: MethodOptions, **more: Any) -> SenseModel:
    """The unfitted model that the flags describe. A flag that it would ignore is refused."""
    from polyseme.senses.methods import METHODS

    model = METHODS["linear"]().set_params(sparse=True) if method == "sparse" else METHODS[method]()
    given = {name: value for name, value in (vars(options) | more).items() if value is not None}
    if "seed" not in model.get_params():
        given.pop("seed", None)  # Such a method draws no random numbers.
    if unused := sorted(given.keys() - model.get_params().keys()):
        flags = ", ".join(f"-{name}" if name == "k" else f"--{name}" for name in unused)
        raise SettingError(f"The method {method} has no use for {flags}.")
    model.set_params(**given).check_settings()
    return model


def pairs(typed: Sequence[str], form: str) -> list[tuple[str, str]]:
    """Split each NAME=VALUE."""
    split = [(name.strip(), value.strip()) for name, _, value in (t.partition("=") for t in typed)]
    for text, (name, value) in zip(typed, split, strict=True):
        if not (name and value):
            raise SettingError(f"Expected {form}, not '{text}'.")
    return split
