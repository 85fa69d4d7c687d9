"""polyseme senses rename"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.output import JsonFlag, show_rows
from polyseme.cli.senses import flags


def rename(
    model_path: flags.ModelPath,
    word: Annotated[str, Parameter(name="WORD", help="The word whose senses to rename.")],
    names: Annotated[list[str], Parameter(name="OLD=NEW", help="A sense and its new name.")],
    /,
    *,
    output: flags.Output,
    encoding: flags.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Rename senses of a word. Senses that are given the same name are merged.

    Parameters
    ----------
    output
        The folder to save the model in, which may be MODEL itself.
    """
    from polyseme.senses import load_model

    model = load_model(model_path, encoding=encoding).renamed(
        dict(flags.pairs(names, "OLD=NEW")), word
    )
    model.save(output)
    show_rows(({"word": name, "senses": found} for name, found in model.senses_.items()), as_json)
