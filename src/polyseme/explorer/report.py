"""A whole study of a corpus, as one HTML file that needs no network."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from polyseme.corpus.preparation import prepare
from polyseme.documents.clustering import check_settings
from polyseme.errors import InputError, SettingError
from polyseme.explorer import sections
from polyseme.explorer.study import Study
from polyseme.plots.pages import Content, element, page
from polyseme.progress import note
from polyseme.senses.occurrences import contexts
from polyseme.storage.files import PathLike, check_file_output, writing_file
from polyseme.text.sources import as_paths
from polyseme.vectors.formats import load_vectors
from polyseme.vectors.vectors import Vectors


def report(
    source: Any,
    output: PathLike,
    vectors: Vectors | PathLike | None = None,
    *,
    words: Iterable[str] = (),
    senses: Iterable[str] = (),
    k: int | None = None,
    title: str | None = None,
    seed: int = 1,
    **options: Any,
) -> Path:
    """Write statistics, neighbours, maps, clusters and senses for anything that `prepare` reads.

    Vectors are trained unless they are given. ``words`` are those whose neighbours are listed,
    and ``senses`` those whose senses are shown; by default the corpus suggests both. ``k`` is
    the number of clusters.

    >>> import tempfile
    >>> texts = [f"otters swim past boat {n}" for n in range(9)] + ["banks lend money"] * 9
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     "otters" in report(texts, f"{folder}/study.html").read_text("utf-8")
    True
    """
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise SettingError(f"Cannot write {output}: name an .html file.")
    paths = as_paths(source) or []
    check_file_output(output, [*paths, *(as_paths(vectors) or [])])
    check_settings(k, seed)
    models = {} if vectors is None else {"given": load_vectors(vectors)}
    corpus = prepare(source, **options)
    words, senses = ([given] if isinstance(given, str) else [*given] for given in (words, senses))
    for word in [*senses, *(() if models else words)]:
        contexts(corpus, word, limit=1)  # A misspelt word is refused before the long work.
    study = Study(corpus, models, k=k, seed=seed)
    parts: dict[str, Callable[[], Content]] = {
        "Corpus": lambda: sections.corpus(study),
        "Training": lambda: sections.training(study),
        "Neighbours": lambda: sections.neighbours(study, words),
        "Word map": lambda: sections.word_map(study),
        "Clusters": lambda: sections.clusters(study),
        "Senses": lambda: sections.senses(study, senses),
    }
    title = title or ", ".join(Path(path).resolve().name for path in paths[:3]) or "A corpus"
    links = (element("a", name, href=f"#{_anchor(name)}") for name in parts)
    body = element(
        "main",
        element("p", "Polyseme report", class_="muted"),
        element("h1", title),
        element("nav", links),
        [_section(name, build) for name, build in parts.items()],
    )
    with writing_file(output) as draft:
        draft.write_text(page(title, body, [Path(__file__).parent / "web" / "report.css"]), "utf-8")
    return Path(output)


def _section(name: str, build: Callable[[], Content]) -> Content:
    """A corpus too small for one part, such as a single book for clusters, still gets the rest."""
    try:
        content = build()
    except InputError as error:
        note(f"The report has no {name.lower()}: {error}")
        content = element("p", f"Left out: {error}", class_="muted")
    return element("section", element("h2", name), content, id=_anchor(name))


def _anchor(name: str) -> str:
    return name.lower().replace(" ", "-")
