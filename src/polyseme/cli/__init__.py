"""The command line: one module a verb, imported only when that verb runs."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from polyseme.cli.terminal import Terminal
from polyseme.errors import PolysemeError, PolysemeWarning
from polyseme.progress import reporting_to

VERBS = {
    "demo": "Learn from two million words of speeches and show the results.",
    "prepare": "Turn text into a corpus that every other command opens at once.",
    "train": "Learn word vectors from text.",
    "info": "Describe a corpus, vectors or a sense model.",
    "stats": "Count documents, sentences and words; list collocates.",
    "concordance": "Show a word in its contexts.",
    "similar": "List a word's nearest neighbours.",
    "analogy": "A is to B as C is to what?",
    "evaluate": "Score vectors on word pairs and analogies.",
    "convert": "Write vectors in another tool's format.",
    "refine": "Push antonyms apart and pull synonyms together.",
    "plot": "Draw a map of words, or another figure.",
    "cluster": "Group documents by topic.",
    "documents": "Find documents by meaning, or write their vectors.",
    "senses": "Find, learn and label word senses.",
    "report": "Write a whole study of a corpus as one HTML file.",
    "explore": "Browse words, documents and senses in a local web page.",
}


def build_app() -> App:
    """Verb V is the function, or the nested App, named V in the module polyseme.cli.V."""
    app = App(
        name="polyseme",
        help="Learn what words mean in your own text.",
        help_format="plaintext",
        default_parameter=Parameter(negative_iterable=(), negative_bool=()),
        result_action="return_value",
    )
    for place, (verb, summary) in enumerate(VERBS.items()):
        app.command(f"polyseme.cli.{verb}:{verb}", name=verb, help=summary, sort_key=place)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    terminal = Terminal()
    try:
        with reporting_to(terminal), warnings.catch_warnings():
            warnings.simplefilter("default", PolysemeWarning)
            warnings.showwarning = lambda message, *_, **__: terminal.note(f"Warning: {message}")
            build_app()(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PolysemeError, CycloptsError, OSError, MemoryError) as error:
        terminal.note(f"Error: {str(error) or 'There is not enough memory.'}")
        return 2 if isinstance(error, CycloptsError) else 1
    except KeyboardInterrupt:
        terminal.note("Stopped.")
        return 130
    return 0


def run() -> int:
    """`main` as a whole process, which need not search its imports for garbage."""
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows would refuse most scripts.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = main()
    gc.freeze()
    return status
