"""The explorer's questions about words and documents. Each answer becomes JSON."""

from dataclasses import asdict
from typing import Any

from polyseme.corpus.keywords import Line, concordance
from polyseme.errors import InputError
from polyseme.explorer.queries import Suggester, Sum, parse_sum
from polyseme.explorer.study import Study, describe, example_words
from polyseme.plots.documents import cluster_scene, mapped_rows
from polyseme.plots.scene import group_colour, shorten
from polyseme.plots.words import ranked_words
from polyseme.training.collocates import collocates
from polyseme.vectors.vectors import Vectors

MAPPED_WORDS = 50_000
LINES = 8
MOST_CHARACTERS = 50_000


def about(study: Study) -> dict[str, Any]:
    def make() -> dict[str, Any]:
        models = [
            {"name": name, "summary": describe(vectors), "examples": example_words(vectors)}
            for name, vectors in study.models.items()
        ]
        sizes = study.corpus.sizes() if study.has_corpus else None
        corpus = sizes and f"{sizes['documents']:,} documents, {sizes['tokens']:,} tokens"
        return {"models": models, "corpus": corpus}

    return study.once("about", make)


def suggestions(study: Study, q: str, model: int = 0) -> list[dict[str, Any]]:
    vectors = _model(study, model)
    words = study.once(("suggester", model), lambda: Suggester(vectors)).suggest(q)
    return [{"word": word, "count": _count(vectors, word)} for word in words]


def neighbours(study: Study, q: str, model: int = 0, k: int = 12) -> dict[str, Any]:
    vectors = _model(study, model)
    notes: list[str] = []
    terms = Sum(
        *([_spelt(vectors, term, notes) for term in side] for side in parse_sum(q, vectors))
    )
    found = vectors.similar(terms.added, min(k, 100), negative=terms.taken)
    word = terms.added[0] if len(terms.added) == 1 and not terms.taken else None
    return {
        "query": str(terms),
        "word": word,
        "count": _count(vectors, word or ""),
        "forms": [form.word for form in vectors.senses(q)] if word else [],
        "notes": notes,
        "neighbours": [neighbour._asdict() for neighbour in found],
    }


def usage(study: Study, q: str) -> dict[str, Any]:
    corpus = study.corpus
    lines = concordance(corpus, q, limit=LINES, sort="random").lines
    documents = corpus.locate([line.position for line in lines]).document.tolist() if lines else []
    company = collocates(corpus, q, 10) if corpus.word_ids(q) else []
    return {
        "collocates": [collocate.word for collocate in company],
        "lines": [line_json(*use) for use in zip(lines, documents, strict=True)],
    }


def word_map(study: Study, model: int = 0) -> dict[str, Any]:
    vectors, ranks = _model(study, model), (1, MAPPED_WORDS)
    scene = study.once(("word map", model), lambda: ranked_words(vectors, ranks, seed=study.seed))
    return scene.to_json()


def clusters(study: Study) -> dict[str, Any]:
    found = study.clustering
    described = [asdict(one) | {"colour": group_colour(one.number)} for one in found.clusters]
    return {"clusters": described, "empty": len(found.empty)}


def document_map(study: Study) -> dict[str, Any]:
    rows = mapped_rows(study.clustering)
    scene = study.once(
        "document map", lambda: cluster_scene(study.clustering, rows, seed=study.seed)
    )
    return scene.to_json() | {"rows": rows.tolist()}


def matches(study: Study, q: str) -> list[dict[str, Any]]:
    return [asdict(match) for match in study.documents.search(q, 12)]


def document(study: Study, row: int) -> dict[str, Any]:
    corpus = study.corpus
    if not 0 <= row < len(corpus.document_names):
        raise InputError(f"There is no document {row}.")
    start, end = corpus.document_starts[row : row + 2].tolist()
    facts = corpus.metadata.row(row, named=True) if corpus.metadata.width else {}
    similar = [] if row in study.documents.empty else study.documents.similar(row, 8)
    return {
        "name": corpus.document_names[row],
        "facts": " · ".join(
            f"{key}: {shorten(value, 80)}" for key, value in facts.items() if value
        ),
        "text": corpus.text_between(start, min(end, start + MOST_CHARACTERS)).strip(),
        "complete": end <= start + MOST_CHARACTERS,
        "similar": [asdict(match) for match in similar],
    }


def line_json(line: Line, document: int) -> dict[str, Any]:
    text = {"before": line.left, "match": line.keyword, "after": line.right}
    return text | {"source": line.document, "document": document}


def _model(study: Study, number: int) -> Vectors:
    if not 0 <= number < len(study.models):
        raise InputError(f"There is no model {number} here.")
    return list(study.models.values())[number]


def _count(vectors: Vectors, word: str) -> int:
    row = vectors.vocabulary.index.get(word)
    return 0 if row is None else int(vectors.vocabulary.counts[row])


def _spelt(vectors: Vectors, term: str, notes: list[str]) -> str:
    """The term as the vocabulary has it. A note is added where that takes a choice."""
    if (row := vectors.lookup.find(term)) is not None:
        return vectors.words[row]
    if forms := vectors.senses(term):
        notes.append(f"“{term}” is read as its commonest form, {forms[0].word}.")
        return forms[0].word
    notes.append(f"“{term}” is not in the vocabulary. Its vector is built from subwords.")
    return term
