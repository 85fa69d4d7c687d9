"""polyseme train"""

import time
from dataclasses import dataclass, fields
from typing import Annotated, Literal

from cyclopts import Parameter

from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, read_corpus
from polyseme.cli.output import JsonFlag, show_facts
from polyseme.training.settings import MEMORY_MB, SVD, GloVe, Settings, Word2Vec, settings_for


@dataclass(frozen=True, kw_only=True)
class _Flags(SVD, GloVe, Word2Vec):
    """The settings of every method."""

    def for_method(self, method: str) -> Settings:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return settings_for(method, **{f.name: v for f, v in values if v != f.default})


TrainingFlags = Annotated[_Flags, Parameter(name="*", group="Training", negative_bool="no-")]
DEFAULT_FLAGS = _Flags()


def train(
    inputs: Inputs,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    method: Literal["skipgram", "cbow", "glove", "svd"] = "skipgram",
    flags: TrainingFlags = DEFAULT_FLAGS,
    text: TextFlags = DEFAULT_TEXT,
    start: str | None = None,
    resume: bool = False,
    seed: int = 1,
    threads: int | None = None,
    scheduler: str | None = None,
    memory: int = MEMORY_MB,
    as_json: JsonFlag = False,
) -> None:
    """Learn word vectors from text. Settings left out are picked from the size of the corpus.

    Parameters
    ----------
    output
        The folder to write.
    method
        How to learn.
    start
        Vectors to go on training, with the new text's words added.
    resume
        Continue a run that was stopped or killed.
    seed
        Decides every random choice.
    threads
        How many cores to use. The default is all of them.
    scheduler
        The address of a Dask scheduler whose workers share the work.
    memory
        Megabytes of co-occurrence counts to hold before they go to disk.
    """
    from polyseme.distributed import connect
    from polyseme.training import api

    began, settings = time.perf_counter(), flags.for_method(method)
    api.check_run(settings, seed, threads, memory)
    api.check_output(output, resume, [*inputs, start] if start else inputs)
    old = None if start is None else api.starting_vectors(start, settings)[0]
    with connect(scheduler) as client:
        corpus = read_corpus(inputs, text, threads=threads, client=client)
        vectors = api.train(
            corpus,
            settings,
            output=output,
            resume=resume,
            start=old,
            seed=seed,
            threads=threads,
            client=client,
            memory=memory,
        )
    facts = {"vectors": output, "words": len(vectors), "dim": vectors.dim}
    facts |= vectors.provenance if as_json else {}
    show_facts(facts | {"seconds": round(time.perf_counter() - began, 3)}, as_json)
